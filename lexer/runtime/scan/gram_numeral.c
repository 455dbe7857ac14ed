/* The value of a number. Decimal digits are read eight at a time, and a decimal float is rounded by the method of Eisel
 * and Lemire: one multiplication gives bounds so close that they nearly always round to the same double. All of it is
 * done in integers, so the floating-point environment has no say. */
#include "gram_numeral.h"

#include <string.h>

#include "gram_powers_of_ten.h"
#include "gram_reader.h"

#define EXPONENT_LIMIT (INT64_C(1) << 36) /* More than the digits of any source can make up for. */
#define UNDECIDED UINT64_MAX              /* The bits of no double that a float can round to. */

/* Arithmetic that C lacks. */

typedef struct {
    uint64_t high, low;
} Product;

static inline Product multiply(uint64_t one, uint64_t other) {
#if defined(__SIZEOF_INT128__) && !defined(GRAM_NO_VECTOR)
    return (Product){(uint64_t)(__extension__(unsigned __int128) one * other >> 64), one * other};
#else
    uint64_t first = (one >> 32) * (uint32_t)other + ((uint64_t)(uint32_t)one * (uint32_t)other >> 32);
    uint64_t second = (other >> 32) * (uint32_t)one + (uint32_t)first;
    return (Product){(one >> 32) * (other >> 32) + (first >> 32) + (second >> 32), one * other};
#endif
}

/* `word` is not 0. */
static inline int leading_zeros(uint64_t word) {
#if defined(__GNUC__) && !defined(GRAM_NO_VECTOR)
    return __builtin_clzll(word);
#else
    int count = 0;
    for (int half = 32; half > 0; half /= 2)
        count += word << count >> (64 - half) == 0 ? half : 0;
    return count;
#endif
}

/* Digits, by SWAR. A word holds eight bytes of text less '0' each, the first in its lowest bits. */

enum { MAX_DIGITS = 19 }; /* So many always fit 64 bits. */

static const uint64_t small_powers[MAX_DIGITS + 1] = {1,
                                                      10,
                                                      100,
                                                      1000,
                                                      10000,
                                                      100000,
                                                      1000000,
                                                      10000000,
                                                      100000000,
                                                      1000000000,
                                                      10000000000,
                                                      100000000000,
                                                      1000000000000,
                                                      10000000000000,
                                                      100000000000000,
                                                      1000000000000000,
                                                      10000000000000000,
                                                      100000000000000000,
                                                      1000000000000000000,
                                                      10000000000000000000U};

static inline size_t count_leading_digits(uint64_t word) {
    uint64_t others = (word | (word + GRAM_EACH_BYTE(0x80 - 10))) & GRAM_EACH_BYTE(0x80);
#if defined(__GNUC__) && !defined(GRAM_NO_VECTOR)
    return others ? (size_t)__builtin_ctzll(others) / 8 : 8;
#else
    return (size_t)((((others - 1) & ~others) >> 7 & GRAM_EACH_BYTE(1)) * GRAM_EACH_BYTE(1) >> 56);
#endif
}

