/* A stream is a lexer whose window (gram_window.c) is the filled part of a buffer:
 *
 *     |  given as tokens  |  held: its token may go on  |  room  |
 *     0                   the lexer's position          limit    capacity
 *
 * Making room drops the first part, and so moves every offset. `start` keeps what that takes off, in 64 bits.
 */
#include "gram_stream.h"

#include "gram_step.h"
#include "gram_trivia.h"
#include "gram_vector.h"
#include "gram_window.h"

size_t gram_lexer_size(void) {
    return sizeof(GramLexer);
}

size_t gram_stream_size(void) {
    return sizeof(GramStream);
}

GramPoint gram_stream_point(const GramStream *stream, const GramToken *token) {
    return gram_point_after(stream->start,
                            gram_point_of(token ? gram_start_of_token(token) : gram_first_unspelled(&stream->lexer)));
}

static void report_in_stream(const GramDiagnostic *seen, void *context) {
    GramStream *stream = context;
    GramOpener span = {gram_point_after(stream->start, (GramPoint){seen->start, seen->line, seen->column}),
                       seen->length};
    if (gram_lacks_opener(&stream->lexer, seen))
        span = seen->code == GRAM_CODE_UNCLOSED_BRACKET ? stream->open_bracket : stream->open_mode;
    GramPoint at = stream->reported = span.start;
    stream->has_error |= seen->severity >= GRAM_SEV_ERROR;
    GramDiagnostic diagnostic = {seen->code,  seen->severity,    (uint32_t)at.offset,
                                 span.length, (uint32_t)at.line, (uint32_t)at.column};
    if (stream->sink.report)
        stream->sink.report(&diagnostic, stream->sink.context);
}

static void start_stream(GramStream *stream, GramPoint point) {
    stream->start = stream->reported = point;
    stream->open_bracket = stream->open_mode = (GramOpener){point, 0};
    stream->has_error = false;
    gram_move_text(&stream->lexer, stream->buffer);
    gram_set_window(&stream->lexer, 0, true);
}

static void set_buffer(GramStream *stream, void *buffer, size_t capacity) {
    stream->buffer = capacity > 0 ? buffer : (uint8_t *)stream; /* Never NULL, to which C may not add 0. */
    stream->capacity = capacity < GRAM_MAX_SOURCE_LENGTH ? (uint32_t)capacity : GRAM_MAX_SOURCE_LENGTH;
}

GramStatus gram_stream_init(GramStream *stream, const GramLanguage *language, void *buffer, size_t capacity,
                            GramDiagSink sink) {
    set_buffer(stream, buffer, capacity);
    stream->sink = sink;
    GramDiagSink own_sink = gram_diag_callback_sink(report_in_stream, stream);
    GramStatus status = gram_lexer_init(&stream->lexer, language, NULL, 0, own_sink);
    start_stream(stream, (GramPoint){0, 1, 0});
    if (status != GRAM_OK)
        gram_stream_close(stream);
    return status;
}

GramStatus gram_stream_restore(GramStream *stream, const void *state, size_t size, GramPoint point) {
    GramStatus status = gram_lexer_restore(&stream->lexer, state, size, (GramPoint){0, point.line, point.column});
    if (status == GRAM_OK)
        start_stream(stream, point);
    return status;
}

/* Feeding. */

static void keep_opener(const GramStream *stream, GramExtent extent, GramOpener *opener) {
    if (extent.length > 0)
        *opener = (GramOpener){gram_point_after(stream->start, gram_point_of(extent.start)), extent.length};
}

/* Text is moved only if no more of it stays than goes, or if there is no other way. So each byte is moved about once.
 */
static void make_room(GramStream *stream) {
    GramLexer *lexer = &stream->lexer;
    uint32_t given = gram_first_unspelled(lexer).offset, held = lexer->window.limit - given;
    if (given == 0 || (given < held && lexer->window.limit < stream->capacity))
        return;
    keep_opener(stream, lexer->open_bracket, &stream->open_bracket);
    keep_opener(stream, lexer->open_mode, &stream->open_mode);
    stream->start = gram_stream_point(stream, NULL);
    gram_drop_text(lexer, given);
    memmove(stream->buffer, stream->buffer + given, held);
    gram_vector_set_text(lexer);
}

