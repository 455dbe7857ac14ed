/* What the C tests share. */
#include "lexing.h"

const GramLanguage *build(const GramLanguageSpec *spec) {
    GramBuildError error;
    const GramLanguage *language = gram_language_build(spec, &error);
    if (!language)
        fail_check(__FILE__, __LINE__, "a language", error.message);
    return language;
}

const GramLanguage *build_sample(void) {
    GramIdentifierSpec identifiers = gram_default_identifiers();
    GramNumberSpec numbers = gram_default_numbers();
    GramStringSpec strings = gram_default_strings();
    GramIndentSpec indentation = gram_default_indentation();
    numbers.minus = strings.named_escapes = true;
    indentation.brackets = (const GramPair[]){{"(", ")"}, {NULL, NULL}};
    return build(&(GramLanguageSpec){
        .keywords = GRAM_TEXTS("if", "let"),
        .groups = (const GramGroupSpec[]){{"$TYPES", GRAM_TEXTS("int", "let")}, {NULL, NULL}},
        .symbols = GRAM_TEXTS("(", ")", "=", "==", ":"),
        .identifiers = &identifiers,
        .numbers = &numbers,
        .strings = &strings,
        .comments = &(GramCommentSpec){.line = GRAM_TEXTS("#")},
        .indentation = &indentation,
    });
}

void start(GramLexer *lexer, const GramLanguage *language, const char *source) {
    CHECK(gram_lexer_init(lexer, language, source, strlen(source), gram_diag_null_sink()) == GRAM_OK);
}

const char *rest_of(GramLexer *lexer) {
    static char text[4096];
    size_t length = 0;
    text[0] = '\0';
    for (GramToken token; gram_lexer_next(lexer, &token);) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s(%.*s)%s", length > 0 ? " " : "",
                                   gram_kind_name(lexer->language, token.kind), (int)token.length,
                                   (const char *)lexer->source + token.start,
                                   token.flags & GRAM_FLAG_STOPPED ? " stopped" : "");
        CHECK(length < sizeof text);
    }
    return text;
}
