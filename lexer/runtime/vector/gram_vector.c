/* Chooses a lexer's path, and serves small batches from tokens that were made ahead. */
#include "gram_vector.h"

#include <string.h>

#include "gram_context.h"
#include "gram_rules.h"
#include "gram_shortcut.h"
#include "gram_step.h"

/* A run gives a block's tokens for about the price of one, so a smaller batch than this is taken from `ahead`. */
enum { SMALL_BATCH = 16 };

/* Where the tables prove little, the scalar path is faster. After several short runs in a row it gets a turn. */
enum { SHORT_RUN = 2, MAX_SHORT_RUNS = 8, SCALAR_TURN = 128 };

#define SHORT(length) (UINT64_MAX << 8 * (length))
#define TOP_BIT(length, bit) ((uint64_t)((length) >> (bit)&1) << (8 * (bit) + 7))
#define LONG(n) (TOP_BIT(n, 0) | TOP_BIT(n, 1) | TOP_BIT(n, 2) | TOP_BIT(n, 3) | TOP_BIT(n, 4) | TOP_BIT(n, 5))
#define EIGHT(F, n) F(n), F((n) + 1), F((n) + 2), F((n) + 3), F((n) + 4), F((n) + 5), F((n) + 6), F((n) + 7)

const uint64_t gram_key_padding[GRAM_BLOCK_SIZE] = {EIGHT(SHORT, 0), EIGHT(LONG, 8),  EIGHT(LONG, 16), EIGHT(LONG, 24),
                                                    EIGHT(LONG, 32), EIGHT(LONG, 40), EIGHT(LONG, 48), EIGHT(LONG, 56)};

/* The portable path is slower than the scalar one, so it is never the choice. */
static GramPath fastest_path(void) {
#if defined(GRAM_HAS_AVX2)
    /* Every processor that has these has the other instructions that the path names. */
    bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
    return has_avx2 ? GRAM_PATH_AVX2 : GRAM_PATH_SCALAR;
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
    state->quote = state->given = state->count = state->short_runs = state->scalar_turn = 0;
    state->quoted = (GramByteSet){{0}};
    gram_vector_set_text(lexer);
}

void gram_vector_set_text(GramLexer *lexer) {
    GramVectorState *state = &lexer->vector;
    state->unproved = UINT32_MAX;
    state->searched = 0;

    /* No token is proved that touches the padding, since it is not UTF-8. */
    memset(state->tail, 0xFF, sizeof state->tail);
    state->tail_start = lexer->length > GRAM_WINDOW_SIZE ? lexer->length - GRAM_WINDOW_SIZE : 0;
    memcpy(state->tail, lexer->source + state->tail_start, lexer->length - state->tail_start);
}

static size_t take_shortcuts(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    size_t count = gram_take_shortcut(lexer, tokens, capacity);
    gram_follow_tokens(lexer, tokens, count);
    if (lexer->language->rules.rule_count > 0)
        count += gram_take_rule_shortcut(lexer, tokens + count, capacity - count);
    return count;
}

static size_t run_on_path(GramLexer *lexer, GramToken *tokens, size_t capacity) {
#if defined(GRAM_HAS_AVX2)
    if (lexer->vector.path == GRAM_PATH_AVX2)
        return gram_run_avx2(lexer, tokens, capacity);
#elif defined(GRAM_HAS_NEON)
    if (lexer->vector.path == GRAM_PATH_NEON)
        return gram_run_neon(lexer, tokens, capacity);
#endif
    return gram_run_portable(lexer, tokens, capacity);
}

static size_t run(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    GramVectorState *state = &lexer->vector;
    if (!gram_between_steps(lexer) || lexer->position.offset == state->unproved)
        return 0;
    size_t count = run_on_path(lexer, tokens, capacity);
    gram_find_open_bracket(lexer, tokens, count);
    if (count < capacity)
        state->unproved = lexer->position.offset;
    state->short_runs = count < SHORT_RUN ? state->short_runs + 1 : 0;
    if (state->short_runs == MAX_SHORT_RUNS) {
        state->short_runs = MAX_SHORT_RUNS / 2;
        state->scalar_turn = SCALAR_TURN;
    }
    return count;
}

static bool can_run(const GramLexer *lexer) {
    return lexer->vector.path != GRAM_PATH_SCALAR && gram_first_situation(lexer) != GRAM_NO_SITUATION;
}

static size_t take_scalar_turn(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    size_t left = --lexer->vector.scalar_turn; /* One is for the step that follows. */
    size_t count = take_shortcuts(lexer, tokens, capacity < left ? capacity : left);
    lexer->vector.scalar_turn -= (uint8_t)count;
    return count;
}

static size_t give_ahead(GramVectorState *state, GramToken *tokens, size_t capacity) {
    size_t count = 0;
    while (count < capacity && state->given < state->count)
        tokens[count++] = state->ahead[state->given++];
    return count;
}

/* A run reports nothing and calls nothing, so no caller can tell that it went ahead. */
size_t gram_take_fast_steps(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    GramVectorState *state = &lexer->vector;
    size_t count = give_ahead(state, tokens, capacity);
    if (count == capacity || lexer->waiting.count > 0) /* Only a whole step sees that a body is due. */
        return count;
    if (!can_run(lexer))
        return count + take_shortcuts(lexer, tokens + count, capacity - count);
    if (state->scalar_turn > 0)
        return count + take_scalar_turn(lexer, tokens + count, capacity - count);
    if (capacity - count >= SMALL_BATCH)
        return count + run(lexer, tokens + count, capacity - count);
    state->given = 0;
    state->count = (uint8_t)run(lexer, state->ahead, GRAM_LOOKAHEAD);
    return count + give_ahead(state, tokens + count, capacity - count);
}
