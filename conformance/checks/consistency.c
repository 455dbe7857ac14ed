/* The C lexer against itself: however a caller drives it, it gives the same tokens, and they keep its promises. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "gram_utf8.h"

enum { REPEATED_LENGTH = 128 * 1024 };

static void check_order(const Trial *trial, const Output *output) {
    uint64_t end = 0;
    for (size_t i = 0; i < output->token_count; i++) {
        const GramToken *token = &output->tokens[i];
        REQUIRE(token->start >= end, "tokens overlap or are out of order");
        REQUIRE(token->start == end || !trial->language->trivia, "trivia leaves a gap");
        end = (uint64_t)token->start + token->length;
        REQUIRE(end <= trial->length, "a token lies outside the source");
        REQUIRE((token->kind == GRAM_TOKEN_EOF) == (i + 1 == output->token_count), "EOF is not the last token");
    }
    bool stopped = output->tokens[output->token_count - 1].flags & GRAM_FLAG_STOPPED;
    REQUIRE(stopped || end == trial->length, "EOF comes early");
    for (size_t i = 0; i < output->diagnostic_count; i++) {
        const GramDiagnostic *diagnostic = &output->diagnostics[i];
        REQUIRE((uint64_t)diagnostic->start + diagnostic->length <= end, "a diagnostic lies outside what was lexed");
    }
}

/* Whether a line end of the language ends with the unit `code`, which `next` follows (1.4, 1.9). */
static bool ends_line(const GramLanguage *language, uint32_t code, uint32_t next) {
    unsigned sort = code == '\r' && next != '\n' ? GRAM_ENDS_CR
                    : code == 0x85               ? GRAM_ENDS_NEL
                    : code == 0x2028             ? GRAM_ENDS_LS
                    : code == 0x2029             ? GRAM_ENDS_PS
                                                 : 0;
    return code == '\n' || language->line_ends & sort;
}

/* Counts lines and columns from the start (1.3 to 1.5). No other check sees them on a long source. */
static void check_positions(const Trial *trial, const Output *output) {
    const uint8_t *at = trial->source, *end = at + trial->length;
    if (at < end && gram_read_unit(at, end).code == 0xFEFF)
        at += 3;
    uint32_t line = 1, column = 0;
    for (const GramToken *token = output->tokens; token < output->tokens + output->token_count; token++) {
        while (at < trial->source + token->start) {
            GramUnit unit =
                trial->language->encoding == GRAM_ENCODING_BYTES ? (GramUnit){*at, 1} : gram_read_unit(at, end);
            at += unit.length;
            bool is_line_end = ends_line(trial->language, unit.code, at < end ? *at : 0);
            line += is_line_end;
            column = is_line_end ? 0 : column + 1;
        }
        REQUIRE(token->line == line && token->column == column, "a wrong line or column");
    }
}

/* What lies between two tokens gives none when it is lexed alone. Rules may skip text only in some mode, and a
 * NEWLINE may stand in the middle of a comment (13.4). */
static void check_none_lost(const Trial *trial, const Output *output) {
    if (trial->language->rules.rule_count > 0 || trial->language->context.newline_after)
        return;
    uint32_t end = 0;
    for (const GramToken *token = output->tokens; token < output->tokens + output->token_count; token++) {
        GramLexer lexer;
        GramToken first;
        gram_lexer_init(&lexer, trial->language, trial->source + end, token->start - end, gram_diag_null_sink());
        REQUIRE(gram_lexer_next(&lexer, &first) && first.kind == GRAM_TOKEN_EOF, "a token is lost");
        end = token->start + token->length;
    }
}

static void check_batches(const Trial *trial, const Output *expected) {
    Output batched = lex(trial, NULL);
    REQUIRE(same_output(expected, &batched), "a batch differs from single tokens");
    free_output(&batched);
}

static void check_null_sink(const Trial *trial, const Output *expected) {
    GramDiagSink sink = gram_diag_null_sink();
    Output output = lex(trial, &sink);
    REQUIRE(same_tokens(expected, &output), "the null sink changes the tokens");
    free_output(&output);
}

