/* Measuring and judging indents (9.3 to 9.9). */
#include "gram_layout.h"

#include "gram_bytes.h"

static void forget_indent(GramLayoutState *layout) {
    layout->width = layout->plain_width = 0;
    layout->has_tab = layout->has_space = false;
}

void gram_read_indent(GramLexer *lexer) {
    forget_indent(&lexer->layout);
    gram_read_rest_of_indent(lexer);
}

void gram_read_rest_of_indent(GramLexer *lexer) {
    const GramLanguage *language = lexer->language;
    GramLayoutState *layout = &lexer->layout;
    const uint8_t *at = lexer->source + lexer->position.offset, *end = lexer->source + lexer->length;
    while (at < end && language->classes[*at] & GRAM_CLASS_BLANK && (*at == ' ' || *at == '\t' || *at == '\f')) {
        const uint8_t *next = *at == ' ' ? gram_skip_spaces(at, end) : at + 1;
        uint64_t count = (uint64_t)(next - at);
        layout->width += *at == '\t' ? language->layout.tab_width - layout->width % language->layout.tab_width : count;
        layout->plain_width += count;
        layout->has_tab |= *at == '\t';
        layout->has_space |= *at == ' ';
        if (*at == '\f')
            forget_indent(layout); /* It starts anew. */
        at = next;
    }
    lexer->position.offset = (uint32_t)(at - lexer->source);
    lexer->phase = at == end && lexer->window.is_open ? GRAM_PHASE_INDENT : GRAM_PHASE_STEPPING;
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
