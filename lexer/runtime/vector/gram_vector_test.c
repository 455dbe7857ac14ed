/* Every path against the scalar one, on made-up languages and texts. An argument limits the number of languages. */
#define _DEFAULT_SOURCE
#include <sys/mman.h>

#include "gram_step.h"
#include "gram_vector.h"
#include "lexing.h"
#include "made_up.h"

enum { MAX_EVENTS = 4 * LONGEST_TEXT };

/* Tokens and diagnostics in the order that the caller gets them. A diagnostic is kept as a token. */
typedef struct {
    GramToken events[MAX_EVENTS];
    size_t count;
    uint32_t shift; /* Taken off each start. */
} Trace;

static void record(Trace *trace, GramToken event) {
    CHECK(trace->count < MAX_EVENTS);
    event.start -= trace->shift;
    trace->events[trace->count++] = event;
}

static void record_diagnostic(const GramDiagnostic *it, void *trace) {
    record(trace, (GramToken){UINT32_MAX, it->code, it->start, it->length, it->line, it->column, it->severity});
}

/* Of GRAM_MAX_SOURCE_LENGTH bytes, but only its end is ever touched. NULL where addresses have 32 bits. */
static uint8_t *largest_source;

/* Has a new lexer find its text at the end of the largest source. Returns how far that moves each offset. */
static uint32_t move_to_the_last_offsets(GramLexer *lexer) {
    uint32_t shift = GRAM_MAX_SOURCE_LENGTH - lexer->length;
    memcpy(largest_source + shift, lexer->source, lexer->length);
    lexer->source = largest_source;
    lexer->length += shift;
    lexer->position.offset += shift;
    lexer->position.origin += shift;
    gram_vector_init(lexer);
    return shift;
}

/* Uses arrays of the exact size, and goes on from a copy of the lexer after the first batch. */
static bool lex(Trace *trace, const GramLanguage *language, const char *source, size_t length, GramPath path,
                size_t batch, bool far) {
    static GramLexer lexers[2];
    GramLexer *lexer = &lexers[0];
    trace->count = 0;
    gram_lexer_init(lexer, language, source, length, gram_diag_callback_sink(record_diagnostic, trace));
    trace->shift = far ? move_to_the_last_offsets(lexer) : 0;
    if (!gram_lexer_set_path(lexer, path))
        return false;
    GramToken *tokens = malloc(batch * sizeof *tokens);
    size_t count;
    while ((count = batch == 1 ? gram_lexer_next(lexer, tokens) : gram_lexer_scan(lexer, tokens, batch)) > 0) {
        for (size_t i = 0; i < count; i++)
            record(trace, tokens[i]);
        if (lexer == &lexers[0]) {
            lexers[1] = *lexer;
            memset(lexer++, 0, sizeof *lexer);
        }
    }
    free(tokens);
    return true;
}

static void show_event(const char *name, const GramToken *it) {
    fprintf(stderr, "%s: kind %u flags %#x start %u length %u at %u:%u value %u\n", name, it->kind, it->flags,
            it->start, it->length, it->line, it->column, it->value);
}

static size_t texts_by_path[GRAM_PATH_COUNT];

static void check_paths(const GramLanguage *language, const char *text, size_t length, size_t batch, uint64_t seed) {
    static Trace expected, actual;
    char *source = memcpy(malloc(length + !length), text, length);
    lex(&expected, language, source, length, GRAM_PATH_SCALAR, batch, false);
    bool far = largest_source && seed % 5 == 0 && !language->trivia; /* That would make a token of all before. */
    for (int path = far ? GRAM_PATH_SCALAR : GRAM_PATH_PORTABLE; path < GRAM_PATH_COUNT; path++) {
        if (!lex(&actual, language, source, length, (GramPath)path, batch, far))
            continue;
        texts_by_path[path]++;
        for (size_t i = 0; i < expected.count; i++) { /* The last is EOF, so a longer trace differs too. */
            if (i < actual.count && memcmp(&expected.events[i], &actual.events[i], sizeof(GramToken)) == 0)
                continue;
            fprintf(stderr, "language %llu, path %d, batch %zu:\n", (unsigned long long)seed, path, batch);
            for (size_t at = 0; at < length; at++)
                fprintf(stderr, source[at] >= ' ' && source[at] != '\\' ? "%c" : "\\x%02X", (uint8_t)source[at]);
            show_event("\nexpected", &expected.events[i]);
            show_event("got", &actual.events[i]);
            abort();
        }
    }
    free(source);
}

