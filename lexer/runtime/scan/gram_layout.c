/* Measuring and judging indents (9.3 to 9.9). */
#include "gram_layout.h"

#include "gram_bytes.h"

void gram_read_indent(GramLexer *lexer) {
    const GramLanguage *language = lexer->language;
    uint32_t offset = lexer->position.offset, start = offset, tabs = 0;
    if (language->classes[' '] & GRAM_CLASS_BLANK) /* Most indents are nothing but spaces. */
        offset = (uint32_t)(gram_skip_spaces(lexer->source + offset, lexer->source + lexer->length) - lexer->source);
    uint64_t width = offset - start;
    for (; offset < lexer->length && language->classes[lexer->source[offset]] & GRAM_CLASS_BLANK; offset++) {
        uint8_t byte = lexer->source[offset];
        if (byte == ' ') {
            width++;
        } else if (byte == '\t') {
            width += language->layout.tab_width - width % language->layout.tab_width;
            tabs++;
        } else if (byte == '\f') {
            width = tabs = 0;
            start = offset + 1;
        } else {
            break;
        }
    }
    lexer->position.offset = offset;
    lexer->layout.width = width;
    lexer->layout.plain_width = offset - start;
    lexer->layout.has_tab = tabs > 0;
    lexer->layout.has_space = tabs < offset - start;
}

static void report_here(GramLexer *lexer, GramDiagCode code) {
    gram_report(lexer, code, lexer->position, 0);
}

static void push_level(GramLayoutState *layout) {
    layout->depth++;
    layout->widths[layout->depth] = layout->width;
    layout->plain_widths[layout->depth] = layout->plain_width;
}

static bool open_level(GramLexer *lexer) {
    const GramLayoutTables *options = &lexer->language->layout;
    GramLayoutState *layout = &lexer->layout;
    if (layout->depth == options->max_depth) {
        report_here(lexer, GRAM_CODE_TOO_DEEP);
        return false;
    }
    if (options->consistent_tabs && layout->plain_width <= layout->plain_widths[layout->depth])
        report_here(lexer, GRAM_CODE_INCONSISTENT_TABS);
    push_level(layout);
    return true;
}

/* With widths 0, 4 and 8 open, a width of 0 owes two DEDENTs; one of 6 is a bad dedent, and replaces the 8. */
static void close_levels(GramLexer *lexer) {
    GramLayoutState *layout = &lexer->layout;
    uint32_t depth_before = layout->depth;
    while (layout->widths[layout->depth] > layout->width)
        layout->depth--;
    if (layout->widths[layout->depth] < layout->width) {
        report_here(lexer, GRAM_CODE_BAD_DEDENT);
        push_level(layout);
    } else if (lexer->language->layout.consistent_tabs && layout->plain_widths[layout->depth] != layout->plain_width) {
        report_here(lexer, GRAM_CODE_INCONSISTENT_TABS);
    }
    lexer->dedents = depth_before - layout->depth;
}

bool gram_judge_indent(GramLexer *lexer) {
    GramLayoutState *layout = &lexer->layout;
    uint8_t mode = lexer->language->layout.mode;
    layout->line_has_begun = true;
    if ((mode == GRAM_INDENT_SPACES && layout->has_tab) || (mode == GRAM_INDENT_TABS && layout->has_space))
        report_here(lexer, GRAM_CODE_WRONG_INDENT);
    if (layout->width > layout->widths[layout->depth])
        return open_level(lexer);
    close_levels(lexer);
    return false;
}
