/* A token. gram_lexer.h lists the kinds and the flags. */
#ifndef GRAM_TOKEN_H
#define GRAM_TOKEN_H

#include <stdint.h>

typedef struct {
    uint32_t kind;          /* A GRAM_TOKEN_*, or the kind of a rule. */
    uint32_t flags;         /* A sum of GRAM_FLAG_*. */
    uint32_t start, length; /* In bytes. */
    uint32_t line;          /* From 1. */
    uint32_t column;        /* From 0, in code points. */
    uint32_t value;         /* The keyword's id, the symbol's index or a callback's payload. */
} GramToken;

#endif
