/* One pass of the C lexer over a source: keeps its diagnostics, calls Python's callbacks, and stops a runaway. */
#include "binding.h"

#include <stdlib.h>

/* No byte gives more than three tokens or diagnostics, so only a faulty lexer gets near these. */
enum { MOST_PER_BYTE = 8, MOST_AT_THE_END = 64 };

static void keep_diagnostic(const GramDiagnostic *diagnostic, void *context) {
    Run *run = context;
    DiagnosticList *list = &run->diagnostics;
    if (run->state != RUN_SOUND)
        return;
    if (list->count == run->most) {
        run->state = RUN_RUNAWAY;
        return;
    }
    if (list->count == list->capacity) {
        size_t capacity = (2 * list->capacity) + 16;
        GramDiagnostic *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            run->state = RUN_NO_MEMORY;
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = *diagnostic;
}

void run_start(Run *run, const Tables *tables, const void *text, size_t length, PyObject *source, PyObject *context) {
    run->tables = tables;
    run->source = source;
    run->context = context;
    run->diagnostics = (DiagnosticList){0};
    run->given = 0;
    run->most = (MOST_PER_BYTE * length) + MOST_AT_THE_END;
    run->state = RUN_SOUND;
    gram_lexer_init(&run->lexer, tables->language, text, length, gram_diag_callback_sink(keep_diagnostic, run));
    gram_lexer_set_context(&run->lexer, run);
}

size_t run_scan(Run *run, GramToken *tokens, size_t capacity) {
    size_t count = capacity ? gram_lexer_scan(&run->lexer, tokens, capacity) : gram_lexer_next(&run->lexer, tokens);
    run->given += count;
    if (run->state == RUN_SOUND && run->given > run->most)
        run->state = RUN_RUNAWAY;
    return run->state == RUN_SOUND ? count : 0;
}

bool run_succeeded(const Run *run) {
    if (run->state == RUN_NO_MEMORY) {
        PyErr_NoMemory();
    } else if (run->state == RUN_RUNAWAY) {
        PyErr_SetString(PyExc_RuntimeError, "the C lexer gave more tokens or diagnostics than the source can hold");
    }
    return run->state == RUN_SOUND;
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

GramAction run_callback(GramMatch *match, void *context) {
    Run *run = context;
    PyObject *kinds = run->tables->kinds;
    PyObject *callback = run->state == RUN_SOUND ? PyTuple_GetItem(run->tables->callbacks, match->rule) : Py_None;
    if (callback == Py_None)
        return GRAM_ACCEPT;
    int action = GRAM_ACCEPT;
    PyObject *kind = callback ? PyTuple_GetItem(kinds, match->kind) : NULL;
    PyObject *answer =
        kind ? PyObject_CallFunction(callback, "OIIOO", run->source, match->start, match->length, kind, run->context)
             : NULL;
    if (!read_answer(answer, kinds, match, &action))
        run->state = RUN_RAISED;
    Py_XDECREF(answer);
    return (GramAction)action;
}
