/* The choices are few and overlap on purpose: faults lie where one scanner's text is part of another's. */
#include "random_language.h"

#include "check.h"

#define PICK(drawn, array) ((array)[below(drawn, COUNT_OF(array))])

static size_t below(RandomLanguage *drawn, size_t limit) {
    drawn->state = drawn->state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(drawn->state >> 33) % limit;
}

static bool chance(RandomLanguage *drawn, unsigned percent) {
    return below(drawn, 100) < percent;
}

static bool odd(RandomLanguage *drawn) {
    return chance(drawn, drawn->oddness);
}

static const char *piece(RandomLanguage *drawn, const char *text) {
    CHECK(drawn->piece_count < MAX_DRAWN);
    return drawn->pieces[drawn->piece_count++] = text;
}

/* Most of the usual texts, and a few of the odd ones. */
static GramTexts draw_list(RandomLanguage *drawn, GramTexts usual, GramTexts odd_ones) {
    const char **list = &drawn->lists[drawn->list_size], **end = list;
    for (; *usual; usual++)
        if (chance(drawn, 80))
            *end++ = piece(drawn, *usual);
    for (; *odd_ones; odd_ones++)
        if (odd(drawn) && chance(drawn, 50))
            *end++ = piece(drawn, *odd_ones);
    *end++ = NULL;
    drawn->list_size += (size_t)(end - list);
    return list;
}

static const char *const no_prefix[] = {"", NULL}, *const may_touch[] = {"if", "x", NULL};

static void draw_names(RandomLanguage *drawn) {
    static const char *const extras[] = {"$", "-", ".", "'", "#", "*/", "\""};
    drawn->names = (GramIdentifierSpec){(GramUnicodeNames)below(drawn, 3), odd(drawn) ? PICK(drawn, extras) : "",
                                        odd(drawn) ? PICK(drawn, extras) : "", odd(drawn)};
    drawn->spec.identifiers = &drawn->names;
}

static void draw_numbers(RandomLanguage *drawn) {
    GramNumberSpec *numbers = &drawn->numbers;
    *numbers = gram_default_numbers();
    bool *options[] = {&numbers->binary,        &numbers->octal,          &numbers->hex,
                       &numbers->floats,        &numbers->hex_floats,     &numbers->minus,
                       &numbers->leading_point, &numbers->trailing_point, &numbers->preprocessing};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        *options[i] ^= chance(drawn, 30);
    numbers->separator = PICK(drawn, ((const char *[]){"", "_", "'"}));
    numbers->leading_zeros = (GramLeadingZeros)below(drawn, 4);
    numbers->integer_suffixes = draw_list(drawn, GRAM_TEXTS("u", "UL"), GRAM_TEXTS("e", "a1", "x", "fg"));
    numbers->float_suffixes = draw_list(drawn, GRAM_TEXTS("f"), GRAM_TEXTS("e5"));
    numbers->imaginary_suffixes = draw_list(drawn, GRAM_TEXTS("j"), GRAM_TEXTS("i"));
    numbers->may_touch = odd(drawn) ? may_touch : NULL;
    drawn->spec.numbers = numbers;
}

static void draw_strings(RandomLanguage *drawn) {
    GramStringSpec *strings = &drawn->strings;
    *strings = gram_default_strings();
    strings->quotes = draw_list(drawn, GRAM_TEXTS("\""), GRAM_TEXTS("`", "-", "/", "."));
    strings->character_quotes = draw_list(drawn, GRAM_TEXTS("'"), GRAM_TEXTS("#"));
    strings->prefixes = draw_list(drawn, GRAM_TEXTS("u", "u8"), GRAM_TEXTS("if", "abcde", "abcdefg"));
    strings->raw_prefixes = odd(drawn) ? no_prefix : draw_list(drawn, GRAM_TEXTS("r"), GRAM_TEXTS("rb"));
    strings->bytes_prefixes = odd(drawn) ? no_prefix : draw_list(drawn, GRAM_TEXTS("b"), GRAM_TEXTS("rb"));
    strings->triple = chance(drawn, 50);
    strings->escaped_newlines = chance(drawn, 50);
    strings->control_characters = chance(drawn, 70);
    strings->unknown_escapes = (GramUnknownEscapes)below(drawn, 3);
    drawn->spec.strings = strings;
}

