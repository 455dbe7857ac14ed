/* Patterns (section 8): what they match, what they score, and how a bad one is refused. */
#include "lexing.h"

static const GramPair entries[] = {
    {"digit", "[0-9]"}, {"word", "(?&digit)|k"}, {"loop", "a(?&again)"}, {"again", "(?&loop)"},
    {"broken", "a(b"},  {"fenced", "(?P<f>a)"},  {"spaced", "a b"},      {NULL, NULL}};

static GramBuildError error;

static const GramLanguage *try_rules(const GramRuleSpec *rules) {
    return gram_language_build(&(GramLanguageSpec){.patterns = entries, .rules = rules}, &error);
}

static bool matches(const char *regex, const char *text) {
    const GramLanguage *language = try_rules((const GramRuleSpec[]){{.name = "R", .regex = regex}, {0}});
    if (!language)
        fail_check(__FILE__, __LINE__, regex, error.message);
    GramLexer lexer;
    GramToken token;
    start(&lexer, language, text);
    CHECK(gram_lexer_next(&lexer, &token));
    gram_language_free(language);
    return token.kind == GRAM_BUILTIN_KIND_COUNT && token.length == strlen(text);
}

static void expect_refusal(const GramRuleSpec *rules, const char *part) {
    if (try_rules(rules))
        fail_check(__FILE__, __LINE__, part, rules->regex);
    CHECK(error.failure == GRAM_BUILD_REFUSED);
    if (!strstr(error.message, part))
        fail_check(__FILE__, __LINE__, part, error.message);
}

