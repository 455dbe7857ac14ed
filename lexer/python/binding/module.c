/* The module `gram._native`: its types, its constants, and the helpers that all of the binding uses. */
#include "binding.h"

#include "gram_builder.h"

#include <string.h>

Binding binding;

static const char *const path_names[GRAM_PATH_COUNT] = {
    [GRAM_PATH_SCALAR] = "scalar",
    [GRAM_PATH_PORTABLE] = "portable",
    [GRAM_PATH_AVX2] = "avx2",
    [GRAM_PATH_NEON] = "neon",
};

PyObject *tuple_of(PyObject *const *items, size_t count) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; i < count; i++) {
        if (tuple && items[i]) {
            PyTuple_SetItem(tuple, (Py_ssize_t)i, items[i]);
        } else {
            Py_CLEAR(tuple);
            Py_XDECREF(items[i]);
        }
    }
    return tuple;
}

bool append_new(PyObject *list, PyObject *item) {
    bool appended = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return appended;
}

PyObject *raise_status(GramStatus status) {
    PyErr_SetString(status == GRAM_OUT_OF_MEMORY ? PyExc_MemoryError : PyExc_ValueError, gram_status_message(status));
    return NULL;
}

bool choose_path(GramLexer *lexer, const char *name) {
    for (int path = 0; path < GRAM_PATH_COUNT; path++) {
        if (strcmp(name, path_names[path]) == 0 && gram_lexer_set_path(lexer, (GramPath)path))
            return true;
    }
    PyErr_Format(PyExc_ValueError, "this machine has no path named '%s'", name);
    return false;
}

/* Only a lexer can tell which paths work, so this asks one for the empty language. */
static PyObject *paths(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    GramBuildError error;
    const GramLanguage *language = gram_language_build(&(GramLanguageSpec){.name = "empty"}, &error);
    if (!language)
        return PyErr_NoMemory();
    GramLexer lexer;
    gram_lexer_init(&lexer, language, "", 0, gram_diag_null_sink());
    PyObject *names[GRAM_PATH_COUNT];
    size_t count = 0;
    for (int path = 0; path < GRAM_PATH_COUNT; path++) {
        if (gram_lexer_set_path(&lexer, (GramPath)path))
            names[count++] = PyUnicode_FromString(path_names[path]);
    }
    gram_language_free(language);
    return tuple_of(names, count);
}

static bool intern(PyObject **place, const char *text) {
    *place = PyUnicode_InternFromString(text);
    return *place != NULL;
}

static bool add_names(PyObject *module) {
    PyObject *messages = PyDict_New();
    bool added = PyModule_AddObjectRef(module, "MESSAGES", messages) == 0;
    for (int code = 0; added && code < GRAM_CODE_COUNT; code++) {
        added = intern(&binding.codes[code], gram_diag_code_name((GramDiagCode)code)) &&
                intern(&binding.messages[code], gram_diag_message((GramDiagCode)code)) &&
                PyDict_SetItem(messages, binding.codes[code], binding.messages[code]) == 0;
    }
    for (int severity = 0; added && severity <= GRAM_SEV_FATAL; severity++) {
        added = intern(&binding.severities[severity], gram_diag_severity_name((GramSeverity)severity));
    }
    Py_XDECREF(messages);
    return added;
}

static bool add_number(PyObject *module, const char *name, unsigned long value) {
    PyObject *number = PyLong_FromUnsignedLong(value);
    bool added = PyModule_AddObjectRef(module, name, number) == 0;
    Py_XDECREF(number);
    return added;
}

static bool add_type(PyObject *module, PyTypeObject **place, void *type) {
    *place = type;
    return type && PyModule_AddType(module, type) == 0;
}

static PyMethodDef functions[] = {
    {"exit_on_bus_error", exit_on_bus_error, METH_VARARGS, "Has SIGBUS print this and exit 2; None undoes that."},
    {"paths", paths, METH_NOARGS, "The scanning paths that this machine has."},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "gram._native", .m_doc = "The C lexer.", .m_size = -1, .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && add_names(module) && add_number(module, "ABI_VERSION", GRAM_ABI_VERSION) &&
        add_number(module, "MAX_SOURCE_LENGTH", GRAM_MAX_SOURCE_LENGTH) &&
        add_type(module, &binding.tables_type, PyType_FromSpec(&tables_spec)) &&
        add_type(module, &binding.tokens_type, PyType_FromSpec(&tokens_spec)) &&
        add_type(module, &binding.token_type, PyType_FromSpec(&token_spec)) &&
        add_type(module, &binding.stream_type, PyType_FromSpec(&stream_spec)) &&
        add_type(module, &binding.document_type, PyType_FromSpec(&document_spec)) &&
        add_type(module, &binding.location_type, PyStructSequence_NewType(&location_description)) &&
        add_type(module, &binding.diagnostic_type, PyStructSequence_NewType(&diagnostic_description))) {
        return module;
    }
    Py_XDECREF(module);
    return NULL;
}
