/* The sinks, with nothing else of Gram linked in. */
#include "gram_diagnostics_lite.h"

#include "check.h"

#define FIRST_LINE "3:7: warn: this escape has no meaning [unknown-escape]\n"
#define SECOND_LINE "4:0: fatal: no bracket is open [unmatched-bracket]\n"

static GramDiagArena report_two(char *buffer, size_t capacity) {
    GramDiagArena arena;
    GramDiagSink sink = gram_diag_arena_sink(&arena, buffer, capacity);
    sink.report(&(GramDiagnostic){GRAM_CODE_UNKNOWN_ESCAPE, GRAM_SEV_WARN, 20, 2, 3, 7}, sink.context);
    sink.report(&(GramDiagnostic){GRAM_CODE_UNMATCHED_BRACKET, GRAM_SEV_FATAL, 30, 1, 4, 0}, sink.context);
    return arena;
}

static void test_arena_keeps_whole_lines_at_every_capacity(void) {
    static const char *const texts[] = {"", FIRST_LINE, (FIRST_LINE SECOND_LINE)};
    for (size_t capacity = 1; capacity < 200; capacity++) {
        char *buffer = malloc(capacity);
        GramDiagArena arena = report_two(buffer, capacity);
        size_t kept = (capacity > strlen(texts[1])) + (capacity > strlen(texts[2]));
        CHECK_TEXT(buffer, texts[kept]);
        CHECK(arena.count == kept && arena.dropped == 2 - kept && arena.length == strlen(texts[kept]));
        free(buffer);
    }
}

static void test_arena_without_a_buffer_counts(void) {
    CHECK(report_two(NULL, 0).dropped == 2);
}

static void test_every_code_has_a_name_and_a_message(void) {
    for (int code = 0; code < GRAM_CODE_COUNT; code++) {
        CHECK(strchr(gram_diag_code_name((GramDiagCode)code), '-'));
        CHECK(strchr(gram_diag_message((GramDiagCode)code), ' '));
    }
    CHECK_TEXT(gram_diag_code_name(GRAM_CODE_COUNT), "unknown");
    CHECK_TEXT(gram_diag_severity_name(GRAM_SEV_ADVICE), "advice");
}

int main(void) {
    test_arena_keeps_whole_lines_at_every_capacity();
    test_arena_without_a_buffer_counts();
    test_every_code_has_a_name_and_a_message();
    CHECK(gram_diag_null_sink().report == NULL);
    return 0;
}