static void test_what_patterns_match(void) {
    static const struct {
        const char *regex, *yes, *no;
    } cases[] = {
        {"a|bc", "bc", "ac"},
        {"a(b|)c", "ac", "abbc"},
        {"a{2,3}", "aaa", "aaaa"},
        {"(ab){2,}", "ababab", "ab"},
        {"(a*)*b", "aab", "aa"},
        {".", "😀", "\n"},
        {".", "\xF4\x8F\xBF\xBF", "\xF4\x90\x80\x80"},
        {"[^a]", "\xED\x9F\xBF", "\xED\xA0\x80"},
        {"[^a]", "\xE0\xA0\x80", "\xE0\x9F\xBF"},
        {"[^a]", "\xC2\x80", "\xC1\xBF"},
        {"[-a-c\\]^-]+", "-b]^", "d"},
        {"]}", "]}", "]"},
        {"\\x41\\u00e9\\x{1F600}\\U00000042\\ \\t", "Aé😀B \t", "A"},
        {"\\d\\w\\s\\D\\W\\S", "1_\vx-é", "1é x-y"},
        {"\\p{Lu}\\p{L}\\P{N}", "Éß!", "ÉÉ1"},
        {"\\p{XID_Start}\\p{XID_Continue}*", "変数1", "1変"},
        {"(?i)ks", "\u212A\u017F", "kß"},
        {"a(?i:b)c", "aBc", "aBC"},
        {"(?i)[^k]", "a", "\u212A"},
        {"(?i)\\W", "-", "\u017F"},
        {"(?i:(?&word))+", "1K", "a"},
        {"ab*?", "abbb", "b"},
        {"a+?b", "aab", "aa"},
        {"[]a-c-e[]+", "]b-e[", "d"},
        {"a{}{ }{a b}{", "a{}{ }{a b}{", "a"},
        {"\\a\\0011\\101[\\b\\12\\<]+", "\a\0011A\b\n<", "\a\0011Ab"},
        {"[[:upper:][:^ascii:]]+", "Aé", "a"},
        {"(?i)[[:^upper:]]", "1", "a"},
        {"[a-z--[aeiou]--x]", "b", "x"},
        {"[[^a]&&\\p{Ll}]", "b", "a"},
        {"(?i)[a-z--K]", "J", "\u212A"},
        {"[--]", "-", "+"},
        {"\\pL\\p{ script = GREEK }\\p{Uppercase-Letter}\\p{scx=Hira}\\p{Alpha}", "aλAーb", "aaAーb"},
        {"(?s).(?-s:.)", "\na", "a\n"},
        {"(?x) a + # more\n [ ] \\  (?#and) b", "aa  b", "aa b"},
        {"(?ix)(?&spaced)", "A B", "AB"},
        {"(?i)a(?-i:b)c", "AbC", "ABC"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!matches(cases[i].regex, cases[i].yes) || matches(cases[i].regex, cases[i].no))
            fail_check(__FILE__, __LINE__, "one text matched and the other not", cases[i].regex);
}

static void test_bad_patterns(void) {
    static const struct {
        const char *regex;
        int position;
        const char *why;
    } cases[] = {
        {"é(a", 2, "never closed"},
        {"a)", 2, "closes no group"},
        {"a[b", 2, "never closed"},
        {"[]", 1, "never closed"},
        {"[b-a]", 2, "backwards"},
        {"[\\w-e]", 4, "\\-"},
        {"[a-\\d]", 4, "class escape"},
        {"[^\\s\\S]", 1, "matches no character"},
        {"\\p{Cs}", 1, "matches no character"},
        {"\\p{Klingon}", 1, "not a general category"},
        {"*a", 1, "nothing to repeat"},
        {"a+*", 3, "one repeat"},
        {"a{2,1}", 2, "out of order"},
        {"a{0}", 2, "no round"},
        {"a{99999999999}", 3, "at most 1000"},
        {"a{,2}", 2, "{n,m}"},
        {"a\\", 2, "backslash"},
        {"\\x4", 1, "too few"},
        {"\\uD800", 1, "surrogate"},
        {"\\q", 1, "unknown"},
        {"a\xFF", 2, "UTF-8"},
        {"a\\b+", 4, "nothing to repeat"},
        {"a(?<!b)", 2, "look-behind"},
        {"a(?=b(?!c))", 6, "in another (spec 8.16)"},
        {"a(?=b+)", 6, "upper count"},
        {"a(?=b|(cc){16}d)", 2, "at most 32"},
        {"a.*?$", 3, "lazy"},
        {"{DIGIT}+", 1, "(?&name)"},
        {"[a-z]{-}[x]", 6, "--"},
        {"[:alpha:]", 1, "[[:alpha:]]"},
        {"[[:Alpha:]]", 2, "no such class"},
        {"[a[b]]", 6, "\\]"},
        {"[+--/]", 3, "takes no character"},
        {"[a&&]", 5, "needs an operand"},
        {"[a||b]", 3, "once"},
        {"[a-z&&a-m--c]", 10, "nest"},
        {"\\<if", 1, "\\b"},
        {"a\\Z", 2, "\\z"},
        {"\\e", 1, "\\x1b"},
        {"\\400", 1, "\\377"},
        {"(?i-i:a)", 5, "twice"},
        {"(?-m:a)", 1, "\\A"},
        {"(?x)a\u2028", 6, "\\u{"},
        {"a(?#b", 2, "never closed"},
        {"(a)\\1", 4, "back-references"},
        {"a(?i)b", 2, "only start"},
        {"(?&none)", 4, "no entry"},
        {"(?&loop)", 4, "named \"again\": this entry of [patterns] names itself"},
        {"(?&broken)", 2, "named \"broken\""},
        {"/\\*.*?\\*/", 5, "until"},
        {"a*?b?a", 2, "lazy"},
        {"(ab??|b){2}", 4, "lazy"},
        {"(?P<f>a)", 1, "must hold"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const GramRuleSpec rules[] = {{.name = "R", .regex = cases[i].regex}, {0}};
        char where[64];
        snprintf(where, sizeof where, "rule \"R\": at position %d of ", cases[i].position);
        expect_refusal(rules, where);
        expect_refusal(rules, cases[i].why);
    }
    expect_refusal((const GramRuleSpec[]){{.name = "R", .regex = "a*|b"}, {0}}, "empty text");
}

static void test_bad_fences(void) {
    static const GramPair cases[] = {
        {"(?P<f>a)(?P<f>b)", "at most one"}, {"((?P<f>a))", "in a group"},   {"(?&fenced)", "in an entry"},
        {"(?P<f>a)+", "repeated"},           {"(?P<f>a)|b", "alternatives"}, {"a?(?P<f>a)", "ambiguous"},
        {"(?P<f>a+)a?", "ambiguous"},        {"b(?P<f>a*)", "can be empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal((const GramRuleSpec[]){{.name = "R", .regex = cases[i].first, .until = "{f}"}, {0}},
                       cases[i].second);
}

static void test_depth_is_limited_and_length_is_not(void) {
    static char regex[100001];
    memset(regex, '(', sizeof regex - 1);
    expect_refusal((const GramRuleSpec[]){{.name = "R", .regex = regex}, {0}}, "position 101 ");
    regex[100] = 'a';
    memset(regex + 101, ')', 100);
    regex[201] = '\0';
    CHECK(matches(regex, "a"));
    for (size_t i = 0; i < sizeof regex - 2; i++)
        regex[i] = "a|"[i % 2];
    regex[sizeof regex - 2] = 'b';
    CHECK(matches(regex, "ab"));
}

/* A rule ties with its own copy, and the message shows the priority. */
static void test_default_priorities(void) {
    static const GramPair cases[] = {
        {"abc", "priority 6;"},     {"[a]\\d.", "priority 3;"},    {"ab*", "priority 2;"},
        {"abc|\\w", "priority 1;"}, {"(a[b]){3,}", "priority 9;"}, {"(?i)\\x61(?&word)", "priority 3;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(
            (const GramRuleSpec[]){{.name = "A", .regex = cases[i].first}, {.name = "B", .regex = cases[i].first}, {0}},
            cases[i].second);
}

int main(void) {
    test_what_patterns_match();
    test_bad_patterns();
    test_bad_fences();
    test_depth_is_limited_and_length_is_not();
    test_default_priorities();
    return 0;
}
