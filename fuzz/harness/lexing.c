/* Runs the C lexer with every buffer at its exact size. */
#include "lexing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "description.h"
#include "feedback.h"
#include "job.h"
#include "leaks.h"

enum { HEADER_SIZE = 2 };

/* By the value of a header byte; fuzz/harness/header.py writes it. */
typedef struct {
    uint32_t variants[256], batches[256], paths[256];
} HeaderTables;

static const HeaderTables *header;
static const GramLanguage *languages[256];
static FILE *trial_log;

static const GramLanguage *build(const uint8_t *description, size_t size) {
    GramBuildError error;
    const GramLanguage *language = gram_language_from_description(description, size, NULL, &error);
    if (!language)
        job_stop(error.message);
    return language;
}

static void build_and_free(const uint8_t *description, size_t size) {
    gram_language_free(build(description, size));
}

void load_languages(void) {
    header = job_file("header").bytes;
    if (!header)
        job_stop("the job is for another harness");
    for (size_t variant = 0; variant < COUNT_OF(languages); variant++) {
        char name[32];
        snprintf(name, sizeof name, "language-%zu", variant);
        JobFile description = job_file(name);
        if (!description.bytes)
            break;
        run_without_leaks(build_and_free, description.bytes, description.size);
        languages[variant] = build(description.bytes, description.size);
    }
    if (job_trial_log() && (trial_log = fopen(job_trial_log(), "wb")))
        setvbuf(trial_log, NULL, _IONBF, 0);
}

Trial read_trial(const uint8_t *data, size_t size) {
    uint8_t first = size > 0 ? data[0] : 0, second = size > 1 ? data[1] : 0;
    size_t skipped = size < HEADER_SIZE ? size : HEADER_SIZE;
    return (Trial){languages[header->variants[first]], data + skipped, size - skipped, header->batches[second],
                   (GramPath)header->paths[second]};
}

void *allocate(size_t size) {
    void *bytes = malloc(size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI): an empty source is meant. */
    if (!bytes)
        job_stop("the harness is out of memory");
    return bytes;
}

void fill(uint8_t *bytes, size_t length, const uint8_t *unit, size_t unit_length) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = unit[i % unit_length];
}

bool start_lexer(GramLexer *lexer, const Trial *trial, GramDiagSink sink) {
    REQUIRE(gram_lexer_init(lexer, trial->language, trial->source, trial->length, sink) == GRAM_OK, "init fails");
    return trial->path == GRAM_PATH_COUNT || gram_lexer_set_path(lexer, trial->path);
}

/* Makes room for one more in an array whose capacity is a power of two. */
static void *grown(void *items, size_t count, size_t size) {
    enum { FIRST_CAPACITY = 32 };
    if (count > 0 && (count < FIRST_CAPACITY || count & (count - 1)))
        return items;
    items = realloc(items, (count ? 2 * count : FIRST_CAPACITY) * size);
    if (!items)
        job_stop("the harness is out of memory");
    return items;
}

static void keep_diagnostic(const GramDiagnostic *diagnostic, void *context) {
    Output *output = context;
    output->diagnostics = grown(output->diagnostics, output->diagnostic_count, sizeof *diagnostic);
    output->diagnostics[output->diagnostic_count++] = *diagnostic;
}

static GramLexer *moved(GramLexer *original) {
    GramLexer *copy = allocate(sizeof *copy);
    *copy = *original;
    free(original);
    return copy;
}

static void log_trial(const Trial *trial) {
    uint32_t numbers[] = {trial->batch, trial->path, (uint32_t)trial->length};
    fwrite(numbers, sizeof numbers, 1, trial_log);
    fwrite(trial->source, 1, trial->length, trial_log);
}

Output lex(const Trial *trial, const GramDiagSink *sink) {
    if (trial_log)
        log_trial(trial);
    Output output = {0};
    size_t capacity = trial->batch ? trial->batch : 1;
    GramToken *batch = allocate(capacity * sizeof *batch);
    GramLexer *lexer = allocate(sizeof *lexer);
    start_lexer(lexer, trial, sink ? *sink : gram_diag_callback_sink(keep_diagnostic, &output));
    for (size_t calls = 0, next_move = 1 + trial->length % 8;; calls++) {
        if (calls == next_move) {
            lexer = moved(lexer);
            next_move *= 8;
        }
        size_t count = trial->batch ? gram_lexer_scan(lexer, batch, capacity) : gram_lexer_next(lexer, batch);
        if (count == 0)
            break;
        /* A byte gives at most its own token, an INDENT and that one's DEDENT. */
        REQUIRE(count <= capacity && output.token_count <= 3 * trial->length + 2, "too many tokens");
        for (size_t i = 0; i < count; i++) {
            output.tokens = grown(output.tokens, output.token_count, sizeof *batch);
            output.tokens[output.token_count++] = batch[i];
        }
    }
    free(lexer);
    free(batch);
    REQUIRE(output.token_count > 0, "no EOF");
    return output;
}

void free_output(Output *output) {
    free(output->tokens);
    free(output->diagnostics);
}

void observe(const Trial *trial, const Output *output) {
    for (size_t i = 0; i < output->token_count; i++) {
        const char *kind = gram_kind_name(trial->language, output->tokens[i].kind);
        REQUIRE(kind, "a token of no kind");
        feedback_observe(kind, output->tokens[i].flags);
    }
    for (size_t i = 0; i < output->diagnostic_count; i++)
        feedback_observe(gram_diag_code_name(output->diagnostics[i].code), 0);
    job_count_comparison();
}

bool same_tokens(const Output *one, const Output *other) {
    return one->token_count == other->token_count &&
           memcmp(one->tokens, other->tokens, one->token_count * sizeof *one->tokens) == 0;
}

bool same_output(const Output *one, const Output *other) {
    size_t count = one->diagnostic_count;
    return same_tokens(one, other) && count == other->diagnostic_count &&
           (count == 0 || memcmp(one->diagnostics, other->diagnostics, count * sizeof *one->diagnostics) == 0);
}
