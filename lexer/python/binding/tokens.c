/* Tokens: a source's array of GramToken as a Python sequence, which makes a Token only when one is asked for. */
#include "binding.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIELD_COUNT = sizeof(GramToken) / sizeof(uint32_t),
    USUAL_TOKEN_BYTES = 5,  /* Source code has about one token in this many bytes. */
    LONGEST_BATCH = 1 << 16 /* How far lexing can go on after a callback has raised. */
};

static Tokens *tokens_new(PyObject *source, PyObject *kinds) {
    Tokens *tokens = (Tokens *)PyType_GenericAlloc(binding.tokens_type, 0);
    if (tokens) {
        tokens->source = Py_NewRef(source);
        tokens->text = PyBytes_AsString(source);
        tokens->kinds = Py_NewRef(kinds);
    }
    return tokens;
}

static void tokens_dealloc(Tokens *tokens) {
    free(tokens->items);
    free(tokens->found.items);
    Py_XDECREF(tokens->source);
    Py_XDECREF(tokens->kinds);
    Py_XDECREF(tokens->diagnostics);
    Py_XDECREF(tokens->literals);
    Py_XDECREF(tokens->owner);
    PyObject_Free(tokens);
    Py_DECREF(binding.tokens_type);
}

static bool resize(Tokens *tokens, size_t capacity) {
    GramToken *items = realloc(tokens->items, capacity * sizeof *items);
    if (items)
        tokens->items = items;
    return items != NULL;
}

/* Touches nothing of Python's, callbacks aside. */
static void scan_all(Lexing *lexing, Tokens *tokens, size_t length) {
    size_t count = 0;
    size_t capacity = 0;
    size_t given;
    do {
        if (count == capacity) {
            capacity += (capacity ? capacity / 2 : Py_MIN(length / USUAL_TOKEN_BYTES, (size_t)LONGEST_BATCH)) + 16;
            if (!resize(tokens, capacity)) {
                lexing->state = LEXING_NO_MEMORY;
                return;
            }
        }
        given = lexing_scan(lexing, tokens->items + count, Py_MIN(capacity - count, (size_t)LONGEST_BATCH));
        count += given;
    } while (given > 0);
    if (count > 0 && count < capacity / 2)
        resize(tokens, count);
    tokens->count = (Py_ssize_t)count;
}

PyObject *tables_tokenize(PyObject *self, PyObject *arguments) {
    const Tables *tables = (Tables *)self;
    PyObject *source;
    PyObject *context = Py_None;
    Tokens *tokens = PyArg_ParseTuple(arguments, "S|O", &source, &context) ? tokens_new(source, tables->kinds) : NULL;
    if (!tokens)
        return NULL;
    size_t length = (size_t)PyBytes_Size(source);
    Lexing lexing;
    lexing_start(&lexing, tables, tokens->text, length, source, context);
    /* Taking the GIL back for each callback would cost more than letting it go gains. */
    PyThreadState *thread = PyTuple_Size(tables->callbacks) == 0 ? PyEval_SaveThread() : NULL;
    scan_all(&lexing, tokens, length);
    if (thread)
        PyEval_RestoreThread(thread);
    tokens->found = lexing.diagnostics;
    tokens->lexer = lexing.lexer;
    tokens->owner = Py_NewRef(tables->owner);
    if (!lexing_succeeded(&lexing))
        Py_CLEAR(tokens);
    return (PyObject *)tokens;
}

static bool all_inside(const Tokens *tokens) {
    uint64_t length = (uint64_t)PyBytes_Size(tokens->source);
    for (Py_ssize_t i = 0; i < tokens->count; i++) {
        if ((uint64_t)tokens->items[i].start + tokens->items[i].length > length) {
            PyErr_Format(PyExc_ValueError, "token %zd lies outside the source", i);
            return false;
        }
    }
    return true;
}

PyObject *tokens_from_array(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *source;
    PyObject *kinds;
    PyObject *literals;
    PyObject *diagnostics;
    const char *array;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "SO!y#O!O!", &source, &PyTuple_Type, &kinds, &array, &size, &PyTuple_Type,
                          &literals, &PyTuple_Type, &diagnostics)) {
        return NULL;
    }
    Tokens *tokens = tokens_new(source, kinds);
    size_t count = (size_t)size / sizeof(GramToken);
    if (!tokens || !resize(tokens, count + 1)) {
        Py_XDECREF((PyObject *)tokens);
        return PyErr_NoMemory();
    }
    memcpy(tokens->items, array, count * sizeof(GramToken));
    tokens->count = (Py_ssize_t)count;
    tokens->literals = Py_NewRef(literals);
    tokens->diagnostics = Py_NewRef(diagnostics);
    if (!all_inside(tokens))
        Py_CLEAR(tokens);
    return (PyObject *)tokens;
}

static Py_ssize_t tokens_length(Tokens *tokens) {
    return tokens->count;
}

