/* The block operations of gram_vector_portable.c in AVX2. They build without any flag, and run only where they can. */
#include "gram_vector.h"

#ifdef GRAM_HAS_AVX2
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt,pclmul")))
#define INLINE TARGET static inline __attribute__((always_inline))

typedef struct {
    __m256i low, high;
} Block;

INLINE Block load_block(const uint8_t *text) {
    return (Block){_mm256_loadu_si256((const void *)text), _mm256_loadu_si256((const void *)(text + 32))};
}

INLINE uint64_t to_mask(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32;
}

INLINE uint64_t bytes_equal(Block block, uint8_t byte) {
    __m256i wanted = _mm256_set1_epi8((char)byte);
    return to_mask(_mm256_cmpeq_epi8(block.low, wanted), _mm256_cmpeq_epi8(block.high, wanted));
}

/* A byte keeps its top bit under the subtraction only if it is high enough. */
INLINE uint64_t bytes_from(Block block, uint8_t least) {
    if (least == 0x80)
        return to_mask(block.low, block.high);
    __m256i excess = _mm256_set1_epi8((char)(least - 0x80));
    return to_mask(_mm256_subs_epu8(block.low, excess), _mm256_subs_epu8(block.high, excess));
}

/* A shuffle gives a byte beyond ASCII an empty row. */
INLINE __m256i half_in(__m256i bytes, __m256i rows) {
    __m256i bits = _mm256_set1_epi64x((long long)0x8040201008040201);
    __m256i bit = _mm256_shuffle_epi8(bits, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(7)));
    return _mm256_cmpeq_epi8(_mm256_and_si256(_mm256_shuffle_epi8(rows, bytes), bit), bit);
}

typedef Block Marks;

INLINE Marks mark_bytes(Block block, const GramByteSet *set) {
    __m256i rows = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->rows));
    Marks marks = {half_in(block.low, rows), half_in(block.high, rows)};
    __asm__ volatile("" : "+x"(marks.low), "+x"(marks.high)); /* Here, and not later where they are used. */
    return marks;
}

INLINE uint64_t mask_of(Marks marks) {
    return to_mask(marks.low, marks.high);
}

/* Given the choice of an operand in memory, Clang always puts it there. */
#ifdef __clang__
#define IN_PLACE "r"
#else
#define IN_PLACE "rm"
#endif

/* See gram_vector_bits.h. */
#define HAS_BIT_OPERATIONS

INLINE uint64_t running_parity(uint64_t mask) {
    return (uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)mask), _mm_set1_epi8(-1), 0));
}

/* Left to themselves, compilers make branches of these two, and nothing can foresee those.
 * Each instruction is written as {AT&T|Intel}, since -masm=intel chooses the second. */
INLINE uint64_t choose(uint64_t one, uint64_t other, uint64_t if_equal, uint64_t otherwise) {
    __asm__("cmp{q %2, %1| %1, %2}\n\tcmove{q %3, %0| %0, %3}"
            : "+r"(otherwise)
            : "r"(other), IN_PLACE(one), "r"(if_equal)
            : "cc");
    return otherwise;
}

INLINE uint32_t leading_zeros_or(uint64_t mask, uint32_t if_empty) {
    if (__builtin_constant_p(mask) && mask == 0)
        return if_empty;
    __asm__("lzcnt{q} %0, %0\n\tcmovc{l %1, %k0| %k0, %1}" : "+&r"(mask) : IN_PLACE(if_empty) : "cc");
    return (uint32_t)mask;
}

#include "gram_vector_run.h"

TARGET size_t gram_run_avx2(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    return run_blocks(lexer, tokens, capacity);
}
#endif
