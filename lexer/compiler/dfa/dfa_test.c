/* The automaton of a language's rules: ranks, dead rules, minimality, shortcuts and limits. */
#include "gram_rule_scan.h"
#include "lexing.h"

#define RULES(...) ((const GramRuleSpec[]){__VA_ARGS__, {0}})

static const GramLanguage *build_rules(const GramRuleSpec *rules) {
    return build(&(GramLanguageSpec){.rules = rules});
}

static const char *refusal_of(const GramLanguageSpec *spec, GramBuildFailure failure) {
    static GramBuildError error;
    CHECK(gram_language_build(spec, &error) == NULL);
    CHECK(error.failure == failure);
    return error.message;
}

static const GramState *state_after(const GramRuleTables *tables, const char *text) {
    GramPlace place = {tables->start_states[0], 0};
    for (size_t length = strlen(text); place.offset < length;)
        place = gram_step_rules(tables, (const uint8_t *)text, length, place);
    return &tables->states[place.state];
}

static void test_rules_merge_and_rank(void) {
    const GramLanguage *language = build_rules(
        RULES({.name = "AB", .regex = "ab"}, {.name = "AC", .regex = "ac"}, {.name = "ABS", .regex = "ab*?"}));
    GramLexer lexer;
    start(&lexer, language, "aabacabbabbb");
    CHECK_TEXT(rest_of(&lexer), "ABS(a) AB(ab) AC(ac) ABS(abb) ABS(abbb) EOF()");
    CHECK(language->rules.state_count == 6); /* Dead, start, a, ab, ac, abb. */
    CHECK(gram_language_dead_rule(language, 0) == NULL);
    gram_language_free(language);
}

static void test_ties_show_a_shortest_text(void) {
    GramLanguageSpec spec = {.rules = RULES({.name = "A", .regex = "[0-7]+é"}, {.name = "B", .regex = "[6-9]+é"})};
    CHECK_TEXT(refusal_of(&spec, GRAM_BUILD_REFUSED),
               "rules \"A\" and \"B\" both match \"6é\" with priority 3; give one a higher `priority` (spec 12.10)");
    spec = (GramLanguageSpec){.skip = GRAM_TEXTS("\\0\\n", "\\0\\n+")};
    CHECK(strstr(refusal_of(&spec, GRAM_BUILD_REFUSED), "\"skip[0]\" and \"skip[1]\" both match \"\\x00\\n\""));

    /* No tie counts below the top, or across modes. */
    gram_language_free(build_rules(
        RULES({.name = "A", .regex = "[ab]"}, {.name = "B", .regex = "[bc]"}, {.name = "C", .token = "b"})));
    gram_language_free(
        build_rules(RULES({.name = "A", .token = "a"}, {.name = "B", .token = "a", .modes = GRAM_TEXTS("other")})));
}

static void test_dead_rules(void) {
    const GramLanguage *language = build_rules(RULES(
        {.name = "WORD", .regex = "[a-z]+", .has_priority = true, .priority = 9}, {.name = "IF", .token = "if"},
        {.name = "DO", .token = "do", .modes = GRAM_TEXTS("main", "other")}, {.name = "LETTER", .regex = "[a-z]"}));
    CHECK_TEXT(gram_language_dead_rule(language, 0), "IF");
    CHECK_TEXT(gram_language_dead_rule(language, 1), "LETTER");
    CHECK(gram_language_dead_rule(language, 2) == NULL);
    gram_language_free(language);
}

static void test_bad_rules(void) {
    const struct {
        GramRuleSpec rule;
        const char *why;
    } cases[] = {
        {{.name = "1A", .token = "a"}, "the name \"1A\""},
        {{.name = "EOF", .token = "a"}, "another name"},
        {{.name = "A"}, "exactly one"},
        {{.name = "A", .token = ""}, "empty text"},
        {{.name = "A", .token = "a", .has_priority = true, .priority = -1}, "`priority`"},
        {{.name = "A", .token = "a", .modes = (const char *const[]){NULL}}, "`modes` is empty"},
        {{.name = "A", .token = "a", .push = "lost"}, "no rule belongs"},
        {{.name = "A", .token = "a", .callback_name = "f()"}, "the callback"},
        {{.name = "A", .token = "a", .until = ""}, "`until`"},
        {{.name = "A", .regex = "[a-z]+"}, "shadow the keyword \"if\""},
        {{.name = "A", .regex = "\\s"}, "line end"},
    };
    GramIndentSpec indentation = gram_default_indentation();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const GramRuleSpec rules[] = {cases[i].rule, {0}};
        GramLanguageSpec spec = {.keywords = GRAM_TEXTS("if"), .indentation = &indentation, .rules = rules};
        CHECK(strstr(refusal_of(&spec, GRAM_BUILD_REFUSED), cases[i].why));
    }
}

enum { MOST_STATES = 400 };

static bool differ_by_a_class(const GramRuleTables *tables, bool apart[][MOST_STATES], uint32_t a, uint32_t b) {
    for (size_t row = 0; row < tables->class_count; row++)
        if (apart[tables->next[row * tables->state_count + a]][tables->next[row * tables->state_count + b]])
            return true;
    return false;
}