static void test_made_up_languages(uint64_t count) {
    static const size_t batches[] = {1, 2, 5, 16, 17, 23, 64, 1000};
    static MadeUp made_up;
    for (made_up = made_up_open(); made_up.read < count && made_up_next(&made_up);) {
        uint64_t seed = made_up.read - 1;
        for (size_t i = 0; i < TEXTS_PER_LANGUAGE; i++) {
            const MadeUpText *text = &made_up.texts[i];
            check_paths(made_up.language, text->bytes, text->length, batches[(seed + i) % COUNT_OF(batches)], seed);
        }
    }
}

/* The paths could agree by handing everything over. This counts the steps that the fastest one leaves. */
static size_t steps_left(const GramLanguageSpec *spec, const char *source) {
    const GramLanguage *language = build(spec);
    GramLexer lexer;
    GramToken tokens[100];
    size_t steps = 0;
    start(&lexer, language, source);
    if (lexer.vector.path == GRAM_PATH_SCALAR)
        gram_lexer_set_path(&lexer, GRAM_PATH_PORTABLE);
    gram_step(&lexer, tokens); /* The first, which looks for a byte order mark, is always whole. */
    while (gram_take_fast_steps(&lexer, tokens, COUNT_OF(tokens)), lexer.position.offset < lexer.length) {
        gram_step(&lexer, tokens);
        steps++;
    }
    gram_language_free(language);
    return steps;
}

static void test_builtin_scanners_need_no_step(void) {
    GramIdentifierSpec names = gram_default_identifiers();
    GramNumberSpec numbers = gram_default_numbers();
    GramStringSpec strings = gram_default_strings();
    GramIndentSpec layout = gram_default_indentation();
    layout.brackets = (const GramPair[]){{"(", ")"}, {NULL, NULL}};
    GramCommentSpec comments = {.line = GRAM_TEXTS("#"), .block = (const GramPair[]){{"/*", "*/"}, {NULL, NULL}}};
    GramLanguageSpec spec = {.keywords = GRAM_TEXTS("if", "a_long_keyword"),
                             .symbols = GRAM_TEXTS("(", ")", ":", "<", "<<=", "/"),
                             .identifiers = &names,
                             .numbers = &numbers,
                             .strings = &strings,
                             .comments = &comments};
    const char *source = "if x < 10: # é\r\n  y <<= (0 /\n'a\\n' \"b\" \"c\") /* d\n */ u'''e'''\na_long_keyword\n";
    CHECK(steps_left(&spec, source) == 0);
    spec.indentation = &layout;
    CHECK(steps_left(&spec, source) == 0);
    CHECK(steps_left(&spec, "x @ y\n") == 1);
}

static void test_rules_need_no_step(void) {
    const GramRuleSpec rules[] = {{.name = "IN", .token = "in"},
                                  {.name = "IS", .regex = "==?=?"},
                                  {.name = "NAME", .regex = "[a-z][a-z0-9]*"},
                                  {.name = "INT", .regex = "[0-9]+"},
                                  {.name = "TEXT", .regex = "\"([^\"\\\\]|\\\\.)*\""},
                                  {.name = "NOTE", .token = "<!", .until = "->"},
                                  {0}};
    GramLanguageSpec spec = {.rules = rules, .skip = GRAM_TEXTS("[ \\n]+", "//.*", "/\\*([^*]|\\*+[^*/])*\\*+/")};
    CHECK(steps_left(&spec, "in inn i === 12 \"é\\\"\" // a\n<! b -> /* c **/ = x1\n") == 0);
}

