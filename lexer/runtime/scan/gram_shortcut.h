/* A short cut through the usual steps. */
#ifndef GRAM_SHORTCUT_H
#define GRAM_SHORTCUT_H

#include "gram_lexer.h"

/* Gives up to `capacity` tokens, exactly as gram_step would, and stops before the first match that needs a whole
 * step. That may be at once. */
size_t gram_take_shortcut(GramLexer *lexer, GramToken *tokens, size_t capacity);

#endif
