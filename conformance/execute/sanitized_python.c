/* Python with the C lexer and its checks built in, under ASan and UBSan, so that replaying a case shows an over-read or
 * an overflow. Started with another Python's path as argv[0], it takes that one's library and packages. */
#include <Python.h>

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__gram_checks(void);

int main(int argc, char **argv) {
    PyImport_AppendInittab("_gram_checks", PyInit__gram_checks);
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    PyStatus status = PyConfig_SetBytesArgv(&config, argc, argv);
    if (!PyStatus_Exception(status))
        status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status))
        Py_ExitStatusException(status);

    /* Python 3.11 looks for no built-in module inside a package, and would import the unsanitized one. */
    PyObject *lexer = PyInit__native();
    if (!lexer || PyDict_SetItemString(PyImport_GetModuleDict(), "gram._native", lexer) != 0) {
        PyErr_Print();
        return 2;
    }
    return Py_RunMain();
}