static void check_arena_sink(const Trial *trial, const Output *expected, size_t capacity) {
    char *text = allocate(capacity);
    GramDiagArena arena;
    GramDiagSink sink = gram_diag_arena_sink(&arena, text, capacity);
    Output output = lex(trial, &sink);
    REQUIRE(same_tokens(expected, &output), "the arena sink changes the tokens");
    REQUIRE(arena.count + arena.dropped == expected->diagnostic_count, "the arena loses count");
    REQUIRE(capacity == 0 ? arena.length == 0 : strlen(text) == arena.length, "the arena's length is wrong");
    size_t lines = 0;
    for (size_t i = 0; i < arena.length; i++)
        lines += text[i] == '\n';
    REQUIRE(lines == arena.count && (lines == 0 || text[arena.length - 1] == '\n'), "the arena holds part of a line");
    free_output(&output);
    free(text);
}

static bool is_decoded_as(const GramToken *token, uint32_t kind) {
    uint32_t flag = kind == GRAM_TOKEN_NUMBER ? GRAM_FLAG_AS_NUMBER : GRAM_FLAG_AS_STRING;
    return token->flags & GRAM_FLAG_RULE ? token->flags & flag : token->kind == kind;
}

static GramStatus expected_status(const GramToken *token, uint32_t kind) {
    if (!is_decoded_as(token, kind) || token->flags & GRAM_FLAG_MALFORMED)
        return GRAM_NO_LITERAL;
    return token->flags & GRAM_FLAG_UNREPRESENTABLE ? GRAM_UNREPRESENTABLE : GRAM_OK;
}

static void check_string_buffer(const GramLexer *lexer, const GramToken *token, const char *literal, size_t length,
                                size_t capacity) {
    char *buffer = allocate(capacity);
    size_t needed = 0;
    GramStatus status = gram_decode_string(lexer, token, buffer, capacity, &needed);
    REQUIRE(status == (capacity < length ? GRAM_BUFFER_TOO_SMALL : GRAM_OK) && needed == length,
            "a short buffer changes a string's status or length");
    REQUIRE(status != GRAM_OK || memcmp(buffer, literal, length) == 0, "a short buffer changes a string");
    free(buffer);
}

static void check_literals(const GramLexer *lexer, const GramToken *token, uint32_t dice) {
    GramNumber number;
    REQUIRE(gram_decode_number(lexer, token, &number) == expected_status(token, GRAM_TOKEN_NUMBER),
            "a number's status belies its flags");
    char *literal = is_decoded_as(token, GRAM_TOKEN_STRING) ? allocate(token->length) : NULL;
    size_t length = 0;
    GramStatus status = gram_decode_string(lexer, token, literal, literal ? token->length : 0, &length);
    REQUIRE(status == expected_status(token, GRAM_TOKEN_STRING), "a string's status belies its flags");
    if (literal && status == GRAM_OK) {
        check_string_buffer(lexer, token, literal, length, length);
        check_string_buffer(lexer, token, literal, length, length ? dice % length : 0);
    }
    free(literal);
}

static void check_source(const Trial *trial, uint32_t dice) {
    Trial singly = *trial;
    singly.batch = 0;
    Output expected = lex(&singly, NULL);
    observe(trial, &expected);
    check_order(trial, &expected);
    check_positions(trial, &expected);
    check_none_lost(trial, &expected);
    check_batches(trial, &expected);
    if (dice % 2)
        check_null_sink(trial, &expected);
    else
        check_arena_sink(trial, &expected, dice / 2 % 400);

    GramLexer lexer;
    start_lexer(&lexer, trial, gram_diag_null_sink());
    for (size_t i = 0; i < expected.token_count; i++)
        check_literals(&lexer, &expected.tokens[i], dice);
    free_output(&expected);
}

void check_consistency(const Trial *trial, Choices choices) {
    Trial copy = copy_trial(trial, choices.is_stretched ? REPEATED_LENGTH : 0);
    check_source(&copy, choices.dice);
    free((void *)copy.source);
}
