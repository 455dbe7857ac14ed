/* CPython inside a harness, with the instrumented C lexer and the compiled reference as its modules.
 *
 * GRAM_PYTHON_HOME and GRAM_PYTHON_PATH say where the rest is. Without them it is in "python" beside the program.
 */
#ifndef GRAM_FUZZ_EMBEDDED_PYTHON_H
#define GRAM_FUZZ_EMBEDDED_PYTHON_H

#include <Python.h>

/* Stops the job if it fails. */
void python_start(void);

/* Imports a module and gives one of its attributes, or NULL. An exception that is already raised stays so. */
PyObject *python_attribute(const char *module, const char *name);

/* Takes the exception that is raised, and gives its message. */
const char *python_error_message(void);

#endif
