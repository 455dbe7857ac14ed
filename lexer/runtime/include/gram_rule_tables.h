/* The rules of a language as tables.
 *
 * All rules share one minimal DFA. Its states are numbered in this order: the dead state, the watched states, the
 * others. A *start* is a set of rules that compete, such as a mode's. It has a start state for each kind of unit that
 * can stand before a match, so that `\bif` has none after a letter.
 *
 * The last entries of `rules` are *parts*, each with a start of its own: the patterns of suffixes, and the pieces of an
 * opener by which its fence is found. They win no match, so their records are empty.
 *
 * It steps by *classes* of code points. One decoder, shared by all states, leads from the bytes of a character to its
 * class. A *node* of the decoder is a class, or GRAM_FIRST_BRANCH plus the number of a branch, which takes a trail
 * byte.
 *
 * Where what follows a match has a say, as in `1\.(?!\.)`, its state names a *decision* in place of a rule. That reads
 * the class of the next character, and gives a rule, GRAM_RULE_NONE, or another decision for the character after it.
 * Decisions are numbered from `rule_count` on.
 */
#ifndef GRAM_RULE_TABLES_H
#define GRAM_RULE_TABLES_H

#include "gram_callback.h"
#include "gram_options.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GRAM_DEAD_STATE = 0,
    GRAM_DEAD_CLASS = 0, /* Leads to the dead state from everywhere. Ill-formed UTF-8 is in it. */
    GRAM_FIRST_BRANCH = 0x8000,
    GRAM_BRANCH_SIZE = 64,
    GRAM_MAIN_MODE = 0,
    GRAM_RULE_NONE = 0xFFFF, /* No rule, mode, run or state. */
    GRAM_MAX_MODE_DEPTH = 255,
    GRAM_MAX_UNTIL = 255,
    GRAM_MAX_FENCE = 255,
    GRAM_MAX_CHAIN = 8,
    GRAM_MAX_LOOK_AHEAD = 32, /* In characters. A decision may read one more, for an anchor. */
    GRAM_MAX_WATCHED_STATES = 4096
};

/* The unit before a place, as far as an anchor cares (8.15). */
typedef enum {
    GRAM_BEFORE_OTHER,
    GRAM_BEFORE_WORD, /* [0-9A-Za-z_] */
    GRAM_BEFORE_LF,   /* Or a line end beyond ASCII. */
    GRAM_BEFORE_CR,
    GRAM_BEFORE_NOTHING, /* The text starts here. */
    GRAM_BEFORE_COUNT
} GramBefore;

static inline GramBefore gram_before_ascii(uint8_t byte) {
    if ((unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '0') < 10 || byte == '_')
        return GRAM_BEFORE_WORD;
    return byte == '\n' ? GRAM_BEFORE_LF : byte == '\r' ? GRAM_BEFORE_CR : GRAM_BEFORE_OTHER;
}

typedef struct {
    uint64_t chain;        /* The only bytes that can come next, the first in the lowest 8 bits. */
    uint16_t chain_length; /* 0 where the way on branches. No state inside a chain accepts. */
    uint16_t chain_target;
    uint16_t run;  /* The row of `runs` that holds the bytes which lead back here, or GRAM_RULE_NONE. */
    uint16_t rule; /* The rule that wins if the match ends here, a decision, or GRAM_RULE_NONE. */
} GramState;

