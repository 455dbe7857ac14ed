/* Two languages from gram_lexer_library, one with a callback, link into one program. */
#include "counted_lexer/gram_lexer_codes.h"
#include "json_lexer/gram_lexer_codes.h"
#include "json_lexer/gram_lexer_config.h"

#include "check.h"

#include <string.h>

GramAction take_blob(GramMatch *match, void *context) {
    ++*(int *)context;
    match->length += (uint32_t)(match->text[0] - '0');
    return GRAM_ACCEPT;
}

static size_t lex(const GramLanguage *language, const char *source, void *context, GramToken tokens[8]) {
    GramLexer lexer;
    gram_lexer_init(&lexer, language, source, strlen(source), gram_diag_null_sink());
    gram_lexer_set_context(&lexer, context);
    return gram_lexer_scan(&lexer, tokens, 8);
}

int main(void) {
    GramToken tokens[8];
    CHECK(lex(&json_language, "[null]", NULL, tokens) == 4 && strcmp(JSON_LANGUAGE_NAME, "json") == 0);
    CHECK(tokens[0].kind == JSON_TOKEN_SYMBOL && tokens[0].value == JSON_SYMBOL_LBRACKET);
    CHECK(tokens[1].kind == JSON_TOKEN_KEYWORD && tokens[1].value == JSON_KEYWORD_NULL);

    int calls = 0;
    CHECK(lex(&gram_language, "3:end end", &calls, tokens) == 3 && calls == 1);
    CHECK(tokens[0].kind == GRAM_TOKEN_BLOB && tokens[0].length == 5);
    CHECK(tokens[1].kind == GRAM_TOKEN_KEYWORD && tokens[1].value == GRAM_KEYWORD_END);
    return 0;
}
