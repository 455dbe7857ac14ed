/* Catching up with the tokens that a faster path gave. Their loops need not carry any of this. */
#include "gram_context.h"

static bool is_builtin_symbol(const GramToken *token) {
    return token->kind == GRAM_TOKEN_SYMBOL && !(token->flags & GRAM_FLAG_RULE);
}

/* If the bracket is not among these tokens, it was noted before. */
void gram_find_open_bracket(GramLexer *lexer, const GramToken *tokens, size_t count) {
    int64_t open = lexer->layout.brackets;
    for (const GramToken *token = tokens + count; open > 0 && token > tokens;) {
        if (is_builtin_symbol(--token) && (open -= lexer->language->symbols.brackets[token->value]) == 0) {
            lexer->open_bracket = gram_extent_of(token);
            return;
        }
    }
}

void gram_follow_tokens(GramLexer *lexer, const GramToken *tokens, size_t count) {
    const GramRuleTables *rules = &lexer->language->rules;
    gram_find_open_bracket(lexer, tokens, count);
    if (rules->brackets && rules->modes[lexer->modes.now.mode].brackets != 0)
        for (size_t i = 0; i < count; i++)
            if (is_builtin_symbol(&tokens[i]))
                gram_count_depth(lexer, tokens[i].value);
    while (count > 0 && tokens[count - 1].kind == GRAM_TOKEN_COMMENT)
        count--;
    if (count > 0)
        gram_note_last_token(lexer, tokens[count - 1].kind, tokens[count - 1].value);
}
