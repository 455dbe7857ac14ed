/* The vector path: takes the steps that the tables prove simple, many at a time, and stops before any other.
 *
 * A lexer that branches on each token's class spends most of its time on the branches that the processor guesses
 * wrong. This one reads 64 bytes at a time and turns each set of bytes into a mask of 64 bits:
 *
 *     text      n += f(0x1F, "a b"); \
 *     space     .1..1.......1.......1.
 *     joined    ...1....111...1111....     continues the token before it
 *     unusual   ........1.............     its token needs a scanner
 *     stops     .....................1     the masks do not know this byte
 *
 * Starts and ends follow by shifts, and lines and columns by counting bits. The masks only propose a token. It is then
 * proved in the cheapest way that works:
 *
 *     gram_vector_tokens.h      One probe of a table gives its kind and value, and whether they hold in this context.
 *     gram_vector_retries.h     A long word, or one that changes the mode, takes a second probe. `=-` takes a second
 *                               cut. 0x1F and `größe` go to the exact scanner's own functions.
 *     gram_vector_delimited.h   At a stop the run searches for the end of a comment or string,
 *     gram_vector_layout.h      or takes a line end and an indent. The next block starts right after it.
 *
 * Everything else is left to gram_step, so a run never reports a diagnostic or calls a callback. Nor does it take a
 * step that more text after the end of the source could change.
 *
 * A file includes this after it has defined INLINE and the block operations; see gram_vector_portable.c.
 */
#ifndef GRAM_VECTOR_RUN_H
#define GRAM_VECTOR_RUN_H

#include "gram_vector_delimited.h"
#include "gram_vector_layout.h"
#include "gram_vector_retries.h"

/* Ends the cuts where the caller's array is full. */
INLINE void fit_cuts(Cuts *cuts, size_t count) {
    if (count_bits(cuts->ends) <= count)
        return;
    uint64_t surplus = cuts->ends;
    for (; count > 0; count--)
        surplus &= surplus - 1;
    cuts->ends ^= surplus;
    cuts->length = highest_bit(cuts->ends | 1);
    cuts->stopped = true;
}

/* As at the `if` of `1if`. */
INLINE bool is_within_word(const Cursor *cursor) {
    return gram_before(cursor->lexer, cursor->at.offset) == GRAM_BEFORE_WORD &&
           gram_before_ascii(*text_at(cursor)) == GRAM_BEFORE_WORD;
}

/* Gives the tokens of one block and moves past them. Returns whether another block can go on from there. */
INLINE bool take_cuts(Cursor *cursor, Cuts cuts, bool has_layout) {
    if (SELDOM(cursor->tables->starts_at_words) && is_within_word(cursor))
        return false;
    if (SELDOM(room(cursor) < GRAM_BLOCK_SIZE))
        fit_cuts(&cuts, room(cursor));
    uint32_t start = cursor->at.offset;
    do
        give_known_tokens(cursor, &cuts, text_at(cursor), has_layout);
    while (SELDOM(cuts.ends) && retry(cursor, &cuts, text_at(cursor)));

    if (cuts.ends) {
        cursor->at = moved(cursor->at, lowest_bit(cuts.starts), cuts.feeds);
        return false;
    }
    cursor->at = moved(cursor->at, cuts.length, cuts.feeds);
    return !cuts.stopped && cursor->at.offset != start;
}

/* Whether there is room for a token, and the mode is still one that the tables know. */
INLINE bool can_go_on(const Cursor *cursor) {
    return has_room(cursor) && cursor->first_situation != GRAM_NO_SITUATION;
}

/* Skips a backslash and a line end between tokens (1.8). No language has both splices and layout. */
INLINE bool take_splice(Cursor *cursor) {
    const GramLexer *lexer = cursor->lexer;
    const uint8_t *at = lexer->source + cursor->at.offset, *source_end = lexer->source + lexer->length;
    const uint8_t *end =
        lexer->language->splices && at < source_end ? gram_splice_end(lexer->language, at, source_end) : NULL;
    if (!end)
        return false;
    uint32_t offset = (uint32_t)(end - lexer->source);
    cursor->at = (GramPosition){offset, cursor->at.line + 1, offset};
    return true;
}

/* Takes blocks up to a stop. */
INLINE void take_blocks(Cursor *cursor) {
    MarkedBlock block = mark_block(cursor, cursor->at.offset);
    for (;;) {
        Cuts cuts = cut_block(cursor, &block, false);
        uint32_t next = cursor->at.offset + cuts.length;
        block = mark_block(cursor, next);
        if (!take_cuts(cursor, cuts, false))
            return;
        if (SELDOM(cursor->at.offset != next)) /* A number has ended the block early. */
            block = mark_block(cursor, cursor->at.offset);
    }
}

