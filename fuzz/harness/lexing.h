/* What the harnesses that hold only C share: reading an input, running the lexer, and comparing two runs. */
#ifndef GRAM_FUZZ_LEXING_H
#define GRAM_FUZZ_LEXING_H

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

/* Builds each variant of the job's language. */
void load_languages(void);

/* Reads a header (fuzz/harness/header.py). The source stays inside `data`. */
Trial read_trial(const uint8_t *data, size_t size);

/* Gives `size` bytes and no more, so that a sanitizer sees a stray access. */
void *allocate(size_t size);

/* Fills `length` bytes with `unit`, over and over. */
void fill(uint8_t *bytes, size_t length, const uint8_t *unit, size_t unit_length);

/* Returns false if this processor lacks the trial's path. */
bool start_lexer(GramLexer *lexer, const Trial *trial, GramDiagSink sink);

/* Lexes to the end. Now and then it goes on with a copy of the lexer, and frees the original. Without a `sink`, the
 * output has the diagnostics. */
Output lex(const Trial *trial, const GramDiagSink *sink);
void free_output(Output *output);

/* Tells the engine and the statistics of an output. */
void observe(const Trial *trial, const Output *output);

bool same_tokens(const Output *one, const Output *other);
bool same_output(const Output *one, const Output *other);

#endif
