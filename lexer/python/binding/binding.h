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

#include "gram_lexer.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* CPython keeps a type's functions in `void *` slots, a conversion that ISO C leaves to the platform. */
#define SLOT(id, function)                                                                                             \
    { id, __extension__(void *)(function) }

/* For a type that only the binding makes. */
#define SEALED_TYPE (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION)

/* The module's types and interned names, made once by PyInit__native. */
typedef struct {
    PyTypeObject *tables_type, *tokens_type, *token_type, *diagnostic_type;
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
    GramDiagnostic *items;
    size_t count, capacity;
} DiagnosticList;

/* The lexing of one source. The lexer points back here, so a Lexing stays where it is. */
typedef struct {
    GramLexer lexer;
    const Tables *tables;
    PyObject *source, *context; /* For callbacks. Borrowed. */
    DiagnosticList diagnostics; /* The caller frees `items`. */
    size_t given, most;         /* Tokens so far, and more than this source could give. */
    enum { LEXING_OK, LEXING_RAISED, LEXING_NO_MEMORY, LEXING_ENDLESS } state;
} Lexing;

/* Starts on `text`, which holds the bytes of `source`. */
void lexing_start(Lexing *lexing, const Tables *tables, const void *text, size_t length, PyObject *source,
                  PyObject *context);
/* As gram_lexer_scan, or with `capacity` 0 as gram_lexer_next. Gives nothing once it has failed. Needs the GIL
 * only if the tables have callbacks. */
size_t lexing_scan(Lexing *lexing, GramToken *tokens, size_t capacity);
/* Raises if it has failed. */
bool lexing_succeeded(const Lexing *lexing);
/* The GramCallback of every rule; its context is a Lexing. */
GramAction lexing_callback(GramMatch *match, void *context);

/* records.c */

/* A token's literal as in a TokenRecord: bytes, or None. */
PyObject *literal_record(const GramLexer *lexer, const GramToken *token);
PyObject *diagnostic_record(const GramDiagnostic *diagnostic);
bool append_token_records(PyObject *list, PyObject *kinds, const GramLexer *lexer, const GramToken *tokens,
                          size_t count);
PyObject *tables_records(PyObject *self, PyObject *arguments, PyObject *keywords);

/* stream.c */

PyObject *tables_stream(PyObject *self, PyObject *arguments);
PyObject *tables_survey(PyObject *self, PyObject *arguments);
PyObject *tables_write_json(PyObject *self, PyObject *arguments);

/* emit.c */

PyObject *tables_emit(PyObject *self, PyObject *arguments);

/* tokens.c */

typedef struct {
    PyObject ob_base;
    GramToken *items;
    Py_ssize_t count;
    PyObject *source, *kinds;
    const char *text;      /* The bytes of `source`. */
    PyObject *diagnostics; /* A tuple, made from `found` when first asked for. */
    DiagnosticList found;
    PyObject *literals; /* A tuple with one for each token, or NULL to decode them with `lexer`. */
    PyObject *owner;
    GramLexer lexer;
    Py_ssize_t shape[2], strides[2]; /* For the buffer protocol. */
} Tokens;

extern PyType_Spec tokens_spec;

PyObject *tables_tokenize(PyObject *self, PyObject *arguments);
PyObject *tokens_from_array(PyObject *module, PyObject *arguments);

/* token.c */

extern PyType_Spec token_spec;
extern PyStructSequence_Desc diagnostic_description;

PyObject *token_new(Tokens *tokens, Py_ssize_t index);
PyObject *diagnostic_new(const GramDiagnostic *diagnostic);

/* bus_error.c */

PyObject *exit_on_bus_error(PyObject *module, PyObject *arguments);

#endif
