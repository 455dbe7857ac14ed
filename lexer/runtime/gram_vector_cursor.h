/* Where a run stands, and the arithmetic on masks that moves it. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_CURSOR_H
#define GRAM_VECTOR_CURSOR_H

#include "gram_bytes.h"
#include "gram_step.h"

/* Of a mask that is not 0: the indexes of the lowest and the highest bit. */
#ifdef __GNUC__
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

/* `index` is below 64. */
INLINE uint64_t bits_below(uint64_t mask, uint32_t index) {
    return mask & ((UINT64_C(1) << index) - 1);
}

#define LAST_BIT (UINT64_C(1) << 63)

typedef struct {
    GramLexer *lexer;
    const GramVectorTables *tables;
    GramPosition at;
    GramToken *out, *limit;
} Cursor;

/* The text at `offset`, from which GRAM_WINDOW_SIZE bytes may be read. */
INLINE const uint8_t *window(const GramLexer *lexer, uint32_t offset) {
    const GramVectorState *state = &lexer->vector;
    return offset < state->tail_start ? lexer->source + offset : state->tail + (offset - state->tail_start);
}

/* Whether `text` starts with the `length` bytes of `marker`, which are one to eight. */
INLINE bool starts_with(const uint8_t *text, uint64_t marker, uint32_t length) {
    return (gram_load_word(text) ^ marker) << (64 - 8 * length) == 0;
}

/* The last byte of each line end (1.4). */
INLINE uint64_t find_line_ends(const uint8_t *text, Block block) {
    uint64_t feeds = bytes_equal(block, '\n'), returns = bytes_equal(block, '\r');
    return feeds | (returns & ~(feeds >> 1 | (uint64_t)(text[GRAM_BLOCK_SIZE] == '\n') << 63));
}

/* The position after `length` bytes of ASCII text that has these line ends. It takes no branch. */
INLINE GramPosition moved(GramPosition at, uint32_t length, uint64_t line_ends) {
    uint32_t last_line = at.offset + highest_bit(line_ends | 1) + 1;
    return (GramPosition){at.offset + length, at.line + count_bits(line_ends), line_ends ? last_line : at.origin};
}

#endif