static PyObject *tokens_item(Tokens *tokens, Py_ssize_t index) {
    if (index < 0 || index >= tokens->count) {
        PyErr_SetString(PyExc_IndexError, "token index out of range");
        return NULL;
    }
    return token_new(tokens, index);
}

static PyObject *tokens_slice(Tokens *tokens, PyObject *slice) {
    Py_ssize_t start;
    Py_ssize_t stop;
    Py_ssize_t step;
    if (PySlice_Unpack(slice, &start, &stop, &step) < 0)
        return NULL;
    Py_ssize_t count = PySlice_AdjustIndices(tokens->count, &start, &stop, step);
    PyObject *list = PyList_New(0);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        if (!append_new(list, token_new(tokens, start + (i * step))))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *tokens_subscript(Tokens *tokens, PyObject *key) {
    if (PySlice_Check(key))
        return tokens_slice(tokens, key);
    Py_ssize_t index = PyNumber_AsSsize_t(key, PyExc_IndexError);
    if (index == -1 && PyErr_Occurred())
        return NULL;
    return tokens_item(tokens, index < 0 ? index + tokens->count : index);
}

static PyObject *size_or_error(Py_ssize_t size) {
    return size < 0 ? NULL : PyLong_FromSsize_t(size);
}

static PyObject *tokens_index(PyObject *self, PyObject *token) {
    return size_or_error(PySequence_Index(self, token));
}

static PyObject *tokens_count(PyObject *self, PyObject *token) {
    return size_or_error(PySequence_Count(self, token));
}

/* A reader that asks for no shape gets plain bytes; any other, a row of seven integers for each token. */
static int tokens_buffer(Tokens *tokens, Py_buffer *view, int flags) {
    Py_ssize_t size = tokens->count * (Py_ssize_t)sizeof(GramToken);
    if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS) {
        PyErr_SetString(PyExc_BufferError, "tokens are stored row by row");
        view->obj = NULL;
        return -1;
    }
    if (PyBuffer_FillInfo(view, (PyObject *)tokens, tokens->items, size, true, flags) < 0)
        return -1;
    if (view->shape) {
        tokens->shape[0] = tokens->count;
        tokens->shape[1] = FIELD_COUNT;
        tokens->strides[0] = sizeof(GramToken);
        tokens->strides[1] = sizeof(uint32_t);
        view->ndim = 2;
        view->itemsize = sizeof(uint32_t);
        view->shape = tokens->shape;
        view->strides = view->strides ? tokens->strides : NULL;
        view->format = view->format ? "I" : NULL;
    }
    return 0;
}

static PyObject *tokens_diagnostics(Tokens *tokens, void *Py_UNUSED(closure)) {
    if (tokens->diagnostics)
        return Py_NewRef(tokens->diagnostics);
    PyObject *all = PyTuple_New((Py_ssize_t)tokens->found.count);
    for (size_t i = 0; all && i < tokens->found.count; i++) {
        PyObject *diagnostic = diagnostic_new(&tokens->found.items[i]);
        if (!diagnostic || PyTuple_SetItem(all, (Py_ssize_t)i, diagnostic) < 0)
            Py_CLEAR(all);
    }
    /* The collector may have let another thread get here first. */
    if (!tokens->diagnostics)
        tokens->diagnostics = Py_XNewRef(all);
    return all;
}

static PyObject *tokens_source(Tokens *tokens, void *Py_UNUSED(closure)) {
    return Py_NewRef(tokens->source);
}

static PyObject *tokens_kinds(Tokens *tokens, void *Py_UNUSED(closure)) {
    return Py_NewRef(tokens->kinds);
}

static PyObject *tokens_repr(Tokens *tokens) {
    return PyUnicode_FromFormat("<%zd tokens from %zd bytes>", tokens->count, PyBytes_Size(tokens->source));
}

static PyGetSetDef attributes[] = {
    {"diagnostics", (getter)tokens_diagnostics, NULL, "What the lexer reported, in source order.", NULL},
    {"source", (getter)tokens_source, NULL, "The bytes that were lexed.", NULL},
    {"kinds", (getter)tokens_kinds, NULL, "The name of each kind, by id.", NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"index", tokens_index, METH_O, "The position of a token."},
    {"count", tokens_count, METH_O, "How many tokens equal this one."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The tokens of one source. The last is EOF."},
    {Py_tp_getset, attributes},
    {Py_tp_methods, methods},
    SLOT(Py_tp_dealloc, tokens_dealloc),
    SLOT(Py_tp_repr, tokens_repr),
    SLOT(Py_tp_iter, PySeqIter_New),
    SLOT(Py_sq_length, tokens_length),
    SLOT(Py_sq_item, tokens_item),
    SLOT(Py_mp_subscript, tokens_subscript),
    SLOT(Py_bf_getbuffer, tokens_buffer),
    {0},
};

PyType_Spec tokens_spec = {"gram._native.Tokens", sizeof(Tokens), 0, SEALED_TYPE, slots};
