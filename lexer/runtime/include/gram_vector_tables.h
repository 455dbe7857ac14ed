/* What the table compiler has proved for the vector path. See gram_vector_run.h. */
#ifndef GRAM_VECTOR_TABLES_H
#define GRAM_VECTOR_TABLES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    GRAM_BLOCK_SIZE = 64,
    GRAM_KEY_SIZE = 8,
    GRAM_WINDOW_SIZE = GRAM_BLOCK_SIZE + GRAM_KEY_SIZE /* What may be read from the start of a block. */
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
    GRAM_ROLE_RARE = 0x0, /* Stops the block. May be SECOND. */
    GRAM_ROLE_SECOND = 0x1,
    GRAM_ROLE_FIRST = 0x2,
    GRAM_ROLE_BLANK = 0x2,
    GRAM_ROLE_NUMERIC = 0x3, /* A FIRST and SECOND symbol that can be part of a number, beside a digit. */
    GRAM_ROLE_SYMBOL = 0x4,  /* May be FIRST, SECOND or both. */
    GRAM_ROLE_LETTER = 0x8,  /* Letters and digits join one another. */
    GRAM_ROLE_RETURN = 0xA,
    GRAM_ROLE_FEED = 0xB,
    GRAM_ROLE_DIGIT = 0xC,
    GRAM_ROLE_BITS = 4
};

/* White space that the masks propose as tokens, as for a rule `\s+` or for Go's line ends. Each mask is all ones or 0.
 */
typedef struct {
    bool is_kept, is_joined; /* Whether any of the first three is set, and any of the last four. */
    uint64_t blanks, returns, feeds;
    uint64_t blank_after_blank, end_after_blank, blank_after_end, end_after_end;
} GramSpacing;

/* A *situation* is a mode, whether its depth is 0, and a class of last token: all the context that a rule can ask for.
 * Those in which a run can be are numbered from 1. A token has a row of *moves*, one for each situation, so that the
 * inner loop is a DFA over tokens. Row 0 holds nowhere. */
enum { GRAM_NO_SITUATION = 0, GRAM_MAX_SITUATIONS = 128 };

/* What a token does beside changing the last token. */
enum { GRAM_COUNTS_DEPTH = 0x1, GRAM_POPS = 0x2, GRAM_PUSHES = 0x4 };

typedef struct {
    uint8_t situation; /* The next; or GRAM_NO_SITUATION, if the token is not proved here or has effects. */
    uint8_t size;      /* That of a GramToken, or 0 if the text is skipped here. */
    uint8_t effects;
    uint8_t last;  /* With effects: the class of the last token after it, */
    uint32_t push; /* and the mode that it enters. */
} GramMove;

static inline bool gram_move_holds(const GramMove *move) {
    return move->situation != GRAM_NO_SITUATION || move->effects != 0;
}

/* The fields that a token's text decides. The first two lie as in a GramToken. */
typedef struct {
    uint32_t kind, flags, value;
    uint16_t moves;   /* Where its row starts. */
    int16_t brackets; /* For layout: 1 opens a bracket, -1 closes one. */
} GramMeaning;

typedef struct {
    uint64_t key;
    /* The last eight bytes of a word of nine to sixteen, and otherwise 0. In one of the first 128 words: the bits to
     * set in a key with that first byte, so that case is ignored. */
    uint64_t ending;
    GramMeaning meaning;
} GramWord;

/* A word's *place* counts eight bytes at a time, which an address can be scaled by for nothing. */
enum { GRAM_WORD_SIZE = sizeof(GramWord) / sizeof(uint64_t) };

/* No token starts with NUL, so its word stands for the numbers that have digits, a point and digits. */
enum { GRAM_FRACTION = 0 };

