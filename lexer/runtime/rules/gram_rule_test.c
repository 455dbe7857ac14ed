/* Rules at run time: `until`, callbacks, modes, and linear time on text that invites backtracking. */
#include "gram_rule_scan.h"
#include "gram_rules.h"
#include "lexing.h"

#define RULES(...) ((const GramRuleSpec[]){__VA_ARGS__, {0}})

static void note_code(const GramDiagnostic *diagnostic, void *last) {
    *(GramDiagCode *)last = diagnostic->code;
}

static void check_lexing(const GramRuleSpec *rules, const char *source, const char *tokens, GramDiagCode last_code) {
    const GramLanguage *language = build(&(GramLanguageSpec){.rules = rules});
    GramDiagCode last = GRAM_CODE_COUNT;
    GramLexer lexer;
    gram_lexer_init(&lexer, language, source, strlen(source), gram_diag_callback_sink(note_code, &last));
    const char *actual = rest_of(&lexer);
    if (tokens != NULL)
        CHECK_TEXT(actual, tokens);
    CHECK(last == last_code);
    gram_language_free(language);
}

/* The caller frees it. */
static char *repeated(const char *unit, size_t count) {
    size_t length = strlen(unit);
    char *text = calloc(length * count + 1, 1);
    CHECK(text != NULL);
    for (size_t i = 0; i < length * count; i++)
        text[i] = unit[i % length];
    return text;
}

static void test_until(void) {
    const GramRuleSpec *rules = RULES({.name = "C", .token = "/*", .until = "*/"},
                                      {.name = "RAW", .regex = "é(?P<f>#*).→", .until = "<{f}>{f}"});
    check_lexing(rules, "/*/ **//**/", "C(/*/ **/) C(/**/) EOF()", GRAM_CODE_COUNT);
    check_lexing(rules, "/* *", "ERROR(/* *) EOF()", GRAM_CODE_UNCLOSED_DELIMITER);
    check_lexing(rules, "é##ß→<#>{f}<##>{f}é#→<>{f}", "RAW(é##ß→<#>{f}<##>{f}) RAW(é#→<>{f}) EOF()", GRAM_CODE_COUNT);

    const GramRuleSpec *fenced = RULES({.name = "F", .regex = "(?P<f>#+)", .until = "{f}"});
    char *hashes = repeated("#", GRAM_MAX_FENCE + 1);
    check_lexing(fenced, hashes, NULL, GRAM_CODE_TOO_DEEP);
    check_lexing(fenced, hashes + 1, NULL, GRAM_CODE_UNCLOSED_DELIMITER);
    free(hashes);
}

static GramAction obey(GramMatch *match, void *context) {
    (void)context;
    match->value = 7;
    switch (match->text[0]) {
    case 'k':
        match->kind = GRAM_TOKEN_NUMBER;
        break;
    case 'e':
        match->kind = GRAM_TOKEN_ERROR;
        break;
    case 'x':
        match->kind = GRAM_BUILTIN_KIND_COUNT + 1;
        match->length = 0;
        break;
    case 'm':
        match->length++;
        break;
    case 'a':
        match->length = UINT32_MAX;
        break;
    }
    return match->text[0] == 's' ? GRAM_SKIP : match->text[0] == 'r' ? GRAM_REJECT : GRAM_ACCEPT;
}

static void test_callbacks(void) {
    const GramRuleSpec *rules = RULES({.name = "L", .regex = "[a-z]", .callback = obey});
    check_lexing(rules, "ksxm→a..", "NUMBER(k) L(x) L(m→) L(a..) EOF()", GRAM_CODE_COUNT);
    check_lexing(rules, "r", "ERROR(r) EOF()", GRAM_CODE_REJECTED_TOKEN);

    const GramLanguage *language = build(&(GramLanguageSpec){.rules = rules});
    GramLexer lexer;
    GramToken tokens[2];
    start(&lexer, language, "ke");
    CHECK(gram_lexer_scan(&lexer, tokens, 2) == 2);
    CHECK(tokens[0].flags == GRAM_FLAG_RULE && tokens[0].value == 7);
    CHECK(tokens[1].kind == GRAM_TOKEN_ERROR && tokens[1].flags == 0);
    gram_language_free(language);
}

static void test_modes(void) {
    GramTexts both = GRAM_TEXTS("main", "inner");
    const GramRuleSpec *rules = RULES({.name = "IN", .token = "(", .push = "inner", .modes = both},
                                      {.name = "OUT", .token = ")", .pop = true, .modes = both},
                                      {.name = "A", .token = "x"}, {.name = "B", .token = "x", .modes = both + 1});
    check_lexing(rules, "x((x)x)x", "A(x) IN(() IN(() B(x) OUT()) B(x) OUT()) A(x) EOF()", GRAM_CODE_COUNT);
    check_lexing(rules, ")x", "OUT()) A(x) EOF()", GRAM_CODE_UNMATCHED_POP);
    check_lexing(rules, "(", "IN(() EOF()", GRAM_CODE_UNCLOSED_MODE);

    char nested[2 * GRAM_MAX_MODE_DEPTH + 2] = {0};
    memset(nested, '(', GRAM_MAX_MODE_DEPTH + 1);
    memset(nested + GRAM_MAX_MODE_DEPTH + 1, ')', GRAM_MAX_MODE_DEPTH);
    check_lexing(rules, nested + 1, NULL, GRAM_CODE_COUNT);
    check_lexing(rules, nested, NULL, GRAM_CODE_TOO_DEEP);
}