static void test_context_needs_no_step(void) {
    GramIdentifierSpec names = gram_default_identifiers();
    GramNumberSpec numbers = gram_default_numbers();
    GramCommentSpec comments = {.line = GRAM_TEXTS("--"), .block = (const GramPair[]){{"/*", "*/"}, {NULL, NULL}}};
    const GramRuleSpec rules[] = {
        {.name = "SYMBOL", .token = "(", .after = GRAM_TEXTS("'if'"), .push = "head"},
        {.name = "SYMBOL", .token = ")", .modes = GRAM_TEXTS("head"), .at_depth_zero = true, .pop = true},
        {.name = "IDENT", .regex = "[a-z]+", .after = GRAM_TEXTS("'.'")},
        {.name = "REGEX", .regex = "/[a-z]+/", .not_after = GRAM_TEXTS("IDENT", "')'")},
        {.name = "LONG", .token = "--[[", .until = "]]", .preempt = true},
        {.name = "NUMBER", .regex = "0x[0-9]+i"},
        {.name = "MAIL", .regex = "[a-z]+@"},
        {0}};
    const GramModeSpec modes[] = {
        {.name = "head", .inherit = "main", .brackets = (const GramPair[]){{"(", ")"}, {NULL, NULL}}}, {0}};
    GramLanguageSpec spec = {.keywords = GRAM_TEXTS("if"),
                             .symbols = GRAM_TEXTS("(", ")", ".", "/", "=", "==", "-", "-=", "->"),
                             .identifiers = &names,
                             .numbers = &numbers,
                             .comments = &comments,
                             .newline_after = GRAM_TEXTS("IDENT", "')'"),
                             .rules = rules,
                             .modes = modes};
    CHECK(steps_left(&spec, "= if (f(a) / b) x.if.aB=-0x10 -- c\n\n -- d\ny\r\n= /* e\n */ z ") == 0);
    CHECK(steps_left(&spec, "a = /a/ ") == 1);
}

static void test_any_case_needs_no_step(void) {
    GramIdentifierSpec names = gram_default_identifiers();
    GramLanguageSpec spec = {
        .keywords = GRAM_TEXTS("SELECT", "current_date"), .keywords_ignore_case = true, .identifiers = &names};
    CHECK(steps_left(&spec, "a select SeLeCt Current_Date _b größe имя ") == 0);
}

/* The one step is for the token that touches the end. */
static void test_kept_white_space_needs_no_step(void) {
    for (GramTexts space = GRAM_TEXTS("\\s+", "\\r?\\n", "\\r?\\n[ \\t]*", "[ \\t]+"); *space; space++) {
        GramIdentifierSpec names = gram_default_identifiers();
        GramLanguageSpec spec = {.identifiers = &names,
                                 .rules = (const GramRuleSpec[]){{.name = "SPACE", .regex = *space}, {0}}};
        CHECK(steps_left(&spec, "a  b\n\n \tc \r\nd") == 1);
    }
}

static void test_escapes_and_utf8_need_no_step(void) {
    GramStringSpec strings = gram_default_strings();
    GramLanguageSpec spec = {.strings = &strings};
    CHECK(steps_left(&spec, "'' '\\x41\\u00e9\\0\\177\\\\\\'' \"é€😀\\n\" '''\né'''  ") == 0);
    CHECK(steps_left(&spec, "'' '\\x4'  ") == 1);
    CHECK(steps_left(&spec, "'' '\xED\xA0\x80'  ") == 1);
}

/* Puts a piece of text at each place around the end of a string's first block. */
static void check_in_strings(const GramLanguage *language, const char *piece) {
    for (int before = 58; before < 66; before++) {
        char text[LONGEST_TEXT];
        int length = snprintf(text, sizeof text, "'' 'é%0*d%s' '%s' ''", before - 2, 0, piece, piece);
        check_paths(language, text, (size_t)length, 64, 1);
    }
}

