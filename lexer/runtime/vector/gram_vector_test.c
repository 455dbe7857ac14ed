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
    bool far = largest_source && seed % 5 == 0;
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
    test_failed_searches_take_linear_time();
    test_made_up_languages(argc > 1 ? strtoull(argv[1], NULL, 10) : UINT64_MAX);
    printf("portable %zu\navx2 %zu\nneon %zu\n", texts_by_path[GRAM_PATH_PORTABLE], texts_by_path[GRAM_PATH_AVX2],
           texts_by_path[GRAM_PATH_NEON]);
    return 0;
}
