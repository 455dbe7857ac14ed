/* What the parts of the vector pass share. gram_vector_run.h explains what the tables are for.
 *
 * Every part errs on one side: whatever it cannot prove stays GRAM_UNPROVED, and is left to the exact scanner.
 */
#ifndef GRAM_VECTOR_PROOFS_H
#define GRAM_VECTOR_PROOFS_H

#include "rules.h"

#define GRAM_ASCII_COUNT 0x80

enum { GRAM_MAX_DELIMITERS = 255, GRAM_MAX_VECTOR_WORDS = 30000 };

typedef struct {
    GramCompiler *compiler;
    const GramLanguage *language;
    GramVectorTables *tables;

    /* These become the roles of the bytes. */
    GramByteSet space, word, digit, numeric, first, second;
    GramByteSet common; /* Not rare. */

    GramMeaning defaults[GRAM_ASCII_COUNT]; /* By first byte. */
    GramWord *words;
    size_t word_count, word_capacity;
    GramDelimiter *delimiters; /* Those of the first byte at hand come last. */
} GramProofs;

static inline void gram_byte_set_add(GramByteSet *set, uint8_t byte) {
    if (byte < GRAM_ASCII_COUNT)
        set->rows[byte & 15] |= (uint8_t)(1U << (byte >> 4));
}

static inline void gram_byte_set_remove(GramByteSet *set, uint8_t byte) {
    set->rows[byte & 15] &= (uint8_t) ~(1U << (byte >> 4));
}

/* Whether the byte can start a line end that `newline_after` makes a token of. */
static inline bool gram_may_give_newline(const GramLanguage *language, uint8_t byte) {
    return language->context.newline_after && (byte == '\n' || byte == '\r');
}

/* words.c */

/* Up to eight bytes of a text, the first in the lowest bits. */
uint64_t gram_pack_text(const char *text, size_t length);

/* Sees to it that the masks never cut between these two bytes without a stop. */
void gram_hold_together(GramProofs *proofs, uint8_t before, uint8_t after);

/* Enters an ASCII text. Of one that is longer than two keys, only that it is not proved. Returns false if there is no
 * room, and the default for its first byte is then wrong for it. */
bool gram_enter_word(GramProofs *proofs, const char *text, size_t length, GramMeaning meaning);

void gram_hash_words(GramProofs *proofs);

/* delimiters.c */

void gram_add_delimiter(GramProofs *proofs, const GramDelimiter *form);
void gram_prove_comments(GramProofs *proofs, uint8_t first);
void gram_prove_strings(GramProofs *proofs, uint8_t first);

/* rule_tokens.c and rule_delimiters.c */

/* The kind of the rule that wins in `state`, or GRAM_NO_TOKEN; or GRAM_UNPROVED if there is more to it than a match. */
uint16_t gram_plain_kind(const GramProofs *proofs, uint32_t state);

/* Adds the white space that rules skip, and takes out what a rule could make more of. */
void gram_prove_rule_spaces(GramProofs *proofs);

/* Whether no rule can match at a word with this first byte that the masks have cut. `f"` cannot: a quote is a stop. */
bool gram_rules_leave_words(const GramProofs *proofs, uint8_t first);
GramByteSet gram_rule_word_bytes(const GramProofs *proofs);
void gram_prove_rule_tokens(GramProofs *proofs, uint8_t first);

/* Adds the delimiter that `opener`, which leads to `state`, opens. Returns whether there is one. */
bool gram_prove_rule_delimiter(GramProofs *proofs, const char *opener, size_t length, uint32_t state);

#endif
