/* The C lexer's output as the plain tuples of lexer/python/records.py. The fuzzers spend their time here.
 *
 * Every buffer that the lexer sees comes from malloc at its exact size, so that a sanitizer catches a stray access.
 */
#include "binding.h"

#include <stdlib.h>
#include <string.h>

static PyObject *number_record(const GramLexer *lexer, const GramToken *token) {
    GramNumber number;
    if (gram_decode_number(lexer, token, &number) != GRAM_OK)
        return Py_NewRef(Py_None);
    char text[NUMBER_TEXT_SIZE];
    return PyBytes_FromStringAndSize(text, spell_number(text, &number) - text);
}

static PyObject *string_record(const GramLexer *lexer, const GramToken *token) {
    char *buffer = malloc(token->length);
    if (!buffer)
        return PyErr_NoMemory();
    size_t length;
    bool decoded = gram_decode_string(lexer, token, buffer, token->length, &length) == GRAM_OK;
    PyObject *literal = decoded ? PyBytes_FromStringAndSize(buffer, (Py_ssize_t)length) : Py_NewRef(Py_None);
    free(buffer);
    return literal;
}

PyObject *literal_record(const GramLexer *lexer, const GramToken *token) {
    if (token->flags & GRAM_FLAG_RULE ? token->flags & GRAM_FLAG_AS_STRING : token->kind == GRAM_TOKEN_STRING)
        return string_record(lexer, token);
    return number_record(lexer, token);
}

/* A record is in no cycle, and keeping it from the collector saves a pass over each. */
static PyObject *record_of(PyObject *const *fields, size_t count) {
    PyObject *record = tuple_of(fields, count);
    if (record)
        PyObject_GC_UnTrack(record);
    return record;
}

PyObject *token_record(PyObject *kinds, const GramLexer *lexer, const GramToken *token, GramPoint point) {
    PyObject *kind = PyTuple_GetItem(kinds, token->kind);
    if (!kind)
        return PyErr_Format(PyExc_RuntimeError, "the C lexer gave the unknown kind %u", token->kind);
    PyObject *fields[] = {
        Py_NewRef(kind),
        PyLong_FromUnsignedLong(token->start),
        PyLong_FromUnsignedLong(token->length),
        PyLong_FromUnsignedLongLong(point.line),
        PyLong_FromUnsignedLongLong(point.column),
        PyLong_FromUnsignedLong(token->flags),
        PyLong_FromUnsignedLong(token->value),
        literal_record(lexer, token),
    };
    return record_of(fields, COUNT_OF(fields));
}

PyObject *diagnostic_record(const Report *report) {
    PyObject *fields[] = {
        Py_NewRef(binding.codes[report->code]),         PyLong_FromUnsignedLongLong(report->at.offset),
        PyLong_FromUnsignedLong(report->length),        PyLong_FromUnsignedLongLong(report->at.line),
        PyLong_FromUnsignedLongLong(report->at.column), Py_NewRef(binding.severities[report->severity]),
    };
    return record_of(fields, COUNT_OF(fields));
}

bool append_token_records(PyObject *list, PyObject *kinds, const GramLexer *lexer, const GramToken *tokens,
                          size_t count) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = append_new(list, token_record(kinds, lexer, &tokens[i], point_of(&tokens[i])));
    }
    return ok;
}

static PyObject *output_of(Lexing *lexing, GramLexer *lexer, GramToken *array, size_t batch) {
    PyObject *lists[] = {PyList_New(0), PyList_New(0)};
    PyObject *output = tuple_of(lists, COUNT_OF(lists));
    bool ok = output != NULL;
    size_t count;
    while (ok && (count = lexing_scan(lexing, lexer, array, batch)) > 0) {
        ok = append_token_records(lists[0], lexing->tables->kinds, lexer, array, count);
    }
    ok = ok && lexing_succeeded(lexing);
    for (size_t i = 0; ok && i < lexing->reports.count; i++) {
        ok = append_new(lists[1], diagnostic_record(&lexing->reports.items[i]));
    }
    if (!ok)
        Py_CLEAR(output);
    return output;
}

PyObject *tables_records(PyObject *self, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"source", "batch", "path", "context", NULL};
    PyObject *source;
    int batch = 256;
    const char *path = NULL;
    PyObject *context = Py_None;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "S|izO", names, &source, &batch, &path, &context))
        return NULL;
    if (batch < 0)
        return PyErr_Format(PyExc_ValueError, "a batch cannot hold %d tokens", batch);
    size_t length = (size_t)PyBytes_Size(source);
    char *copy = malloc(length);
    GramToken *array = malloc((batch ? (size_t)batch : 1) * sizeof *array);
    PyObject *output = NULL;
    if (copy && array) {
        GramLexer lexer;
        Lexing lexing = lexing_of((Tables *)self, context, length);
        lexing.source = source;
        lexing_start(&lexing, &lexer, memcpy(copy, PyBytes_AsString(source), length), length);
        if (!path || choose_path(&lexer, path))
            output = output_of(&lexing, &lexer, array, (size_t)batch);
        free(lexing.reports.items);
    } else {
        PyErr_NoMemory();
    }
    free(array);
    free(copy);
    return output;
}
