/* What the C tests share: building a language, and showing what it makes of a text. */
#ifndef GRAM_LEXING_H
#define GRAM_LEXING_H

#include "check.h"
#include "gram_builder.h"

/* Ends the test if the language is refused. */
const GramLanguage *build(const GramLanguageSpec *spec);

/* Every built-in scanner at its defaults, with a few keywords, symbols and brackets. */
const GramLanguage *build_sample(void);

void start(GramLexer *lexer, const GramLanguage *language, const char *source);

/* The lexer's remaining tokens, as in "KEYWORD(let) IDENT(x) EOF()". The next call overwrites the result. */
const char *rest_of(GramLexer *lexer);

#endif
