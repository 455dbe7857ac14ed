/* What the table compiler has proved for the vector path. See gram_vector_run.h. */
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
};

/* A set of ASCII bytes, laid out for a byte shuffle: the low four bits of a byte pick a row, and the others a bit. */
typedef struct {
    uint8_t rows[16];
} GramByteSet;

static inline bool gram_byte_set_has(const GramByteSet *set, uint8_t byte) {
    return set->rows[byte & 15] >> (byte >> 4) & 1;
}

/* What a byte is to the masks. A bit of each byte is what a block is slow to give, so the roles are packed into four;
 * read_roles takes them apart. A byte of SECOND joins one of FIRST before it. */
enum {
    GRAM_ROLE_RARE = 0x0, /* Stops the block. May be SECOND. Every byte beyond ASCII is one. */
    GRAM_ROLE_SECOND = 0x1,
    GRAM_ROLE_FIRST = 0x2,
    GRAM_ROLE_BLANK = 0x2,
    GRAM_ROLE_NUMERIC = 0x3, /* A FIRST and SECOND symbol that can be part of a number, beside a digit. */
    GRAM_ROLE_SYMBOL = 0x4,  /* May be FIRST, SECOND or both. */
    GRAM_ROLE_LETTER = 0x8,  /* Letters and digits join one another. */
    GRAM_ROLE_RETURN = 0xA,  /* CR and LF, where they are white space. */
    GRAM_ROLE_FEED = 0xB,
    GRAM_ROLE_DIGIT = 0xC,
    GRAM_ROLE_BITS = 4
};

/* The fields that a token's text decides. The first two lie as in a GramToken. */
typedef struct {
    uint32_t kind, flags, value;
    int32_t brackets; /* 1 opens a bracket, -1 closes one. */
} GramMeaning;

typedef struct {
    uint64_t key;
    uint64_t ending; /* The last eight bytes of a word of nine to sixteen, and otherwise 0. */
    GramMeaning meaning;
} GramWord;

/* A form of comment or string: an opener, a body, and a closer or else the end of the line. */
typedef struct {
    uint64_t opener, closer; /* The first byte in the lowest bits. */
    GramByteSet plain;       /* The bytes of the body that need no second look. */
    GramByteSet escapes;     /* What may follow a backslash that is not plain. */
    GramByteSet paired;      /* Of a pair: the quote, and the plain bytes but line ends. */
    uint16_t kind, flags;
    uint16_t escaped_flags; /* Added by a backslash. */
    uint8_t opener_length, closer_length;
    bool wide;    /* The body may hold any code point beyond ASCII. */
    bool nests;   /* The opener means something inside the body. */
    bool is_pair; /* One quote opens it and closes it, so the masks can find it. */
} GramDelimiter;

typedef struct {
    bool on; /* Otherwise nothing is proved, and the rest is zero. */

    GramByteSet roles[GRAM_ROLE_BITS]; /* For each bit of a role, the bytes that have it. */
    uint8_t opener;                    /* This byte stops a block when one of SECOND follows: it may open a comment. */

    /* The first 128 words stand, by first byte, for all that are not listed. The rest are sorted by key, and before
     * those that have an ending stands one that is GRAM_UNPROVED. A word with no key comes last. */
    const GramWord *words;
    const uint16_t *slots; /* Each the first word of a key, or 0. */
    uint64_t multiplier;
    uint32_t word_count, slot_count, slot_shift;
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
