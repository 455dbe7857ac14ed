/* The step loop from the inside (section 2): what a match is, and what it takes to move past one. */
#ifndef GRAM_STEP_H
#define GRAM_STEP_H

#include "gram_lexer.h"

/* The kinds of matches that give no token. */
#define GRAM_KIND_SKIPPED UINT32_MAX
#define GRAM_KIND_LINE_END (UINT32_MAX - 1) /* One that won as white space. */
#define GRAM_KIND_POP (UINT32_MAX - 2)      /* The empty match of a mode's `otherwise`. */
#define GRAM_KIND_CONTINUATION (UINT32_MAX - 3)

#define GRAM_NO_CODE GRAM_CODE_COUNT

/* The best candidate so far, and then the match. */
typedef struct {
    const uint8_t *end; /* At its start while there is none. */
    uint32_t kind, flags, value;
    GramDiagCode code; /* What it reports of itself as a whole, or GRAM_NO_CODE. */
} GramLexeme;

static inline GramLexeme gram_no_lexeme(const uint8_t *start) {
    return (GramLexeme){start, GRAM_KIND_SKIPPED, 0, 0, GRAM_NO_CODE};
}

/* Makes a candidate the best if it is longer (2.5). */
static inline void gram_offer(GramLexeme *best, const uint8_t *end, uint32_t kind, uint32_t flags, uint32_t value) {
    if (end > best->end)
        *best = (GramLexeme){end, kind, flags, value, GRAM_NO_CODE};
}

static inline void gram_offer_error(GramLexeme *best, const uint8_t *end, GramDiagCode code) {
    if (end > best->end)
        *best = (GramLexeme){end, GRAM_TOKEN_ERROR, 0, 0, code};
}

static inline GramToken gram_token_at(GramPosition at, uint32_t kind, uint32_t length) {
    return (GramToken){kind, 0, at.offset, length, at.line, at.offset - at.origin, 0};
}

static inline GramPosition gram_start_of_token(const GramToken *token) {
    return (GramPosition){token->start, token->line, token->start - token->column};
}

static inline GramPoint gram_point_of(GramPosition at) {
    return (GramPoint){at.offset, at.line, at.offset - at.origin};
}

static inline GramExtent gram_extent_of(const GramToken *token) {
    return (GramExtent){gram_start_of_token(token), token->length};
}

/* From the lexer's position to `end`. */
static inline GramExtent gram_extent_to(const GramLexer *lexer, const uint8_t *end) {
    return (GramExtent){lexer->position, (uint32_t)(end - lexer->source) - lexer->position.offset};
}

/* Whether the next token comes from a fresh step. Only then may a faster path move `lexer->position` itself. The text's
 * first step is never theirs, even when a stream tries it again, so they need not know of `\A`. */
static inline bool gram_between_steps(const GramLexer *lexer) {
    const GramWindow *window = &lexer->window;
    return lexer->phase == GRAM_PHASE_STEPPING &&
           (lexer->position.offset != window->first || window->before_first != GRAM_BEFORE_NOTHING);
}

/* Whether the lexer has given EOF or has paused, so that it takes no step. */
static inline bool gram_is_halted(const GramLexer *lexer) {
    return lexer->phase == GRAM_PHASE_DONE || lexer->window.is_paused;
}

/* Takes one step, or gives one token that the last step still owes, or pauses. Returns whether it wrote `token`.
 * The lexer must not be halted. */
bool gram_step(GramLexer *lexer, GramToken *token);

/* The same, after the steps of any plain spaces, which it takes at once. */
bool gram_step_past_spaces(GramLexer *lexer, GramToken *token);

/* Sends a diagnostic to the sink, and applies the policy. */
void gram_report(GramLexer *lexer, GramDiagCode code, GramPosition at, uint32_t length);

/* What gram_advance passed. */
enum { GRAM_PASSED_BAD_UNIT = 0x1, GRAM_PASSED_SPLICE = 0x2 };

/* Moves `lexer->position` up to `end`, the end of a unit, and reports ill-formed UTF-8 and forbidden NULs (10.3). */
unsigned gram_advance(GramLexer *lexer, const uint8_t *end);

/* The position of `offset`, counted from an earlier one. It reports nothing. */
GramPosition gram_position_at(const GramLexer *lexer, GramPosition from, uint32_t offset);

/* Puts a lexer at the start of a text, at `position`: its state is the first, it owes nothing, and it has no pause. */
void gram_start_at(GramLexer *lexer, GramPosition position);

#endif
