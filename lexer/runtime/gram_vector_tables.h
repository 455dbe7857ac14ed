/* What the table compiler has proved for the vector path, and what a lexer keeps for it. See gram_vector_run.h. */
#ifndef GRAM_VECTOR_TABLES_H
#define GRAM_VECTOR_TABLES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    GRAM_BLOCK_SIZE = 64,
    GRAM_KEY_SIZE = 8,
    GRAM_WINDOW_SIZE = GRAM_BLOCK_SIZE + GRAM_KEY_SIZE, /* What may be read from the start of a block. */

    GRAM_UNPROVED = 0,      /* In place of a kind, since EOF is never proved: the exact scanner must decide. */
    GRAM_NO_TOKEN = 0xFFFF, /* In place of a kind: the text is skipped. */
    GRAM_CROWDED = 0xFFFF   /* In place of an entry: several keys share the slot. */
};

/* A set of ASCII bytes, laid out for a byte shuffle: the low four bits of a byte pick a row, and the others a bit. */
typedef struct {
    uint8_t rows[16];
} GramByteSet;

static inline bool gram_byte_set_has(const GramByteSet *set, uint8_t byte) {
    return set->rows[byte & 15] >> (byte >> 4) & 1;
}

/* The fields that a token's text decides. */
typedef struct {
    uint16_t kind, flags, value;
    int16_t brackets; /* 1 opens a bracket, -1 closes one. */
} GramMeaning;

/* A form of comment or string: an opener, a body, and a closer or else the end of the line. */
typedef struct {
    uint64_t opener, closer; /* The first byte in the lowest bits. */
    GramByteSet plain;       /* The bytes of the body that need no second look. */
    GramByteSet escapes;     /* What may follow a backslash that is not plain. */
    uint16_t kind, flags;
    uint16_t escaped_flags; /* Added by a backslash. */
    uint8_t opener_length, closer_length;
    bool wide;    /* The body may hold any code point beyond ASCII. */
    bool nests;   /* The opener means something inside the body. */
    bool is_pair; /* One quote opens it and closes it, so the masks can find it. */
} GramDelimiter;

typedef struct {
    bool on; /* Otherwise nothing is proved, and the rest is zero. */

    /* The sets that cut a block into tokens. */
    GramByteSet space;         /* Skipped. */
    GramByteSet word;          /* These join one another. */
    GramByteSet first, second; /* A byte of `second` joins one of `first` before it. */
    GramByteSet common;        /* Any other byte stops the block. */
    GramByteSet digit;         /* A word that starts with one is proved only if it holds nothing else. */
    GramByteSet numeric;       /* What else can be part of a number, beside a digit. */
    bool has_joins, has_digits;

    /* What a token means. The first 128 entries, by first byte, are for the tokens whose key is in no entry. */
    uint64_t multiplier;
    uint32_t slot_shift, slot_count, entry_count;
    const uint16_t *slots; /* Each an entry, or GRAM_CROWDED. */
    const uint64_t *keys;
    const GramMeaning *meanings;
    GramByteSet names; /* The first bytes of the words that are sure to be names or keywords. */

    /* Those of one first byte stand together, longest opener first. */
    const GramDelimiter *delimiters;
    uint32_t delimiter_count;
    uint8_t delimiters_before[129]; /* By first byte: how many start with a lower one. */
    GramByteSet insignificant;      /* The first bytes of white space and of the delimiters that begin no line. */
} GramVectorTables;

/* A token's key is its first eight bytes with ones after its end. The text is ASCII, so that a longer token can
 * spell its length in the top bits. */
extern const uint64_t gram_key_padding[GRAM_BLOCK_SIZE];

static inline uint32_t gram_vector_slot(const GramVectorTables *tables, uint64_t key) {
    return (uint32_t)(key * tables->multiplier >> tables->slot_shift);
}

#endif
