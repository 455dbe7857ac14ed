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

/* The meaning of an ASCII name that is shorter than a block, and lies in a window. */
GramMeaning gram_look_up_name(const GramLanguage *language, const uint8_t *name, uint32_t length);

#endif
