/* A stream against one whole pass: however the source is cut, and wherever a saved state takes over. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "gram_stream.h"

enum { STRETCH = 80 * 1024, LONGEST_PROMPT_SOURCE = 1024 };

typedef struct {
    const Trial *trial;
    Output expected, reported;
    GramLexer whole; /* For literals. */
    uint32_t dice;

    GramStream stream;
    uint8_t *buffer;
    size_t capacity;
    size_t fed, given; /* Bytes and tokens so far. */
} Run;

static bool same_point(GramPoint one, GramPoint other) {
    return one.offset == other.offset && one.line == other.line && one.column == other.column;
}

static void check_token(Run *run, GramToken token) {
    REQUIRE(run->given < run->expected.token_count, "a stream gives a token after EOF");
    const GramToken *expected = &run->expected.tokens[run->given++];
    GramPoint point = gram_stream_point(&run->stream, &token);
    GramToken moved = token;
    moved.start = (uint32_t)point.offset;
    REQUIRE(memcmp(&moved, expected, sizeof moved) == 0 && point.line == token.line && point.column == token.column,
            "a stream gives another token");
    REQUIRE(memcmp(run->buffer + token.start, run->trial->source + expected->start, token.length) == 0,
            "a token is not in the buffer");
    REQUIRE(same_literal(literal_of(&run->stream.lexer, &token), literal_of(&run->whole, expected)),
            "a stream gives another literal");
}

static void take_tokens(Run *run) {
    uint32_t batch = run->trial->batch;
    GramToken *tokens = allocate((batch ? batch : 1) * sizeof *tokens);
    GramLexer *lexer = &run->stream.lexer;
    for (size_t count; (count = batch ? gram_lexer_scan(lexer, tokens, batch) : gram_lexer_next(lexer, tokens)) > 0;)
        for (size_t i = 0; i < count; i++)
            check_token(run, tokens[i]);
    free(tokens);
}

static void grow_buffer(Run *run) {
    run->capacity += 1 + roll(&run->dice, run->capacity);
    uint8_t *larger = allocate(run->capacity);
    REQUIRE(gram_stream_move(&run->stream, larger, run->capacity) == GRAM_OK, "a stream cannot move");
    free(run->buffer);
    run->buffer = larger;
}

/* What follows the text in the buffer is made misleading, in case the lexer reads it. */
static void feed_piece(Run *run, size_t most) {
    static const char misleading[] = "a1\"'\n\\.=*/ ";
    void *room;
    size_t size, taken = 0;
    GramStatus status = gram_stream_room(&run->stream, &room, &size);
    if (status == GRAM_OK) {
        memset(room, misleading[roll(&run->dice, sizeof misleading - 1)], size < most + 64 ? size : most + 64);
        status = gram_stream_feed(&run->stream, run->trial->source + run->fed, most, &taken);
    }
    REQUIRE((status == GRAM_OK) == (taken > 0), "a feed belies its status");
    run->fed += taken;
    if (status == GRAM_TOKEN_TOO_LONG)
        grow_buffer(run);
    else if (status == GRAM_NOT_PAUSED || roll(&run->dice, 8) > 0) /* At times more comes before tokens are taken. */
        take_tokens(run);
    else
        REQUIRE(status == GRAM_OK, "a feed fails");
}

static void feed_up_to(Run *run, size_t end, size_t longest_piece) {
    while (run->fed < end)
        feed_piece(run, 1 + roll(&run->dice, end - run->fed < longest_piece ? end - run->fed : longest_piece));
    take_tokens(run);
}

static size_t count_tokens(GramLexer *lexer, size_t most) {
    size_t count = 0;
    for (GramToken token; gram_lexer_next(lexer, &token);)
        REQUIRE(++count <= most, "too many tokens");
    return count;
}

/* A token that waited for many pieces comes as soon as it would have in one. The paths may differ in that. */
static void check_prompt(const Run *run) {
    if (run->trial->path != GRAM_PATH_SCALAR || run->fed > LONGEST_PROMPT_SOURCE)
        return;
    GramLexer lexer;
    start_lexer(&lexer, run->trial, gram_diag_null_sink());
    gram_lexer_pause_at(&lexer, run->fed);
    REQUIRE(count_tokens(&lexer, run->expected.token_count) == run->given, "a stream holds a token back");
}