/* In quadratic time, none of these sizes would finish. */
static void check_trap(GramLanguageSpec spec, const char *unit, size_t count, size_t tokens_per_unit) {
    const GramLanguage *language = build(&spec);
    char *source = repeated(unit, count);
    GramLexer lexer;
    GramToken tokens[256];
    start(&lexer, language, source);
    size_t total = 0;
    for (size_t given; (given = gram_lexer_scan(&lexer, tokens, COUNT_OF(tokens))) > 0;)
        total += given;
    CHECK(total == count * tokens_per_unit + 1);
    free(source);
    gram_language_free(language);
}

static void test_time_is_linear(void) {
    check_trap((GramLanguageSpec){.rules = RULES({.name = "Z", .regex = "z([a-z]*!)?"})}, "z", 10000000, 1);
    /* Every place may match, and none does. */
    check_trap((GramLanguageSpec){.rules = RULES({.name = "A", .regex = "a|a+(?=a{9}!)"})}, "a", 500000, 1);
    /* Nothing ever matches. */
    check_trap((GramLanguageSpec){.rules = RULES({.name = "A", .regex = "\\p{L}+!"})}, "é語", 500000, 2);
    /* Thirty failed states are alive at once. */
    check_trap((GramLanguageSpec){.rules = RULES({.name = "A", .regex = "a|(aa)+b|(aaa)+c|(a{5})+d"})}, "a", 500000, 1);
    /* Each scan goes a long way before it meets a failed one. */
    check_trap((GramLanguageSpec){.rules = RULES({.name = "A", .regex = "a|a{12}[ac]*!"})}, "a", 500000, 1);
    /* A thousand failed states are alive at once, and each scan takes a thousand steps to meet one. */
    check_trap((GramLanguageSpec){.rules = RULES({.name = "A", .regex = "a|(a{1000})*b|a{1000}c"})}, "a", 120000, 1);
    /* Scans fail in two modes by turns. */
    check_trap(
        (GramLanguageSpec){
            .rules = RULES({.name = "A", .regex = "a([ab]*!)?", .push = "other"},
                           {.name = "B", .regex = "b([ab]*\\?)?", .pop = true, .modes = GRAM_TEXTS("other")})},
        "ab", 500000, 2);
    /* Built-in scanners and `until` move the lexer on between scans. */
    check_trap((GramLanguageSpec){.symbols = GRAM_TEXTS("<<"),
                                  .keywords = GRAM_TEXTS("if"),
                                  .rules = RULES({.name = "TAG", .regex = "[<i][^>]*>|<"},
                                                 {.name = "TEXT", .regex = "'([^>]*>)?", .until = "'"})},
               "<< if 'x'", 300000, 3);
}

static uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

static GramRuleMatch match_step_by_step(const GramRuleTables *tables, const char *text) {
    const uint8_t *source = (const uint8_t *)text;
    GramRuleMatch best = {0, GRAM_RULE_NONE};
    GramPlace place = {tables->start_states[0], 0};
    for (size_t length = strlen(text); place.offset < length && place.state != GRAM_DEAD_STATE;) {
        place = gram_step_rules(tables, source, length, place);
        uint32_t rule = gram_rule_at(tables, source, length, place, &(bool){false});
        if (rule != GRAM_RULE_NONE)
            best = (GramRuleMatch){place.offset, rule};
    }
    return best;
}

/* Returns how many of the scans went by checkpoints. */
static uint32_t compare_matches(const GramLanguage *language, const char *text) {
    const GramRuleTables *tables = &language->rules;
    GramLexer lexer;
    start(&lexer, language, text);
    GramReader reader = gram_reader(&lexer);
    uint32_t length = (uint32_t)strlen(text), accompanied = 0;
    for (uint32_t offset = 0; offset < length;) {
        accompanied += offset < lexer.rules.failed_until;
        GramRuleMatch match = gram_rule_match(&lexer, &reader, GRAM_MAIN_MODE, offset);
        GramRuleMatch expected = match_step_by_step(tables, text + offset);
        CHECK(match.length == expected.length && match.rule == expected.rule);
        offset += match.length + random_below(4) / 2; /* At times a longer match wins, and at times it asks again. */
        while ((text[offset < length ? offset : length] & 0xC0) == 0x80)
            offset++;
    }
    return accompanied;
}

static void test_failed_states_change_no_match(void) {
    static const char *const regexes[] = {"a([abé]*!)?", "(aa)+b",        "(aaa|é)+!",     "[ab]*a[ab]{3}!",
                                          "a{40}[aé]*b", "b(a{7})*(!b)?", "[^!]+!!",       "é|(éa*)+b",
                                          "[aé]+(?=b!)", "(aa)+(?![ab])", "a((?!ab).)*\\b"};
    static const char *const units[] = {"a", "a", "a", "b", "é", "!", "\xC3"};
    uint32_t accompanied = 0;
    for (int round = 0; round < 400; round++) {
        const GramLanguage *language = build(&(GramLanguageSpec){
            .rules = RULES({.name = "A", .regex = regexes[random_below(COUNT_OF(regexes))]},
                           {.name = "B", .regex = regexes[random_below(COUNT_OF(regexes))], .has_priority = true})});
        char text[2048];
        size_t length = 0;
        while (length < 1000) {
            const char *unit = units[random_below(COUNT_OF(units))];
            for (uint32_t count = 1 + random_below(*unit == 'a' ? 120 : 2); count > 0; count--)
                length += (size_t)snprintf(text + length, sizeof text - length, "%s", unit);
        }
        accompanied += compare_matches(language, text);
        gram_language_free(language);
    }
    CHECK(accompanied > 10000);
}

int main(void) {
    test_until();
    test_callbacks();
    test_modes();
    test_time_is_linear();
    test_failed_states_change_no_match();
    return 0;
}
