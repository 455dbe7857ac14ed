/* What the files of the CPython binding, `gram._native`, share. _native.pyi documents its interface. */
#ifndef GRAM_BINDING_H
#define GRAM_BINDING_H

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

/* In the headers of Python 3.12 and 3.13 these take no reference, whatever Py_LIMITED_API says, and 3.11 needs one. */
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#undef Py_RETURN_NOTIMPLEMENTED

#include "excerpt.h"
#include "gram_document.h"
#include "json_writer.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* CPython keeps a type's functions in `void *` slots, a conversion that ISO C leaves to the platform. */
#define SLOT(id, function)                                                                                             \
    { id, __extension__(void *)(function) }

/* For a type that only the binding makes. */
#define SEALED_TYPE (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION)

/* The module's types and interned names, made once by PyInit__native. */
typedef struct {
    PyTypeObject *tables_type, *tokens_type, *token_type, *stream_type, *document_type;
    PyTypeObject *diagnostic_type, *location_type;
    PyObject *codes[GRAM_CODE_COUNT];
    PyObject *messages[GRAM_CODE_COUNT];
    PyObject *severities[GRAM_SEV_FATAL + 1];
} Binding;

extern Binding binding;

/* module.c */

/* A tuple that takes over `items`. If one is NULL, it releases the rest and returns NULL. */
PyObject *tuple_of(PyObject *const *items, size_t count);
/* Appends `item`, which may be NULL after a failure, and takes it over. */
bool append_new(PyObject *list, PyObject *item);
/* Raises the error that a status stands for, and returns NULL. */
PyObject *raise_status(GramStatus status);
/* Raises ValueError if there is no such path on this machine. */
bool choose_path(GramLexer *lexer, const char *name);

/* tables.c */

typedef struct {
    PyObject ob_base;
    const GramLanguage *language;
    PyObject *owner;     /* The capsule that frees `language`. It is in no cycle, so Tokens can hold it untracked. */
    PyObject *kinds;     /* A tuple of interned names. */
    PyObject *callbacks; /* A tuple with a callable or None for each rule, or an empty one. */
} Tables;

extern PyType_Spec tables_spec;

/* automaton.c */

PyObject *tables_automaton(PyObject *self, PyObject *unused);
PyObject *tables_starts(PyObject *self, PyObject *unused);

/* slow_steps.c */

PyObject *tables_fast_parts(PyObject *self, PyObject *unused);
PyObject *tables_slow_steps(PyObject *self, PyObject *arguments);

/* lexing.c */

typedef struct {
    Report *items;
    size_t count, capacity;
} ReportList;

/* Returns false if there is no memory. */
bool append_report(ReportList *list, Report report);

/* One call from Python that lexes. The lexer points back here, so a Lexing stays where it is. */
typedef struct {
    const Tables *tables;
    PyObject *context; /* For callbacks. Borrowed. */

    /* What is lexed: one of these. */
    PyObject *source; /* Borrowed. */
    const GramStream *stream;
    GramDocument *document;

    ReportList reports; /* The caller frees `items`. */
    size_t given, most; /* Tokens so far, and more than this text could give. */
    enum { LEXING_OK, LEXING_RAISED, LEXING_NO_MEMORY, LEXING_ENDLESS } state;
} Lexing;

/* For `length` bytes of text. The caller says what is lexed. */
Lexing lexing_of(const Tables *tables, PyObject *context, size_t length);
GramDiagSink lexing_sink(Lexing *lexing);
/* Starts `lexer` on `text`, which holds the bytes of `lexing->source`. */
void lexing_start(Lexing *lexing, GramLexer *lexer, const void *text, size_t length);
/* As gram_lexer_scan, or with `capacity` 0 as gram_lexer_next. Gives nothing once it has failed. Needs the GIL
 * only if the tables have callbacks. */
size_t lexing_scan(Lexing *lexing, GramLexer *lexer, GramToken *tokens, size_t capacity);
/* Lets other threads run while `length` bytes are lexed, if that pays. Hand the result to lexing_take_gil. */
PyThreadState *lexing_drop_gil(const Lexing *lexing, size_t length);
void lexing_take_gil(PyThreadState *thread);
/* Raises if it has failed. */
bool lexing_succeeded(const Lexing *lexing);
/* The GramCallback of every rule; its context is a Lexing. */
GramAction lexing_callback(GramMatch *match, void *context);

/* records.c */

/* A token's literal as in a TokenRecord: bytes, or None. */
PyObject *literal_record(const GramLexer *lexer, const GramToken *token);
PyObject *token_record(PyObject *kinds, const GramLexer *lexer, const GramToken *token, GramPoint point);
PyObject *diagnostic_record(const Report *report);
bool append_token_records(PyObject *list, PyObject *kinds, const GramLexer *lexer, const GramToken *tokens,
                          size_t count);
PyObject *tables_records(PyObject *self, PyObject *arguments, PyObject *keywords);

/* passes.c */

PyObject *tables_batches(PyObject *self, PyObject *arguments);
PyObject *tables_survey(PyObject *self, PyObject *arguments);
PyObject *tables_write_json(PyObject *self, PyObject *arguments);
/* A JsonOutput that calls `write`, a Python function. */
bool write_bytes(const char *bytes, size_t length, void *write);
/* Whether an error was written; or raises. */
PyObject *json_answer(JsonResult result);

/* stream.c and document.c */

extern PyType_Spec stream_spec, document_spec;

PyObject *tables_stream(PyObject *self, PyObject *context);
PyObject *tables_document(PyObject *self, PyObject *context);

/* emit.c */

PyObject *tables_emit(PyObject *self, PyObject *arguments);

/* tokens.c */

typedef struct {
    PyObject ob_base;
    Excerpt excerpt;  /* It owns the tokens. The text is that of `source`. */
    GramLocation end; /* Of the text. Its line is 0 if it is not known. */
    PyObject *source, *kinds, *owner;
    PyObject *diagnostics; /* A tuple, made from `reports` when first asked for. */
    ReportList reports;
    PyObject *literals;              /* A tuple with one for each token, or NULL to decode them. */
    GramLocation *landmarks;         /* See location.c. */
    Py_ssize_t shape[2], strides[2]; /* For the buffer protocol. */
} Tokens;

extern PyType_Spec tokens_spec;

/* With no tokens and no text yet. */
Tokens *tokens_new(const Tables *tables);
/* Takes over `source`, which may be NULL after a failure. Returns whether it is not. */
bool tokens_set_source(Tokens *tokens, PyObject *source);
/* Takes all that the lexer gives from about `length` bytes, and the reports. Raises if that fails. */
bool tokens_scan(Tokens *tokens, Lexing *lexing, GramLexer *lexer, size_t length);
PyObject *tables_tokenize(PyObject *self, PyObject *arguments);
PyObject *tables_wrap(PyObject *self, PyObject *arguments);

/* token.c */

extern PyType_Spec token_spec;
extern PyStructSequence_Desc diagnostic_description;

PyObject *token_new(Tokens *tokens, Py_ssize_t index);
PyObject *diagnostics_new(const ReportList *reports);

/* location.c */

extern PyStructSequence_Desc location_description;

PyObject *location_new(GramLocation location);
/* The location `count` bytes into the text of `tokens`. Raises if there is no memory. */
bool locate_in_tokens(Tokens *tokens, size_t count, GramLocation *location);

/* bus_error.c */

PyObject *exit_on_bus_error(PyObject *module, PyObject *arguments);

#endif
