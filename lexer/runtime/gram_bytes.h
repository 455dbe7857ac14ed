/* Moving over many bytes at a time. No function here reads at or past `end`. */
#ifndef GRAM_BYTES_H
#define GRAM_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SSE2__) && defined(__GNUC__)
#include <emmintrin.h>
#endif

#define GRAM_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Eight bytes, the first in the lowest bits on any machine. Compilers make one load of it. */
static inline uint64_t gram_load_word(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

/* Has a top bit set if and only if some byte of `word` is below `limit`, which is at most 0x80. */
static inline uint64_t gram_any_below(uint64_t word, uint8_t limit) {
    return (word - GRAM_EACH_BYTE(limit)) & ~word;
}

/* Skips ordinary text. Stops at `one`, `other`, a backslash or a byte below 0x20, and if `ascii` at any other byte
 * that is not ASCII. */
static inline const uint8_t *gram_skip_text(const uint8_t *at, const uint8_t *end, uint8_t one, uint8_t other,
                                            bool ascii) {
#if defined(__SSE2__) && defined(__GNUC__)
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        __m128i stops = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1F)));
        stops = _mm_or_si128(stops, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        stops = _mm_or_si128(stops, _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)one)));
        stops = _mm_or_si128(stops, _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)other)));
        int found = _mm_movemask_epi8(ascii ? _mm_or_si128(stops, bytes) : stops);
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#else
    for (; end - at >= 8; at += 8) {
        uint64_t word = gram_load_word(at);
        uint64_t stops = gram_any_below(word, 0x20) | gram_any_below(word ^ GRAM_EACH_BYTE('\\'), 1) |
                         gram_any_below(word ^ GRAM_EACH_BYTE(one), 1) |
                         gram_any_below(word ^ GRAM_EACH_BYTE(other), 1) | (ascii ? word : 0);
        if (stops & GRAM_EACH_BYTE(0x80))
            break;
    }
#endif
    while (at < end && *at >= 0x20 && *at != '\\' && *at != one && *at != other && !(ascii && *at >= 0x80))
        at++;
    return at;
}

/* Skips the bytes whose entry in `classes` has the one bit `class_bit`. */
static inline const uint8_t *gram_skip_class(const uint8_t *at, const uint8_t *end, const uint8_t *classes,
                                             unsigned class_bit) {
    while (at < end && (classes[*at] & class_bit))
        at++;
    return at;
}

#endif
