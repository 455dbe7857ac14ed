/* The lexer's C interface: what comparing tokens with the reference cannot see. */
#define _DEFAULT_SOURCE
#include <sys/mman.h>

#include "lexing.h"

#define PROGRAM "if a:\n  if (b ==\n 1):\n    let c = 'x' # d\ne $\n"

static const GramLanguage *sample;

typedef struct {
    size_t count;
    GramDiagnostic last;
} Heard;

static void hear(const GramDiagnostic *diagnostic, void *context) {
    Heard *heard = context;
    heard->count++;
    heard->last = *diagnostic;
}

static void test_nothing_follows_eof(void) {
    GramLexer lexer;
    GramToken token;
    start(&lexer, sample, "let x = 1");
    CHECK(gram_lexer_scan(&lexer, NULL, 0) == 0);
    CHECK_TEXT(rest_of(&lexer), "KEYWORD(let) IDENT(x) SYMBOL(=) NUMBER(1) NEWLINE() EOF()");
    CHECK(!gram_lexer_next(&lexer, &token) && gram_lexer_scan(&lexer, &token, 1) == 0);
}

static void test_an_empty_source_may_be_null(void) {
    GramLexer lexer;
    CHECK(gram_lexer_init(&lexer, sample, NULL, 0, gram_diag_null_sink()) == GRAM_OK);
    CHECK_TEXT(rest_of(&lexer), "EOF()");
}

static void test_a_copy_resumes_after_any_token(void) {
    GramLexer lexer;
    GramToken all[64], rest[64];
    start(&lexer, sample, PROGRAM);
    size_t count = gram_lexer_scan(&lexer, all, COUNT_OF(all));
    CHECK(count == 25);
    for (size_t taken = 0; taken <= count; taken++) {
        start(&lexer, sample, PROGRAM);
        CHECK(gram_lexer_scan(&lexer, rest, taken) == taken);
        GramLexer copy = lexer;
        memset(&lexer, 0xA5, sizeof lexer);
        CHECK(gram_lexer_scan(&copy, rest, COUNT_OF(rest)) == count - taken);
        CHECK(memcmp(rest, all + taken, (count - taken) * sizeof *rest) == 0);
    }
}

static void test_policy_and_severity_belong_to_one_lexer(void) {
    GramLexer lexer;
    start(&lexer, sample, "a $ b");
    gram_lexer_set_policy(&lexer, GRAM_DIAG_STOP_ON_ERROR);
    CHECK_TEXT(rest_of(&lexer), "IDENT(a) ERROR($) EOF() stopped");

    start(&lexer, sample, "a $ b");
    gram_lexer_set_policy(&lexer, GRAM_DIAG_STOP_ON_FATAL);
    gram_lexer_set_severity(&lexer, GRAM_CODE_UNEXPECTED_CHARACTER, GRAM_SEV_FATAL);
    CHECK_TEXT(rest_of(&lexer), "IDENT(a) ERROR($) EOF() stopped");

    start(&lexer, sample, "a $ b");
    gram_lexer_set_policy(&lexer, GRAM_DIAG_STOP_ON_FATAL);
    CHECK_TEXT(rest_of(&lexer), "IDENT(a) ERROR($) IDENT(b) NEWLINE() EOF()");
}

static void test_the_arena_sink_hears_the_lexer(void) {
    GramLexer lexer;
    GramDiagArena arena;
    char text[100];
    gram_lexer_init(&lexer, sample, "\n\xC3\xA9$$", 5, gram_diag_arena_sink(&arena, text, sizeof text));
    rest_of(&lexer);
    CHECK_TEXT(text, "2:1: error: no token starts with this character [unexpected-character]\n");
    CHECK(arena.count == 1 && arena.dropped == 1);
}

static void test_a_source_that_is_too_large_is_not_read(void) {
    GramLexer lexer;
    Heard heard = {0};
    const char one_byte[1] = {'a'};
    size_t length = (size_t)GRAM_MAX_SOURCE_LENGTH + 1;
    CHECK(gram_lexer_init(&lexer, sample, one_byte, length, gram_diag_callback_sink(hear, &heard)) ==
          GRAM_SOURCE_TOO_LARGE);
    CHECK_TEXT(rest_of(&lexer), "EOF() stopped");
    CHECK(heard.count == 1 && heard.last.code == GRAM_CODE_SOURCE_TOO_LARGE && heard.last.severity == GRAM_SEV_FATAL);
    CHECK(heard.last.start == 0 && heard.last.length == 0 && heard.last.line == 1 && heard.last.column == 0);
}

