/* Gram's entries in the contest, and the clock and the checksum that judge every entry. */
#include "contest.h"

#include <time.h>

#include "gram_step.h"
#include "gram_stream.h"

static void scan_all(GramLexer *lexer, Consumer *consumer) {
    for (size_t count; (count = gram_lexer_scan(lexer, consumer->tokens, BATCH)) > 0;)
        consumer->take(consumer, count);
}

void lex_in_batches(const GramLanguage *language, const uint8_t *source, size_t length, Consumer *consumer) {
    GramLexer lexer;
    gram_lexer_init(&lexer, language, source, length, gram_diag_null_sink());
    scan_all(&lexer, consumer);
}

/* Each piece is copied into the stream's buffer, which has room for a long comment beside it. */
void lex_as_a_stream(const GramLanguage *language, const uint8_t *source, size_t length, Consumer *consumer) {
    enum { PIECE = 64 * 1024 };
    static uint8_t buffer[16 * PIECE];
    GramStream stream;
    gram_stream_init(&stream, language, buffer, sizeof buffer, gram_diag_null_sink());
    for (size_t taken = 1; length > 0 && taken > 0; source += taken, length -= taken) {
        gram_stream_feed(&stream, source, length < PIECE ? length : PIECE, &taken);
        scan_all(&stream.lexer, consumer);
    }
    gram_stream_close(&stream);
    scan_all(&stream.lexer, consumer);
}

/* With no fast path at all: what a token costs that none of them can take. */
void lex_in_whole_steps(const GramLanguage *language, const uint8_t *source, size_t length, Consumer *consumer) {
    GramLexer lexer;
    gram_lexer_init(&lexer, language, source, length, gram_diag_null_sink());
    while (!gram_is_halted(&lexer)) {
        size_t count = 0;
        while (count < BATCH && !gram_is_halted(&lexer))
            count += gram_step_past_spaces(&lexer, consumer->tokens + count);
        consumer->take(consumer, count);
    }
}

void lex_on_the_scalar_path(const GramLanguage *language, const uint8_t *source, size_t length, Consumer *consumer) {
    GramLexer lexer;
    gram_lexer_init(&lexer, language, source, length, gram_diag_null_sink());
    gram_lexer_set_path(&lexer, GRAM_PATH_SCALAR);
    scan_all(&lexer, consumer);
}

void lex_one_by_one(const GramLanguage *language, const uint8_t *source, size_t length, Consumer *consumer) {
    GramLexer lexer;
    size_t count = 0;
    gram_lexer_init(&lexer, language, source, length, gram_diag_null_sink());
    while (gram_lexer_next(&lexer, &consumer->tokens[count])) {
        if (++count == BATCH) {
            consumer->take(consumer, count);
            count = 0;
        }
    }
    consumer->take(consumer, count);
}

static void note_diagnostic(const GramDiagnostic *diagnostic, void *seen) {
    (void)diagnostic;
    *(bool *)seen = true;
}

/* Whether a source has only the forms that the peers are written for. */
bool is_ordinary(const GramLanguage *language, const uint8_t *source, size_t length) {
    GramLexer lexer;
    GramToken token;
    bool odd = false;
    gram_lexer_init(&lexer, language, source, length, gram_diag_callback_sink(note_diagnostic, &odd));
    while (!odd && gram_lexer_next(&lexer, &token))
        odd |= (token.flags & (GRAM_FLAG_UNREPRESENTABLE | GRAM_FLAG_SPLICED)) != 0;
    return !odd;
}

static void add_tokens(Consumer *consumer, size_t count) {
    consumer->digest += count;
}

static void hash_tokens(Consumer *consumer, size_t count) {
    for (const GramToken *t = consumer->tokens; t < consumer->tokens + count; t++) {
        const uint32_t fields[] = {t->kind, t->flags, t->start, t->length, t->line, t->column, t->value};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            consumer->digest = (consumer->digest ^ fields[i]) * 0x100000001B3;
    }
}

static void add_words(Consumer *consumer, size_t count) {
    for (const GramToken *t = consumer->tokens; t < consumer->tokens + count; t++)
        consumer->digest += t->kind == GRAM_TOKEN_IDENT || t->kind == GRAM_TOKEN_KEYWORD;
}

static uint64_t lex_all(Contestant *lex, const Workload *work, void (*take)(Consumer *, size_t)) {
    Consumer consumer = {.take = take};
    for (size_t i = 0; i < work->count; i++)
        lex(work->language, work->sources + i * (work->length + 1), work->length, &consumer);
    return consumer.digest;
}

uint64_t checksum(Contestant *lex, const Workload *work) {
    return lex_all(lex, work, hash_tokens);
}

uint64_t count_words(Contestant *lex, const Workload *work) {
    return lex_all(lex, work, add_words);
}

uint64_t count_tokens(Contestant *lex, const Workload *work) {
    return lex_all(lex, work, add_tokens);
}

double seconds(Contestant *lex, const Workload *work) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    lex_all(lex, work, add_tokens);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
}
