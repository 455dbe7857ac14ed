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

static inline unsigned gram_radix_of(uint32_t flags) {
    return flags & GRAM_FLAG_HEX ? 16 : flags & GRAM_FLAG_OCTAL ? 8 : flags & GRAM_FLAG_BINARY ? 2 : 10;
}

/* In any radix, this many digits fit an integer, and this sum of digits and exponent fits a float. */
enum { GRAM_SAFE_DIGITS = 16, GRAM_SAFE_MAGNITUDE = 250 };

/* The digits between `at` and `end`, as the `exponent` of a numeral. */
int64_t gram_exponent_value(const uint8_t *at, const uint8_t *end, bool negative);

/* Reads the content of a rule's match (14.7). Returns false if that is no number. */
bool gram_read_content_numeral(const uint8_t *start, const uint8_t *end, GramNumeral *numeral);

bool gram_numeral_fits(const GramNumeral *numeral);

/* Returns false if the value is unrepresentable. Exact whatever the locale and the floating-point environment. */
bool gram_numeral_value(const GramNumeral *numeral, GramNumber *number);

#endif