/* Each step joins neighbours: 1 2 3 4 5 6 7 8, then 12 34 56 78, then 1234 5678. */
static inline uint64_t value_of_eight_digits(uint64_t word) {
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Adds a run of digits to `value`, and returns where it stopped. It may leave some: those near `readable`, and those
 * that could bring the value past MAX_DIGITS. */
GRAM_INLINE const uint8_t *take_digits(const uint8_t *at, const uint8_t *end, const uint8_t *readable,
                                       uint64_t *value) {
    while (readable - at >= 8) {
        uint64_t word = gram_load_word(at) ^ GRAM_EACH_BYTE('0');
        size_t count = count_leading_digits(word);
        count = count < (size_t)(end - at) ? count : (size_t)(end - at);
        if (*value >= small_powers[MAX_DIGITS - count])
            break;
        size_t half_shift = 32 - 4 * count; /* The rest goes out at the top, and leading zeros come in. */
        *value = *value * small_powers[count] + value_of_eight_digits(word << half_shift << half_shift);
        at += count;
        if (count < 8)
            break;
    }
    return at;
}

int64_t gram_exponent_value(const uint8_t *at, const uint8_t *end, bool negative) {
    int64_t value = 0;
    for (; at < end && value < EXPONENT_LIMIT; at++)
        if (gram_is_digit(*at))
            value = value * 10 + (*at - '0');
    return negative ? -value : value;
}

/* Integers. */

GRAM_INLINE bool integer_value(const GramNumeral *numeral, const uint8_t *readable, GramNumber *number) {
    unsigned radix = gram_radix_of(numeral->flags);
    uint64_t magnitude = 0;
    const uint8_t *at = numeral->digits;
    if (radix == 10)
        at = take_digits(at, numeral->digits_end, readable, &magnitude);
    for (; at < numeral->digits_end; at++) {
        unsigned digit = gram_digit_value(*at);
        if (digit >= radix)
            continue;
        Product scaled = multiply(magnitude, radix);
        if (scaled.high != 0 || scaled.low > UINT64_MAX - digit)
            return false;
        magnitude = scaled.low + digit;
    }
    *number = (GramNumber){.negative = numeral->negative && magnitude != 0, .magnitude = magnitude};
    return true;
}

/* Floats. */

/* digits * 10^power; or if `is_cut`, something between that and (digits + 1) * 10^power. */
typedef struct {
    uint64_t digits; /* The first 19 that are significant. */
    int64_t power;
    bool is_cut;
    const uint8_t *end;
} Mantissa;

/* Reads up to `end`, or to the letter of an exponent. */
GRAM_INLINE Mantissa read_mantissa(const uint8_t *at, const uint8_t *end, const uint8_t *readable) {
    Mantissa mantissa = {0, 0, false, NULL};
    at = take_digits(at, end, readable, &mantissa.digits);
    bool after_point = at < end && *at == '.';
    if (after_point) {
        const uint8_t *fraction = at + 1;
        at = take_digits(fraction, end, readable, &mantissa.digits);
        mantissa.power = fraction - at;
    }
    for (; at < end && gram_lower(*at) != 'e'; at++) {
        after_point |= *at == '.';
        if (gram_is_digit(*at) && mantissa.digits < small_powers[MAX_DIGITS - 1]) {
            mantissa.digits = mantissa.digits * 10 + (*at - '0');
            mantissa.power -= after_point;
        } else if (gram_is_digit(*at)) {
            mantissa.is_cut |= *at != '0';
            mantissa.power += !after_point;
        }
    }
    mantissa.end = at;
    return mantissa;
}

/* The bits of the double that is nearest to mantissa * 10^exponent; or UNDECIDED, for about one float in 2,000. */
GRAM_INLINE uint64_t estimate_float(Mantissa mantissa, int64_t exponent) {
    int64_t power = mantissa.power + exponent;
    if (mantissa.digits == 0 || power < GRAM_LEAST_POWER)
        return 0;
    if (power > GRAM_GREATEST_POWER)
        return GRAM_INFINITY_BITS;

    /* Each factor lacks less than 1 of its true value. So the true product is this or more, and its high half is larger
     * by `slack` at most. That half has 63 or 64 bits, of which the lowest stands for 2^scale. */
    int zeros = leading_zeros(mantissa.digits);
    uint64_t digits = mantissa.digits << zeros;
    Product product = multiply(digits, gram_powers_of_ten[power - GRAM_LEAST_POWER]);
    uint64_t slack = (product.low > UINT64_MAX - digits) + ((uint64_t)mantissa.is_cut << zeros);
    int64_t binary_power = ((power + 65536) * 217706 >> 16) - 217706; /* 217706 / 65536 is log2(10). */
    int64_t scale = binary_power + 1 - zeros;

    int64_t dropped = (int64_t)(product.high >> 63) + 62 - GRAM_FRACTION_BITS;
    if (scale + dropped < GRAM_MIN_ULP_EXPONENT)
        dropped = GRAM_MIN_ULP_EXPONENT - scale; /* A subnormal keeps fewer bits. */
    if (dropped > 63)
        return dropped > 65 ? 0 : UNDECIDED;
    uint64_t half = UINT64_C(1) << (dropped - 1), rest = product.high & (2 * half - 1);
    if (half - rest <= slack && (rest != half || product.low == 0))
        return UNDECIDED; /* A tie lies between the bounds. */

    /* The leading 1, and any carry out of the rounding, add themselves to the exponent's field. */
    uint64_t field = (uint64_t)(scale + dropped - GRAM_MIN_ULP_EXPONENT);
    return (field << GRAM_FRACTION_BITS) + (product.high >> dropped) + (rest >= half);
}

GRAM_INLINE bool float_value(const GramNumeral *numeral, uint64_t estimate, GramNumber *number) {
    uint64_t bits = estimate == UNDECIDED ? gram_exact_float_bits(numeral) : estimate;
    if (bits >= GRAM_INFINITY_BITS)
        return false;
    bits |= (uint64_t)numeral->negative << 63;
    *number = (GramNumber){.is_float = true, .negative = numeral->negative};
    memcpy(&number->real, &bits, sizeof number->real);
    return true;
}

bool gram_numeral_value(const GramNumeral *numeral, const uint8_t *readable, GramNumber *number) {
    if (!(numeral->flags & GRAM_FLAG_FLOAT))
        return integer_value(numeral, readable, number);
    if (numeral->flags & GRAM_FLAG_HEX)
        return float_value(numeral, UNDECIDED, number);
    Mantissa mantissa = read_mantissa(numeral->digits, numeral->digits_end, readable);
    return float_value(numeral, estimate_float(mantissa, numeral->exponent), number);
}

bool gram_bare_decimal_value(const uint8_t *start, const uint8_t *end, const uint8_t *readable, bool is_float,
                             GramNumber *number) {
    GramNumeral numeral = {.digits = start + (*start == '-'), .digits_end = end, .negative = *start == '-'};
    if (!is_float)
        return integer_value(&numeral, readable, number);
    Mantissa mantissa = read_mantissa(numeral.digits, end, readable);
    numeral.digits_end = mantissa.end;
    if (end - mantissa.end > 1)
        numeral.exponent = gram_exponent_value(mantissa.end + 1, end, mantissa.end[1] == '-');
    return float_value(&numeral, estimate_float(mantissa, numeral.exponent), number);
}

/* Only a number that is written with nearly too many digits, or too high an exponent, is converted to tell. */
bool gram_numeral_fits(const GramNumeral *numeral) {
    int64_t length = numeral->digits_end - numeral->digits;
    bool is_safe = !(numeral->flags & GRAM_FLAG_FLOAT) ? length <= GRAM_SAFE_DIGITS
                   : numeral->flags & GRAM_FLAG_HEX    ? 4 * length + numeral->exponent <= GRAM_MAX_EXPONENT
                                                       : length + numeral->exponent <= GRAM_SAFE_DECADE;
    GramNumber value;
    return is_safe || gram_numeral_value(numeral, numeral->digits_end, &value);
}
