/* Layout (section 9), for the lines that report nothing. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_LAYOUT_H
#define GRAM_VECTOR_LAYOUT_H

#include "gram_layout.h"
#include "gram_vector_cursor.h"

/* Skips up to 63 spaces, and returns their number. */
INLINE uint32_t pass_spaces(Cursor *cursor) {
    Block block = load_block(window(cursor->lexer, cursor->at.offset));
    uint32_t count = lowest_bit(~bytes_equal(block, ' ') | LAST_BIT);
    cursor->at.offset += count;
    return count;
}

INLINE void read_indent(Cursor *cursor) {
    GramLexer *lexer = cursor->lexer;
    uint32_t start = cursor->at.offset, width = pass_spaces(cursor);
    lexer->layout.width = lexer->layout.plain_width = width;
    lexer->layout.has_space = width > 0;
    lexer->layout.has_tab = false;
    if (lexer->language->classes[*window(lexer, cursor->at.offset)] & GRAM_CLASS_BLANK) {
        lexer->position.offset = start;
        gram_read_indent(lexer);
        cursor->at.offset = lexer->position.offset;
    }
}

/* Takes the line end at `text` and the next line's indent. There must be room for a token. */
INLINE void take_line_end(Cursor *cursor, const uint8_t *text) {
    GramLayoutState *layout = &cursor->lexer->layout;
    uint32_t length = text[0] == '\r' && text[1] == '\n' ? 2 : 1, end = cursor->at.offset + length;
    if (layout->brackets == 0 && layout->line_has_begun)
        *cursor->out++ = gram_token_at(cursor->at, GRAM_TOKEN_NEWLINE, length);
    cursor->at = (GramPosition){end, cursor->at.line + 1, end};
    if (layout->brackets > 0) {
        pass_spaces(cursor);
    } else {
        layout->line_has_begun = false;
        read_indent(cursor);
    }
}

/* The level that the line's indent comes to, or GRAM_NONE if that could report something. */
INLINE uint32_t level_of_indent(const GramLexer *lexer) {
    const GramLayoutTables *options = &lexer->language->layout;
    const GramLayoutState *layout = &lexer->layout;
    uint32_t level = layout->depth;
    if ((options->mode == GRAM_INDENT_SPACES && layout->has_tab) ||
        (options->mode == GRAM_INDENT_TABS && layout->has_space))
        return GRAM_NONE;
    if (layout->width > layout->widths[level])
        return level < options->max_depth && layout->plain_width > layout->plain_widths[level] ? level + 1 : GRAM_NONE;
    while (layout->widths[level] > layout->width)
        level--;
    return layout->widths[level] == layout->width && layout->plain_widths[level] == layout->plain_width ? level
                                                                                                        : GRAM_NONE;
}

/* Gives the INDENT or the DEDENTs that are due, if that leaves room for the line's first token. */
INLINE bool begin_line(Cursor *cursor) {
    GramLayoutState *layout = &cursor->lexer->layout;
    uint32_t level = level_of_indent(cursor->lexer);
    if (level == GRAM_NONE)
        return false;
    bool indents = level > layout->depth;
    uint32_t count = indents ? 1 : layout->depth - level;
    if (count >= (size_t)(cursor->limit - cursor->out))
        return false;
    for (; count > 0; count--)
        *cursor->out++ = gram_token_at(cursor->at, indents ? GRAM_TOKEN_INDENT : GRAM_TOKEN_DEDENT, 0);
    layout->depth = level;
    layout->widths[level] = layout->width;
    layout->plain_widths[level] = layout->plain_width;
    layout->line_has_begun = true;
    return true;
}

#endif
