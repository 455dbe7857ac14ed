/* What the parts of the vector pass share. gram_vector_run.h explains what the tables are for.
 *
 *     plan.c             the order of the work, and the roles of the bytes
 *     situations.c       numbers the contexts that a run can be in, and keeps the rows of moves
 *     spacing.c          white space: what is skipped, and what is cut into tokens
 *     cuts.c             where the masks cut, and so what can follow a token
 *     verdicts.c         which rule wins a text, whatever follows it
 *     rule_words.c       finds the texts that are worth listing, in the rules' DFA
 *     meanings.c         asks the exact scanner what each text means
 *     words.c            the table of those meanings
 *     *delimiters.c      the forms of comments and strings
 *
 * Every part errs on one side: what it cannot prove has no move, and is left to the exact scanner.
 */
#ifndef GRAM_VECTOR_PROOFS_H
#define GRAM_VECTOR_PROOFS_H

#include "rules.h"

#define GRAM_ASCII_COUNT 0x80

enum { GRAM_MAX_DELIMITERS = 255, GRAM_MAX_VECTOR_WORDS = 8000 };

typedef struct {
    uint32_t mode, last;
    bool is_deep;
    uint32_t start; /* Of the rules that compete. */
} GramSituation;

/* What is being proved of one token, by situation. */
typedef struct {
    GramMove in[GRAM_MAX_SITUATIONS];
} GramMoves;

/* What the exact scanner makes of a text in one situation. */
typedef struct {
    bool is_proved, is_given;
    bool keeps_last; /* Or may have: it leaves the class that it found. */
    GramMeaning meaning;
    uint32_t verdict, last;
} GramOutcome;

typedef struct {
    GramWord word;
    size_t order; /* In which it was entered. */
} GramListedWord;

typedef struct {
    GramCompiler *compiler;
    const GramLanguage *language;
    GramVectorTables *tables;

    GramSituation situations[GRAM_MAX_SITUATIONS];
    uint32_t situation_end; /* They are numbered from 1. */
    GramInterner rows;      /* Of moves. */

    /* These become the roles of the bytes. */
    GramByteSet space; /* Skipped, or kept as `spacing` says. */
    GramByteSet word, digit, numeric, first, second;
    GramByteSet bonds[GRAM_ASCII_COUNT];
    GramByteSet common;  /* Not rare. */
    GramByteSet skipped; /* White space that gives no token in any situation. */
    bool *wide_classes;  /* By class of the DFA: whether it has a character beyond ASCII. */
    bool has_preempt;
    bool *proved_rules;

    GramInterner texts;      /* Those to list. */
    GramInterner exceptions; /* The words that a rule makes something else of, with small letters. */
    uint32_t exception_count;
    bool is_usual[GRAM_ASCII_COUNT][GRAM_MAX_SITUATIONS]; /* Whether all other texts with a first byte mean the same. */
    GramWord defaults[GRAM_ASCII_COUNT];
    GramListedWord *words;
    size_t word_count, word_capacity;
    GramDelimiter *delimiters; /* Those of the first byte at hand come last. */

    GramLanguage inert;                        /* The language without its callbacks. */
    GramOutcome outcomes[GRAM_MAX_SITUATIONS]; /* Of the text at hand. */
    GramLexer lexer;                           /* To ask the exact scanner with. */
} GramProofs;

static inline void gram_byte_set_add(GramByteSet *set, uint8_t byte) {
    if (byte < GRAM_ASCII_COUNT)
        set->rows[byte & 15] |= (uint8_t)(1U << (byte >> 4));
}

static inline void gram_byte_set_remove(GramByteSet *set, uint8_t byte) {
    set->rows[byte & 15] &= (uint8_t) ~(1U << (byte >> 4));
}

static inline GramByteSet gram_byte_set_without(GramByteSet set, const GramByteSet *others) {
    for (size_t row = 0; row < sizeof set.rows; row++)
        set.rows[row] &= (uint8_t)~others->rows[row];
    return set;
}

/* situations.c */

/* Adds the situations of a mode, if there is room. Main's come first. */
void gram_add_situations(GramProofs *proofs, uint32_t mode);
void gram_keep_situations(GramProofs *proofs);

bool gram_has_builtins(const GramProofs *proofs, uint32_t situation);

/* The states of the DFA after a first byte, one for each unit that can stand before it. */
typedef struct {
    uint32_t states[GRAM_BEFORE_COUNT], count;
} GramFirstStates;

