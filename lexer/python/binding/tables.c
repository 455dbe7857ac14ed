/* Tables: a compiled language, and what Python can ask of it. */
#include "binding.h"

#include "description.h"

static void free_language(PyObject *capsule) {
    gram_language_free(PyCapsule_GetPointer(capsule, NULL));
}

static const GramLanguage *build(const char *description, Py_ssize_t length, GramCallback callback) {
    GramBuildError error;
    PyThreadState *thread = PyEval_SaveThread();
    const GramLanguage *language = gram_language_from_description(description, (size_t)length, callback, &error);
    PyEval_RestoreThread(thread);
    if (!language) {
        PyObject *type = error.failure == GRAM_BUILD_REFUSED     ? PyExc_ValueError
                         : error.failure == GRAM_BUILD_TOO_LARGE ? PyExc_OverflowError
                                                                 : PyExc_MemoryError;
        PyErr_Format(type, "%s", error.message);
    }
    return language;
}

static PyObject *kind_names(const GramLanguage *language) {
    PyObject *names = PyList_New(0);
    const char *name;
    for (uint32_t kind = 0; names && (name = gram_kind_name(language, kind)); kind++) {
        if (!append_new(names, PyUnicode_InternFromString(name)))
            Py_CLEAR(names);
    }
    PyObject *tuple = names ? PyList_AsTuple(names) : NULL;
    Py_XDECREF(names);
    return tuple;
}

static PyObject *tables_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"description", "callbacks", NULL};
    const char *description;
    Py_ssize_t length;
    PyObject *callbacks;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "y#O!", names, &description, &length, &PyTuple_Type,
                                     &callbacks))
        return NULL;
    const GramLanguage *language = build(description, length, PyTuple_Size(callbacks) > 0 ? lexing_callback : NULL);
    if (!language)
        return NULL;
    PyObject *owner = PyCapsule_New((void *)language, NULL, free_language);
    if (!owner) {
        gram_language_free(language);
        return NULL;
    }
    PyObject *kinds = kind_names(language);
    Tables *tables = kinds ? (Tables *)PyType_GenericAlloc(type, 0) : NULL;
    if (!tables) {
        Py_XDECREF(kinds);
        Py_DECREF(owner);
        return NULL;
    }
    tables->language = language;
    tables->owner = owner;
    tables->kinds = kinds;
    tables->callbacks = Py_NewRef(callbacks);
    return (PyObject *)tables;
}

/* Tables never change, so any cycle through their callbacks has a mutable member that can break it. */
static int tables_traverse(Tables *tables, visitproc visit, void *arg) {
    Py_VISIT(tables->callbacks);
    Py_VISIT(binding.tables_type);
    return 0;
}

static void tables_dealloc(Tables *tables) {
    PyObject_GC_UnTrack(tables);
    Py_DECREF(tables->callbacks);
    Py_DECREF(tables->kinds);
    Py_DECREF(tables->owner);
    PyObject_GC_Del(tables);
    Py_DECREF(binding.tables_type);
}

static PyObject *tables_kinds(Tables *tables, void *Py_UNUSED(closure)) {
    return Py_NewRef(tables->kinds);
}

static PyObject *tables_dead_rules(Tables *tables, void *Py_UNUSED(closure)) {
    PyObject *names = PyList_New(0);
    const char *name;
    for (size_t n = 0; names && (name = gram_language_dead_rule(tables->language, n)); n++) {
        if (!append_new(names, PyUnicode_FromString(name)))
            Py_CLEAR(names);
    }
    return names;
}

static PyObject *tables_keywords(Tables *tables, void *Py_UNUSED(closure)) {
    const GramTextList *texts = &tables->language->keywords.texts;
    PyObject *keywords = PyList_New(0);
    for (uint32_t id = 0; keywords && id < texts->count; id++) {
        if (!append_new(keywords, PyUnicode_FromString(gram_text(texts, id))))
            Py_CLEAR(keywords);
    }
    return keywords;
}

static PyObject *members_of(const GramLanguage *language, uint32_t group) {
    PyObject *ids = PyList_New(0);
    for (uint32_t id = 0; ids && id < language->keywords.texts.count; id++) {
        if (gram_keyword_in_group(language, id, group) && !append_new(ids, PyLong_FromUnsignedLong(id)))
            Py_CLEAR(ids);
    }
    return ids;
}

static PyObject *tables_groups(Tables *tables, void *Py_UNUSED(closure)) {
    const GramTextList *names = &tables->language->groups.names;
    PyObject *groups = PyDict_New();
    for (uint32_t group = 0; groups && group < names->count; group++) {
        PyObject *ids = members_of(tables->language, group);
        if (!ids || PyDict_SetItemString(groups, gram_text(names, group), ids) < 0)
            Py_CLEAR(groups);
        Py_XDECREF(ids);
    }
    return groups;
}

static PyGetSetDef attributes[] = {
    {"kinds", (getter)tables_kinds, NULL, "The name of each kind, by id.", NULL},
    {"dead_rules", (getter)tables_dead_rules, NULL, "The names of the rules that can never win.", NULL},
    {"keywords", (getter)tables_keywords, NULL, "The keywords, by id.", NULL},
    {"groups", (getter)tables_groups, NULL, "The ids of each group's keywords.", NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"records", (PyCFunction)(void (*)(void))tables_records, METH_VARARGS | METH_KEYWORDS, "Lexes into plain tuples."},
    {"tokenize", tables_tokenize, METH_VARARGS, "Lexes into a lazy sequence."},
    {"wrap", tables_wrap, METH_VARARGS, "Tokens that another lexer found."},
    {"stream", tables_stream, METH_O, "Starts a stream."},
    {"document", tables_document, METH_O, "Makes an empty document."},
    {"batches", tables_batches, METH_VARARGS, "Hands over the token records a batch at a time."},
    {"survey", tables_survey, METH_VARARGS, "The first diagnostics, and how many there are."},
    {"automaton", tables_automaton, METH_NOARGS, "The automaton of the rules, as plain values."},
    {"starts", tables_starts, METH_NOARGS, "Where the automaton starts in each situation."},
    {"fast_parts", tables_fast_parts, METH_NOARGS, "The modes and rules that the vector path takes."},
    {"slow_steps", tables_slow_steps, METH_VARARGS, "Counts the steps that the vector path leaves."},
    {"emit", tables_emit, METH_VARARGS, "The tables as C text."},
    {"write_json", tables_write_json, METH_VARARGS, "Streams the JSON form."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "A compiled language. Threads may share it."},
    {Py_tp_getset, attributes},
    {Py_tp_methods, methods},
    SLOT(Py_tp_new, tables_new),
    SLOT(Py_tp_traverse, tables_traverse),
    SLOT(Py_tp_dealloc, tables_dealloc),
    {0},
};

PyType_Spec tables_spec = {"gram._native.Tables", sizeof(Tables), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_HAVE_GC, slots};
