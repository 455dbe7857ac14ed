/* Tokens: a source's array of GramToken as a Python sequence, which makes a Token only when one is asked for. */
#include "binding.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIELD_COUNT = sizeof(GramToken) / sizeof(uint32_t),
    USUAL_TOKEN_BYTES = 5,  /* Source code has about one token in this many bytes. */
    LONGEST_BATCH = 1 << 16 /* How far lexing can go on after a callback has raised. */
};

Tokens *tokens_new(const Tables *tables) {
    Tokens *tokens = (Tokens *)PyType_GenericAlloc(binding.tokens_type, 0);
    if (tokens) {
        tokens->excerpt = (Excerpt){.language = tables->language, .start = gram_first_location()};
        tokens->kinds = Py_NewRef(tables->kinds);
        tokens->owner = Py_NewRef(tables->owner);
    }
    return tokens;
}

bool tokens_set_source(Tokens *tokens, PyObject *source) {
    if (source) {
        tokens->source = source;
        tokens->excerpt.text = PyBytes_AsString(source);
        tokens->excerpt.length = (size_t)PyBytes_Size(source);
    }
    return source != NULL;
}

static void tokens_dealloc(Tokens *tokens) {
    free(tokens->excerpt.tokens);
    free(tokens->reports.items);
    free(tokens->landmarks);
    Py_XDECREF(tokens->source);
    Py_XDECREF(tokens->kinds);
    Py_XDECREF(tokens->diagnostics);
    Py_XDECREF(tokens->literals);
    Py_XDECREF(tokens->owner);
    PyObject_Free(tokens);
    Py_DECREF(binding.tokens_type);
}

static bool resize(Excerpt *excerpt, size_t capacity) {
    GramToken *items = realloc(excerpt->tokens, capacity * sizeof *items);
    if (items)
        excerpt->tokens = items;
    return items != NULL;
}

/* Touches nothing of Python's, callbacks aside. */
static void scan_all(Excerpt *excerpt, Lexing *lexing, GramLexer *lexer, size_t length) {
    size_t count = 0;
    size_t capacity = 0;
    size_t given;
    do {
        if (count == capacity) {
            capacity += (capacity ? capacity / 2 : Py_MIN(length / USUAL_TOKEN_BYTES, (size_t)LONGEST_BATCH)) + 16;
            if (!resize(excerpt, capacity)) {
                lexing->state = LEXING_NO_MEMORY;
                return;
            }
        }
        given = lexing_scan(lexing, lexer, excerpt->tokens + count, Py_MIN(capacity - count, (size_t)LONGEST_BATCH));
        count += given;
    } while (given > 0);
    if (count < capacity / 2)
        resize(excerpt, count + 1);
    excerpt->count = count;
}

bool tokens_scan(Tokens *tokens, Lexing *lexing, GramLexer *lexer, size_t length) {
    PyThreadState *thread = lexing_drop_gil(lexing, length);
    scan_all(&tokens->excerpt, lexing, lexer, length);
    lexing_take_gil(thread);
    tokens->reports = lexing->reports;
    return lexing_succeeded(lexing);
}

PyObject *tables_tokenize(PyObject *self, PyObject *arguments) {
    PyObject *source;
    PyObject *context = Py_None;
    Tokens *tokens = PyArg_ParseTuple(arguments, "S|O", &source, &context) ? tokens_new((Tables *)self) : NULL;
    if (!tokens)
        return NULL;
    tokens_set_source(tokens, Py_NewRef(source));
    size_t length = tokens->excerpt.length;
    GramLexer lexer;
    Lexing lexing = lexing_of((Tables *)self, context, length);
    lexing.source = source;
    lexing_start(&lexing, &lexer, tokens->excerpt.text, length);
    if (!tokens_scan(tokens, &lexing, &lexer, length))
        Py_CLEAR(tokens);
    return (PyObject *)tokens;
}

static bool all_inside(const Excerpt *excerpt) {
    for (size_t i = 0; i < excerpt->count; i++) {
        if ((uint64_t)excerpt->tokens[i].start + excerpt->tokens[i].length > excerpt->length) {
            PyErr_Format(PyExc_ValueError, "token %zu lies outside the source", i);
            return false;
        }
    }
    return true;
}

PyObject *tables_wrap(PyObject *self, PyObject *arguments) {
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
    Tokens *tokens = tokens_new((Tables *)self);
    size_t count = (size_t)size / sizeof(GramToken);
    if (!tokens || !resize(&tokens->excerpt, count + 1)) {
        Py_XDECREF((PyObject *)tokens);
        return PyErr_NoMemory();
    }
    memcpy(tokens->excerpt.tokens, array, count * sizeof(GramToken));
    tokens->excerpt.count = count;
    tokens_set_source(tokens, Py_NewRef(source));
    Py_DECREF(tokens->kinds);
    tokens->kinds = Py_NewRef(kinds);
    tokens->literals = Py_NewRef(literals);
    tokens->diagnostics = Py_NewRef(diagnostics);
    if (!all_inside(&tokens->excerpt))
        Py_CLEAR(tokens);
    return (PyObject *)tokens;
}