/* Skips white space as far as one block goes, which costs far less than cutting the block. */
INLINE void skip_space(Cursor *cursor) {
    Block block = load_block(text_at(cursor));
    uint64_t feeds = bytes_equal(block, '\n');
    uint64_t space =
        mask_of(mark_bytes(block, &cursor->tables->skipped)) & ~lone_returns(bytes_equal(block, '\r'), feeds);
    cursor->at = moved(cursor->at, lowest_bit(~space | LAST_BIT), feeds);
}

/* Takes what stands at a stop. A line comment is mostly followed by another, so those are taken together. */
INLINE bool take_stop(Cursor *cursor) {
    const GramDelimiter *form = find_opener(cursor);
    if (!form)
        return take_splice(cursor);
    do {
        if (!take_delimited(cursor, form))
            return false;
        if (form->closer_length > 0 || !has_room(cursor) || is_newline_due(cursor))
            return true;
        skip_space(cursor);
    } while ((form = find_opener(cursor)) != NULL);
    return true;
}

INLINE void run_without_layout(Cursor *cursor) {
    do
        take_blocks(cursor);
    while (can_go_on(cursor) && take_stop(cursor));
}

INLINE bool is_significant(const Cursor *cursor, const GramDelimiter *form) {
    return move_here(cursor, form->moves)->size != 0 && form->kind != GRAM_TOKEN_COMMENT;
}

/* Takes blank lines and comments, up to a match that is significant if it is proved at all. */
INLINE bool take_empty_lines(Cursor *cursor) {
    while (has_room(cursor)) {
        const uint8_t *text = text_at(cursor);
        if (USUALLY(!gram_byte_set_has(&cursor->tables->insignificant, text[0])) ||
            cursor->lexer->layout.line_has_begun)
            return true;
        const GramDelimiter *form = find_opener(cursor);
        bool taken =
            form ? !is_significant(cursor, form) && take_delimited(cursor, form) : take_gap(cursor, measure_gap(text));
        if (!taken)
            return false;
    }
    return false;
}

/* Takes the rest of a line, and moves to the next. */
INLINE bool take_line(Cursor *cursor, MarkedBlock block) {
    for (;; block = mark_block(cursor, cursor->at.offset)) {
        Cuts cuts = cut_block(cursor, &block, true);
        /* Most blocks end with their line. Measured now, the gap is known by the time that the tokens are given. */
        uint64_t line_end = (uint64_t)cursor->at.offset + cuts.line_length;
        Gap gap = measure_gap(window(cursor->lexer, line_end));
        if (SELDOM(take_cuts(cursor, cuts, true)))
            continue;
        if (SELDOM(!can_go_on(cursor)))
            return false;
        if (USUALLY(cursor->at.offset == line_end) && USUALLY(gap.length > 0))
            return take_gap(cursor, gap);
        if (!take_delimited(cursor, find_opener(cursor)))
            return false;
        if (gram_is_cr_or_lf(*text_at(cursor)) && has_room(cursor))
            return take_gap(cursor, measure_gap(text_at(cursor)));
    }
}

INLINE void run_with_layout(Cursor *cursor) {
    GramLayoutState *layout = &cursor->lexer->layout;
    while (take_empty_lines(cursor)) {
        MarkedBlock block = mark_block(cursor, cursor->at.offset); /* Under way while the indent is judged. */
        GramToken *line_start = cursor->out;
        uint32_t depth = layout->depth;
        bool had_begun = layout->line_has_begun;
        if (SELDOM(!begin_line(cursor)))
            return;
        const GramToken *first_token = cursor->out;
        if (take_line(cursor, block))
            continue;
        /* Layout tokens belong to the step of the line's first token. If that is not proved, they go back with it. */
        if (cursor->out == first_token) {
            cursor->out = line_start;
            layout->depth = depth;
            layout->line_has_begun = had_begun;
        }
        return;
    }
}

INLINE size_t run_blocks(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    Cursor cursor = {lexer, &lexer->language->vector, lexer->position, tokens, tokens + capacity, 0, 0};
    enter_situation(&cursor);
    if (lexer->language->layout.on)
        run_with_layout(&cursor);
    else
        run_without_layout(&cursor);
    lexer->position = cursor.at;
    store_last_token(&cursor);
    return (size_t)(cursor.out - tokens);
}

#endif
