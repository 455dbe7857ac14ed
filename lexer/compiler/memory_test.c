/* Fails each allocation of a build in turn. The sanitizer reports whatever that leaks. */
#include "lexing.h"

static long allocations_left = -1; /* Below 0, none fails. */

/* The linker sends calloc and realloc here. */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_realloc(block, size);
}

int main(void) {
    GramIdentifierSpec identifiers = gram_default_identifiers();
    GramStringSpec strings = gram_default_strings();
    GramLanguageSpec spec = {
        .keywords = GRAM_TEXTS("if", "synchronized"),
        .keywords_ignore_case = true,
        .groups = (const GramGroupSpec[]){{"$TYPES", GRAM_TEXTS("int")}, {NULL, NULL}},
        .symbols = GRAM_TEXTS("+", "+="),
        .identifiers = &identifiers,
        .numbers = &(GramNumberSpec){.integer_suffixes = GRAM_TEXTS("u", "l", "ul")},
        .strings = &strings,
        .comments = &(GramCommentSpec){.line = GRAM_TEXTS("#")},
        .rules = (const GramRuleSpec[]){{.name = "TAG", .regex = "@[a-z]+(?:-\\d{1,3})*"}, {.name = NULL}},
    };

    const GramLanguage *language = NULL;
    long failures = 0;
    for (GramBuildError error; allocations_left = failures, !(language = gram_language_build(&spec, &error));
         failures++) {
        CHECK(error.failure == GRAM_BUILD_NO_MEMORY);
        CHECK_TEXT(error.message, "out of memory");
    }
    CHECK(failures > 30 && allocations_left == 0);
    allocations_left = -1;

    GramLexer lexer;
    start(&lexer, language, "IF @a-1 += 1ul");
    CHECK_TEXT(rest_of(&lexer), "KEYWORD(IF) TAG(@a-1) SYMBOL(+=) NUMBER(1ul) EOF()");
    gram_language_free(language);
    return 0;
}
