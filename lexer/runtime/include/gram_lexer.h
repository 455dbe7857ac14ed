/* Gram's lexer: turns UTF-8 source into tokens, as docs/spec.md says.
 *
 * It is reentrant, never allocates, and touches nothing outside the source and the caller's arrays. Building a
 * language is left to gram_builder.h or to `gram export`.
 */
#ifndef GRAM_LEXER_H
#define GRAM_LEXER_H

#include "gram_diagnostics_lite.h"
#include "gram_lexer_state.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GRAM_MAX_SOURCE_LENGTH (UINT32_MAX - 1U)

enum {
    GRAM_TOKEN_EOF = 0,
    GRAM_TOKEN_NEWLINE,
    GRAM_TOKEN_INDENT,
    GRAM_TOKEN_DEDENT,
    GRAM_TOKEN_COMMENT,
    GRAM_TOKEN_IDENT,
    GRAM_TOKEN_KEYWORD,
    GRAM_TOKEN_NUMBER,
    GRAM_TOKEN_STRING,
    GRAM_TOKEN_SYMBOL,
    GRAM_TOKEN_ERROR,
    GRAM_BUILTIN_KIND_COUNT /* The kinds of rules start here. */
};

enum {
    GRAM_FLAG_FLOAT = 0x1,
    GRAM_FLAG_BINARY = 0x2,
    GRAM_FLAG_OCTAL = 0x4,
    GRAM_FLAG_HEX = 0x8,
    GRAM_FLAG_SUFFIXED = 0x10,
    GRAM_FLAG_IMAGINARY = 0x20,
    GRAM_FLAG_PREFIXED = 0x40,
    GRAM_FLAG_TRIPLE = 0x80,
    GRAM_FLAG_RAW = 0x100,
    GRAM_FLAG_BYTES = 0x200,
    GRAM_FLAG_ESCAPED = 0x400,
    GRAM_FLAG_MALFORMED = 0x800,
    GRAM_FLAG_UNREPRESENTABLE = 0x1000,
    GRAM_FLAG_SPLICED = 0x2000,
    GRAM_FLAG_RULE = 0x4000,
    GRAM_FLAG_STOPPED = 0x8000,
    GRAM_FLAG_AS_NUMBER = 0x10000,
    GRAM_FLAG_AS_STRING = 0x20000
};

typedef enum {
    GRAM_OK = 0,
    GRAM_SOURCE_TOO_LARGE, /* 32-bit offsets cannot hold it. */
    GRAM_ABI_MISMATCH,     /* The tables were made for another version of this library. */
    GRAM_NO_LITERAL,       /* The token is not of that kind, is malformed, or is a rule's without `decode`. */
    GRAM_UNREPRESENTABLE,  /* The literal is valid, but overflows or has a named escape. */
    GRAM_BUFFER_TOO_SMALL,
    GRAM_NOT_PAUSED,     /* The lexer has tokens to give first. */
    GRAM_OTHER_LANGUAGE, /* The state was saved under another language, or by another version of this library. */
    GRAM_DAMAGED_STATE,
    GRAM_OUT_OF_RANGE,
    GRAM_STREAM_CLOSED,
    GRAM_TOKEN_TOO_LONG, /* It fills the stream's buffer, and has not ended. */
    GRAM_OUT_OF_MEMORY,
    GRAM_CANCELLED
} GramStatus;

const char *gram_status_message(GramStatus status);

/* Scanning. A copy of a GramLexer resumes where the original stood. */

/* After a failure the lexer gives one EOF, flagged GRAM_FLAG_STOPPED. */
GramStatus gram_lexer_init(GramLexer *lexer, const GramLanguage *language, const void *source, size_t length,
                           GramDiagSink sink);

/* Gives one token. Returns false once EOF has been given, or at a pause. */
bool gram_lexer_next(GramLexer *lexer, GramToken *token);

/* Gives up to `capacity` tokens and returns their number, which is 0 once EOF has been given, or at a pause. It
 * may write to any of the `capacity` slots, even past that number. */
size_t gram_lexer_scan(GramLexer *lexer, GramToken *tokens, size_t capacity);

