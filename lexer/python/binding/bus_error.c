/* Reading a mapped file past its new end raises SIGBUS, and a handler in Python would run too late. */
#include "binding.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char last_words[1024];

static void say_and_exit(int Py_UNUSED(number)) {
    ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)written;
    _exit(2);
}

PyObject *exit_on_bus_error(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *message;
    if (!PyArg_ParseTuple(arguments, "z", &message))
        return NULL;
    snprintf(last_words, sizeof last_words, "%s", message ? message : "");
    signal(SIGBUS, message ? say_and_exit : SIG_DFL);
    return Py_NewRef(Py_None);
}
