/* Stands between the faulty lexer and its callers, by the linker's --wrap. As it is here it changes nothing: it is a
 * place for the faults of tests.toml, which are about how a lexer's output is handled, and not about how it lexes.
 * No sanitizer sees this file. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "gram_builder.h"

size_t __real_gram_lexer_scan(GramLexer *lexer, GramToken *tokens, size_t capacity);
bool __real_gram_lexer_next(GramLexer *lexer, GramToken *token);
bool __real_gram_lexer_set_path(GramLexer *lexer, GramPath path);
GramStatus __real_gram_decode_string(const GramLexer *lexer, const GramToken *token, char *buffer, size_t capacity,
                                     size_t *length);
const GramLanguage *__real_gram_language_build(const GramLanguageSpec *spec, GramBuildError *error);
void __real_gram_language_free(const GramLanguage *language);

static GramPath last_path;

static bool has_question_mark(const GramLexer *lexer) {
    return memchr(lexer->source, '?', lexer->length);
}

static bool starts_with(const GramLexer *lexer, const GramToken *token, const char *text) {
    return token->length >= strlen(text) && memcmp(lexer->source + token->start, text, strlen(text)) == 0;
}

static size_t count_of(GramTexts texts) {
    size_t count = 0;
    while (texts && texts[count])
        count++;
    return count;
}

static void after_tokens(const GramLexer *lexer, GramToken *tokens, size_t count, bool is_single) {
    (void)is_single;
}

size_t __wrap_gram_lexer_scan(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    size_t count = __real_gram_lexer_scan(lexer, tokens, capacity);
    after_tokens(lexer, tokens, count, false);
    return count;
}

bool __wrap_gram_lexer_next(GramLexer *lexer, GramToken *token) {
    bool given = __real_gram_lexer_next(lexer, token);
    after_tokens(lexer, token, given, true);
    return given;
}

bool __wrap_gram_lexer_set_path(GramLexer *lexer, GramPath path) {
    last_path = path;
    return __real_gram_lexer_set_path(lexer, path);
}

GramStatus __wrap_gram_decode_string(const GramLexer *lexer, const GramToken *token, char *buffer, size_t capacity,
                                     size_t *length) {
    GramStatus status = __real_gram_decode_string(lexer, token, buffer, capacity, length);
    return status;
}

const GramLanguage *__wrap_gram_language_build(const GramLanguageSpec *spec, GramBuildError *error) {
    return __real_gram_language_build(spec, error);
}

void __wrap_gram_language_free(const GramLanguage *language) {
    __real_gram_language_free(language);
}
