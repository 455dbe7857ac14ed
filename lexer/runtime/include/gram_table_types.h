/* The containers that a language's tables are made of. All are flat, so that an export can write them as C. */
#ifndef GRAM_TABLE_TYPES_H
#define GRAM_TABLE_TYPES_H

#include <stdbool.h>
#include <stdint.h>

/* No keyword, symbol or other entry. */
#define GRAM_NONE UINT32_MAX

/* Numbered texts, each ending at a NUL. */
typedef struct {
    const uint8_t *pool;
    const uint32_t *offsets; /* Into `pool`, one for each text. */
    uint32_t pool_size, count;
} GramTextList;

static inline const char *gram_text(const GramTextList *list, uint32_t index) {
    return (const char *)list->pool + list->offsets[index];
}

typedef struct {
    uint32_t value;    /* Of the text that ends here, or GRAM_NONE. */
    uint32_t children; /* The index of the first; they stand together, sorted by byte. */
    uint8_t child_count;
    uint8_t byte;
} GramTrieNode;

/* Texts sorted for maximal munch. Node 0 is the empty text. */
typedef struct {
    const GramTrieNode *nodes;
    uint32_t node_count;
    uint8_t first[256]; /* The node of each first byte, or 0. */
} GramTrie;

enum { GRAM_SET_BLOCK_SHIFT = 9, GRAM_SET_BLOCK_WORDS = (1 << GRAM_SET_BLOCK_SHIFT) / 64 };

/* A set of code points as a bitmap in blocks; empty and full blocks are shared. */
typedef struct {
    const uint8_t *blocks; /* For each 512 code points, the number of its block in `words`. */
    const uint64_t *words;
    uint32_t block_count, word_count;
} GramCodeSet;

static inline bool gram_code_set_has(const GramCodeSet *set, uint32_t code) {
    uint32_t index = code >> GRAM_SET_BLOCK_SHIFT;
    if (index >= set->block_count)
        return false;
    return (set->words[set->blocks[index] * GRAM_SET_BLOCK_WORDS + code / 64 % GRAM_SET_BLOCK_WORDS] >> code % 64) & 1;
}

#endif
