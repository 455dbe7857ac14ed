/* Cuts a block into tokens, with no branch on what it holds. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_MASKS_H
#define GRAM_VECTOR_MASKS_H

#include "gram_vector_cursor.h"

typedef struct {
    uint64_t space;
    uint64_t joined; /* Bytes that continue the token before them. */
    uint64_t stops;  /* Bytes at which the masks can no longer be trusted. */
} Masks;

/* The tokens of a block, up to its first stop. */
typedef struct {
    uint64_t starts, ends; /* An end is the byte after a token. There may be one start more than there are ends. */
    uint64_t line_ends;
    uint32_t length; /* Up to the token that holds the stop, or else to the stop. */
    bool stopped;    /* By something other than the end of the block. */
} Cuts;

/* Each bit becomes the parity of the bits up to it. */
INLINE uint64_t running_parity(uint64_t mask) {
    mask ^= mask << 1;
    mask ^= mask << 2;
    mask ^= mask << 4;
    mask ^= mask << 8;
    mask ^= mask << 16;
    return mask ^ mask << 32;
}

/* Stops at every number but a run of fewer than sixteen digits, which cannot overflow. */
INLINE void mask_numbers(Masks *masks, const GramVectorTables *tables, Block block, uint64_t word) {
    uint64_t digit = bytes_in(block, &tables->digit), numeric = bytes_in(block, &tables->numeric);
    uint64_t after_number = (digit + (digit & ~(word << 1))) & ~digit; /* The carry runs through the digits. */
    uint64_t more = after_number & (word | numeric);
    uint64_t many = digit & digit >> 1;
    many &= many >> 2;
    many &= many >> 4;
    many &= many >> 8;
    masks->joined |= more;
    masks->stops |= more | many | (numeric & digit >> 1);
}

/* Makes one token of each pair of quotes that has only plain bytes between. */
INLINE void mask_strings(Masks *masks, const GramDelimiter *form, Block block) {
    uint64_t quotes = bytes_equal(block, (uint8_t)form->opener);
    uint64_t open = running_parity(quotes); /* From an opening quote up to its closing one. */
    uint64_t body = open & ~quotes, prefixed = open & quotes & masks->joined;
    masks->stops = (masks->stops & ~(open | quotes)) | (body & ~bytes_in(block, &form->plain)) | prefixed;
    masks->joined |= open << 1;
    masks->space &= ~open;
}

INLINE Masks mask_block(const Cursor *cursor, Block block) {
    const GramVectorTables *tables = cursor->tables;
    uint64_t word = bytes_in(block, &tables->word), rare = ~bytes_in(block, &tables->common);
    Masks masks = {bytes_in(block, &tables->space), word << 1 & (word | rare), rare};
    if (tables->has_joins)
        masks.joined |= bytes_in(block, &tables->first) << 1 & bytes_in(block, &tables->second);
    if (tables->has_digits)
        mask_numbers(&masks, tables, block, word);
    if (cursor->lexer->vector.quote)
        mask_strings(&masks, &tables->delimiters[cursor->lexer->vector.quote - 1], block);
    return masks;
}

/* With layout a line end is a stop, so that a block never holds more than one line. */
INLINE Cuts cut_block(const Cursor *cursor, const uint8_t *text, bool has_layout) {
    Block block = load_block(text);
    Masks masks = mask_block(cursor, block);
    if (has_layout)
        masks.stops |= bytes_equal(block, '\n') | bytes_equal(block, '\r');
    uint64_t stops = masks.stops | LAST_BIT;
    uint64_t borders = ~masks.joined & (stops ^ (stops - 1));
    return (Cuts){
        .starts = borders & ~masks.space,
        .ends = borders & ~masks.space << 1,
        .line_ends = has_layout ? 0 : find_line_ends(text, block),
        .length = highest_bit(borders),
        .stopped = masks.stops != 0,
    };
}

#endif
