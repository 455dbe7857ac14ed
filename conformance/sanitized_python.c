/* Python with the C lexer built in, under ASan and UBSan, so that replaying a case shows an over-read or an overflow.
 * Started with another Python's path as argv[0], it takes that one's library and packages. */
#include <Python.h>

PyMODINIT_FUNC PyInit__native(void);

int main(int argc, char **argv) {
    if (PyImport_AppendInittab("gram._native", PyInit__native) != 0) {
        return 2;
    }
    return Py_BytesMain(argc, argv);
}