/* By the definition: some text tells any two states apart. */
static void check_minimal(const GramRuleSpec *rules) {
    static bool apart[MOST_STATES][MOST_STATES];
    const GramLanguage *language = build_rules(rules);
    const GramRuleTables *tables = &language->rules;
    CHECK(tables->state_count <= MOST_STATES);
    memset(apart, 0, sizeof apart);
    uint32_t alike = tables->state_count * (tables->state_count - 1) / 2;
    for (uint32_t before = 0; alike != before;) {
        before = alike;
        for (uint32_t a = 0; a < tables->state_count; a++) {
            for (uint32_t b = 0; b < a; b++) {
                if (!apart[a][b] &&
                    (tables->states[a].rule != tables->states[b].rule || differ_by_a_class(tables, apart, a, b))) {
                    apart[a][b] = apart[b][a] = true;
                    alike--;
                }
            }
        }
    }
    CHECK(alike == 0);
    gram_language_free(language);
}

static void test_minimality(void) {
    static const char *const regexes[] = {
        "(a|b)*abb",      "(aa|aaa)+", "xab|yab|z(ab|ab)", "[01]*1[01]{4}",           "a{1,9}a{0,9}b*",
        "(é|è|ē)x|[ĩ©]x", ".+;",       "(?i)kiss|ask",     "\\p{Nd}+|\\p{Sm}\\p{Nd}", "(a?){7}(ab|ba){3}",
    };
    for (size_t i = 0; i < COUNT_OF(regexes); i++)
        for (size_t j = 0; j <= i; j++)
            check_minimal(RULES({.name = "A", .regex = regexes[i]},
                                {.name = "B", .regex = regexes[j], .has_priority = true, .priority = 0},
                                {.name = "C", .regex = "ab+", .modes = GRAM_TEXTS("other")}));

    const GramLanguage *language = build_rules(RULES({.name = "A", .regex = "(a|b)*abb|[ab]*abb"}));
    CHECK(language->rules.state_count == 5 && language->rules.class_count == 3);
    gram_language_free(language);
}

static void test_chains_and_runs(void) {
    const GramLanguage *language = build_rules(
        RULES({.name = "A", .token = "<!--"}, {.name = "B", .token = "<!-->→"}, {.name = "WORD", .regex = "[a-c]+"}));
    const GramRuleTables *tables = &language->rules;
    const GramState *opened = state_after(tables, "<");
    CHECK(opened->chain_length == 3 && opened->chain == ('!' | '-' << 8 | '-' << 16)); /* It stops at an exit. */
    CHECK(&tables->states[opened->chain_target] == state_after(tables, "<!--"));
    CHECK(state_after(tables, "<!--")->chain_length == 4);
    CHECK(state_after(tables, "")->chain_length == 0);
    const uint8_t *run = tables->runs + state_after(tables, "a")->run * 256;
    CHECK(run['c'] && !run['d']);

    GramLexer lexer;
    start(&lexer, language, "<!-->→<!-->←<!-abcabcab<!--");
    CHECK_TEXT(rest_of(&lexer), "B(<!-->→) A(<!--) ERROR(>) ERROR(←) ERROR(<) ERROR(!) ERROR(-) WORD(abcabcab) "
                                "A(<!--) EOF()");
    gram_language_free(language);
}

/* Every sequence of bytes that starts like a character gets its class, or else the dead one. */
static void test_decoder(void) {
    const GramLanguage *language = build_rules(RULES({.name = "A", .regex = "[^\\u07FF-\\u0800\\x{FFFF}-\\x{10041}]"},
                                                     {.name = "B", .regex = "[\\u07FF-\\u0800\\x{FFFF}-\\x{10041}]"}));
    const GramRuleTables *tables = &language->rules;
    static const uint8_t tails[] = {0x00, 0x7F, 0x80, 0x81, 0x82, 0xBF, 0xC0};
    for (uint32_t i = 0; i < 0x10000 * COUNT_OF(tails) * COUNT_OF(tails); i++) {
        const uint8_t bytes[] = {(uint8_t)i, (uint8_t)(i >> 8), tails[(i >> 16) % COUNT_OF(tails)],
                                 tails[(i >> 16) / COUNT_OF(tails)]};
        GramUnit unit = gram_read_unit(bytes, bytes + sizeof bytes);
        GramPlace start = {tables->start_states[0], 0};
        GramPlace place = gram_step_rules(tables, bytes, sizeof bytes, start);
        if (unit.code == GRAM_ILL_FORMED) {
            CHECK(place.state == GRAM_DEAD_STATE);
            continue;
        }
        bool is_b = unit.code == 0x7FF || unit.code == 0x800 || (unit.code >= 0xFFFF && unit.code <= 0x10041);
        CHECK(place.offset == unit.length && tables->states[place.state].rule == is_b);
        CHECK(unit.length == 1 || gram_step_rules(tables, bytes, unit.length - 1, start).state == GRAM_DEAD_STATE);
    }
    gram_language_free(language);
}