static void draw_comments(RandomLanguage *drawn) {
    static const GramPair odd_blocks[] = {{"(*", "*)"}, {"/**", "/"}, {"--[[", "]]"}, {"|", "|"},    {"<", "<<"},
                                          {"«", "»"},   {"if", "fi"}, {"*", "\\*"},   {"<<=", "=="}, {"/", "*/*"}};
    drawn->comments = (GramCommentSpec){draw_list(drawn, GRAM_TEXTS("//", "#"), GRAM_TEXTS("--", "rem", "..", "///")),
                                        drawn->blocks, chance(drawn, 30), chance(drawn, 30)};
    drawn->blocks[0] = (GramPair){"/*", "*/"};
    if (odd(drawn))
        drawn->blocks[below(drawn, 2)] = PICK(drawn, odd_blocks);
    for (const GramPair *block = drawn->blocks; block->first; block++) {
        piece(drawn, block->first);
        piece(drawn, block->second);
    }
    drawn->spec.comments = &drawn->comments;
}

static void draw_layout(RandomLanguage *drawn) {
    static const GramPair brackets[] = {{"(", ")"}, {NULL, NULL}};
    static const char *const continuations[] = {"", "...", "_", "+"};
    drawn->layout = (GramIndentSpec){(GramIndentMode)below(drawn, 3),
                                     1 + (int64_t)below(drawn, 8),
                                     odd(drawn) ? 2 : 99,
                                     chance(drawn, 50),
                                     chance(drawn, 70) ? brackets : NULL,
                                     piece(drawn, odd(drawn) ? PICK(drawn, continuations) : "\\")};
    drawn->spec.indentation = &drawn->layout;
}

static void draw_rules(RandomLanguage *drawn, unsigned percent) {
    static const char *const usual[] = {"[ \\t\\r\\n]+",
                                        "[a-z_][a-z0-9_]*",
                                        "[0-9]+",
                                        "\"([^\"\\\\]|\\\\.)*\"",
                                        "//[^\\n]*",
                                        "/\\*([^*]|\\*+[^*/])*\\*+/",
                                        "in|int|a_long_word",
                                        "\\+\\+?|[(),]|\\.|\\.\\.\\."};
    static const char *const odd_ones[] = {
        " +",          "[ \\n]",      " +x",      "\\r\\n",           "[0-9]+\\.[0-9]+", "\\.[0-9]+",
        "-?[0-9]+",    "0x[0-9a-f]+", "[a-z-]+",  "[a-z]+é",          "[A-Z][a-z]*",     "x x",
        "x\\(",        "(?i)let",     "[-+*<=]+", "@[a-z]+",          "'[^'\\n]*'",      "r\"[^\"]*\"",
        "#[^\\r\\n]*", "#[ -~]*",     "`[^`é]*`", "\"[^\"]*\"u?",     "<[^>]*>",         "\\\\[a-z]",
        "\\+é",        "[^ ]",        "(ab)+",    "\\(\\*[^*]*\\*\\)"};
    GramRuleSpec *rule = drawn->rules;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (chance(drawn, percent))
            *rule++ = (GramRuleSpec){.regex = usual[i], .skip = (i == 0 || i == 4) != odd(drawn)};
    for (int i = 0; i < 8; i++)
        if (odd(drawn))
            *rule++ = (GramRuleSpec){.regex = PICK(drawn, odd_ones), .skip = chance(drawn, 20)};
    if (chance(drawn, 30))
        *rule++ = (GramRuleSpec){.token = piece(drawn, "<!"), .until = piece(drawn, odd(drawn) ? "\n>" : "-->")};
    if (odd(drawn)) {
        *rule++ = (GramRuleSpec){.token = piece(drawn, "{"), .push = "main"};
        *rule++ = (GramRuleSpec){.token = piece(drawn, "}"), .pop = true};
    }
    static const char *const names[] = {"A", "B", "C", "D", "E", "COMMENT", "NEWLINE", "SYMBOL"};
    for (GramRuleSpec *it = drawn->rules; it < rule; it++) {
        it->name = PICK(drawn, names);
        it->has_priority = true;
        it->priority = it - drawn->rules;
    }
    drawn->spec.rules = drawn->rules;
}

