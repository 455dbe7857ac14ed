/* The block operations in plain C. These define what the others must do. */
#include "gram_vector.h"

#define INLINE static inline

/* 64 bytes. A mask has a bit for each, the first byte's lowest. */
typedef const uint8_t *Block;

INLINE Block load_block(const uint8_t *text) {
    return text;
}

INLINE uint64_t bytes_equal(Block block, uint8_t byte) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < GRAM_BLOCK_SIZE; i++)
        mask |= (uint64_t)(block[i] == byte) << i;
    return mask;
}

/* The bytes from `least` on, which is beyond ASCII. */
INLINE uint64_t bytes_from(Block block, uint8_t least) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < GRAM_BLOCK_SIZE; i++)
        mask |= (uint64_t)(block[i] >= least) << i;
    return mask;
}

/* The bytes of a set, in the form that is cheapest to keep until the mask is needed. */
typedef uint64_t Marks;

INLINE Marks mark_bytes(Block block, const GramByteSet *set) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < GRAM_BLOCK_SIZE; i++)
        mask |= (uint64_t)gram_byte_set_has(set, block[i]) << i;
    return mask;
}

INLINE uint64_t mask_of(Marks marks) {
    return marks;
}

#include "gram_vector_run.h"

size_t gram_run_portable(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    return run_blocks(lexer, tokens, capacity);
}