static Py_ssize_t tokens_length(Tokens *tokens) {
    return (Py_ssize_t)tokens->excerpt.count;
}

static PyObject *tokens_item(Tokens *tokens, Py_ssize_t index) {
    if (index < 0 || index >= tokens_length(tokens)) {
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
    Py_ssize_t count = PySlice_AdjustIndices(tokens_length(tokens), &start, &stop, step);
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
    return tokens_item(tokens, index < 0 ? index + tokens_length(tokens) : index);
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

/* Has each `start` count from the start of a stream, as far as 32 bits go. Only the buffer protocol shows them. */
static void count_from_stream_start(Excerpt *excerpt) {
    uint32_t difference = (uint32_t)excerpt->start.offset - excerpt->first_start;
    for (size_t i = 0; difference != 0 && i < excerpt->count; i++)
        excerpt->tokens[i].start += difference;
    excerpt->first_start += difference;
}

/* A reader that asks for no shape gets plain bytes; any other, a row of seven integers for each token. */
static int tokens_buffer(Tokens *tokens, Py_buffer *view, int flags) {
    Py_ssize_t size = tokens_length(tokens) * (Py_ssize_t)sizeof(GramToken);
    if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS) {
        PyErr_SetString(PyExc_BufferError, "tokens are stored row by row");
        view->obj = NULL;
        return -1;
    }
    count_from_stream_start(&tokens->excerpt);
    if (PyBuffer_FillInfo(view, (PyObject *)tokens, tokens->excerpt.tokens, size, true, flags) < 0)
        return -1;
    if (view->shape) {
        tokens->shape[0] = tokens_length(tokens);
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
    PyObject *all = diagnostics_new(&tokens->reports);
    /* The collector may have let another thread get here first. */
    if (!tokens->diagnostics)
        tokens->diagnostics = Py_XNewRef(all);
    return all;
}

static PyObject *tokens_source(Tokens *tokens, void *Py_UNUSED(closure)) {
    return Py_NewRef(tokens->source);
}

static PyObject *tokens_offset(Tokens *tokens, void *Py_UNUSED(closure)) {
    return PyLong_FromUnsignedLongLong(tokens->excerpt.start.offset);
}

static PyObject *tokens_locate(PyObject *self, PyObject *argument) {
    Tokens *tokens = (Tokens *)self;
    long long offset = PyLong_AsLongLong(argument);
    if (offset == -1 && PyErr_Occurred())
        return NULL;
    uint64_t count = (uint64_t)offset - tokens->excerpt.start.offset;
    if (count > tokens->excerpt.length)
        return PyErr_Format(PyExc_ValueError, "offset %lld lies outside the text of these tokens", offset);
    GramLocation location;
    return locate_in_tokens(tokens, (size_t)count, &location) ? location_new(location) : NULL;
}

static PyObject *tokens_records(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const Tokens *tokens = (Tokens *)self;
    GramLexer lexer;
    excerpt_lexer(&tokens->excerpt, &lexer);
    PyObject *records = PyList_New(0);
    for (size_t i = 0; records && i < tokens->excerpt.count; i++) {
        GramPoint point;
        GramToken token = excerpt_token(&tokens->excerpt, i, &point);
        if (!append_new(records, token_record(tokens->kinds, &lexer, &token, point)))
            Py_CLEAR(records);
    }
    return records;
}

static PyObject *tokens_kinds(Tokens *tokens, void *Py_UNUSED(closure)) {
    return Py_NewRef(tokens->kinds);
}

static PyObject *tokens_repr(Tokens *tokens) {
    return PyUnicode_FromFormat("<%zd tokens from %zd bytes>", tokens_length(tokens), PyBytes_Size(tokens->source));
}

static PyGetSetDef attributes[] = {
    {"diagnostics", (getter)tokens_diagnostics, NULL, "What the lexer reported, in source order.", NULL},
    {"source", (getter)tokens_source, NULL, "The bytes that were lexed.", NULL},
    {"offset", (getter)tokens_offset, NULL, "Where `source` starts in a stream; otherwise 0.", NULL},
    {"kinds", (getter)tokens_kinds, NULL, "The name of each kind, by id.", NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"index", tokens_index, METH_O, "The position of a token."},
    {"locate", tokens_locate, METH_O, "The Location of an offset."},
    {"_records", tokens_records, METH_NOARGS, "As plain tuples, whose starts count in `source`."},
    {"count", tokens_count, METH_O, "How many tokens equal this one."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The tokens of one source, or of one feed of a stream."},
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
