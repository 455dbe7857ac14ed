/* The vector path: takes the steps that the tables prove simple, many at a time, and stops before any other.
 *
 * A lexer that branches on each token's class spends most of its time on the branches that the processor guesses
 * wrong. This one reads 64 bytes at a time and turns each set of bytes into a mask of 64 bits:
 *
 *     text      n += f(x, "a b"); @
 *     space     .1..1....1.......1.
 *     joined    ...1.......1111....     continues the token before it
 *     stops     ..................1     the masks do not know this byte
 *
 * Starts and ends follow by shifts, and lines and columns by counting bits. The masks only propose a token. One probe
 * of a table then gives its kind and value, or says that it is not proved. A number that is more than a few digits
 * goes to the exact scanner's own function. At a stop the run searches for the end of a
 * comment or string, or takes a line end; the next block starts right after it.
 *
 * Everything else is left to gram_step, so a run never reports a diagnostic or calls a callback.
 *
 * A file includes this after it has defined INLINE and the block operations; see gram_vector_portable.c.
 */
#ifndef GRAM_VECTOR_RUN_H
#define GRAM_VECTOR_RUN_H

#include "gram_vector_delimited.h"
#include "gram_vector_layout.h"
#include "gram_vector_tokens.h"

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

INLINE void run_without_layout(Cursor *cursor) {
    do
        take_blocks(cursor);
    while (has_room(cursor) && (take_delimited(cursor, find_opener(cursor)) || take_splice(cursor)));
}

INLINE bool is_significant(const GramDelimiter *form) {
    return form->kind != GRAM_NO_TOKEN && form->kind != GRAM_TOKEN_COMMENT;
}

/* Takes blank lines and comments, up to a match that is significant if it is proved at all. */
INLINE bool take_empty_lines(Cursor *cursor) {
    while (has_room(cursor)) {
        const uint8_t *text = text_at(cursor);
        if (USUALLY(!gram_byte_set_has(&cursor->tables->insignificant, text[0])) ||
            cursor->lexer->layout.line_has_begun)
            return true;
        const GramDelimiter *form = find_opener(cursor);
        bool taken = form ? !is_significant(form) && take_delimited(cursor, form) : take_gap(cursor, measure_gap(text));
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
        if (SELDOM(!has_room(cursor)))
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
    Cursor cursor = {lexer, &lexer->language->vector, lexer->position, tokens, tokens + capacity};
    if (lexer->language->layout.on)
        run_with_layout(&cursor);
    else
        run_without_layout(&cursor);
    lexer->position = cursor.at;
    return (size_t)(cursor.out - tokens);
}

#endif
