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
 * of a table then gives its kind and value, or says that it is not proved. At a stop the run searches for the end of a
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

INLINE bool has_room(const Cursor *cursor) {
    return cursor->out < cursor->limit;
}

INLINE void run_without_layout(Cursor *cursor) {
    while (has_room(cursor)) {
        if (take_block(cursor, false) || !has_room(cursor))
            continue;
        if (!take_delimited(cursor, find_opener(cursor->tables, window(cursor->lexer, cursor->at.offset))))
            return;
    }
}

INLINE bool is_significant(const GramDelimiter *form) {
    return !form || (form->kind != GRAM_NO_TOKEN && form->kind != GRAM_TOKEN_COMMENT);
}

/* Takes blank lines and comments, up to a match that is significant if it is proved at all. */
INLINE bool take_empty_lines(Cursor *cursor) {
    while (has_room(cursor)) {
        const uint8_t *text = window(cursor->lexer, cursor->at.offset);
        if (!gram_byte_set_has(&cursor->tables->insignificant, text[0]))
            return true;
        const GramDelimiter *form = find_opener(cursor->tables, text);
        if (text[0] == '\n' || text[0] == '\r')
            take_line_end(cursor, text);
        else if (is_significant(form) || !take_delimited(cursor, form))
            return false;
    }
    return false;
}

/* Takes the rest of a logical line that has begun. Returns whether it got to the end. */
INLINE bool take_line(Cursor *cursor) {
    while (cursor->lexer->layout.line_has_begun) {
        if (take_block(cursor, true))
            continue;
        if (!has_room(cursor))
            return false;
        const uint8_t *text = window(cursor->lexer, cursor->at.offset);
        if (text[0] == '\n' || text[0] == '\r')
            take_line_end(cursor, text);
        else if (!take_delimited(cursor, find_opener(cursor->tables, text)))
            return false;
    }
    return true;
}

INLINE void run_with_layout(Cursor *cursor) {
    GramLayoutState *layout = &cursor->lexer->layout;
    GramToken *line_start = NULL, *first_token = NULL;
    uint32_t depth_before = 0;
    while (take_line(cursor) && take_empty_lines(cursor)) {
        GramToken *out = cursor->out;
        uint32_t depth = layout->depth;
        if (!begin_line(cursor))
            return;
        line_start = out;
        first_token = cursor->out;
        depth_before = depth;
    }
    /* A line's layout tokens belong to the step of its first token. If that is not proved, they go back with it. */
    if (cursor->out == first_token) {
        cursor->out = line_start;
        layout->depth = depth_before;
        layout->line_has_begun = false;
    }
}

INLINE size_t run_blocks(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    Cursor cursor = {lexer, &lexer->language->vector, lexer->position, tokens, tokens + capacity};
    if (lexer->language->layout.on)
        run_with_layout(&cursor);
    else
        run_without_layout(&cursor);
    lexer->position = cursor.at;
    if (has_room(&cursor))
        lexer->vector.unproved = cursor.at.offset;
    return (size_t)(cursor.out - tokens);
}

#endif