/* Puts the lexer near the end of the largest source, so that only the last page of it is ever touched. */
static void test_the_last_offsets_do_not_overflow(void) {
    static const char tail[] = "abc 1.5 '\\n\xC3\xA9' \xFF";
    uint32_t length = GRAM_MAX_SOURCE_LENGTH, offset = length - (uint32_t)strlen(tail);
    char *source = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(source != MAP_FAILED);
    memcpy(source + offset, tail, strlen(tail));

    GramLexer lexer;
    GramToken tokens[8];
    Heard heard = {0};
    CHECK(gram_lexer_init(&lexer, sample, source, length, gram_diag_callback_sink(hear, &heard)) == GRAM_OK);
    lexer.position.offset = offset;
    CHECK(gram_lexer_scan(&lexer, tokens, COUNT_OF(tokens)) == 6);
    CHECK(tokens[2].kind == GRAM_TOKEN_STRING && tokens[2].start == offset + 8 && tokens[2].length == 6);
    CHECK(tokens[5].kind == GRAM_TOKEN_EOF && tokens[5].start == length && tokens[5].column == length - 1);
    CHECK(heard.count == 1 && heard.last.start == length - 1);
    munmap(source, length);
}

/* Counting each column from the start of the line would not end within the test's time. */
static void test_a_million_errors_on_one_line(void) {
    enum { ERRORS = 1000000 };
    char *source = malloc(3 * ERRORS + 2);
    CHECK(source);
    source[0] = source[3 * ERRORS + 1] = '"';
    for (size_t i = 0; i < ERRORS; i++)
        memcpy(source + 1 + 3 * i, "\\\xC3\xA9", 3);
    GramLexer lexer;
    GramToken token;
    Heard heard = {0};
    gram_lexer_init(&lexer, sample, source, 3 * ERRORS + 2, gram_diag_callback_sink(hear, &heard));
    CHECK(gram_lexer_next(&lexer, &token) && token.flags == (GRAM_FLAG_ESCAPED | GRAM_FLAG_MALFORMED));
    CHECK(heard.count == ERRORS && heard.last.column == 2 * ERRORS - 1);
    free(source);
}

static void test_tables_of_another_version_are_not_read(void) {
    GramLanguage other;
    memset(&other, 0xA5, sizeof other);
    GramLexer lexer;
    CHECK(gram_lexer_init(&lexer, &other, "a", 1, gram_diag_null_sink()) == GRAM_ABI_MISMATCH);
    CHECK_TEXT(rest_of(&lexer), "EOF() stopped");
}

static void test_questions_past_the_end_of_a_table(void) {
    CHECK_TEXT(gram_kind_name(sample, GRAM_TOKEN_ERROR), "ERROR");
    CHECK(gram_kind_name(sample, GRAM_BUILTIN_KIND_COUNT) == NULL);
    CHECK(!gram_keyword_in_group(sample, 0, 0) && gram_keyword_in_group(sample, 1, 0));
    CHECK(gram_keyword_in_group(sample, 2, 0));
    CHECK(!gram_keyword_in_group(sample, 3, 0) && !gram_keyword_in_group(sample, 1, 1));
}

int main(void) {
    sample = build_sample();
    test_nothing_follows_eof();
    test_an_empty_source_may_be_null();
    test_a_copy_resumes_after_any_token();
    test_policy_and_severity_belong_to_one_lexer();
    test_the_arena_sink_hears_the_lexer();
    test_a_source_that_is_too_large_is_not_read();
    if (sizeof(size_t) > sizeof(uint32_t))
        test_the_last_offsets_do_not_overflow();
    test_a_million_errors_on_one_line();
    test_tables_of_another_version_are_not_read();
    test_questions_past_the_end_of_a_table();
    gram_language_free(sample);
    return 0;
}