/* Once the policy has stopped the lexer, what is fed is dropped. */
static uint32_t filled(const GramStream *stream) {
    return stream->lexer.phase == GRAM_PHASE_DONE ? 0 : stream->lexer.window.limit;
}

GramStatus gram_stream_room(GramStream *stream, void **room, size_t *size) {
    const GramWindow *window = &stream->lexer.window;
    if (window->is_paused)
        make_room(stream);
    *room = stream->buffer + filled(stream);
    *size = window->is_open ? stream->capacity - filled(stream) : 0;
    if (!window->is_open)
        return GRAM_STREAM_CLOSED;
    if (*size > 0)
        return GRAM_OK;
    return window->is_paused || stream->capacity == 0 ? GRAM_TOKEN_TOO_LONG : GRAM_NOT_PAUSED;
}

GramStatus gram_stream_wrote(GramStream *stream, size_t count) {
    GramLexer *lexer = &stream->lexer;
    if (!lexer->window.is_open)
        return GRAM_STREAM_CLOSED;
    if (count > stream->capacity - filled(stream))
        return GRAM_OUT_OF_RANGE;
    if (lexer->phase == GRAM_PHASE_DONE || count == 0)
        return GRAM_OK;
    uint32_t limit = filled(stream) + (uint32_t)count;
    if (limit == stream->capacity) /* No token is called too long without a look at all of it. */
        lexer->window.rescanned = 0;
    gram_set_window(lexer, limit, true);
    return GRAM_OK;
}

GramStatus gram_stream_feed(GramStream *stream, const void *bytes, size_t length, size_t *taken) {
    void *room;
    GramStatus status = gram_stream_room(stream, &room, taken);
    *taken = length < *taken ? length : *taken;
    if (*taken == 0)
        return length > 0 || status == GRAM_STREAM_CLOSED ? status : GRAM_OK;
    memcpy(room, bytes, *taken);
    return gram_stream_wrote(stream, *taken);
}

void gram_stream_close(GramStream *stream) {
    if (stream->lexer.window.is_open)
        gram_set_window(&stream->lexer, stream->lexer.window.limit, false);
}

GramStatus gram_stream_move(GramStream *stream, void *buffer, size_t capacity) {
    GramLexer *lexer = &stream->lexer;
    if (capacity < lexer->window.limit || capacity == 0)
        return GRAM_BUFFER_TOO_SMALL;
    memmove(buffer, stream->buffer, lexer->window.limit);
    set_buffer(stream, buffer, capacity);
    gram_move_text(lexer, buffer);
    return GRAM_OK;
}

/* The verdict. */

static void note_error(const GramDiagnostic *diagnostic, void *has_error) {
    *(bool *)has_error |= diagnostic->severity >= GRAM_SEV_ERROR;
}

static void drain(GramLexer *lexer) {
    GramToken tokens[GRAM_LOOKAHEAD];
    while (gram_lexer_scan(lexer, tokens, GRAM_LOOKAHEAD) > 0) {
    }
}

/* An error in a step that was taken stays. One that only the close brings is in a step that more text can change. */
GramVerdict gram_stream_verdict(const GramStream *stream) {
    bool has_error = stream->has_error;
    GramLexer copy = stream->lexer;
    copy.sink = gram_diag_callback_sink(note_error, &has_error);
    copy.window.is_paused = false;
    drain(&copy);
    if (has_error || !copy.window.is_open)
        return has_error ? GRAM_TEXT_WRONG : GRAM_TEXT_COMPLETE;
    gram_set_window(&copy, copy.window.limit, false);
    drain(&copy);
    return has_error ? GRAM_TEXT_INCOMPLETE : GRAM_TEXT_COMPLETE;
}