/* Each bound of well-formed UTF-8 from either side, and each short sequence of the bytes that escapes have. */
static void test_bodies_at_their_bounds(void) {
    static const char leads[] = "\x80\xC1\xC2\xDF\xE0\xE1\xEC\xED\xEE\xEF\xF0\xF1\xF4\xF5";
    static const char trails[] = "a\x80\x8F\x90\x9F\xA0\xBF\xC0", of_escapes[] = "\\xuD48g'";
    GramStringSpec strings = gram_default_strings();
    strings.hex_escapes = GRAM_HEX_ANY;
    strings.narrow_prefixes = GRAM_TEXTS("");
    const GramLanguage *language = build(&(GramLanguageSpec){.strings = &strings});
    char piece[16];
    for (const char *lead = leads; *lead; lead++) {
        for (const char *trail = trails; *trail; trail++) {
            for (int more = 0; more <= 2; more++) {
                snprintf(piece, sizeof piece, "%c%c%.*s", *lead, *trail, more, "\xBF\x80");
                check_in_strings(language, piece);
            }
        }
    }
    for (const char *first = of_escapes; *first; first++) {
        for (const char *second = of_escapes; *second; second++) {
            for (int digits = 0; digits <= 4; digits++) {
                snprintf(piece, sizeof piece, "\\%c%c%.*s", *first, *second, digits, "8000");
                check_in_strings(language, piece);
            }
        }
    }
    gram_language_free(language);
}

/* Every text of four of these bytes, with and without signed numbers. */
static void test_fractions(void) {
    static const char bytes[] = "01.-e ";
    for (int has_minus = 0; has_minus < 2; has_minus++) {
        GramNumberSpec numbers = gram_default_numbers();
        numbers.minus = has_minus;
        numbers.leading_zeros = GRAM_ZEROS_NEVER;
        const GramLanguage *language =
            build(&(GramLanguageSpec){.numbers = &numbers, .symbols = GRAM_TEXTS("-", "--", ".", "..")});
        for (int n = 0; n < 6 * 6 * 6 * 6; n++) {
            char text[] = "1 #### 1#### ####.1 ";
            for (int i = 0, rest = n; i < 4; i++, rest /= 6)
                text[2 + i] = text[8 + i] = text[13 + i] = bytes[rest % 6];
            check_paths(language, text, strlen(text), 64, 1);
        }
        gram_language_free(language);
    }
}

/* Each opener fails at the end of the source. Were each searched for anew, this would take many minutes. */
static void test_failed_searches_take_linear_time(void) {
    enum { LENGTH = 1 << 19 };
    GramLanguageSpec spec = {.rules = (const GramRuleSpec[]){{.name = "TAG", .regex = "<([^>\\\\]|\\\\.)*>"}, {0}}};
    const GramLanguage *language = build(&spec);
    char *source = memset(malloc(LENGTH), '<', LENGTH);
    GramLexer lexer;
    GramToken token;
    size_t errors = 0;
    gram_lexer_init(&lexer, language, source, LENGTH, gram_diag_null_sink());
    gram_lexer_set_path(&lexer, GRAM_PATH_PORTABLE);
    while (gram_lexer_next(&lexer, &token))
        errors += token.kind == GRAM_TOKEN_ERROR;
    CHECK(errors == LENGTH);
    free(source);
    gram_language_free(language);
}

int main(int argc, char **argv) {
    if (sizeof(size_t) > sizeof(uint32_t)) {
        largest_source = mmap(NULL, GRAM_MAX_SOURCE_LENGTH, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        CHECK(largest_source != MAP_FAILED);
    }
    test_builtin_scanners_need_no_step();
    test_rules_need_no_step();
    test_context_needs_no_step();
    test_any_case_needs_no_step();
    test_kept_white_space_needs_no_step();
    test_escapes_and_utf8_need_no_step();
    test_bodies_at_their_bounds();
    test_fractions();
    test_failed_searches_take_linear_time();
    test_made_up_languages(argc > 1 ? strtoull(argv[1], NULL, 10) : UINT64_MAX);
    printf("portable %zu\navx2 %zu\nneon %zu\n", texts_by_path[GRAM_PATH_PORTABLE], texts_by_path[GRAM_PATH_AVX2],
           texts_by_path[GRAM_PATH_NEON]);
    return 0;
}
