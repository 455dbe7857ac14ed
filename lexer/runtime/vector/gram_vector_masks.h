/* Cuts a block into tokens by arithmetic on masks. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_MASKS_H
#define GRAM_VECTOR_MASKS_H

#include "gram_vector_cursor.h"

/* The part of the work that needs no integer register, so that it can be done for the next block while the tokens of
 * this one are given. */
typedef struct {
    Block bytes;
    Marks one, two, four, eight; /* The bits of the roles. */
    Marks quoted;
} MarkedBlock;

typedef struct {
    uint64_t word, digit, numeric, first, second, rare, space, feeds, returns;
} Roles;

typedef struct {
    uint64_t space;
    uint64_t joined;  /* Bytes that continue the token before them. */
    uint64_t numbers; /* Bytes that make their token more than a few digits. */
    uint64_t stops;   /* Bytes from which the masks can no longer be trusted. */
} Masks;

/* The tokens of a block, up to its first stop. */
typedef struct {
    uint64_t starts, ends; /* An end is the byte after a token. There may be one start more than there are ends. */
    uint64_t numbers, feeds;
    uint32_t length;      /* Up to the token that holds the stop, or else to the stop. */
    uint32_t line_length; /* Up to the first line end, or 63. */
    bool stopped;         /* By something other than the end of the block. */
} Cuts;

INLINE MarkedBlock mark_block(const Cursor *cursor, uint64_t offset) {
    const GramByteSet *roles = cursor->tables->roles;
    Block block = load_block(window(cursor->lexer, offset));
    return (MarkedBlock){block,
                         mark_bytes(block, &roles[0]),
                         mark_bytes(block, &roles[1]),
                         mark_bytes(block, &roles[2]),
                         mark_bytes(block, &roles[3]),
                         mark_bytes(block, &cursor->lexer->vector.quoted)};
}

/* Takes apart the codes of GRAM_ROLE_*. A ? is 0 or 1, and an x is a mask that has the byte.
 *
 *     role      in C    eight four two one   word digit numeric first second rare space feeds returns
 *     RARE      " @       0    0    0   ?                               one    x
 *     BLANK     tab       0    0    1   0                                            x
 *     NUMERIC   .         0    0    1   1                  x      x      x
 *     SYMBOL    + ;       0    1    ?   ?                        two    one
 *     LETTER    a _       1    0    0   0     x
 *     RETURN    CR        1    0    1   0                                            x           x
 *     FEED      LF        1    0    1   1                                            x     x
 *     DIGIT     7         1    1    0   0     x     x
 */
INLINE Roles read_roles(const MarkedBlock *block) {
    uint64_t one = mask_of(block->one), two = mask_of(block->two);
    uint64_t four = mask_of(block->four), eight = mask_of(block->eight);
    uint64_t line_ends = eight & two, blank_or_numeric = two & ~(four | eight);
    uint64_t space = line_ends | (blank_or_numeric & ~one);
    return (Roles){
        .word = eight & ~two,
        .digit = eight & four,
        .numeric = blank_or_numeric & one,
        .first = two & ~space,
        .second = one & ~eight,
        .rare = ~(eight | four | two),
        .space = space,
        .feeds = line_ends & one,
        .returns = line_ends & ~one,
    };
}

/* Marks every number but those of under sixteen digits and nothing else, which cannot overflow. */
INLINE void mask_numbers(Masks *masks, const Roles *roles) {
    uint64_t digit = roles->digit;
    uint64_t after_number = (digit + (digit & ~(roles->word << 1))) & ~digit; /* The carry passes through the digits. */
    uint64_t more = after_number & (roles->word | roles->numeric);
    masks->joined |= after_number & roles->numeric;
    masks->numbers = more | (roles->numeric & digit >> 1);
    if (SELDOM(count_bits(digit) >= 16)) {
        for (unsigned shift = 1; shift < 16; shift *= 2)
            digit &= digit >> shift;
        masks->numbers |= digit;
    }
}

/* Makes one token of each pair of quotes that has only plain bytes between. */
INLINE void mask_strings(Masks *masks, const GramVectorState *state, const MarkedBlock *block) {
    uint64_t quotes = bytes_equal(block->bytes, state->quote);
    uint64_t open = running_parity(quotes); /* From an opening quote up to its closing one. */
    uint64_t prefixed = quotes & masks->joined;
    uint64_t stops_inside = ~mask_of(block->quoted) | prefixed;
    masks->stops = (masks->stops & ~quotes & ~open) | (stops_inside & open);
    masks->joined |= open << 1;
    masks->numbers &= ~open;
    masks->space &= ~open;
}

/* With layout a line end is a stop, so that a block never holds more than one line. */
INLINE Cuts cut_block(const Cursor *cursor, const MarkedBlock *block, bool has_layout) {
    Roles roles = read_roles(block);
    /* A word is joined to a rare byte, such as a quote, a backslash or an accent, and so it is not proved. */
    Masks masks = {
        .space = roles.space,
        .joined = (roles.word << 1 & (roles.word | roles.rare)) | (roles.first << 1 & roles.second),
        .stops = roles.rare | (has_layout ? roles.feeds | roles.returns : lone_returns(roles.returns, roles.feeds)),
    };
    if (cursor->tables->opener)
        masks.stops |= bytes_equal(block->bytes, cursor->tables->opener) & roles.second >> 1;
    mask_numbers(&masks, &roles);
    if (cursor->lexer->vector.quote)
        mask_strings(&masks, &cursor->lexer->vector, block);

    uint64_t stops = masks.stops | LAST_BIT;
    uint64_t borders = ~masks.joined & (stops ^ (stops - 1));
    return (Cuts){
        .starts = borders & ~masks.space,
        .ends = borders & ~masks.space << 1,
        .numbers = masks.numbers,
        .feeds = has_layout ? 0 : roles.feeds,
        .length = highest_bit(borders),
        .line_length = lowest_bit(roles.feeds | roles.returns | LAST_BIT),
        .stopped = masks.stops != 0,
    };
}

#endif
