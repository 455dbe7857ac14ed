/* What a GramLexer holds. It is public only so that the caller can own the storage: leave its fields alone. */
#ifndef GRAM_LEXER_STATE_H
#define GRAM_LEXER_STATE_H

#include "gram_tables.h"
#include "gram_token.h"

/* An offset with its line and column (1.5). */
typedef struct {
    uint32_t offset, line;
    uint32_t origin; /* The column is `offset - origin`, so ASCII text within a line moves nothing but the offset. */
} GramPosition;

typedef struct {
    GramPosition start;
    uint32_t length; /* Of an opener, 0 means that it lies before the text that the lexer has. */
} GramExtent;

typedef struct {
    uint32_t brackets;       /* How many are open. */
    uint32_t depth;          /* How many levels are open. */
    bool line_has_begun;     /* The logical line has had a significant match. */
    bool dangling;           /* The source ends right after a continuation. */
    bool has_tab, has_space; /* These and the next two describe the logical line's indent. */
    uint64_t plain_width;
    uint64_t width;
    /* By level, up to `depth`; what lies beyond is not initialized. */
    uint64_t widths[GRAM_MAX_INDENT_DEPTH + 1];
    uint64_t plain_widths[GRAM_MAX_INDENT_DEPTH + 1];
} GramLayoutState;

typedef struct {
    uint32_t mode;
    uint32_t depth; /* How many of the mode's own brackets are open (13.6). */
} GramFrame;

typedef struct {
    GramFrame now;
    uint32_t count;
    GramFrame stack[GRAM_MAX_MODE_DEPTH]; /* What lies beyond `count` is not initialized. */
} GramModeState;

enum { GRAM_MAX_WAITING = 16 };

typedef struct {
    uint16_t rule, fence_length;
} GramWaitingCloser;

/* The here-documents whose bodies are still to come (14.4). Each fence is a copy, so no state points into the source.
 */
typedef struct {
    uint8_t count, fence_size;
    bool is_due; /* Their line has ended. */
    GramWaitingCloser closers[GRAM_MAX_WAITING];
    uint8_t fences[GRAM_MAX_FENCE]; /* One after another. */
} GramWaitingState;

/* Checkpoints are multiples of the step, which leaves so many bits of an offset (gram_rule_match.c). */
enum { GRAM_CHECKPOINT_STEP = 64, GRAM_CHECKPOINT_BITS = 26 };

/* Watched states of the DFA from which, at a checkpoint, the rest of the source is known to give no further match. */
typedef struct {
    uint32_t checkpoint;
    uint8_t states[GRAM_MAX_WATCHED_STATES / 8]; /* A bit for each, from state 1. */
} GramFailedStates;

typedef struct {
    uint32_t failed_until; /* No scan that failed got past this offset. While it is 0, `failed` is not set. */
    GramFailedStates failed[GRAM_CHECKPOINT_BITS]; /* By a checkpoint's lowest set bit. */
} GramRuleCache;

static inline void gram_clear_rule_cache(GramRuleCache *cache) {
    cache->failed_until = 0;
}

enum { GRAM_LOOKAHEAD = 64 };

typedef struct {
    uint8_t path;         /* A GramPath. */
    uint8_t given, count; /* Of the tokens in `ahead`. */
    uint8_t short_runs;   /* In a row. */
    uint8_t scalar_turn;  /* Tokens and steps that are left to the scalar path. */
    uint32_t unproved;    /* The offset at which the vector path last handed over. */
    uint32_t searched;    /* How far a search for a closer has got and failed. */
    uint8_t quote;        /* The last that was met of those that the masks can pair, or 0. */
    GramByteSet quoted;   /* What may stand between two of them. */
    uint32_t tail_start;
    uint8_t tail[3 * GRAM_WINDOW_SIZE]; /* The source from `tail_start`, then padding. */
    GramToken ahead[GRAM_LOOKAHEAD];    /* Made before they are asked for. `position` is after the last. */
} GramVectorState;

/* With `trivia`, tokens wait in a queue while the gaps before them are filled. */
typedef struct {
    uint32_t spelled;    /* The end of the last token that was given. */
    uint32_t searched;   /* No line ends from there to here. */
    GramPosition anchor; /* At or before `spelled`. */
    uint8_t given, count;
    GramToken queue[GRAM_LOOKAHEAD];
} GramTriviaState;

struct GramLexer;
struct GramReader;
typedef struct GramBookmark GramBookmark;

/* A place in a loop that can run any distance, such as a string's body, with all that the loop needs to go on. */
struct GramBookmark {
    void (*go_on)(const struct GramLexer *lexer, struct GramReader *reader, GramBookmark from); /* NULL for none. */
    const uint8_t *at;
    uint32_t form, state; /* As the loop likes: which comment it is, and how deep. */
};

/* The lexer sees the source up to `length`. See gram_window.c. */
typedef struct {
    bool is_open;           /* More text follows, or may. */
    bool is_paused;         /* The next step needs that text. */
    uint32_t limit;         /* Where the caller has it pause: at `length`, or a little after. */
    uint32_t source_length; /* Of all that the caller gave. */

    uint32_t first;       /* The offset at which lexing began. Nothing before it is read, */
    uint8_t before_first; /* so this is the GramBefore of the unit that stood there. */

    /* Of the step that last had to wait. */
    uint32_t stalled_at; /* Its offset, or UINT32_MAX. */
    uint64_t rescanned;  /* How many bytes its attempts have read again. */
    GramBookmark bookmark;
} GramWindow;

/* What a lexer does next, once it owes no DEDENT. */
typedef enum {
    GRAM_PHASE_STEPPING = 0,
    GRAM_PHASE_STARTING, /* Looks for a byte order mark. */
    GRAM_PHASE_INDENT,   /* Reads the rest of an indent. */
    GRAM_PHASE_HOLDING,  /* Gives `held`, which layout tokens went before. */
    GRAM_PHASE_ENDING,   /* Gives EOF. */
    GRAM_PHASE_DONE
} GramPhase;

typedef struct GramLexer {
    /* Fixed once the first token is asked for. */
    const GramLanguage *language;
    GramDiagSink sink;
    void *context;
    uint8_t policy;
    uint8_t severities[GRAM_CODE_COUNT];

    const uint8_t *source;
    uint32_t length;
    GramWindow window;

    GramPosition position; /* Where the next step starts. */
    uint8_t phase;         /* A GramPhase. */
    bool stopped;          /* The policy has stopped lexing, as "stop-on-error" does at the first error (10.4). */
    uint32_t dedents;      /* Owed before `held`, at its start. */
    GramToken held;
    GramTriviaState trivia;

    /* The state: with the text from `position` on, it decides every later token. It holds no pointer and no offset. */
    GramLayoutState layout;
    GramModeState modes;
    GramWaitingState waiting;
    uint32_t last; /* The class of the last token (13.1). */

    /* What opened the outermost bracket and mode, while they are open: only for a diagnostic at the end (10.6). */
    GramExtent open_bracket, open_mode;

    /* For speed alone. They change no token. */
    GramVectorState vector;
    GramRuleCache rules;
} GramLexer;

#endif