/* Pausing and saving, as a highlighter does at each line. For a pipe see gram_stream.h, and for an editor
 * gram_document.h. */

typedef struct {
    uint64_t offset, line, column; /* As in a token. */
} GramPoint;

/* Has the lexer pause before the first match that depends on the text from `offset` on, or on whether there is any.
 * Call it again to go on. With an offset past the source's length, the lexer goes on to EOF. */
void gram_lexer_pause_at(GramLexer *lexer, size_t offset);

/* Where a lexer that has paused will go on. That is the start of a token which the pause would have cut. */
GramPoint gram_lexer_point(const GramLexer *lexer);

enum { GRAM_MAX_STATE_SIZE = 8192 }; /* A usual state takes 10 to 40 bytes. */

/* Writes what a lexer that has paused knows of the text before its point. Where two states are the same bytes and the
 * same text follows, so do the same tokens. Sets `*size` even if it returns GRAM_BUFFER_TOO_SMALL. With `trivia`, it
 * returns GRAM_NOT_PAUSED also if the pause has cut a TRIVIA token. */
GramStatus gram_lexer_save(const GramLexer *lexer, void *state, size_t capacity, size_t *size);

/* Has the lexer go on from `point` of its source, in a state that was saved in any source. It keeps its settings, has
 * no pause, and reads nothing before `point`. After a failure it is unchanged. */
GramStatus gram_lexer_restore(GramLexer *lexer, const void *state, size_t size, GramPoint point);

/* Settings. Call them between gram_lexer_init and the first token. */

void gram_lexer_set_policy(GramLexer *lexer, GramDiagPolicy policy);
void gram_lexer_set_severity(GramLexer *lexer, GramDiagCode code, GramSeverity severity);
void gram_lexer_set_context(GramLexer *lexer, void *context); /* Handed to rule callbacks. */

/* Every path gives the same tokens; gram_lexer_init takes the fastest that the processor has. */
typedef enum { GRAM_PATH_SCALAR = 0, GRAM_PATH_PORTABLE, GRAM_PATH_AVX2, GRAM_PATH_NEON, GRAM_PATH_COUNT } GramPath;

/* Returns false, and changes nothing, if this build or processor lacks the path. */
bool gram_lexer_set_path(GramLexer *lexer, GramPath path);

/* Literals. `token` must come from `lexer`. */

typedef struct {
    bool is_float;
    bool negative;
    uint64_t magnitude; /* Of an integer. */
    double real;        /* Of a float, with its sign. */
} GramNumber;

GramStatus gram_decode_number(const GramLexer *lexer, const GramToken *token, GramNumber *number);

/* Writes no terminator. `token->length` bytes always suffice; if `capacity` does not, `*length` is what would.
 * It may write to any of the `capacity` bytes, even past the literal. */
GramStatus gram_decode_string(const GramLexer *lexer, const GramToken *token, char *buffer, size_t capacity,
                              size_t *length);

/* Positions. */

/* The point just past a token of this lexer. */
GramPoint gram_token_end(const GramLexer *lexer, const GramToken *token);

/* A place in a text, in the units that editors count. A character starts at each byte that is no UTF-8 trail byte. */
typedef struct {
    uint64_t offset, line, column;       /* As in a token. */
    uint64_t character;                  /* From the text's start: an index into Python's str. */
    uint64_t utf16_offset, utf16_column; /* From the start of the text and of the line, as JavaScript and LSP count. */
} GramLocation;

static inline GramLocation gram_first_location(void) {
    GramLocation first = {0, 1, 0, 0, 0, 0};
    return first;
}

/* The location `count` bytes after `from`, where `text` holds the `length` bytes that follow `from`. It reads one byte
 * past `count` if there is one, to tell a CR from a CRLF. Go on from each result, and a pass over all tokens is linear.
 */
GramLocation gram_locate(const GramLanguage *language, GramLocation from, const void *text, size_t length,
                         size_t count);

/* Languages. */

const char *gram_kind_name(const GramLanguage *language, uint32_t kind); /* NULL past the last kind. */
bool gram_keyword_in_group(const GramLanguage *language, uint32_t keyword, uint32_t group);

#ifdef __cplusplus
}
#endif
#endif
