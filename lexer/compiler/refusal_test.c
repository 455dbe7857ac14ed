/* Each refusal of 12.1 to 12.7 names its cause. */
#include "lexing.h"

#define REFUSED(message, ...) CHECK_TEXT(refusal_of(&(GramLanguageSpec){__VA_ARGS__}), message)
#define PAIRS(...) ((const GramPair[]){__VA_ARGS__, {NULL, NULL}})
#define GROUPS(...) ((const GramGroupSpec[]){__VA_ARGS__, {NULL, NULL}})
#define NAMES(...) .identifiers = (&(GramIdentifierSpec){__VA_ARGS__})
#define COMMENTS(...) .comments = (&(GramCommentSpec){__VA_ARGS__})
#define NUMBERS(...) .numbers = (&(GramNumberSpec){__VA_ARGS__})
#define STRINGS(...) .strings = (&(GramStringSpec){.quotes = GRAM_TEXTS("'"), __VA_ARGS__})
#define ESCAPE(key, character) .escapes = ((const GramEscapeSpec[]){{key, character}, {NULL, 0}})
#define LAYOUT(...) .indentation = (&(GramIndentSpec){.tab_width = 8, .max_depth = 9, __VA_ARGS__})

static const char *refusal_of(const GramLanguageSpec *spec) {
    static GramBuildError error;
    CHECK(!gram_language_build(spec, &error) && error.failure == GRAM_BUILD_REFUSED);
    char *clause = strstr(error.message, " (spec ");
    CHECK(clause || strstr(error.message, "cannot be")); /* The corpus checks which. */
    if (clause)
        *clause = '\0';
    return error.message;
}

static void test_keywords(void) {
    REFUSED("keyword \"\" is empty", .keywords = GRAM_TEXTS(""));
    REFUSED("keyword \"a b\" holds a space or a control character", .groups = GROUPS({"g", GRAM_TEXTS("a b")}));
    REFUSED("keyword \"if\" is given twice", .keywords = GRAM_TEXTS("if", "do", "if"));
    REFUSED("keywords \"ok\" and \"O\xE2\x84\xAA\" differ only in case", .keywords = GRAM_TEXTS("ok", "O\xE2\x84\xAA"),
            .keywords_ignore_case = true);
    REFUSED("keyword \"a-b\" is not a name; make it a symbol", .keywords = GRAM_TEXTS("a-b"), NAMES(0));
    REFUSED("keyword \"\\u00E9\" is not a name; make it a symbol", .keywords = GRAM_TEXTS("\\u00E9"),
            NAMES(.unicode = GRAM_UNICODE_C11, .universal_names = true));
    REFUSED("a group's name is empty", .groups = GROUPS({"", NULL}));
    REFUSED("group \"g\" is given twice", .groups = GROUPS({"g", NULL}, {"g", NULL}));
}

static void test_characters_and_markers(void) {
    REFUSED("symbol \"+\" is given twice", .symbols = GRAM_TEXTS("+", "+"));
    REFUSED("whitespace \" x\" may hold no ASCII character above the space, and only UTF-8", .whitespace = " x");
    REFUSED("identifiers.extra_start \"$1\" may hold only ASCII punctuation other than a backslash",
            NAMES(.extra_start = "$1"));
    REFUSED("comment opener \"#\" is given twice", COMMENTS(.line = GRAM_TEXTS("#"), .block = PAIRS({"#", "#"})));
    REFUSED("comment closer \"\" is empty", COMMENTS(.block = PAIRS({"(*", NULL})));
}

static void test_literals(void) {
    REFUSED("numbers.separator is \",\", but must be \"\", \"_\" or \"'\"", NUMBERS(.separator = ","));
    REFUSED("\"8u\" in numbers.may_touch must be an ASCII letter and then at most 14 ASCII letters and digits",
            NUMBERS(.may_touch = GRAM_TEXTS("8u")));
    REFUSED("imaginary suffix \"i\" is an integer or float suffix too",
            NUMBERS(.integer_suffixes = GRAM_TEXTS("i"), .imaginary_suffixes = GRAM_TEXTS("i")));
    REFUSED("strings needs a quote in quotes or character_quotes", .strings = &(GramStringSpec){0});
    REFUSED("quote \"'\" is given twice", STRINGS(.character_quotes = GRAM_TEXTS("'")));
    REFUSED("quote \"q\" must be one ASCII punctuation character other than a backslash",
            STRINGS(.character_quotes = GRAM_TEXTS("q")));
    REFUSED("key \"0\" of strings.escapes starts a numeric, Unicode or named escape that is on",
            STRINGS(.octal_escapes = true, ESCAPE("0", 0)));
    REFUSED("key \"e\" of strings.escapes must give one ASCII character", STRINGS(ESCAPE("e", 0xE9)));
    REFUSED("strings.unicode_escapes \"ux\" may hold only u and U", STRINGS(.unicode_escapes = "ux"));
    REFUSED("strings.braced_escapes \"U\" may hold only u, x and o", STRINGS(.braced_escapes = "U"));
    REFUSED("strings.doubled_quotes needs triple = false", STRINGS(.doubled_quotes = true, .triple = true));
    REFUSED("key \"9\" of strings.escapes starts a decimal escape", STRINGS(.decimal_escapes = true, ESCAPE("9", 0)));
    REFUSED("a character of strings.skip_escapes \"z\" is in strings.escapes or strings.braced_escapes too",
            STRINGS(.skip_escapes = "z", ESCAPE("z", 0)));
}

static void test_layout_and_diagnostics(void) {
    REFUSED("indentation cannot be used with splices; use indentation.continuation", .splices = true, LAYOUT());
    REFUSED("indentation needs a line end in whitespace", .whitespace = " ", LAYOUT());
    REFUSED("indentation.tab_width is 264, but must be from 1 to 64",
            .indentation = &(GramIndentSpec){.tab_width = 264});
    REFUSED("bracket \")\" is not one of the symbols", .symbols = GRAM_TEXTS("(", "))"),
            LAYOUT(.brackets = PAIRS({"(", ")"})));
    REFUSED("bracket \"|\" is given twice", .symbols = GRAM_TEXTS("|"), LAYOUT(.brackets = PAIRS({"|", "|"})));
    REFUSED("\"oops\" in diagnostics.severity is not a diagnostic code",
            .severities = (const GramSeveritySpec[]){{"oops", GRAM_SEV_INFO}, {NULL, GRAM_SEV_INFO}});
    REFUSED("policy cannot be 3", .policy = (GramDiagPolicy)3);
}

static void test_messages_are_safe_to_print(void) {
    REFUSED("symbol \"\\x1B[2J\\n\\u009B\" holds a space or a control character",
            .symbols = GRAM_TEXTS("\x1B[2J\n\xC2\x9B"));
    REFUSED("symbol \"a\\xFF\" is not valid UTF-8", .symbols = GRAM_TEXTS("a\xFF"));

    char text[257] = {0};
    memset(text, '+', 256);
    CHECK(strstr(refusal_of(&(GramLanguageSpec){.symbols = GRAM_TEXTS(text)}), "+...\" is over 255 bytes"));
}

int main(void) {
    test_keywords();
    test_characters_and_markers();
    test_literals();
    test_layout_and_diagnostics();
    test_messages_are_safe_to_print();
    return 0;
}