/* Texts are offsets in `texts`, and end at a NUL. Offset 0 holds the empty text. */
typedef struct {
    uint32_t kind;
    uint32_t name, callback_name;
    uint32_t closer, closer_tail; /* `until`, before and after its fence. */
    uint32_t after_fence; /* How many characters of the opener follow the fence, unless there is an `in_fence`. */
    uint16_t before_fence, in_fence, suffix; /* The starts of its parts, or 0. */
    uint16_t push;                           /* A mode, or GRAM_RULE_NONE. */
    GRAM_RULE_OPTIONS(GRAM_TABLE_MEMBER)
    uint32_t body;      /* The kind of a here-document's body, or GRAM_TOKEN_EOF. */
    uint32_t mark;      /* The last token that it leaves in place of its own, or 0. */
    uint8_t error;      /* The GramDiagCode that it reports, or GRAM_CODE_COUNT. */
    uint8_t value_kind; /* KEYWORD or SYMBOL if it has that name, and so such a value; or else EOF. */
    bool has_until, has_fence;
    bool indents_spaces, indents_tabs; /* What `until_indent` holds. */
    bool quiet; /* It gives its kind or skips, and no more: no callback, mode, mark, value, error or suffix. */
    bool plain; /* It is quiet and has no `until`, so the match is all there is to it. */
    bool dead;  /* It can never win. */
} GramRule;

typedef struct {
    uint32_t name;          /* In `texts`. */
    uint32_t brackets;      /* Where its row starts in `brackets`; 0 if it has none. */
    bool has_builtins;      /* It is main, or inherits it. */
    bool pops_otherwise;    /* It has `otherwise`, */
    uint8_t otherwise_code; /* which reports this GramDiagCode, unless it is GRAM_CODE_COUNT. */
} GramMode;

/* A language with no rules has modes, and no DFA. */
typedef struct {
    uint32_t rule_count, mode_count, state_count, class_count, run_count, text_size;
    uint32_t kind_count;    /* The kinds that rules add to the built-in ones. */
    uint32_t watched_count; /* From states 1 to this, a scan can go any distance and still fail. */
    uint32_t branch_count, start_count, decision_count;
    uint32_t main_start_count; /* The starts of mode main come first. */
    uint32_t situation_count, bracket_count;
    uint16_t string_suffix; /* The start of the part for `strings.suffix`, or 0. */
    bool looks_behind;      /* Some start has several states. */

    uint16_t leads[256];              /* The node after a character's first byte. For ASCII it is a class. */
    const uint16_t *branches;         /* [branch_count][GRAM_BRANCH_SIZE]: nodes, by a trail byte's low six bits. */
    const uint16_t *next;             /* [class_count][state_count] */
    const uint16_t *wide_targets;     /* [state_count]; see gram_rule_next. */
    const uint16_t *start_states;     /* [start_count][GRAM_BEFORE_COUNT]. */
    const uint16_t *decisions;        /* [class_count][decision_count] */
    const uint16_t *decisions_at_end; /* [decision_count]: what each gives at the end of the source. */
    const GramState *states;          /* [state_count] */
    const uint8_t *runs;              /* [run_count][256], 1 for each byte of the run. */
    const GramRule *rules;            /* [rule_count] */
    const GramCallback *callbacks;    /* [rule_count], NULL where a rule has none. */
    const GramMode *modes;            /* [mode_count] */
    const uint16_t *situations;       /* [mode_count][classes of last token][depth is 0, or more]: starts. */
    const int8_t *brackets;           /* Rows by symbol: 1 opens, -1 closes. NULL if no mode has any. */
    const uint32_t *kind_names;       /* [kind_count], in `texts`. */
    const char *texts;                /* [text_size] */
} GramRuleTables;

/* A class is a row, so that a step waits on one load alone: the row is known before the state is. */
static inline const uint16_t *gram_rule_row(const GramRuleTables *tables, uint32_t class_number) {
    return tables->next + (size_t)class_number * tables->state_count;
}

static inline bool gram_is_decision(const GramRuleTables *tables, uint32_t rule) {
    return rule - tables->rule_count < tables->decision_count;
}

/* Where an ASCII byte leads. Any other byte stands for all the characters beyond ASCII, and gives the state that they
 * all lead to, or GRAM_RULE_NONE if they part ways. */
static inline uint32_t gram_rule_next(const GramRuleTables *tables, uint32_t state, uint8_t byte) {
    return (byte < 0x80 ? gram_rule_row(tables, tables->leads[byte]) : tables->wide_targets)[state];
}

#ifdef __cplusplus
}
#endif
#endif
