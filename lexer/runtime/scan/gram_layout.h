/* Layout (section 9). Only a language with indentation calls these. */
#ifndef GRAM_LAYOUT_H
#define GRAM_LAYOUT_H

#include "gram_step.h"

/* Whether a line end that wins as white space ends the logical line (9.1). It does not inside ( ) or a mode. */
static inline bool gram_layout_is_active(const GramLexer *lexer) {
    return lexer->layout.brackets == 0 && lexer->modes.count == 0;
}

/* Skips and measures the indent at the lexer's position (9.3, 9.4). One that reaches the end of an open window leaves
 * the lexer in GRAM_PHASE_INDENT, for the second to go on with. */
void gram_read_indent(GramLexer *lexer);
void gram_read_rest_of_indent(GramLexer *lexer);

/* Judges the indent at a line's first significant match (9.5). Returns whether an INDENT is due, and leaves the number
 * of DEDENTs in `lexer->dedents`. */
bool gram_judge_indent(GramLexer *lexer);

/* Counts a symbol that is a bracket (9.11). Returns false, and changes nothing, if it closes none. */
static inline bool gram_count_bracket(GramLexer *lexer, uint32_t symbol) {
    int64_t open = (int64_t)lexer->layout.brackets + lexer->language->symbols.brackets[symbol];
    if (open < 0)
        return false;
    lexer->layout.brackets = (uint32_t)open;
    return true;
}

#endif
