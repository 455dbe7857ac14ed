/* Stands between a harness and the real lexer, and goes wrong as MISBEHAVE says once the source holds a "?". */
#include <stdlib.h>
#include <string.h>

#include "gram_builder.h"

size_t __real_gram_lexer_scan(GramLexer *lexer, GramToken *tokens, size_t capacity);
bool __real_gram_lexer_next(GramLexer *lexer, GramToken *token);
bool __real_gram_lexer_set_path(GramLexer *lexer, GramPath path);
void __real_gram_language_free(const GramLanguage *language);

static GramPath last_path;

static bool is_asked(const char *fault) {
    const char *asked = getenv("MISBEHAVE");
    return asked && strcmp(asked, fault) == 0;
}

static bool is_due(const GramLexer *lexer, const char *fault) {
    return is_asked(fault) && memchr(lexer->source, '?', lexer->length);
}

size_t __wrap_gram_lexer_scan(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    size_t count = __real_gram_lexer_scan(lexer, tokens, capacity);
    if (count > 0 && (is_due(lexer, "batch") || (is_due(lexer, "path") && last_path == GRAM_PATH_PORTABLE)))
        tokens[0].value++;
    if (count > 0 && is_due(lexer, "far") && tokens[count - 1].start > UINT16_MAX)
        abort();
    if (is_due(lexer, "over-read")) /* No sanitizer sees this file, so only a guard page can tell. */
        (void)*(const volatile uint8_t *)(lexer->source + lexer->length);
    return count;
}

bool __wrap_gram_lexer_next(GramLexer *lexer, GramToken *token) {
    bool given = __real_gram_lexer_next(lexer, token);
    if (given && token->kind == GRAM_TOKEN_NUMBER && token->start > 1 && is_due(lexer, "lost"))
        given = __real_gram_lexer_next(lexer, token);
    if (given && is_due(lexer, "column"))
        token->column++;
    return given;
}

bool __wrap_gram_lexer_set_path(GramLexer *lexer, GramPath path) {
    last_path = path;
    return __real_gram_lexer_set_path(lexer, path);
}

void __wrap_gram_language_free(const GramLanguage *language) {
    if (!is_asked("leak"))
        __real_gram_language_free(language);
}
