/* Context (section 13): the mode, the depth of its brackets and the last token, which choose the rules that compete. */
#ifndef GRAM_CONTEXT_H
#define GRAM_CONTEXT_H

#include "gram_step.h"

/* The start of the DFA for the lexer's situation. The language must have rules. */
static inline uint32_t gram_current_start(const GramLexer *lexer) {
    const GramLanguage *language = lexer->language;
    size_t row = (size_t)lexer->modes.now.mode * language->context.class_count + lexer->last;
    return language->rules.situations[2 * row + (lexer->modes.now.depth > 0)];
}

static inline bool gram_mode_has_builtins(const GramLexer *lexer) {
    return lexer->modes.now.mode == GRAM_MAIN_MODE || lexer->language->rules.modes[lexer->modes.now.mode].has_builtins;
}

/* Whether a line end would now give a NEWLINE, as one does after `x++` in Go and does not after `x +` (13.4). */
static inline bool gram_newline_is_due(const GramLexer *lexer) {
    const bool *newline_after = lexer->language->context.newline_after;
    return newline_after && newline_after[lexer->last];
}

/* Makes a token the last one, unless it is a comment (13.1). */
static inline void gram_note_last_token(GramLexer *lexer, uint32_t kind, uint32_t value) {
    const GramLanguage *language = lexer->language;
    const GramContextTables *context = &language->context;
    if (!context->classes || kind == GRAM_TOKEN_COMMENT)
        return;
    if (kind == GRAM_TOKEN_KEYWORD && value < language->keywords.texts.count)
        lexer->last = context->classes[context->first_keyword + value];
    else if (kind == GRAM_TOKEN_SYMBOL && value < language->symbols.texts.count)
        lexer->last = context->classes[context->first_symbol + value];
    else
        lexer->last = context->classes[kind];
}

/* Counts a symbol that is one of the mode's brackets, so that in `${ {a} }` only the second } is at depth 0 (13.6). */
static inline void gram_count_depth(GramLexer *lexer, uint32_t symbol) {
    const GramRuleTables *rules = &lexer->language->rules;
    GramFrame *now = &lexer->modes.now;
    if (!rules->brackets)
        return;
    int8_t change = rules->brackets[rules->modes[now->mode].brackets + symbol];
    if (change > 0 || now->depth > 0)
        now->depth += (uint32_t)change;
}

/* Each returns false, and changes nothing, if the stack is full or empty (11.9). */

static inline bool gram_push_mode(GramModeState *modes, uint32_t mode) {
    if (modes->count == GRAM_MAX_MODE_DEPTH)
        return false;
    modes->stack[modes->count++] = modes->now;
    modes->now = (GramFrame){mode, 0};
    return true;
}

static inline bool gram_pop_mode(GramModeState *modes) {
    if (modes->count == 0)
        return false;
    modes->now = modes->stack[--modes->count];
    return true;
}

/* Goes back to the outermost bracket that is open, for `unclosed-bracket`. */
void gram_find_open_bracket(GramLexer *lexer, const GramToken *tokens, size_t count);

/* A short cut keeps only the position and the layout up to date. This does the rest, from the tokens that it gave. */
void gram_follow_tokens(GramLexer *lexer, const GramToken *tokens, size_t count);

#endif
