/* Runs the C lexer with every buffer at its exact size. */
#include "lexing.h"

#include <stdlib.h>
#include <string.h>

void *allocate(size_t size) {
    void *bytes = malloc(size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI): an empty source is meant. */
    REQUIRE(bytes, "out of memory");
    return bytes;
}

void fill(uint8_t *bytes, size_t length, const uint8_t *unit, size_t unit_length) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = unit[i % unit_length];
}

uint32_t roll(uint32_t *dice, size_t limit) {
    *dice = *dice * 747796405U + 2891336453U;
    return (uint32_t)(((*dice ^ *dice >> 15) * 277803737U >> 8) % limit);
}

Trial copy_trial(const Trial *trial, size_t added) {
    Trial copy = *trial;
    copy.length += trial->length > 0 ? added : 0;
    uint8_t *source = allocate(copy.length);
    fill(source, copy.length, trial->source, trial->length);
    copy.source = source;
    return copy;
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
    REQUIRE(items, "out of memory");
    return items;
}

void keep_diagnostic(const GramDiagnostic *diagnostic, void *context) {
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

Output lex(const Trial *trial, const GramDiagSink *sink) {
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
            REQUIRE(gram_kind_name(trial->language, batch[i].kind), "a token of no kind");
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

Literal literal_of(const GramLexer *lexer, const GramToken *token) {
    Literal it = {.string = allocate(token->length)};
    it.number_status = gram_decode_number(lexer, token, &it.number);
    it.string_status = gram_decode_string(lexer, token, it.string, token->length, &it.length);
    return it;
}

static bool same_number(GramNumber one, GramNumber other) {
    return one.is_float == other.is_float && one.negative == other.negative &&
           (one.is_float ? one.real == other.real : one.magnitude == other.magnitude);
}

bool same_literal(Literal one, Literal other) {
    bool same = one.number_status == other.number_status && one.string_status == other.string_status &&
                (one.number_status != GRAM_OK || same_number(one.number, other.number)) && one.length == other.length &&
                (one.string_status != GRAM_OK || memcmp(one.string, other.string, one.length) == 0);
    free(one.string);
    free(other.string);
    return same;
}

bool same_tokens(const Output *one, const Output *other) {
    return one->token_count == other->token_count &&
           memcmp(one->tokens, other->tokens, one->token_count * sizeof *one->tokens) == 0;
}

bool same_diagnostics(const Output *one, const Output *other) {
    size_t count = one->diagnostic_count;
    return count == other->diagnostic_count &&
           (count == 0 || memcmp(one->diagnostics, other->diagnostics, count * sizeof *one->diagnostics) == 0);
}

bool same_output(const Output *one, const Output *other) {
    return same_tokens(one, other) && same_diagnostics(one, other);
}
