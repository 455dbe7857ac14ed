/* The harness that runs both lexers, through the Python that it embeds. The job says whether an input is a source
 * ("differential") or a whole language too ("language"); fuzz/harness/differential.py does the comparing. */
#include "embedded_python.h"

#include <pthread.h>

#include "feedback.h"
#include "harness.h"
#include "job.h"
#include "python_coverage.h"

enum { NAME_FIELD = 0, FLAGS_FIELD = 5 }; /* Of lexer/python/records.py. */

static PyObject *run_input;
static bool forked;

static void note_fork(void) {
    forked = true;
}

/* AFL++ forks without telling Python. The second call releases locks that the first takes, and from Python 3.13 on it
 * is fatal without it. Both can run in the child, since the parent runs no Python once it is a fork server. */
static void tell_python_of_fork(void) {
    PyOS_BeforeFork();
    PyOS_AfterFork_Child();
    forked = false;
}

/* An exception that gets this far is a divergence in strict mode, or else the end of the job. */
static PyObject *checked(PyObject *result) {
    if (result)
        return result;
    PyObject *divergence = python_attribute("gram.fuzz.harness.differential", "Divergence");
    if (divergence && PyErr_ExceptionMatches(divergence))
        job_fail(python_error_message());
    job_stop(python_error_message());
}

void harness_start(void) {
    python_start();
    if (!python_coverage_start())
        job_stop(python_error_message());
    PyObject *start = python_attribute("gram.fuzz.harness.differential", "start");
    PyObject *folder = start ? PyUnicode_DecodeFSDefault(job_folder()) : NULL;
    run_input = checked(folder ? PyObject_CallOneArg(start, folder) : NULL);
    pthread_atfork(NULL, NULL, note_fork);
}

static void observe(PyObject *records, bool have_flags) {
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(records); i++) {
        PyObject *record = PyList_GET_ITEM(records, i);
        const char *name = PyUnicode_AsUTF8(PyTuple_GET_ITEM(record, NAME_FIELD));
        long flags = have_flags ? PyLong_AsLong(PyTuple_GET_ITEM(record, FLAGS_FIELD)) : 0;
        feedback_observe(name ? name : "", (uint32_t)flags);
    }
    PyErr_Clear(); /* A user's lexer may leave out either field. */
}

void harness_run(const uint8_t *data, size_t size) {
    if (forked)
        tell_python_of_fork();

    PyObject *input = checked(PyBytes_FromStringAndSize((const char *)data, (Py_ssize_t)size));
    PyObject *output = checked(PyObject_CallOneArg(run_input, input));
    if (output != Py_None) {
        job_count_comparison();
        observe(PyTuple_GET_ITEM(output, 0), true);
        observe(PyTuple_GET_ITEM(output, 1), false);
    }
    Py_DECREF(output);
    Py_DECREF(input);
    if (size >= LONG_INPUT)
        feedback_forget();
}
