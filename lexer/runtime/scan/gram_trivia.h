/* Trivia (2.9). Internal to the lexer. */
#ifndef GRAM_TRIVIA_H
#define GRAM_TRIVIA_H

#include "gram_lexer.h"

/* As gram_lexer_scan, for a language with `trivia`. */
size_t gram_scan_with_trivia(GramLexer *lexer, GramToken *tokens, size_t capacity);

/* Where the text starts that a lexer which has paused still needs. A gap is held until it ends, as any token is. */
static inline GramPosition gram_first_unspelled(const GramLexer *lexer) {
    return lexer->language->trivia ? lexer->trivia.anchor : lexer->position;
}

#endif
