/* Document: a GramDocument. Tokens are read from it in runs, each with a copy of its text. */
#include "binding.h"

#include <stdlib.h>

typedef struct {
    PyObject ob_base;
    Tables *tables;
    PyObject *context;
    bool is_busy;
    GramDocument document;
} Document;

PyObject *tables_document(PyObject *self, PyObject *context) {
    Document *document = (Document *)PyType_GenericAlloc(binding.document_type, 0);
    if (!document)
        return NULL;
    document->tables = (Tables *)Py_NewRef(self);
    document->context = Py_NewRef(context);
    GramStatus status =
        gram_document_init(&document->document, document->tables->language, (GramAllocator){realloc, free});
    if (status == GRAM_OK)
        return (PyObject *)document;
    Py_DECREF(document);
    return raise_status(status);
}

/* Any cycle through a document has a mutable member that can break it. */
static int document_traverse(Document *document, visitproc visit, void *arg) {
    Py_VISIT((PyObject *)document->tables);
    Py_VISIT(document->context);
    Py_VISIT(binding.document_type);
    return 0;
}

static void document_dealloc(Document *document) {
    PyObject_GC_UnTrack(document);
    gram_document_free(&document->document);
    Py_DECREF(document->tables);
    Py_DECREF(document->context);
    PyObject_GC_Del(document);
    Py_DECREF(binding.document_type);
}

/* The document, or else NULL with an exception. */
static GramDocument *idle(PyObject *self) {
    if (!((Document *)self)->is_busy)
        return &((Document *)self)->document;
    PyErr_SetString(PyExc_RuntimeError, "the document is being edited, by another thread or around this callback");
    return NULL;
}

static PyObject *document_edit(PyObject *self, PyObject *arguments) {
    Document *document = (Document *)self;
    Py_ssize_t start, end, length;
    const char *text;
    if (!PyArg_ParseTuple(arguments, "nny#", &start, &end, &text, &length) || !idle(self))
        return NULL;
    Lexing lexing = lexing_of(document->tables, document->context, 0);
    lexing.document = &document->document;
    document->document.context = &lexing;
    document->is_busy = true;
    PyThreadState *thread = lexing_drop_gil(&lexing, (size_t)length);
    GramChange change;
    GramStatus status = gram_document_edit(lexing.document, (size_t)start, (size_t)end, text, (size_t)length, &change);
    lexing_take_gil(thread);
    document->is_busy = false;
    document->document.context = NULL;
    if (!lexing_succeeded(&lexing))
        return NULL;
    if (status != GRAM_OK)
        return raise_status(status);
    return Py_BuildValue("nnn", (Py_ssize_t)change.first, (Py_ssize_t)change.removed, (Py_ssize_t)change.added);
}

static PyObject *text_of(const GramDocument *document, size_t start, size_t end) {
    PyObject *text = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(end - start));
    if (text)
        gram_document_text(document, start, PyBytes_AsString(text), end - start);
    return text;
}

static PyObject *document_read(PyObject *self, PyObject *arguments) {
    Py_ssize_t first, count;
    if (!PyArg_ParseTuple(arguments, "nn", &first, &count))
        return NULL;
    Tokens *tokens = tokens_new(((Document *)self)->tables);
    const GramDocument *document = tokens ? idle(self) : NULL;
    if (!document) {
        Py_XDECREF((PyObject *)tokens);
        return NULL;
    }
    Excerpt *excerpt = &tokens->excerpt;
    size_t most = Py_MIN((size_t)count, gram_document_token_count(document));
    excerpt->tokens = malloc((most + 1) * sizeof(GramToken));
    excerpt->count = excerpt->tokens ? gram_document_tokens(document, (size_t)first, excerpt->tokens, most) : 0;
    size_t start = 0, end = 0;
    if (excerpt->count > 0) {
        start = excerpt->first_start = excerpt->tokens[0].start;
        end = excerpt->tokens[excerpt->count - 1].start + (size_t)excerpt->tokens[excerpt->count - 1].length;
    }
    excerpt->start = gram_document_locate(document, start);
    tokens->end = gram_document_locate(document, end);
    if (!tokens_set_source(tokens, excerpt->tokens ? text_of(document, start, end) : PyErr_NoMemory()))
        Py_CLEAR(tokens);
    return (PyObject *)tokens;
}

static PyObject *document_source(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const GramDocument *document = idle(self);
    return document ? text_of(document, 0, gram_document_length(document)) : NULL;
}

static PyObject *document_sizes(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const GramDocument *document = idle(self);
    if (!document)
        return NULL;
    return Py_BuildValue("nn", (Py_ssize_t)gram_document_length(document),
                         (Py_ssize_t)gram_document_token_count(document));
}

static PyObject *document_diagnostics(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const GramDocument *document = idle(self);
    if (!document)
        return NULL;
    Lexing lexing = lexing_of(((Document *)self)->tables, NULL, gram_document_length(document));
    gram_document_report(document, lexing_sink(&lexing));
    PyObject *diagnostics = lexing_succeeded(&lexing) ? diagnostics_new(&lexing.reports) : NULL;
    free(lexing.reports.items);
    return diagnostics;
}

static PyObject *document_locate(PyObject *self, PyObject *arguments) {
    Py_ssize_t offset;
    const GramDocument *document = PyArg_ParseTuple(arguments, "n", &offset) ? idle(self) : NULL;
    return document ? location_new(gram_document_locate(document, (size_t)offset)) : NULL;
}

static PyObject *document_token_at(PyObject *self, PyObject *arguments) {
    Py_ssize_t offset;
    const GramDocument *document = PyArg_ParseTuple(arguments, "n", &offset) ? idle(self) : NULL;
    return document ? PyLong_FromSize_t(gram_document_token_at(document, (size_t)offset)) : NULL;
}

static PyObject *document_offset(PyObject *self, PyObject *arguments) {
    Py_ssize_t line, column;
    const GramDocument *document = PyArg_ParseTuple(arguments, "nn", &line, &column) ? idle(self) : NULL;
    return document ? PyLong_FromSize_t(gram_document_offset(document, (size_t)line, (size_t)column)) : NULL;
}

static PyMethodDef methods[] = {
    {"edit", document_edit, METH_VARARGS, "Replaces a range of bytes."},
    {"read", document_read, METH_VARARGS, "Some of the tokens."},
    {"source", document_source, METH_NOARGS, "A copy of the text."},
    {"sizes", document_sizes, METH_NOARGS, "The number of bytes, and of tokens."},
    {"diagnostics", document_diagnostics, METH_NOARGS, "All of them."},
    {"locate", document_locate, METH_VARARGS, "The Location of an offset."},
    {"token_at", document_token_at, METH_VARARGS, "The index of the first token that ends after an offset."},
    {"offset", document_offset, METH_VARARGS, "The offset of a line and a UTF-16 column."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The C lexer's side of gram.Document."},
    {Py_tp_methods, methods},
    SLOT(Py_tp_traverse, document_traverse),
    SLOT(Py_tp_dealloc, document_dealloc),
    {0},
};

PyType_Spec document_spec = {"gram._native.Document", sizeof(Document), 0, SEALED_TYPE | Py_TPFLAGS_HAVE_GC, slots};
