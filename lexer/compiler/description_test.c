/* A description builds its language, and no damage to one is unsafe. */
#include "description.h"

#include "check.h"

/* Spaces stand for NULs. */
static const char words[] = "name x keywords 2 if fn groups 1 G 1 if symbols 2 ( ) policy recover "
                            "strings quotes 1 ' escapes 1 n 10 surrogates keep  "
                            "indentation tab_width 4 max_depth 9 brackets 1 ( )  severities 1 bad-escape warn "
                            "rules 1 name A regex @a+ has_priority 1 priority 7 callback_name f   ";

static const char damage[] = "\xFF-09x"; /* And its NUL. */

static GramAction give_value(GramMatch *match, void *context) {
    (void)context;
    match->value = 42;
    return GRAM_ACCEPT;
}

/* Builds from the first `length` bytes, in an allocation of that size, after setting the one at `index`. */
static const GramLanguage *build(size_t length, size_t index, char byte) {
    char *bytes = malloc(length);
    CHECK(bytes);
    for (size_t i = 0; i < length; i++)
        bytes[i] = i == index ? byte : words[i] == ' ' ? '\0' : words[i];
    GramBuildError error = {0};
    const GramLanguage *language = gram_language_from_description(bytes, length, give_value, &error);
    CHECK(language || (error.failure && *error.message));
    free(bytes);
    return language;
}

int main(void) {
    size_t length = sizeof words - 1;
    const GramLanguage *language = build(length, length, 0);
    CHECK(language);
    GramLexer lexer;
    GramToken tokens[8];
    gram_lexer_init(&lexer, language, "fn @aa", 6, gram_diag_null_sink());
    gram_lexer_scan(&lexer, tokens, 8);
    CHECK(tokens[0].kind == GRAM_TOKEN_KEYWORD && tokens[0].value == 1);
    CHECK(tokens[1].kind == GRAM_BUILTIN_KIND_COUNT && tokens[1].value == 42);
    gram_language_free(language);

    for (size_t index = 1; index < length; index++) {
        CHECK(!build(index, length, 0));
        for (size_t i = 0; i < sizeof damage; i++)
            gram_language_free(build(length, index, damage[i]));
    }
    return 0;
}
