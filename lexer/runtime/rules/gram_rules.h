/* Rules at run time: the longest match, and what follows once it has won. Internal to the lexer. */
#ifndef GRAM_RULES_H
#define GRAM_RULES_H

#include "gram_reader.h"
#include "gram_step.h"

typedef struct {
    uint32_t length; /* 0 if no rule matches. */
    uint32_t rule;
} GramRuleMatch;

/* The best rule of `start` at `offset`. The language must have rules. Time is linear over all calls, as long
 * as none starts before the end of the match before it. */
GramRuleMatch gram_rule_match(GramLexer *lexer, GramReader *reader, uint32_t start, uint32_t offset);

/* Makes `match` what a rule gives that has won at the lexer's position; so far it holds only the end of what the
 * pattern matched. Returns false if the match has failed, or must wait for more text and so has had no effect. */
bool gram_rule_finish(GramLexer *lexer, GramReader *reader, uint32_t index, GramLexeme *match);

/* Extends `match` by what the suffix with this start matches after it, as the _km of "1"_km. Returns whether any does.
 */
bool gram_take_suffix(GramLexer *lexer, GramReader *reader, uint32_t start, GramLexeme *match);

/* Makes `match` the body of the first here-document that waits, from the lexer's position; unless it must wait. */
void gram_take_body(GramLexer *lexer, GramReader *reader, GramLexeme *match);

/* As gram_take_shortcut, for the matches of plain rules where no built-in scanner has a chance. */
size_t gram_take_rule_shortcut(GramLexer *lexer, GramToken *tokens, size_t capacity);

#endif