static void draw_builtins(RandomLanguage *drawn) {
    GramLanguageSpec *spec = &drawn->spec;
    if (chance(drawn, 80))
        draw_names(drawn);
    spec->keywords = draw_list(drawn, GRAM_TEXTS("if", "let", "eight888", "a_long_word"),
                               spec->identifiers ? GRAM_TEXTS("u", "é", "k") : GRAM_TEXTS("u", "k+", "+k", "1a", "<-"));
    spec->keywords_ignore_case = odd(drawn);
    spec->symbols = draw_list(drawn, GRAM_TEXTS("(", ")", ",", "+", "++", "-", "*", "/", ".", "...", "<", "<<=", "="),
                              GRAM_TEXTS("..", "-.", "+a", "a+", "+1", "1+", "u", "+é", "→", "\\", "+\\", "/*/",
                                         "//=", "+\"", "\"+", "#", "'", "+++++++++", "rem"));
    if (chance(drawn, 80))
        draw_numbers(drawn);
    if (chance(drawn, 80))
        draw_strings(drawn);
    if (chance(drawn, 80))
        draw_comments(drawn);
    if (!spec->splices && chance(drawn, 50))
        draw_layout(drawn);
    if (odd(drawn))
        spec->whitespace = PICK(drawn, ((const char *[]){" ", "\n", "\t\n", " \n\v\1"}));
}

void draw_language(RandomLanguage *drawn, uint64_t seed) {
    *drawn = (RandomLanguage){.state = (seed + 1) * 0x9E3779B97F4A7C15U};
    drawn->oddness = PICK(drawn, ((unsigned[]){0, 5, 15, 30}));
    drawn->spec.splices = chance(drawn, 30);
    drawn->spec.forbid_nul = chance(drawn, 30);
    drawn->spec.policy = chance(drawn, 3) ? GRAM_DIAG_STOP_ON_ERROR : GRAM_DIAG_RECOVER;
    bool has_builtins = chance(drawn, 70);
    if (has_builtins)
        draw_builtins(drawn);
    if (!has_builtins || chance(drawn, 30))
        draw_rules(drawn, has_builtins ? 10 : 85);
}

/* The empty text stands for a NUL. */
static const char *draw_piece(RandomLanguage *drawn, unsigned tidiness) {
    static const char *const tidy[] = {" ",  " ",    "\n",    "\n  ", "\n    ", "\r\n", "x",   "name ", "in",
                                       "0 ", " 12 ", "\"a\"", "'b'",  "()",     "+",    "int", "/* */", "// c\n"};
    static const char *const untidy[] = {"\r",
                                         "\t",
                                         "\n\t",
                                         "\f",
                                         "\v",
                                         "",
                                         "\\\n",
                                         "\\ \r\n",
                                         "\\",
                                         "\\n",
                                         "\\\"",
                                         "\\u00e9",
                                         "\"",
                                         "\"",
                                         "\"\"\"",
                                         "'",
                                         "`",
                                         "é",
                                         "日本",
                                         "\xF0\x9F\x98\x80",
                                         "\xFF",
                                         "\xE2\x82",
                                         "\xED\xA0\x80",
                                         "\x7F",
                                         "0",
                                         "1",
                                         "09",
                                         ".",
                                         "-",
                                         "e",
                                         "_",
                                         "0x1f",
                                         "1.5",
                                         "e+10",
                                         "99999999",
                                         "LET",
                                         "/*",
                                         "*/",
                                         "*",
                                         "/",
                                         "//",
                                         "#",
                                         "@",
                                         "$",
                                         "<",
                                         ">",
                                         "ab",
                                         "a_long_wore",
                                         "0x",
                                         "0b1",
                                         "0o7",
                                         "\\x41",
                                         "\\0",
                                         "\\ud83d",
                                         "\xE0\x80\x80",
                                         "\xC0\x80",
                                         "\xF4\x90\x80\x80",
                                         "\x80",
                                         "E",
                                         "-1"};
    if (chance(drawn, tidiness))
        return PICK(drawn, tidy);
    return drawn->piece_count > 0 && chance(drawn, 50) ? drawn->pieces[below(drawn, drawn->piece_count)]
                                                       : PICK(drawn, untidy);
}

size_t draw_text(RandomLanguage *drawn, char *text, size_t capacity) {
    size_t length = 0, wanted = below(drawn, capacity);
    unsigned tidiness = PICK(drawn, ((unsigned[]){20, 50, 80, 95}));
    while (length < wanted) {
        const char *next = draw_piece(drawn, tidiness);
        size_t size = *next ? strlen(next) : 1;
        for (size_t times = chance(drawn, 2) ? below(drawn, 80) : 1; times > 0 && length + size <= capacity; times--) {
            memcpy(text + length, next, size);
            length += size;
        }
        wanted -= length + size > capacity ? wanted : 0;
    }
    return length;
}
