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

/* Of a double. An ulp is a unit in the last place. */
enum { GRAM_FRACTION_BITS = 52, GRAM_MAX_EXPONENT = 1023, GRAM_MIN_ULP_EXPONENT = -1074 };
#define GRAM_INFINITY_BITS (UINT64_C(0x7FF) << GRAM_FRACTION_BITS)

/* An integer of this many digits fits in any radix, and so does a float that is below this power of ten. */
enum { GRAM_SAFE_DIGITS = 16, GRAM_SAFE_DECADE = 308 };

/* The digits between `at` and `end`, as the `exponent` of a numeral. */
int64_t gram_exponent_value(const uint8_t *at, const uint8_t *end, bool negative);

/* Reads the content of a rule's match (14.7). Returns false if that is no number. */
bool gram_read_content_numeral(const uint8_t *start, const uint8_t *end, GramNumeral *numeral);

bool gram_numeral_fits(const GramNumeral *numeral);

/* These two return false if the value is unrepresentable. They are exact whatever the locale and the floating-point
 * environment. To take whole words they may read on, as far as `readable`. */

bool gram_numeral_value(const GramNumeral *numeral, const uint8_t *readable, GramNumber *number);

/* For a valid decimal number with no suffix and no splice, such as -1_000.5e-3, which need not be taken apart first. */
bool gram_bare_decimal_value(const uint8_t *start, const uint8_t *end, const uint8_t *readable, bool is_float,
                             GramNumber *number);

/* The bits of the nearest double, without its sign. */
uint64_t gram_exact_float_bits(const GramNumeral *numeral);

#endif
