/* Arithmetic on masks. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_BITS_H
#define GRAM_VECTOR_BITS_H

#include <stdint.h>

#ifdef __GNUC__
#define USUALLY(condition) __builtin_expect((condition) != 0, 1)
#define SELDOM(condition) __builtin_expect((condition) != 0, 0)

/* Makes the compiler work out a value here, and not later where it is used. */
#define HAVE_READY(value) __asm__ volatile("" : "+r"(value))

/* These two give an index. The mask must not be 0. */
INLINE uint32_t lowest_bit(uint64_t mask) {
    return (uint32_t)__builtin_ctzll(mask);
}

INLINE uint32_t highest_bit(uint64_t mask) {
    return 63 - (uint32_t)__builtin_clzll(mask);
}

INLINE uint32_t count_bits(uint64_t mask) {
    return (uint32_t)__builtin_popcountll(mask);
}
#else
#define USUALLY(condition) (condition)
#define SELDOM(condition) (condition)
#define HAVE_READY(value) ((void)0)

INLINE uint32_t count_bits(uint64_t mask) {
    uint32_t count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

INLINE uint32_t lowest_bit(uint64_t mask) {
    return count_bits(~mask & (mask - 1));
}

INLINE uint32_t highest_bit(uint64_t mask) {
    while (mask & (mask - 1))
        mask &= mask - 1;
    return lowest_bit(mask);
}
#endif

/* A processor may have better ways to do these three. */
#ifndef HAS_BIT_OPERATIONS
/* Each bit becomes the parity of the bits up to it. */
INLINE uint64_t running_parity(uint64_t mask) {
    for (unsigned shift = 1; shift < 64; shift *= 2)
        mask ^= mask << shift;
    return mask;
}

INLINE uint64_t choose(uint64_t one, uint64_t other, uint64_t if_equal, uint64_t otherwise) {
    return one == other ? if_equal : otherwise;
}

INLINE uint32_t leading_zeros_or(uint64_t mask, uint32_t if_empty) {
    return mask ? 63 - highest_bit(mask) : if_empty;
}
#endif

/* `index` is below 64. */
INLINE uint64_t bits_below(uint64_t mask, uint64_t index) {
    return mask & ((UINT64_C(1) << index) - 1);
}

#define LAST_BIT (UINT64_C(1) << 63)

#endif
