/* The keyword hash at sizes that no fuzzer reaches, and the limits on keywords and groups. */
#include "lexing.h"

enum { MANY = 20000, TOO_MANY = 1000001 };

static char words[MANY][64];
static const char *list[TOO_MANY + 1];

static void make_words(const char *format, int count) {
    for (int i = 0; i < count; i++) {
        snprintf(words[i], sizeof words[i], format, 2 * i);
        list[i] = words[i];
    }
    list[count] = NULL;
}

/* The even numbers, in the `declared` format, are keywords. The odd ones are near misses. */
static void check_keywords(const char *declared, const char *written, int count, GramLanguageSpec spec) {
    make_words(declared, count);
    spec.keywords = list;
    const GramLanguage *language = build(&spec);
    for (int n = 0; n < 2 * count; n++) {
        char source[80];
        int length = snprintf(source, sizeof source, written, n);
        snprintf(source + length, 16, "%*s", n % 11, ""); /* With and without room for a load of eight bytes. */
        GramLexer lexer;
        GramToken token;
        start(&lexer, language, source);
        CHECK(gram_lexer_next(&lexer, &token));
        bool is_keyword = token.kind == GRAM_TOKEN_KEYWORD && token.length == (uint32_t)length;
        CHECK(n % 2 == 0 ? is_keyword && token.value == (uint32_t)n / 2 : !is_keyword);
    }
    gram_language_free(language);
}

static void test_many_keywords(void) {
    GramIdentifierSpec names = gram_default_identifiers();
    GramLanguageSpec spec = {.identifiers = &names}, folding = {.identifiers = &names, .keywords_ignore_case = true};
    check_keywords("k%d", "k%d", MANY, spec);
    check_keywords("k%d", "k%d", MANY, (GramLanguageSpec){0});
    check_keywords("one_long_prefix_%d_and_one_long_suffix", "one_long_prefix_%d_and_one_long_suffix", MANY, spec);
    check_keywords("Word%d", "wORD%d", MANY, folding);
    check_keywords("\xC3\x89k%d", "\xC3\xA9\xE2\x84\xAA%d", MANY, folding);
    for (int count = 1; count < 70; count++)
        check_keywords("keyword%d", "keyword%d", count, spec);
}

static void test_building_is_deterministic(void) {
    make_words("k%d", MANY);
    const GramLanguage *one = build(&(GramLanguageSpec){.keywords = list});
    const GramLanguage *other = build(&(GramLanguageSpec){.keywords = list});
    CHECK(one->keywords.multiplier == other->keywords.multiplier && one->keywords.slot_count <= 4 * MANY);
    CHECK(memcmp(one->keywords.ids, other->keywords.ids, one->keywords.slot_count * sizeof(uint32_t)) == 0);
    gram_language_free(one);
    gram_language_free(other);
}

static const char *excess_of(const GramLanguageSpec *spec) {
    static GramBuildError error;
    CHECK(!gram_language_build(spec, &error) && error.failure == GRAM_BUILD_TOO_LARGE);
    return error.message;
}

static void test_limits(void) {
    static GramGroupSpec groups[MANY + 1];
    make_words("k%d", MANY);
    for (int i = 0; i < MANY; i++)
        groups[i].name = words[i];
    CHECK_TEXT(excess_of(&(GramLanguageSpec){.keywords = list, .groups = groups}),
               "20000 groups times 20000 keywords is over 268435456");

    for (int i = 0; i < TOO_MANY; i++)
        list[i] = "a_name_of_24_characters_";
    CHECK_TEXT(excess_of(&(GramLanguageSpec){.keywords = list}),
               "there are 1000001 keywords and group members; the limit is 1000000");
    CHECK_TEXT(excess_of(&(GramLanguageSpec){.symbols = list}),
               "the list that holds \"a_name_of_24_characters_\" is over 16 MiB");
}

int main(void) {
    test_many_keywords();
    test_building_is_deterministic();
    test_limits();
    return 0;
}