/* Which escapes of hex digits a body may hold. */
enum {
    GRAM_BYTE_ESCAPES = 0x1,     /* \x41 */
    GRAM_GREEDY_ESCAPES = 0x2,   /* The same, if no third digit follows. */
    GRAM_UNICODE_ESCAPES = 0x4,  /* \u00e9, but for \uD800 and its like, */
    GRAM_SURROGATE_ESCAPES = 0x8 /* and those too. */
};

/* A form of comment or string: an opener, a body, and a closer or else the end of the line. */
typedef struct {
    uint64_t opener, closer; /* The first byte in the lowest bits. */
    GramByteSet plain;       /* The bytes of the body that need no second look. */
    GramByteSet escapes;     /* What may follow a backslash that is not plain. */
    GramByteSet paired;      /* Of a pair: the quote, and the plain bytes but line ends. */
    GramByteSet sequels;     /* What could make the match longer after its closer, as a suffix does. */
    uint32_t flags, value;
    uint16_t kind;
    uint16_t escaped_flags; /* Added by a backslash. */
    uint16_t moves;         /* One that holds nowhere hides the forms whose openers are shorter. */
    uint8_t opener_length, closer_length;
    uint8_t hex_escapes; /* A sum of GRAM_*_ESCAPES. */
    bool wide;           /* The body may hold any character beyond ASCII. */
    bool has_sequels;    /* Those beyond ASCII are then among them. */
    bool nests;          /* The opener means something inside the body. */
    bool ends_lines;     /* A line end inside may give a NEWLINE. */
    bool is_pair;        /* One quote opens it and closes it, so the masks can find it. */
} GramDelimiter;

typedef struct {
    bool on; /* Otherwise nothing is proved, and the rest is zero. */

    GramByteSet roles[GRAM_ROLE_BITS]; /* For each bit of a role, the bytes that have it. */
    uint8_t opener;                    /* This byte stops a block when one of SECOND follows: it may open a comment. */
    GramSpacing spacing;
    GramByteSet skipped; /* White space that gives no token, unless a NEWLINE is due. */
    GramByteSet symbols; /* The bytes that are SYMBOL or NUMERIC. */
    /* By ASCII byte: those that can be of one token with it. FIRST and SECOND join more than that, such as `=-`. */
    const GramByteSet *bonds;

    const uint8_t *situations; /* [mode_count][depth is 0, or more]: that in which the last token is of class 0. */
    const GramMove *moves;
    uint32_t mode_count, move_count;
    bool is_simple;       /* No token of the inner loop changes the situation or is skipped, and case counts. */
    bool starts_at_words; /* What is proved of a word holds only if no other stands right before it, as for `\bif`. */

    /* The first 128 words stand, by first byte, for all that are not listed. The rest are sorted by key. A text has
     * one for each of its meanings, and before those that have an ending stands one that holds nowhere. A word with no
     * key comes last. */
    const GramWord *words;
    const uint16_t *slots; /* Each the place of the first word of a key, or 0. */
    uint64_t multiplier;
    uint32_t word_count, slot_count, slot_shift;

    /* By first byte: GRAM_STARTS_NAME or GRAM_STARTS_NUMBER, if no other built-in scanner can beat that one. */
    uint8_t scanners[256];

    /* Those of one first byte stand together, longest opener first. */
    const GramDelimiter *delimiters;
    uint32_t delimiter_count;
    uint8_t delimiters_before[129]; /* By first byte: how many start with a lower one. */
    GramByteSet insignificant;      /* The first bytes of white space and of the delimiters that begin no line. */

    const bool *proved_rules; /* [rule_count], for `gram explain`: whether the tables hold any match of it. */
    uint32_t rule_count;
} GramVectorTables;

/* A token's key is its first eight bytes with ones after its end. The text is ASCII, so that a longer token can
 * spell its length in the top bits. */
extern const uint64_t gram_key_padding[GRAM_BLOCK_SIZE];

static inline uint32_t gram_vector_slot(const GramVectorTables *tables, uint64_t key) {
    return (uint32_t)(key * tables->multiplier >> tables->slot_shift);
}

#endif