static void test_wide_targets(void) {
    const GramLanguage *language =
        build_rules(RULES({.name = "A", .regex = "a.|b[^\\uE000]|c[^\\x80]|d[^\\x{10FFFF}]|eé|f[a-z]"}));
    const GramRuleTables *tables = &language->rules;
    CHECK(&tables->states[tables->wide_targets[state_after(tables, "a") - tables->states]] ==
          state_after(tables, "aé"));
    for (char text[] = "b"; text[0] <= 'e'; text[0]++)
        CHECK(tables->wide_targets[state_after(tables, text) - tables->states] == GRAM_RULE_NONE);
    CHECK(tables->wide_targets[state_after(tables, "f") - tables->states] == GRAM_DEAD_STATE);
    gram_language_free(language);
}

/* Builds 500 rules, each of which is kN_ and then `tail`. */
static const GramLanguage *build_many(const char *tail, bool ignore_case) {
    enum { COUNT = 500 };
    static char names[COUNT][8], regexes[COUNT][64];
    static GramRuleSpec rules[COUNT + 1];
    for (int i = 0; i < COUNT; i++) {
        snprintf(names[i], sizeof names[i], "R%d", i);
        snprintf(regexes[i], sizeof regexes[i], "k%d_%s", i, tail);
        rules[i] = (GramRuleSpec){.name = names[i], .regex = regexes[i], .ignore_case = ignore_case};
    }
    return build_rules(rules);
}

static void test_a_unicode_class_costs_no_states(void) {
    static const char *const tails[] = {"\\p{L}+", "\\p{XID_Start}\\p{XID_Continue}*",
                                        "[\\p{Lu}\\p{Ll}][\\p{L}\\p{Mn}\\p{Nd}]*"};
    const GramLanguage *ascii = build_many("[a-z]+", false);
    for (size_t i = 0; i < 2 * COUNT_OF(tails); i++) {
        const GramLanguage *language = build_many(tails[i / 2], i % 2);
        CHECK(language->rules.state_count == ascii->rules.state_count);
        GramLexer lexer;
        start(&lexer, language, "k7_é語𐐀→k499_Ж");
        CHECK_TEXT(rest_of(&lexer), "R7(k7_é語𐐀) ERROR(→) R499(k499_Ж) EOF()");
        gram_language_free(language);
    }
    gram_language_free(ascii);
}

static void check_blame(const char *regex, const GramPair *patterns) {
    const GramRuleSpec *rules = RULES({.name = "NAME", .regex = "\\p{XID_Continue}+", .has_priority = true},
                                      {.name = "HUGE", .regex = regex}, {.name = "DASHES", .regex = "-{100}"});
    const char *message = refusal_of(&(GramLanguageSpec){.patterns = patterns, .rules = rules}, GRAM_BUILD_TOO_LARGE);
    CHECK(strstr(message, "rule \"HUGE\" makes the automaton too large"));
}

static void test_too_large_blames_the_right_rule(void) {
    check_blame("[01]*1[01]{30}", NULL);
    check_blame("((0{1000}){1000}){1000}", NULL);
    check_blame("(((){999}){999}){999}0", NULL);
    check_blame("0(\\p{L}{1000}){70}", NULL);
    check_blame("[<>]*<[<>]{12}!", NULL); /* Too many watched states. */

    enum { DOUBLINGS = 40, LETTERS = 8000 };
    char names[DOUBLINGS][8], texts[DOUBLINGS][32] = {"a"};
    GramPair doubling[DOUBLINGS + 1] = {{0}};
    for (int i = 0; i < DOUBLINGS; i++) {
        snprintf(names[i], sizeof names[i], "p%d", i);
        if (i > 0)
            snprintf(texts[i], sizeof texts[i], "(?&p%d)(?&p%d)", i - 1, i - 1);
        doubling[i] = (GramPair){names[i], texts[i]};
    }
    check_blame("(?&p39)", doubling);

    static uint8_t all_different[3 * LETTERS + 1]; /* Too many transitions. */
    for (uint32_t i = 0; i < LETTERS; i++)
        gram_write_utf8(0x4E00 + i, all_different + 3 * i);
    check_blame((const char *)all_different, NULL);

    static char by_bits[1 << 21]; /* Too many classes: each of 15 sets holds the code points that have one bit. */
    size_t length = 0;
    for (unsigned bit = 1; bit < 1 << 15; bit *= 2) {
        by_bits[length++] = '[';
        for (unsigned code = 0x10000 + bit; code < 0x18000; code += 2 * bit)
            length += (size_t)snprintf(by_bits + length, 32, "\\x{%X}-\\x{%X}", code, code + bit - 1);
        by_bits[length++] = ']';
    }
    check_blame(by_bits, NULL);
}

int main(void) {
    test_rules_merge_and_rank();
    test_ties_show_a_shortest_text();
    test_dead_rules();
    test_bad_rules();
    test_minimality();
    test_chains_and_runs();
    test_decoder();
    test_wide_targets();
    test_a_unicode_class_costs_no_states();
    test_too_large_blames_the_right_rule();
    return 0;
}