/* The rest is lexed after other text. Then once more from a damaged state, which must do no harm. */
static void check_saved_state(Run *run) {
    uint8_t state[GRAM_MAX_STATE_SIZE];
    size_t size;
    GramStatus status = gram_lexer_save(&run->stream.lexer, state, sizeof state, &size);
    bool has_ended = run->given == run->expected.token_count;
    REQUIRE(status == GRAM_OK || run->trial->language->trivia || has_ended, "a state cannot be saved");
    if (status != GRAM_OK)
        return;
    GramPoint point = gram_stream_point(&run->stream, NULL);
    Trial changed = copy_trial(run->trial, 0);
    memset((void *)changed.source, "a\n\""[roll(&run->dice, 3)], (size_t)point.offset);
    GramLexer lexer;
    start_lexer(&lexer, &changed, gram_diag_null_sink());
    REQUIRE(gram_lexer_restore(&lexer, state, size, point) == GRAM_OK && same_point(gram_lexer_point(&lexer), point),
            "a state cannot be restored");
    GramToken token;
    for (size_t i = run->given; i < run->expected.token_count; i++)
        REQUIRE(gram_lexer_next(&lexer, &token) && memcmp(&token, &run->expected.tokens[i], sizeof token) == 0,
                "a restored state gives another token");

    state[roll(&run->dice, size)] = (uint8_t)roll(&run->dice, roll(&run->dice, 2) ? 4 : 256);
    if (gram_lexer_restore(&lexer, state, size, point) == GRAM_OK)
        count_tokens(&lexer, 3 * changed.length + GRAM_MAX_STATE_SIZE);
    free((void *)changed.source);
}

static bool has_error(const Output *output) {
    for (size_t i = 0; i < output->diagnostic_count; i++)
        if (output->diagnostics[i].severity >= GRAM_SEV_ERROR)
            return true;
    return false;
}

static void check_run(Run *run, size_t longest_piece) {
    size_t length = run->trial->length;
    feed_up_to(run, roll(&run->dice, length + 1), longest_piece);
    check_prompt(run);
    check_saved_state(run);
    REQUIRE(gram_stream_verdict(&run->stream) != GRAM_TEXT_WRONG || has_error(&run->expected), "a wrong verdict");
    feed_up_to(run, length, longest_piece);
    REQUIRE((gram_stream_verdict(&run->stream) == GRAM_TEXT_COMPLETE) != has_error(&run->expected), "a wrong verdict");
    gram_stream_close(&run->stream);
    take_tokens(run);
    REQUIRE(run->given == run->expected.token_count, "a stream ends early");
    REQUIRE(same_diagnostics(&run->expected, &run->reported), "a stream gives other diagnostics");
}

void check_stream(const Trial *trial, Choices choices) {
    static const size_t longest_pieces[] = {1, 3, 16, 200, SIZE_MAX}, capacities[] = {1, 8, 100, 5000};
    Trial copy = copy_trial(trial, choices.is_stretched ? STRETCH : 0);
    Run run = {.trial = &copy, .expected = lex(&copy, NULL), .dice = choices.dice};
    observe(&copy, &run.expected);
    start_lexer(&run.whole, &copy, gram_diag_null_sink());
    run.capacity = capacities[roll(&run.dice, sizeof capacities / sizeof *capacities)];
    run.buffer = allocate(run.capacity);
    gram_stream_init(&run.stream, copy.language, run.buffer, run.capacity,
                     gram_diag_callback_sink(keep_diagnostic, &run.reported));
    gram_lexer_set_path(&run.stream.lexer, copy.path);
    size_t choice = roll(&run.dice, sizeof longest_pieces / sizeof *longest_pieces);
    check_run(&run, choices.is_stretched ? 5000 : longest_pieces[choice]);
    free_output(&run.expected);
    free_output(&run.reported);
    free(run.buffer);
    free((void *)copy.source);
}
