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
    uint64_t word, digit, numeric, first, second, rare, space, feeds, returns, wide;
} Roles;

typedef struct {
    uint64_t space;
    uint64_t joined;    /* Bytes that continue the token before them. */
    uint64_t unusual;   /* Bytes for which a token needs a scanner: the x of 0x1F, the point of .5, an accent. */
    uint64_t fractions; /* The byte after each number that has digits, a point and digits. */
    uint64_t stops;     /* Bytes from which the masks can no longer be trusted. */
} Masks;

/* The tokens of a block, up to its first stop. */
typedef struct {
    uint64_t starts, ends; /* An end is the byte after a token. There may be one start more than there are ends. */
    uint64_t unusual, fractions, feeds;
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
 *     RARE      " \       0    0    0   ?                               one    x
 *     BLANK     tab       0    0    1   0                                            x
 *     NUMERIC   .         0    0    1   1                  x      x      x
 *     SYMBOL    + ;       0    1    ?   ?                        two    one
 *     LETTER    a _       1    0    0   0     x
 *     RETURN    CR        1    0    1   0                                            x           x
 *     FEED      LF        1    0    1   1                                            x     x
 *     DIGIT     7         1    1    0   0     x     x
 *
 * A byte beyond ASCII has no role, and so no bit. It counts as part of a word.
 */
INLINE Roles read_roles(const MarkedBlock *block) {
    uint64_t one = mask_of(block->one), two = mask_of(block->two);
    uint64_t four = mask_of(block->four), eight = mask_of(block->eight);
    uint64_t line_ends = eight & two, blank_or_numeric = two & ~(four | eight);
    uint64_t space = line_ends | (blank_or_numeric & ~one);
    uint64_t wide = bytes_from(block->bytes, 0x80);
    return (Roles){
        .word = (eight & ~two) | wide,
        .digit = eight & four,
        .numeric = blank_or_numeric & one,
        .first = two & ~space,
        .second = one & ~eight,
        .rare = ~(eight | four | two | wide),
        .space = space,
        .feeds = line_ends & one,
        .returns = line_ends & ~one,
        .wide = wide,
    };
}

/* Marks every number but those of under twenty digits and nothing else, which cannot overflow. */
INLINE void mask_numbers(Masks *masks, const Roles *roles) {
    uint64_t digit = roles->digit;
    uint64_t after_number = (digit + (digit & ~(roles->word << 1))) & ~digit; /* The carry passes through the digits. */
    uint64_t more = after_number & (roles->word | roles->numeric);
    masks->joined |= after_number & roles->numeric;
    masks->unusual |= more | (roles->numeric & digit >> 1);
    if (SELDOM(count_bits(digit) >= 20)) {
        for (unsigned shift = 1; shift < 16; shift *= 2)
            digit &= digit >> shift;
        masks->unusual |= digit & digit >> 4;
    }
}

/* Makes a usual token of each 1.5 and 0.25, and with `minus` of each -1.5. Not of 01.5, nor of the 2.3 in 1.2.3. What
 * follows the fraction, as in 1.5e3, has made the token unusual already. */
INLINE void mask_fractions(Masks *masks, const Roles *roles, Block bytes, bool has_minus) {
    uint64_t digit = roles->digit, points = bytes_equal(bytes, '.');
    uint64_t firsts = digit & ~masks->joined & ~(points << 1) & ~(bytes_equal(bytes, '0') & digit >> 1);
    points &= (digit + firsts) & ~digit & digit >> 1;
    uint64_t signs = has_minus ? bytes_equal(bytes, '-') & ~masks->joined & firsts >> 1 : 0;
    uint64_t carried = digit + (points << 1);
    masks->fractions = carried & ~digit;
    masks->joined |= (signs | points) << 1;
    masks->unusual &= ~(signs | points | (digit & ~carried));
}

/* Makes tokens of the white space that the language keeps. A CR is never apart from its LF. */
INLINE void mask_spacing(Masks *masks, const Roles *roles, const GramSpacing *spacing) {
    uint64_t returns = roles->returns & spacing->returns, feeds = roles->feeds & spacing->feeds;
    masks->space &= ~(returns | feeds);
    masks->joined |= returns << 1 & feeds;
    if (!spacing->is_joined)
        return;
    uint64_t blanks = roles->space & ~(roles->returns | roles->feeds) & spacing->blanks, ends = returns | feeds;
    masks->space &= ~blanks;
    masks->joined |= blanks << 1 & ((blanks & spacing->blank_after_blank) | (ends & spacing->end_after_blank));
    masks->joined |= feeds << 1 & ((blanks & spacing->blank_after_end) | (ends & spacing->end_after_end));
    masks->joined |= (blanks | feeds) << 1 & roles->wide; /* `\s+` goes on over U+00A0. */
}

/* Makes one token of each pair of quotes that has only plain bytes between, and no prefix or suffix. */
INLINE void mask_strings(Masks *masks, const Roles *roles, const GramVectorState *state, const MarkedBlock *block) {
    uint64_t quotes = bytes_equal(block->bytes, state->quote);
    uint64_t open = running_parity(quotes); /* From an opening quote up to its closing one. */
    uint64_t suffixes = (quotes & ~open) << 1 & (roles->word | roles->rare);
    uint64_t stops_inside = ~mask_of(block->quoted) | (quotes & masks->joined);
    masks->stops = (masks->stops & ~quotes & ~open) | (stops_inside & open) | suffixes;
    masks->joined |= open << 1 | suffixes;
    masks->unusual &= ~open;
    masks->space &= ~open;
}

/* With layout a line end is a stop, so that a block never holds more than one line. */
INLINE Cuts cut_block(const Cursor *cursor, const MarkedBlock *block, bool has_layout) {
    const GramVectorTables *tables = cursor->tables;
    Roles roles = read_roles(block);
    /* A word is joined to a rare byte, such as a quote or a backslash, and so it is not proved. */
    Masks masks = {
        .space = roles.space,
        .joined = (roles.word << 1 & (roles.word | roles.rare)) | (roles.first << 1 & roles.second),
        .unusual = roles.wide,
        .stops = roles.rare | (has_layout ? roles.feeds | roles.returns : lone_returns(roles.returns, roles.feeds)),
    };
    if (tables->opener)
        masks.stops |= bytes_equal(block->bytes, tables->opener) & roles.second >> 1;
    mask_numbers(&masks, &roles);
    if (!has_layout && tables->spacing.is_kept)
        mask_spacing(&masks, &roles, &tables->spacing);
    if (cursor->lexer->vector.quote)
        mask_strings(&masks, &roles, &cursor->lexer->vector, block);
    if (SELDOM(masks.unusual & roles.numeric) && tables->words[GRAM_FRACTION].meaning.moves)
        mask_fractions(&masks, &roles, block->bytes, cursor->lexer->language->numbers.minus);
    uint32_t left = cursor->lexer->length - cursor->at.offset;
    if (SELDOM(left < GRAM_BLOCK_SIZE)) { /* More text may follow, so a token that touches the end is not proved. */
        masks.stops |= UINT64_C(1) << left;
        masks.joined |= (UINT64_C(1) << left) & ~masks.space << 1;
    }

    uint64_t stops = masks.stops | LAST_BIT;
    uint64_t borders = ~masks.joined & (stops ^ (stops - 1));
    return (Cuts){
        .starts = borders & ~masks.space,
        .ends = borders & ~masks.space << 1,
        .unusual = masks.unusual,
        .fractions = masks.fractions,
        .feeds = has_layout ? 0 : roles.feeds,
        .length = highest_bit(borders),
        .line_length = lowest_bit(roles.feeds | roles.returns | LAST_BIT),
        .stopped = masks.stops != 0,
    };
}

#endif
