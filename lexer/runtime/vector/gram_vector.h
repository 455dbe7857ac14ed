/* The faster ways through the usual steps, and the choice among them. Internal to the lexer. */
#ifndef GRAM_VECTOR_H
#define GRAM_VECTOR_H

#include "gram_lexer.h"

/* -DGRAM_NO_VECTOR leaves plain C. So does gcc for Windows, which spills AVX registers to a misaligned stack. */
#if defined(GRAM_NO_VECTOR) || ((defined(_WIN32) || defined(__CYGWIN__)) && !defined(__clang__))
#elif defined(__x86_64__) && defined(__GNUC__)
#define GRAM_HAS_AVX2
#elif defined(__AARCH64EL__) && defined(__ARM_NEON) && defined(__GNUC__)
#define GRAM_HAS_NEON
#endif

/* Chooses the fastest path for a lexer whose source is set. */
void gram_vector_init(GramLexer *lexer);

/* Drops what the path knows of the text, whose place or length has changed. */
void gram_vector_set_text(GramLexer *lexer);

/* Gives up to `capacity` tokens by the lexer's path, exactly as gram_step would. If it gives fewer, a step is due.
 * It takes no step that depends on where the text ends, since a stream's may go on. */
size_t gram_take_fast_steps(GramLexer *lexer, GramToken *tokens, size_t capacity);

/* The one run of gram_vector_run.h, built on each set of block operations. */
size_t gram_run_portable(GramLexer *lexer, GramToken *tokens, size_t capacity);
size_t gram_run_avx2(GramLexer *lexer, GramToken *tokens, size_t capacity);
size_t gram_run_neon(GramLexer *lexer, GramToken *tokens, size_t capacity);

/* The first situation of the lexer's mode and depth (gram_vector_tables.h), or GRAM_NO_SITUATION. */
static inline uint32_t gram_first_situation(const GramLexer *lexer) {
    return lexer->language->vector.situations[2 * lexer->modes.now.mode + (lexer->modes.now.depth > 0)];
}

#endif
