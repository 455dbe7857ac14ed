/* Layout (section 9), for the lines that report nothing. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_LAYOUT_H
#define GRAM_VECTOR_LAYOUT_H

#include "gram_layout.h"
#include "gram_vector_cursor.h"

/* A line end, the blank lines after it and the spaces that start the next line, as far as one block goes. */
typedef struct {
    uint64_t feeds;
    uint32_t length; /* 0 where no LF or CRLF stands. */
} Gap;

INLINE Gap measure_gap(const uint8_t *text) {
    Block block = load_block(text);
    uint64_t feeds = bytes_equal(block, '\n');
    uint64_t line_ends = feeds | (bytes_equal(block, '\r') & feeds >> 1);
    uint64_t blanks = (line_ends | bytes_equal(block, ' ')) & (0 - (line_ends & 1));
    Gap gap = {feeds, lowest_bit(~blanks | LAST_BIT)};
    HAVE_READY(gap.length);
    return gap;
}

/* Gives the NEWLINE if one is due, and reads the next indent. There must be room for a token. */
INLINE bool take_gap(Cursor *cursor, Gap gap) {
    GramLexer *lexer = cursor->lexer;
    GramLayoutState *layout = &lexer->layout;
    if (gap.length == 0)
        return false;
    if (SELDOM(!gram_layout_is_active(lexer))) {
        cursor->at = moved(cursor->at, gap.length, gap.feeds);
        return true;
    }
    if (layout->line_has_begun) {
        write_token(cursor->out++, cursor->at, GRAM_TOKEN_NEWLINE, 0, 2 - (gap.feeds & 1));
        follow_token(cursor, GRAM_TOKEN_NEWLINE, 0);
    }
    cursor->at = moved(cursor->at, gap.length, gap.feeds);

    layout->line_has_begun = false;
    layout->width = layout->plain_width = cursor->at.offset - cursor->at.origin;
    layout->has_space = layout->width > 0;
    layout->has_tab = false;
    if (SELDOM(lexer->language->classes[*text_at(cursor)] & GRAM_CLASS_BLANK || cursor->at.offset == lexer->length)) {
        lexer->position.offset = cursor->at.origin;
        gram_read_indent(lexer);
        cursor->at.offset = lexer->position.offset;
    }
    return true;
}

/* The highest level that is no wider than `width`. Only a second DEDENT costs a branch. */
INLINE uint32_t level_within(const GramLayoutState *layout, uint64_t width) {
    uint32_t level = layout->depth - (layout->widths[layout->depth] > width);
    while (SELDOM(layout->widths[level] > width))
        level--;
    return level;
}

INLINE bool has_wrong_blanks(const GramLayoutTables *options, const GramLayoutState *layout) {
    return (options->mode == GRAM_INDENT_SPACES && layout->has_tab) ||
           (options->mode == GRAM_INDENT_TABS && layout->has_space);
}

/* Gives the INDENT or the DEDENTs that are due, if nothing is to be reported and room is left for the line's first
 * token. */
INLINE bool begin_line(Cursor *cursor) {
    const GramLayoutTables *options = &cursor->lexer->language->layout;
    GramLayoutState *layout = &cursor->lexer->layout;
    if (layout->line_has_begun)
        return true;
    uint32_t depth = layout->depth;
    uint64_t width = layout->width, plain_width = layout->plain_width;
    bool indents = (width > layout->widths[depth]) & (plain_width > layout->plain_widths[depth]);
    uint32_t level = level_within(layout, width);
    bool is_known = (width == layout->widths[level]) & (plain_width == layout->plain_widths[level]);
    uint32_t count = depth - level + indents;
    level += indents;
    /* A sum, because compilers make two branches of an or, and neither can be foreseen. */
    if (indents + is_known == 0 || level > options->max_depth || room(cursor) <= count ||
        has_wrong_blanks(options, layout))
        return false;

    uint32_t kind = GRAM_TOKEN_DEDENT - indents * (GRAM_TOKEN_DEDENT - GRAM_TOKEN_INDENT);
    write_token(cursor->out, cursor->at, kind, 0, 0);
    for (uint32_t i = 1; SELDOM(i < count); i++)
        write_token(cursor->out + i, cursor->at, kind, 0, 0);
    cursor->out += count;
    layout->depth = level;
    layout->widths[level] = width;
    layout->plain_widths[level] = (uint32_t)plain_width;
    layout->line_has_begun = true;
    return true;
}

#endif
