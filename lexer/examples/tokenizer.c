/* Builds a language of rules at run time, and gives each identifier a value through a callback.
 *
 *     ./gram bazel run //lexer/examples:tokenizer -- 'not a very fast tokenizer'
 */
#include <stdio.h>
#include <string.h>

#include "gram_builder.h"

enum { MAX_NAMES = 256 };

typedef struct {
    const char *text;
    int length;
} Name;

typedef struct {
    Name items[MAX_NAMES];
    uint32_t count;
} Names;

/* Keeps the identifier, and makes its place in the list the token's value. */
static GramAction keep_name(GramMatch *match, void *context) {
    Names *names = context;
    if (names->count == MAX_NAMES)
        return GRAM_REJECT;
    names->items[names->count] = (Name){match->text, (int)match->length};
    match->value = names->count++;
    return GRAM_ACCEPT;
}

static void print_tokens(const GramLanguage *language, const char *source) {
    Names names = {0};
    GramLexer lexer;
    gram_lexer_init(&lexer, language, source, strlen(source), gram_diag_null_sink());
    gram_lexer_set_context(&lexer, &names);

    GramToken token;
    while (gram_lexer_next(&lexer, &token) && token.kind != GRAM_TOKEN_EOF) {
        const char *kind = gram_kind_name(language, token.kind);
        if (strcmp(kind, "Identifier") == 0)
            printf("%s(\"%.*s\")\n", kind, names.items[token.value].length, names.items[token.value].text);
        else
            puts(kind);
    }
}

int main(int argc, char **argv) {
    const GramRuleSpec rules[] = {
        {.name = "Not", .token = "not"},
        {.name = "Very", .regex = "very"},
        {.name = "Tokenizer", .token = "tokenizer"},
        {.name = "Identifier", .regex = "[a-zA-Z_][a-zA-Z1-9$_]*?", .callback = keep_name},
        {0},
    };
    const GramLanguageSpec spec = {.name = "tokenizer", .skip = GRAM_TEXTS(" |\t|\n"), .rules = rules};

    GramBuildError error;
    const GramLanguage *language = gram_language_build(&spec, &error);
    if (language == NULL) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    print_tokens(language, argc > 1 ? argv[1] : "not a very fast tokenizer");
    gram_language_free(language);
    return 0;
}
