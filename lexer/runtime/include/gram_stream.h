/* Lexing text that arrives in pieces, as from a pipe, in the caller's buffer. It never allocates.
 *
 * Feed the stream, then take tokens from `stream.lexer` with gram_lexer_scan until that gives none, and so on. At the
 * end close it, and take the rest. However the text is cut, tokens, literals and diagnostics are those of one pass.
 *
 * A token's `start` counts from the start of the buffer. Its text and literal are there until the next feed.
 */
#ifndef GRAM_STREAM_H
#define GRAM_STREAM_H

#include "gram_lexer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    GramPoint start;
    uint32_t length;
} GramOpener;

/* It points at itself, so do not move or copy it. */
typedef struct {
    GramLexer lexer; /* For gram_lexer_scan and _next, the settings, the decoders and gram_lexer_save. */

    /* A diagnostic's `start` counts from the start of the stream. It, the line and the column have 32 bits and wrap, so
     * the sink finds all 64 here. */
    GramPoint reported;

    /* The rest is private. */
    uint8_t *buffer;
    uint32_t capacity;
    GramPoint start; /* Of the buffer. */
    GramDiagSink sink;
    bool has_error;
    GramOpener open_bracket, open_mode; /* Those that have left the buffer. */
} GramStream;

/* For callers in other languages, which cannot ask sizeof. Both need the alignment of a uint64_t. */
size_t gram_lexer_size(void);
size_t gram_stream_size(void);

/* The buffer must hold the longest token, and the few bytes after it that show its end. */
GramStatus gram_stream_init(GramStream *stream, const GramLanguage *language, void *buffer, size_t capacity,
                            GramDiagSink sink);

/* Copies as many bytes as fit, and sets `*taken` to their number. A failure takes none and changes nothing:
 *
 *     GRAM_NOT_PAUSED       the buffer is full: take the tokens first
 *     GRAM_TOKEN_TOO_LONG   one token fills it: call gram_stream_move, or close the stream
 *     GRAM_STREAM_CLOSED
 */
GramStatus gram_stream_feed(GramStream *stream, const void *bytes, size_t length, size_t *taken);

/* Feeding without a copy: ask for the buffer's free part, write there, and say how much. The first fails as a feed
 * does, and the second with GRAM_OUT_OF_RANGE if that is more than was free. */
GramStatus gram_stream_room(GramStream *stream, void **room, size_t *size);
GramStatus gram_stream_wrote(GramStream *stream, size_t count);

/* Says that no more text comes. */
void gram_stream_close(GramStream *stream);

/* Copies the text to another buffer, and goes on there. Returns GRAM_BUFFER_TOO_SMALL if it does not fit. */
GramStatus gram_stream_move(GramStream *stream, void *buffer, size_t capacity);

/* Where a token starts in the stream; or with NULL, where a stream that has paused will go on. */
GramPoint gram_stream_point(const GramStream *stream, const GramToken *token);

/* The same for a token of any text that starts at `start` and is under 4 GiB. `local` has its offset in that text, and
 * its line and column in the 32 bits that it holds. */
static inline GramPoint gram_point_after(GramPoint start, GramPoint local) {
    uint32_t lines = (uint32_t)(local.line - start.line);
    GramPoint point = {start.offset + local.offset, start.line + lines,
                       lines == 0 ? start.column + (uint32_t)(local.column - start.column) : local.column};
    return point;
}

/* Starts the stream anew at `point`, in a state from gram_lexer_save. After a failure it is unchanged. */
GramStatus gram_stream_restore(GramStream *stream, const void *state, size_t size, GramPoint point);

typedef enum {
    GRAM_TEXT_COMPLETE,   /* Closing the stream now would report no error. */
    GRAM_TEXT_INCOMPLETE, /* It would, but more text might mend that, as after an opening bracket or in a comment. */
    GRAM_TEXT_WRONG       /* It has an error, whatever follows. */
} GramVerdict;

/* What a REPL asks after each line. It lexes the rest on a copy of the lexer, so a callback may see a match twice. */
GramVerdict gram_stream_verdict(const GramStream *stream);

#ifdef __cplusplus
}
#endif
#endif
