/* Lexing one source: keeps the diagnostics, calls Python's callbacks, and stops an endless lexer. */
#include "binding.h"

#include <stdlib.h>

/* No byte gives more than three tokens or diagnostics, so only a faulty lexer gets near these. A stream's last feed may
 * close every level of indentation. */
enum { MOST_PER_BYTE = 8, MOST_AT_THE_END = 1024 };

/* Less text is lexed sooner than another thread would hand the GIL back. */
enum { WORTH_THE_GIL = 2048 };

bool append_report(ReportList *list, Report report) {
    if (list->count == list->capacity) {
        size_t capacity = (2 * list->capacity) + 16;
        Report *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return false;
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = report;
    return true;
}

static void keep_diagnostic(const GramDiagnostic *diagnostic, void *context) {
    Lexing *lexing = context;
    if (lexing->state != LEXING_OK)
        return;
    Report report = report_of(diagnostic);
    if (lexing->stream)
        report.at = lexing->stream->reported;
    if (lexing->reports.count == lexing->most)
        lexing->state = LEXING_ENDLESS;
    else if (!append_report(&lexing->reports, report))
        lexing->state = LEXING_NO_MEMORY;
}

Lexing lexing_of(const Tables *tables, PyObject *context, size_t length) {
    return (Lexing){.tables = tables, .context = context, .most = (MOST_PER_BYTE * length) + MOST_AT_THE_END};
}

GramDiagSink lexing_sink(Lexing *lexing) {
    return gram_diag_callback_sink(keep_diagnostic, lexing);
}

void lexing_start(Lexing *lexing, GramLexer *lexer, const void *text, size_t length) {
    gram_lexer_init(lexer, lexing->tables->language, text, length, lexing_sink(lexing));
    gram_lexer_set_context(lexer, lexing);
}

size_t lexing_scan(Lexing *lexing, GramLexer *lexer, GramToken *tokens, size_t capacity) {
    size_t count = capacity ? gram_lexer_scan(lexer, tokens, capacity) : gram_lexer_next(lexer, tokens);
    lexing->given += count;
    if (lexing->state == LEXING_OK && lexing->given > lexing->most)
        lexing->state = LEXING_ENDLESS;
    return lexing->state == LEXING_OK ? count : 0;
}

/* Taking the GIL back for each callback would cost more than letting it go gains. */
PyThreadState *lexing_drop_gil(const Lexing *lexing, size_t length) {
    return length >= WORTH_THE_GIL && PyTuple_Size(lexing->tables->callbacks) == 0 ? PyEval_SaveThread() : NULL;
}

void lexing_take_gil(PyThreadState *thread) {
    if (thread)
        PyEval_RestoreThread(thread);
}

bool lexing_succeeded(const Lexing *lexing) {
    if (lexing->state == LEXING_NO_MEMORY) {
        PyErr_NoMemory();
    } else if (lexing->state == LEXING_ENDLESS) {
        PyErr_SetString(PyExc_RuntimeError, "the C lexer gave more tokens or diagnostics than the source can hold");
    }
    return lexing->state == LEXING_OK;
}

/* Copies a callback's answer, (action, length, kind, value), into the match. */
static bool read_answer(PyObject *answer, PyObject *kinds, GramMatch *match, int *action) {
    PyObject *name;
    if (!answer || !PyArg_ParseTuple(answer, "iIOI", action, &match->length, &name, &match->value))
        return false;
    int known = PySequence_Contains(kinds, name);
    if (known > 0)
        match->kind = (uint32_t)PySequence_Index(kinds, name);
    return known >= 0;
}

/* The callback's `source` and `start`. A stream or a document has no whole source, and gives (text, is_partial). */
static PyObject *source_for(const Lexing *lexing, const GramMatch *match, unsigned long long *start) {
    *start = match->start;
    if (lexing->source)
        return Py_NewRef(lexing->source);
    *start = lexing->stream ? gram_stream_point(lexing->stream, &(GramToken){.start = match->start}).offset
                            : lexing->document->restart + match->start;
    PyObject *text = PyMemoryView_FromMemory((char *)match->text, match->available, PyBUF_READ);
    return Py_BuildValue("NN", text, PyBool_FromLong(match->is_partial));
}

GramAction lexing_callback(GramMatch *match, void *context) {
    Lexing *lexing = context;
    PyObject *kinds = lexing->tables->kinds;
    PyObject *callback = lexing->state == LEXING_OK ? PyTuple_GetItem(lexing->tables->callbacks, match->rule) : Py_None;
    if (callback == Py_None)
        return GRAM_ACCEPT;
    int action = GRAM_ACCEPT;
    PyObject *kind = callback ? PyTuple_GetItem(kinds, match->kind) : NULL;
    unsigned long long start;
    PyObject *source = kind ? source_for(lexing, match, &start) : NULL;
    PyObject *answer = source ? PyObject_CallFunction(callback, "NKIOIO", source, start, match->length, kind,
                                                      match->value, lexing->context)
                              : NULL;
    if (!read_answer(answer, kinds, match, &action))
        lexing->state = LEXING_RAISED;
    if (lexing->document)
        lexing->document->is_cancelled = lexing->state == LEXING_RAISED;
    Py_XDECREF(answer);
    return (GramAction)action;
}
