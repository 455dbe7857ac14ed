/* A number taken apart, and its value (6.13, 6.14). */
#ifndef GRAM_NUMERAL_H
#define GRAM_NUMERAL_H

#include "gram_lexer.h"

typedef struct {
    /* Between these lie the digits, with any point, separators and splices. */
    const uint8_t *digits, *digits_end;
    const uint8_t *suffix, *end;
    int64_t exponent; /* As written, but no further from 0 than about 2^40. */
    uint32_t flags;
    bool negative;
} GramNumeral;

/* Returns false if the value is unrepresentable. Exact whatever the locale and the floating-point environment. */
bool gram_numeral_value(const GramNumeral *numeral, GramNumber *number);

#endif
