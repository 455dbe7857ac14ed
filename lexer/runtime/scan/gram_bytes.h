/* Moving over many bytes at a time, by SSE2 or by SWAR (eight bytes in a 64-bit word). No function here reads at or
 * past `end`. */
#ifndef GRAM_BYTES_H
#define GRAM_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) && defined(__GNUC__)
#define GRAM_SSE2
#include <emmintrin.h>
#endif

/* For the few helpers whose callers depend on constant arguments, or on keeping a place in a register. */
#ifdef __GNUC__
#define GRAM_INLINE static inline __attribute__((always_inline))
#define GRAM_NOT_INLINE static __attribute__((noinline))
#else
#define GRAM_INLINE static inline
#define GRAM_NOT_INLINE static
#endif

#define GRAM_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Eight bytes, the first in the lowest bits on any machine. */
static inline uint64_t gram_load_word(const uint8_t *at) {
    uint64_t word = 0;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(&word, at, sizeof word);
#else
    for (int i = 0; i < 8; i++)
        word |= (uint64_t)at[i] << 8 * i;
#endif
    return word;
}

/* SWAR: has a top bit set if and only if some byte of `word` is below `limit`, which is at most 0x80. */
static inline uint64_t gram_any_below(uint64_t word, uint8_t limit) {
    return (word - GRAM_EACH_BYTE(limit)) & ~word;
}

/* What gram_skip_text stops at, besides its two bytes and a backslash. */
enum { GRAM_STOP_CONTROL = 0x1, GRAM_STOP_NON_ASCII = 0x2, GRAM_STOP_IRREGULAR = 0x3 };

/* Skips ordinary text, up to `end` at most. To take whole blocks it may read on, as far as `readable`. */
GRAM_INLINE const uint8_t *gram_skip_text(const uint8_t *at, const uint8_t *end, const uint8_t *readable, uint8_t one,
                                          uint8_t other, unsigned stops) {
    uint8_t lowest = stops & GRAM_STOP_CONTROL ? 0x20 : 0, high_bit = stops & GRAM_STOP_NON_ASCII ? 0x80 : 0;
#ifdef GRAM_SSE2
    for (; readable - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        __m128i controls = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1F)));
        __m128i markers = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)one)),
                                       _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)other)));
        int found = _mm_movemask_epi8(_mm_or_si128(markers, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
        found |= (lowest ? _mm_movemask_epi8(controls) : 0) | (high_bit ? _mm_movemask_epi8(bytes) : 0);
        if (end - at <= 16)
            found |= 1 << (end - at);
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#else
    for (; readable - at >= 8 && at < end; at += 8) {
        uint64_t word = gram_load_word(at);
        uint64_t found = gram_any_below(word, lowest) | gram_any_below(word ^ GRAM_EACH_BYTE('\\'), 1) |
                         gram_any_below(word ^ GRAM_EACH_BYTE(one), 1) |
                         gram_any_below(word ^ GRAM_EACH_BYTE(other), 1) | (word & GRAM_EACH_BYTE(high_bit));
        if (found & GRAM_EACH_BYTE(0x80))
            break;
        if (end - at <= 8)
            return end;
    }
#endif
    while (at < end && *at >= lowest && !(*at & high_bit) && *at != '\\' && *at != one && *at != other)
        at++;
    return at;
}

static inline const uint8_t *gram_skip_spaces(const uint8_t *at, const uint8_t *end) {
#ifdef GRAM_SSE2
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        int found = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(' '))) ^ 0xFFFF;
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    while (at < end && *at == ' ')
        at++;
    return at;
}

#ifdef GRAM_SSE2
/* Adding moves a range to the bottom of the signed bytes, where one comparison finds it. */
static inline __m128i gram_in_range(__m128i bytes, char first, char last) {
    __m128i moved = _mm_add_epi8(bytes, _mm_set1_epi8((char)(0x80 - first)));
    return _mm_cmplt_epi8(moved, _mm_set1_epi8((char)(-0x80 + last - first + 1)));
}
#endif

/* Skips decimal digits, or else hex ones. */
GRAM_INLINE const uint8_t *gram_skip_digits(const uint8_t *at, const uint8_t *end, bool hex) {
#ifdef GRAM_SSE2
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at), digits = gram_in_range(bytes, '0', '9');
        if (hex)
            digits = _mm_or_si128(digits, gram_in_range(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'f'));
        int found = _mm_movemask_epi8(digits) ^ 0xFFFF;
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    while (at < end && ((*at >= '0' && *at <= '9') || (hex && (*at | 0x20) >= 'a' && (*at | 0x20) <= 'f')))
        at++;
    return at;
}

/* Skips the bytes whose entry in `classes` has `word_class`, as every ASCII letter and digit and "_" must. */
GRAM_INLINE const uint8_t *gram_skip_word_bytes(const uint8_t *at, const uint8_t *end, const uint8_t *classes,
                                                unsigned word_class) {
#ifdef GRAM_SSE2
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        __m128i letters = gram_in_range(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
        __m128i digits = gram_in_range(bytes, '0', '9');
        __m128i usual = _mm_or_si128(_mm_or_si128(letters, digits), _mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')));
        int found = _mm_movemask_epi8(usual) ^ 0xFFFF;
        if (found) {
            at += __builtin_ctz((unsigned)found);
            break;
        }
    }
#endif
    while (at < end && (classes[*at] & word_class))
        at++;
    return at;
}

#endif
