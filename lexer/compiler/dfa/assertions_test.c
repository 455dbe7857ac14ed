/* Anchors and look-ahead: what they match on every path of the lexer, how they rank, and what they cost. */
#include "lexing.h"

#define RULES(...) ((const GramRuleSpec[]){__VA_ARGS__, {0}})

/* Shows each match of `regex` in brackets. Any other byte is left as it is. */
static void check_matches(const char *regex, const char *source, const char *expected) {
    const GramLanguage *language =
        build(&(GramLanguageSpec){.rules = RULES({.name = "R", .regex = regex, .has_priority = true, .priority = 9},
                                                 {.name = "OTHER", .regex = "(?s)."})});
    char shown[256] = "";
    GramLexer lexer;
    GramToken token;
    start(&lexer, language, source);
    for (size_t length = 0; gram_lexer_next(&lexer, &token);)
        length += (size_t)snprintf(shown + length, sizeof shown - length,
                                   token.kind == GRAM_BUILTIN_KIND_COUNT ? "[%.*s]" : "%.*s", (int)token.length,
                                   source + token.start);
    CHECK_TEXT(shown, expected);
    gram_language_free(language);
}

static void test_anchors(void) {
    check_matches("\\bif\\b", "if iff _if éif if", "[if] iff _if é[if] [if]");
    check_matches("\\B-\\B", "--a- -", "[-]-a- [-]");
    check_matches("\\Aa", "aa\na", "[a]a\na");
    check_matches("\\Aa", "\uFEFFaa", "[a]a");
    check_matches("a\\z", "a\na\xFF a", "a\na\xFF [a]");
    check_matches("^\\s", " \r\n\n\r  ", "[ ]\r\n[\n][\r][ ] ");
    check_matches("(?s).$", "ab\r\nc\rd", "a[b]\r\n[c]\r[d]");
    check_matches("a$\\s+^b", "a\r\nb a b a\n b", "[a\r\nb] a b a\n b");
}

static void test_look_ahead(void) {
    check_matches("\\d\\.(?![.a-z])", "1. 1..2 1.a 1.\xFF 1.", "[1.] 1..2 1.a [1.]\xFF [1.]");
    check_matches("[a-z]+(?!\\()", "abc( de", "[ab]c( [de]");
    check_matches("<([^$>]|\\$(?!\\{))*", "<a$b$${c", "[<a$b$]${c");
    check_matches("a(?=é{2}\\b|$)", "aééb aéé a", "[a]ééb aéé [a]");
    check_matches("(?=..c)(?!ab)\\w", "abc bbc", "abc [b]bc");
    check_matches("(?:(?=a)|(?=.b))+\\w", "ac cb cc", "[a]c [c]b cc");
    check_matches("a(?=b{32}$)", "abbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "[a]bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb");
}

static const char *refusal_of(GramLanguageSpec spec) {
    static GramBuildError error;
    CHECK(gram_language_build(&spec, &error) == NULL);
    return error.message;
}

static void test_rules_are_ranked_in_each_context(void) {
    const GramLanguage *language = build(&(GramLanguageSpec){
        .rules = RULES({.name = "CALL", .regex = "f(?=\\(\\))"}, {.name = "NAME", .regex = "f(?!\\(\\))"},
                       {.name = "HIDDEN", .regex = "[f]"}, {.name = "NEVER", .regex = "g(?=a)b"})});
    GramLexer lexer;
    start(&lexer, language, "f(f()f");
    CHECK_TEXT(rest_of(&lexer), "NAME(f) ERROR(() CALL(f) ERROR(() ERROR()) NAME(f) EOF()");
    CHECK_TEXT(gram_language_dead_rule(language, 0), "HIDDEN");
    CHECK_TEXT(gram_language_dead_rule(language, 1), "NEVER");
    CHECK(gram_language_dead_rule(language, 2) == NULL);
    CHECK(language->rules.state_count == 3); /* Dead, start, f. */
    gram_language_free(language);

    const GramRuleSpec *tied = RULES({.name = "A", .regex = "^a(?=b[c-e])"}, {.name = "B", .regex = "a(?=.[e-g])"});
    CHECK(strstr(refusal_of((GramLanguageSpec){.rules = tied}), "\"A\" and \"B\" both match \"a\""));
    const GramRuleSpec *shadow = RULES({.name = "X", .token = "x"}, {.name = "CALL", .regex = "\\A[a-z]+(?=\\()"});
    CHECK(strstr(refusal_of((GramLanguageSpec){.keywords = GRAM_TEXTS("if"), .rules = shadow}), "\"CALL\" would"));
    const GramRuleSpec *huge = RULES({.name = "X", .token = "x"}, {.name = "HUGE", .regex = "a(?=.{0,15}b.{15}c)"});
    CHECK(strstr(refusal_of((GramLanguageSpec){.rules = huge}), "\"HUGE\" makes the automaton too large"));
}

/* An assertion that the rest of its pattern settles leaves nothing for the run time to do. */
static void test_settled_assertions_cost_nothing(void) {
    const GramLanguage *language = build(&(GramLanguageSpec){.rules = RULES({.name = "A", .regex = "a\\b-(?!x)\\w"})});
    CHECK(language->rules.decision_count == 0 && !language->rules.looks_behind);
    gram_language_free(language);
}

int main(void) {
    test_anchors();
    test_look_ahead();
    test_rules_are_ranked_in_each_context();
    test_settled_assertions_cost_nothing();
    return 0;
}
