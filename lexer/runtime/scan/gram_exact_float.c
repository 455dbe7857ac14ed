/* The nearest double to any float, however long: it is worked out in integers, digit for digit, and rounded once. This
 * takes up to microseconds, so gram_numeral.c asks only about hex floats and the decimal ones that are close to a tie.
 */
#include "gram_numeral.h"

#include <string.h>

#include "gram_reader.h"

enum {
    /* No tie between two doubles has more significant digits, so later ones matter only by not being zero. */
    MAX_DECIMAL_DIGITS = 770,
    MAX_HEX_DIGITS = 20,
    /* Past these powers of ten, a value is sure to round to infinity or to zero. */
    MAX_DECADE = 310,
    MIN_DECADE = -330,
    MAX_LIMBS = 170, /* 770 digits, moved up far enough to be divided by 5^1100. */
    FIVES_IN_A_LIMB = 13
};

/* limbs * 2^exponent, or if `inexact` a little more. */
typedef struct {
    uint32_t limbs[MAX_LIMBS]; /* Lowest first; the highest is not 0. */
    int count;
    int64_t exponent;
    bool inexact;
} BigFloat;

static void multiply_add(BigFloat *big, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < big->count; i++, carry >>= 32) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
    }
    if (carry)
        big->limbs[big->count++] = (uint32_t)carry;
}

static void divide(BigFloat *big, uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = big->count - 1; i >= 0; i--) {
        rest = rest << 32 | big->limbs[i];
        big->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    big->inexact |= rest != 0;
    if (big->limbs[big->count - 1] == 0)
        big->count--;
}

/* Adds limbs of zeros at the low end, which keeps the value. */
static void widen(BigFloat *big, int limbs) {
    memmove(big->limbs + limbs, big->limbs, (size_t)big->count * sizeof *big->limbs);
    memset(big->limbs, 0, (size_t)limbs * sizeof *big->limbs);
    big->count += limbs;
    big->exponent -= 32 * limbs;
}

static void scale_by_power_of_ten(BigFloat *big, int power) {
    big->exponent += power;
    if (power < 0)
        widen(big, 3 + -power * 7 / 3 / 32); /* Each five takes under 7/3 bits, and 64 must be left. */
    for (int fives = power < 0 ? -power : power; fives > 0;) {
        uint32_t factor = 1;
        for (int i = 0; i < FIVES_IN_A_LIMB && fives > 0; i++, fives--)
            factor *= 5;
        if (power < 0)
            divide(big, factor);
        else
            multiply_add(big, factor, 0);
    }
}

static bool bit_at(const BigFloat *big, int64_t index) {
    return index >= 0 && (big->limbs[index / 32] >> index % 32 & 1);
}

static bool any_bit_below(const BigFloat *big, int64_t index) {
    for (int64_t i = 0; i < index; i++)
        if (bit_at(big, i))
            return true;
    return big->inexact;
}

/* The bits of the nearest double, ties to even. `big` is not zero. */
static uint64_t round_to_double(const BigFloat *big) {
    int64_t top = 32 * big->count - 1;
    while (!bit_at(big, top))
        top--;
    if (top + big->exponent > GRAM_MAX_EXPONENT)
        return GRAM_INFINITY_BITS;
    if (top + big->exponent < GRAM_MIN_ULP_EXPONENT - 1)
        return 0;

    int64_t last = top - GRAM_FRACTION_BITS; /* The lowest bit that is kept. */
    if (last + big->exponent < GRAM_MIN_ULP_EXPONENT)
        last = GRAM_MIN_ULP_EXPONENT - big->exponent;
    uint64_t significand = 0;
    for (int64_t i = top; i >= last; i--)
        significand = significand << 1 | bit_at(big, i);
    if (bit_at(big, last - 1) && (significand & 1 || any_bit_below(big, last - 1)))
        significand++;
    /* The leading 1, and any carry out of the rounding, add themselves to the exponent's field. */
    return ((uint64_t)(last + big->exponent - GRAM_MIN_ULP_EXPONENT) << GRAM_FRACTION_BITS) + significand;
}

uint64_t gram_exact_float_bits(const GramNumeral *numeral) {
    unsigned radix = gram_radix_of(numeral->flags);
    int limit = radix == 16 ? MAX_HEX_DIGITS : MAX_DECIMAL_DIGITS;
    BigFloat big;
    big.count = 0;
    big.exponent = 0;
    big.inexact = false;

    int significant = 0;
    int64_t places = 0; /* The mantissa is big * radix^places. */
    bool after_point = false;
    for (const uint8_t *at = numeral->digits; at < numeral->digits_end; at++) {
        unsigned digit = gram_digit_value(*at);
        after_point |= *at == '.';
        if (digit >= radix)
            continue;
        if (significant < limit) {
            multiply_add(&big, radix, digit);
            significant += big.count > 0;
            places -= after_point;
        } else {
            big.inexact |= digit != 0;
            places += !after_point;
        }
    }
    if (significant == 0)
        return 0;

    if (radix == 16) {
        big.exponent = 4 * places + numeral->exponent;
    } else {
        int64_t power = places + numeral->exponent;
        if (power + significant > MAX_DECADE)
            return GRAM_INFINITY_BITS;
        if (power + significant < MIN_DECADE)
            return 0;
        scale_by_power_of_ten(&big, (int)power);
    }
    return round_to_double(&big);
}
