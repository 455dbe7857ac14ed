/* Tables.emit: a language's tables as C text, in the parts of emit.h. */
#include "binding.h"

#include "emit/emit.h"

#include <stdlib.h>

PyObject *tables_emit(PyObject *self, PyObject *arguments) {
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return NULL;
    FILE *files[GRAM_PART_COUNT];
    char *texts[GRAM_PART_COUNT] = {0};
    size_t lengths[GRAM_PART_COUNT];
    bool ok = true;
    for (int part = 0; part < GRAM_PART_COUNT; part++) {
        files[part] = open_memstream(&texts[part], &lengths[part]);
        ok = ok && files[part];
    }
    if (ok)
        gram_emit(((Tables *)self)->language, name, files);

    PyObject *parts[GRAM_PART_COUNT];
    for (int part = 0; part < GRAM_PART_COUNT; part++) {
        ok = ok && !ferror(files[part]);
        ok = files[part] && fclose(files[part]) == 0 && ok;
        parts[part] = ok ? PyUnicode_FromStringAndSize(texts[part], (Py_ssize_t)lengths[part]) : PyErr_NoMemory();
        free(texts[part]);
    }
    return tuple_of(parts, GRAM_PART_COUNT);
}
