/* The module _gram_checks, which the sanitized Python has built in. It replays a check on a case. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "checks.h"
#include "description.h"

/* A replay makes the harness's choices, and then these fixed ones. So a source goes on failing as it is shrunk, though
 * its hash changes. A long source needs no more than its own. */
enum { FIXED_CHOICES = 16, LONGEST_FOR_FIXED_CHOICES = 1024 };

/* conformance/execute/endings.py reads this line. */
void fail_check(const char *key) {
    fprintf(stderr, "gram: check failed: %s\n", key);
    _Exit(EXIT_FAILURE);
}

void observe(const Trial *trial, const Output *output) {
    (void)trial;
    (void)output;
}

static void replay(const Check *check, const Trial *trial) {
    run_check(check, trial, choices_for(check, trial));
    if (!check->needs_language || trial->length > LONGEST_FOR_FIXED_CHOICES)
        return;
    for (uint32_t i = 0; i < FIXED_CHOICES; i++)
        run_check(check, trial, (Choices){i * 0x9E3779B1U, i == FIXED_CHOICES - 1});
}

static PyObject *run(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *name, *description, *source;
    Py_ssize_t description_size, length;
    unsigned batch, path;
    if (!PyArg_ParseTuple(arguments, "sy#y#II", &name, &description, &description_size, &source, &length, &batch,
                          &path))
        return NULL;
    const Check *check = find_check(name);
    if (!check)
        return PyErr_Format(PyExc_ValueError, "there is no check named '%s'", name);
    Trial trial = {NULL, (const uint8_t *)source, (size_t)length, batch, (GramPath)path};
    if (check->needs_language) {
        check_building(description, (size_t)description_size);
        GramBuildError error;
        trial.language = gram_language_from_description(description, (size_t)description_size, NULL, &error);
    }
    if (trial.language || !check->needs_language)
        replay(check, &trial);
    gram_language_free(trial.language);
    Py_RETURN_NONE;
}

PyMODINIT_FUNC PyInit__gram_checks(void) {
    static PyMethodDef methods[] = {{"run", run, METH_VARARGS, "Ends the process if the check fails."}, {0}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_gram_checks", .m_methods = methods};
    return PyModule_Create(&module);
}
