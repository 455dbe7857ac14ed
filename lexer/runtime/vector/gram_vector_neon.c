/* The block operations of gram_vector_portable.c in NEON. */
#include "gram_vector.h"

#ifdef GRAM_HAS_NEON
#include <arm_neon.h>

#define INLINE static inline __attribute__((always_inline))

/* Byte 4i + j is lane i of vector j, which makes a mask cheap to gather. */
typedef uint8x16x4_t Block;

INLINE Block load_block(const uint8_t *text) {
    return vld4q_u8(text);
}

/* Packs one bit of each vector into each half of a lane, and then two lanes into a byte. */
INLINE uint64_t to_mask(uint8x16_t a, uint8x16_t b, uint8x16_t c, uint8x16_t d) {
    uint8x16_t four = vsriq_n_u8(vsriq_n_u8(d, c, 1), vsriq_n_u8(b, a, 1), 2);
    uint8x8_t packed = vshrn_n_u16(vreinterpretq_u16_u8(vsriq_n_u8(four, four, 4)), 4);
    return vget_lane_u64(vreinterpret_u64_u8(packed), 0);
}

INLINE uint64_t bytes_equal(Block block, uint8_t byte) {
    uint8x16_t wanted = vdupq_n_u8(byte);
    return to_mask(vceqq_u8(block.val[0], wanted), vceqq_u8(block.val[1], wanted), vceqq_u8(block.val[2], wanted),
                   vceqq_u8(block.val[3], wanted));
}

INLINE uint64_t bytes_from(Block block, uint8_t least) {
    uint8x16_t bound = vdupq_n_u8(least);
    return to_mask(vcgeq_u8(block.val[0], bound), vcgeq_u8(block.val[1], bound), vcgeq_u8(block.val[2], bound),
                   vcgeq_u8(block.val[3], bound));
}

/* A byte beyond ASCII has no bit. */
INLINE uint8x16_t quarter_in(uint8x16_t bytes, uint8x16_t rows) {
    uint8x16_t bits = vcombine_u8(vcreate_u8(0x8040201008040201), vdup_n_u8(0));
    return vtstq_u8(vqtbl1q_u8(rows, vandq_u8(bytes, vdupq_n_u8(15))), vqtbl1q_u8(bits, vshrq_n_u8(bytes, 4)));
}

typedef uint64_t Marks;

INLINE Marks mark_bytes(Block block, const GramByteSet *set) {
    uint8x16_t rows = vld1q_u8(set->rows);
    return to_mask(quarter_in(block.val[0], rows), quarter_in(block.val[1], rows), quarter_in(block.val[2], rows),
                   quarter_in(block.val[3], rows));
}

INLINE uint64_t mask_of(Marks marks) {
    return marks;
}

#include "gram_vector_run.h"

size_t gram_run_neon(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    return run_blocks(lexer, tokens, capacity);
}
#endif
