/* Tokens with their text: those of a whole source, of one feed of a stream, or of a part of a document. */
#ifndef GRAM_EXCERPT_H
#define GRAM_EXCERPT_H

#include "gram_stream.h"

typedef struct {
    const GramLanguage *language;
    const char *text;
    size_t length;
    GramLocation start; /* Of the text. */
    GramToken *tokens;
    size_t count;
    uint32_t first_start; /* What a token's `start` is at the text's first byte. */
} Excerpt;

/* A diagnostic with its place in 64 bits, which a stream needs. */
typedef struct {
    GramDiagCode code;
    GramSeverity severity;
    uint32_t length;
    GramPoint at;
} Report;

static inline Report report_of(const GramDiagnostic *it) {
    return (Report){it->code, it->severity, it->length, {it->start, it->line, it->column}};
}

static inline GramPoint point_of(const GramToken *token) {
    return (GramPoint){token->start, token->line, token->column};
}

/* Gives the token with its `start` counted in the excerpt's text, and sets `point` to its place in the whole. */
static inline GramToken excerpt_token(const Excerpt *excerpt, size_t index, GramPoint *point) {
    GramToken token = excerpt->tokens[index];
    const GramLocation *start = &excerpt->start;
    token.start -= excerpt->first_start;
    *point = gram_point_after((GramPoint){start->offset, start->line, start->column}, point_of(&token));
    return token;
}

/* Starts a lexer that can decode the literals of what excerpt_token gives. */
static inline void excerpt_lexer(const Excerpt *excerpt, GramLexer *lexer) {
    gram_lexer_init(lexer, excerpt->language, excerpt->text, excerpt->length, gram_diag_null_sink());
}

#endif
