/* Lexing one source: keeps the diagnostics, calls Python's callbacks, and stops an endless lexer. */
#include "binding.h"

#include <stdlib.h>

/* No byte gives more than three tokens or diagnostics, so only a faulty lexer gets near these. */
enum { MOST_PER_BYTE = 8, MOST_AT_THE_END = 64 };

static void keep_diagnostic(const GramDiagnostic *diagnostic, void *context) {
    Lexing *lexing = context;
    DiagnosticList *list = &lexing->diagnostics;
    if (lexing->state != LEXING_OK)
        return;
    if (list->count == lexing->most) {
        lexing->state = LEXING_ENDLESS;
        return;
    }
    if (list->count == list->capacity) {
        size_t capacity = (2 * list->capacity) + 16;
        GramDiagnostic *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            lexing->state = LEXING_NO_MEMORY;
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = *diagnostic;
}

void lexing_start(Lexing *lexing, const Tables *tables, const void *text, size_t length, PyObject *source,
                  PyObject *context) {
    lexing->tables = tables;
    lexing->source = source;
    lexing->context = context;
    lexing->diagnostics = (DiagnosticList){0};
    lexing->given = 0;
    lexing->most = (MOST_PER_BYTE * length) + MOST_AT_THE_END;
    lexing->state = LEXING_OK;
    gram_lexer_init(&lexing->lexer, tables->language, text, length, gram_diag_callback_sink(keep_diagnostic, lexing));
    gram_lexer_set_context(&lexing->lexer, lexing);
}

size_t lexing_scan(Lexing *lexing, GramToken *tokens, size_t capacity) {
    size_t count =
        capacity ? gram_lexer_scan(&lexing->lexer, tokens, capacity) : gram_lexer_next(&lexing->lexer, tokens);
    lexing->given += count;
    if (lexing->state == LEXING_OK && lexing->given > lexing->most)
        lexing->state = LEXING_ENDLESS;
    return lexing->state == LEXING_OK ? count : 0;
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

GramAction lexing_callback(GramMatch *match, void *context) {
    Lexing *lexing = context;
    PyObject *kinds = lexing->tables->kinds;
    PyObject *callback = lexing->state == LEXING_OK ? PyTuple_GetItem(lexing->tables->callbacks, match->rule) : Py_None;
    if (callback == Py_None)
        return GRAM_ACCEPT;
    int action = GRAM_ACCEPT;
    PyObject *kind = callback ? PyTuple_GetItem(kinds, match->kind) : NULL;
    PyObject *answer = kind ? PyObject_CallFunction(callback, "OIIOO", lexing->source, match->start, match->length,
                                                    kind, lexing->context)
                            : NULL;
    if (!read_answer(answer, kinds, match, &action))
        lexing->state = LEXING_RAISED;
    Py_XDECREF(answer);
    return (GramAction)action;
}
