/* Chooses a lexer's path, and serves small batches from tokens that were made ahead. */
#include "gram_vector.h"

#include <string.h>

#include "gram_keywords.h"
#include "gram_rules.h"
#include "gram_shortcut.h"
#include "gram_step.h"

/* A run gives a block's tokens for about the price of one, so a smaller batch than this is taken from `ahead`. */
enum { SMALL_BATCH = 16 };

#define SHORT(length) (UINT64_MAX << 8 * (length))
#define TOP_BIT(length, bit) ((uint64_t)((length) >> (bit)&1) << (8 * (bit) + 7))
#define LONG(n) (TOP_BIT(n, 0) | TOP_BIT(n, 1) | TOP_BIT(n, 2) | TOP_BIT(n, 3) | TOP_BIT(n, 4) | TOP_BIT(n, 5))
#define EIGHT(F, n) F(n), F((n) + 1), F((n) + 2), F((n) + 3), F((n) + 4), F((n) + 5), F((n) + 6), F((n) + 7)

const uint64_t gram_key_padding[GRAM_BLOCK_SIZE] = {EIGHT(SHORT, 0), EIGHT(LONG, 8),  EIGHT(LONG, 16), EIGHT(LONG, 24),
                                                    EIGHT(LONG, 32), EIGHT(LONG, 40), EIGHT(LONG, 48), EIGHT(LONG, 56)};

/* The portable path is slower than the scalar one, so it is never the choice. */
static GramPath fastest_path(void) {
#if defined(GRAM_HAS_AVX2)
    /* Every processor that has these two has the other instructions that the path names. */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? GRAM_PATH_AVX2 : GRAM_PATH_SCALAR;
#elif defined(GRAM_HAS_NEON)
    return GRAM_PATH_NEON;
#else
    return GRAM_PATH_SCALAR;
#endif
}

bool gram_lexer_set_path(GramLexer *lexer, GramPath path) {
    if (path != GRAM_PATH_SCALAR && path != GRAM_PATH_PORTABLE && path != fastest_path())
        return false;
    lexer->vector.path = (uint8_t)(lexer->language->vector.on ? path : GRAM_PATH_SCALAR);
    return true;
}

void gram_vector_init(GramLexer *lexer) {
    GramVectorState *state = &lexer->vector;
    gram_lexer_set_path(lexer, fastest_path());
    state->quote = state->given = state->count = 0;
    state->unproved = UINT32_MAX;
    state->searched = 0;

    /* No token is proved that touches the padding, since it is not UTF-8. */
    memset(state->tail, 0xFF, sizeof state->tail);
    state->tail_start = lexer->length > GRAM_WINDOW_SIZE ? lexer->length - GRAM_WINDOW_SIZE : 0;
    memcpy(state->tail, lexer->source + state->tail_start, lexer->length - state->tail_start);
}

static size_t take_shortcuts(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    size_t count = gram_take_shortcut(lexer, tokens, capacity);
    if (lexer->language->rules.rule_count > 0)
        count += gram_take_rule_shortcut(lexer, tokens + count, capacity - count);
    return count;
}

static size_t run(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    if (!gram_between_steps(lexer) || lexer->position.offset == lexer->vector.unproved)
        return 0;
#if defined(GRAM_HAS_AVX2)
    if (lexer->vector.path == GRAM_PATH_AVX2)
        return gram_run_avx2(lexer, tokens, capacity);
#elif defined(GRAM_HAS_NEON)
    if (lexer->vector.path == GRAM_PATH_NEON)
        return gram_run_neon(lexer, tokens, capacity);
#endif
    return gram_run_portable(lexer, tokens, capacity);
}

static size_t give_ahead(GramVectorState *state, GramToken *tokens, size_t capacity) {
    size_t count = 0;
    while (count < capacity && state->given < state->count)
        tokens[count++] = state->ahead[state->given++];
    return count;
}

/* A run reports nothing and calls nothing, so no caller can tell that it went ahead. */
size_t gram_hurry(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    GramVectorState *state = &lexer->vector;
    size_t count = give_ahead(state, tokens, capacity);
    if (count == capacity)
        return count;
    if (state->path == GRAM_PATH_SCALAR || lexer->rules.mode != GRAM_MAIN_MODE ||
        (lexer->language->layout.on && lexer->rules.depth > 0))
        return count + take_shortcuts(lexer, tokens + count, capacity - count);
    if (capacity - count >= SMALL_BATCH)
        return count + run(lexer, tokens + count, capacity - count);
    state->given = 0;
    state->count = (uint8_t)run(lexer, state->ahead, GRAM_LOOKAHEAD);
    return count + give_ahead(state, tokens + count, capacity - count);
}

GramToken gram_look_up_name(const GramLanguage *language, const uint8_t *name, uint32_t length) {
    uint8_t folded[GRAM_BLOCK_SIZE];
    if (language->keywords.ignore_case) {
        for (uint32_t i = 0; i < length; i++)
            folded[i] = (uint8_t)gram_fold_ascii_word(name[i]);
        name = folded;
    }
    uint32_t id = gram_find_keyword(&language->keywords, name, length);
    return id == GRAM_NONE ? (GramToken){.kind = GRAM_TOKEN_IDENT}
                           : (GramToken){.kind = GRAM_TOKEN_KEYWORD, .value = id};
}