GramFirstStates gram_start_states(const GramProofs *proofs, uint32_t start, bool after_word);
GramFirstStates gram_first_states(const GramProofs *proofs, uint32_t situation, uint8_t first);
bool gram_some_rule_starts(const GramProofs *proofs, uint32_t situation, uint8_t first);

/* The move of a token that has no effects and leaves this class of last token. */
GramMove gram_plain_move(const GramProofs *proofs, uint32_t situation, uint32_t last, bool is_given);

/* Where the row starts; or 0, which holds nowhere, if the table is full. */
uint16_t gram_row_of(GramProofs *proofs, const GramMoves *moves);

/* spacing.c */

/* Chooses the white space, and adds the situations of each mode that agrees with main on it. */
void gram_prove_spacing(GramProofs *proofs);

/* cuts.c */

/* What can stand after a byte of a token that the masks propose. */
typedef struct {
    GramByteSet inside;    /* As part of it. For a symbol, which is proved as a whole, this is empty. */
    GramByteSet followers; /* After its end, */
    bool wide_follows;     /* where there may be a character beyond ASCII too. */
} GramEdge;

GramEdge gram_edge_after(const GramProofs *proofs, uint8_t first, uint8_t last);

/* Sees to it that the masks never cut between these two bytes without a stop. */
void gram_hold_together(GramProofs *proofs, uint8_t before, uint8_t after);

/* After this, a built-in match can reach past a cut only if it is a comment or a string. */
void gram_hold_markers_together(GramProofs *proofs);

/* verdicts.c. A *verdict* is the rule that wins a whole text, or one of these. */

#define GRAM_BUILTIN_WINS GRAM_RULE_NONE /* If a built-in scanner matches it all. */
#define GRAM_UNDECIDED UINT32_MAX

void gram_prepare_verdicts(GramProofs *proofs);

/* Whether a rule can tell `next` after `state` from a space: it goes on over it, or looks ahead at it. */
bool gram_rules_heed(const GramProofs *proofs, uint32_t state, uint8_t next);

/* Whether a match that ends in `state` could win against a longer one. */
bool gram_may_preempt(const GramProofs *proofs, uint32_t state);

/* For a text that ends in `state`, if no shorter match preempts it. */
uint32_t gram_verdict_at(const GramProofs *proofs, uint32_t state, const GramEdge *edge);
uint32_t gram_verdict_of(const GramProofs *proofs, uint32_t situation, const char *text, size_t length);

/* The ASCII bytes that can start the suffix with this start. */
GramByteSet gram_suffix_starts(const GramProofs *proofs, uint32_t start);

/* rule_words.c */

/* The bytes of the commonest sort of word, in a language whose words are all rules. */
GramByteSet gram_rule_word_bytes(const GramProofs *proofs);

/* A text that stands for all that have this first byte and are not listed. Returns its length. */
size_t gram_usual_text(const GramProofs *proofs, uint8_t first, char text[GRAM_BLOCK_SIZE]);

/* Makes the masks hold together what the rules do. */
void gram_hold_rules_together(GramProofs *proofs);

/* Lists the texts that rules match, finds their delimiters, and fills `is_usual`. */
void gram_walk_rules(GramProofs *proofs, uint8_t first);

/* meanings.c */

void gram_list_text(GramProofs *proofs, const char *text, size_t length);

/* Fills `defaults` and `words`. The cuts must be final. */
void gram_prove_meanings(GramProofs *proofs);

/* The move of a comment or a string of this kind, which is EOF if it is skipped. */
GramMove gram_move_of_kind(GramProofs *proofs, uint32_t situation, uint32_t kind);

/* words.c */

/* Up to eight bytes of a text, the first in the lowest bits. */
uint64_t gram_pack_text(const char *text, size_t length);

/* Enters one meaning of an ASCII text; that of the inner loop comes first. */
void gram_enter_word(GramProofs *proofs, const char *text, size_t length, GramMeaning meaning);
void gram_hash_words(GramProofs *proofs);

/* delimiters.c and rule_delimiters.c */

void gram_add_delimiter(GramProofs *proofs, GramDelimiter form);

/* Settles which of the forms with this first byte the masks can pair. */
void gram_finish_delimiters(GramProofs *proofs, uint8_t first);

void gram_prove_comments(GramProofs *proofs, uint8_t first);
void gram_prove_strings(GramProofs *proofs, uint8_t first);
bool gram_has_longer_text(const GramTextList *texts, const char *start, size_t length);

/* Adds the delimiter that `opener`, which leads to `state`, opens. Returns whether there is one. */
bool gram_prove_rule_delimiter(GramProofs *proofs, const char *opener, size_t length, uint32_t state);

#endif
