/* Rules at run time: the longest match, and what follows once it has won. Internal to the lexer. */
#ifndef GRAM_RULES_H
#define GRAM_RULES_H

#include "gram_lexer.h"

typedef struct {
    uint32_t length; /* 0 if no rule matches. */
    uint32_t rule;
} GramRuleMatch;

/* The best rule of `start` at `offset`. The language must have rules. Time is linear over all calls, as long
 * as none starts before the end of the match before it. */
GramRuleMatch gram_rule_match(const GramRuleTables *tables, GramRuleState *state, uint32_t start, const uint8_t *source,
                              uint32_t length, uint32_t offset);

typedef struct {
    uint32_t end; /* Of the whole match, after `until` and the callback. */
    uint32_t kind, flags, value;
    bool gives_token;
    GramDiagCode code; /* What is said of the match as a whole, or GRAM_CODE_COUNT for nothing. */
} GramRuleOutcome;

/* Runs `until`, the callback, `pop` and `push` for a match that won at `offset`. */
GramRuleOutcome gram_rule_finish(const GramRuleTables *tables, GramRuleState *state, const uint8_t *source,
                                 uint32_t length, uint32_t offset, GramRuleMatch match, void *context);

/* As gram_take_shortcut, for the matches of plain rules where no built-in scanner has a chance. */
size_t gram_take_rule_shortcut(GramLexer *lexer, GramToken *tokens, size_t capacity);

#endif
