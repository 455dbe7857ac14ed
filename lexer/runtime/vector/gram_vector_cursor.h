/* Where a run stands, what it may read there, and how it moves. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_CURSOR_H
#define GRAM_VECTOR_CURSOR_H

#include "gram_bytes.h"
#include "gram_context.h"
#include "gram_vector_bits.h"

typedef struct {
    GramLexer *lexer;
    const GramVectorTables *tables;
    GramPosition at;
    GramToken *out, *limit; /* A run may write to a slot before it knows that a token is due, but never at `limit`. */
    uint32_t situation;
    uint32_t first_situation; /* Of this mode and depth. The lexer's `last` is out of date, and is the difference. */
} Cursor;

/* Reads the situation from the lexer. Returns whether a run can be in it. */
INLINE bool enter_situation(Cursor *cursor) {
    cursor->first_situation = gram_first_situation(cursor->lexer);
    cursor->situation = cursor->first_situation + cursor->lexer->last;
    return cursor->first_situation != GRAM_NO_SITUATION;
}

INLINE void store_last_token(const Cursor *cursor) {
    cursor->lexer->last = cursor->situation - cursor->first_situation;
}

INLINE bool is_newline_due(const Cursor *cursor) {
    store_last_token(cursor);
    return gram_newline_is_due(cursor->lexer);
}

INLINE const GramMove *move_here(const Cursor *cursor, uint32_t row) {
    return &cursor->tables->moves[row + cursor->situation];
}

/* The move of a token that has no row, since a scanner gave it. It is no comment, and no symbol. */
INLINE void follow_token(Cursor *cursor, uint32_t kind, uint32_t value) {
    if (!cursor->lexer->language->context.classes)
        return;
    gram_note_last_token(cursor->lexer, kind, value);
    cursor->situation = cursor->first_situation + cursor->lexer->last;
}

INLINE size_t room(const Cursor *cursor) {
    return (size_t)(cursor->limit - cursor->out);
}

INLINE bool has_room(const Cursor *cursor) {
    return cursor->out < cursor->limit;
}

/* The stores are volatile only to keep a compiler from gathering them into a vector, which is slower. */
INLINE void write_token(volatile GramToken *token, GramPosition at, uint32_t kind, uint32_t flags, uint32_t length) {
    token->kind = kind;
    token->flags = flags;
    token->start = at.offset;
    token->length = length;
    token->line = at.line;
    token->column = at.offset - at.origin;
    token->value = 0;
}

/* The text at `offset`, from which GRAM_WINDOW_SIZE bytes may be read. It may lie up to a block past the source. */
INLINE const uint8_t *window(const GramLexer *lexer, uint64_t offset) {
    const GramVectorState *state = &lexer->vector;
    return SELDOM(offset >= state->tail_start) ? state->tail + (offset - state->tail_start) : lexer->source + offset;
}

INLINE const uint8_t *text_at(const Cursor *cursor) {
    return window(cursor->lexer, cursor->at.offset);
}

/* Whether `text` starts with the `length` bytes of `marker`, which are one to eight. */
INLINE bool starts_with(const uint8_t *text, uint64_t marker, uint32_t length) {
    return (gram_load_word(text) ^ marker) << (64 - 8 * length) == 0;
}

/* A run counts lines by their LFs, so it stops at a CR that has none after it in the block. */
INLINE uint64_t lone_returns(uint64_t returns, uint64_t feeds) {
    return returns & ~(feeds >> 1);
}

/* The bits of `mask` after the last LF. */
INLINE uint64_t on_last_line(uint64_t mask, uint64_t feeds) {
    return feeds ? mask >> highest_bit(feeds) : mask;
}

/* Moves over the first `length` bytes of ASCII text, whose LFs are all in its first block, without a branch. */
INLINE GramPosition moved(GramPosition at, uint32_t length, uint64_t feeds) {
    uint64_t passed = length < GRAM_BLOCK_SIZE ? bits_below(feeds, length) : feeds;
    uint32_t block_end = at.offset + GRAM_BLOCK_SIZE;
    return (GramPosition){at.offset + length, at.line + count_bits(passed),
                          block_end - leading_zeros_or(passed, block_end - at.origin)};
}

#endif
