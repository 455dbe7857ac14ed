/* What the checks share: running the lexer, and comparing two runs. */
#ifndef GRAM_CHECKS_LEXING_H
#define GRAM_CHECKS_LEXING_H

#include "gram_lexer.h"

typedef struct {
    const GramLanguage *language;
    const uint8_t *source;
    size_t length;
    uint32_t batch; /* 0 takes the tokens one by one. */
    GramPath path;  /* GRAM_PATH_COUNT is the fastest. */
} Trial;

typedef struct {
    GramToken *tokens;
    GramDiagnostic *diagnostics;
    size_t token_count, diagnostic_count;
} Output;

/* The program that runs the checks defines these two. A harness tells its engine of each output. */
_Noreturn void fail_check(const char *key);
void observe(const Trial *trial, const Output *output);

#define REQUIRE(condition, key) ((condition) ? (void)0 : fail_check(key))

/* Gives `size` bytes and no more, so that a sanitizer sees a stray access. */
void *allocate(size_t size);

/* Fills `length` bytes with `unit`, over and over. */
void fill(uint8_t *bytes, size_t length, const uint8_t *unit, size_t unit_length);

/* A number below `limit`, which is not 0. `dice` moves on. */
uint32_t roll(uint32_t *dice, size_t limit);

/* A copy of the trial whose source is allocated, and is repeated to be `added` bytes longer unless it is empty. */
Trial copy_trial(const Trial *trial, size_t added);

/* Returns false if this processor lacks the trial's path. */
bool start_lexer(GramLexer *lexer, const Trial *trial, GramDiagSink sink);

/* Lexes to the end. Now and then it goes on with a copy of the lexer, and frees the original. Without a `sink`, the
 * output has the diagnostics. */
Output lex(const Trial *trial, const GramDiagSink *sink);
void free_output(Output *output);
void keep_diagnostic(const GramDiagnostic *diagnostic, void *context); /* Adds it to an Output. */

/* A token's literal, or its lack of one, in a form that can be compared. */
typedef struct {
    GramStatus number_status, string_status;
    GramNumber number;
    char *string; /* As many bytes as the token has. */
    size_t length;
} Literal;

Literal literal_of(const GramLexer *lexer, const GramToken *token);
bool same_literal(Literal one, Literal other); /* Frees both. */

bool same_tokens(const Output *one, const Output *other);
bool same_diagnostics(const Output *one, const Output *other);
bool same_output(const Output *one, const Output *other);

#endif
