/* Choosing the match (2.5): the longest of the best rule and the built-in scanners' candidates. Part of gram_step.c.
 *
 * This has no effects: it reports nothing, calls no callback, and changes only the cache of failed states. The reader
 * tells afterwards whether it hit the end of the text.
 */
#ifndef GRAM_MATCH_H
#define GRAM_MATCH_H

#include "gram_context.h"
#include "gram_rule_scan.h"
#include "gram_rules.h"
#include "gram_scanners.h"

/* Python's backslash before a line end (9.12). */
static void scan_continuation(GramReader *reader, const uint8_t *at, GramLexeme *best) {
    if (!gram_accept_text(reader, &at, gram_text(&reader->language->layout.continuation, 0)))
        return;
    reader->irregular = true;
    const uint8_t *end = gram_line_end(reader, gram_next_unit(reader, at));
    if (!end)
        return;
    gram_offer(best, end, GRAM_KIND_CONTINUATION, 0, 0);
    gram_next_unit(reader, end); /* It dangles if the source ends here. */
}

static void scan_line_end(const GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const uint8_t *end = gram_line_end(reader, start);
    if (end)
        gram_offer(best, end, GRAM_KIND_LINE_END, 0, 0);
}

/* A space or a tab, or one beyond ASCII such as U+00A0. */
static void scan_blank(GramReader *reader, const uint8_t *at, GramLexeme *best) {
    if (*at < 0x80)
        gram_offer(best, at + 1, GRAM_KIND_SKIPPED, 0, 0);
    else if (gram_take_longest(reader, &at, &reader->language->wide_blanks) != GRAM_NONE)
        gram_offer(best, at, GRAM_KIND_SKIPPED, 0, 0);
}

/* In the order that breaks ties. Most first bytes give just one scanner a chance. */
static void scan_builtins(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    unsigned starts = reader->language->starts[*start];
    if (starts & GRAM_STARTS_COMMENT)
        gram_scan_comment(reader, start, best);
    if (starts & GRAM_STARTS_STRING)
        gram_scan_string(reader, start, best);
    if (starts & GRAM_STARTS_NUMBER)
        gram_scan_number(reader, start, best);
    if (starts & GRAM_STARTS_NAME)
        (reader->language->names.on ? gram_scan_name : gram_scan_bare_keyword)(reader, start, best);
    if (starts & GRAM_STARTS_CONTINUATION)
        scan_continuation(reader, start, best);
    if (starts & GRAM_STARTS_SYMBOL)
        gram_scan_symbol(reader, start, best);
    if (starts & GRAM_STARTS_LINE_END)
        scan_line_end(reader, start, best);
    if (starts & GRAM_STARTS_BLANK)
        scan_blank(reader, start, best);
}

/* Where nothing is a candidate, as at a $ in JSON, one unit is an ERROR (2.6). A mode with `otherwise` is left instead,
 * by an empty match (13.7). */
static void scan_stray_unit(const GramLexer *lexer, GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const GramMode *mode = &lexer->language->rules.modes[lexer->modes.now.mode];
    GramUnit unit = gram_source_unit(reader->language, start, reader->end);
    if (mode->pops_otherwise && unit.code != GRAM_ILL_FORMED) {
        *best = (GramLexeme){start, GRAM_KIND_POP, 0, 0, (GramDiagCode)mode->otherwise_code};
        return;
    }
    bool reports_itself = unit.code == GRAM_ILL_FORMED || (unit.code == 0 && reader->language->forbid_nul);
    gram_pass_byte(reader, start);
    gram_offer_error(best, start + unit.length, reports_itself ? GRAM_NO_CODE : GRAM_CODE_UNEXPECTED_CHARACTER);
}

/* Most first bytes start no rule, and one look at the DFA tells so. */
GRAM_INLINE bool may_start_rule(const GramLexer *lexer, uint32_t offset) {
    const GramRuleTables *tables = &lexer->language->rules;
    return tables->rule_count > 0 && gram_rule_next(tables, gram_start_state(lexer, gram_current_start(lexer), offset),
                                                    lexer->source[offset]) != GRAM_DEAD_STATE;
}

/* Moves past spaces that nothing but white space can match. Their steps would have no other effect. */
static inline void pass_plain_spaces(GramLexer *lexer) {
    const uint8_t *source = lexer->source;
    uint32_t offset = lexer->position.offset;
    if (offset == lexer->length || source[offset] != ' ' || lexer->language->starts[' '] != GRAM_STARTS_BLANK ||
        !gram_mode_has_builtins(lexer) || may_start_rule(lexer, offset))
        return;
    /* An anchor may tell the first space from the second, but not the second from the rest. */
    if (++offset < lexer->length && source[offset] == ' ' && !may_start_rule(lexer, offset))
        offset = (uint32_t)(gram_skip_spaces(source + offset, source + lexer->length) - source);
    lexer->position.offset = offset;
}

/* Returns the rule that has won, of whose match `best` then holds only the end; or else GRAM_RULE_NONE. */
static inline uint32_t gram_find_match(GramLexer *lexer, GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const GramRuleTables *tables = &lexer->language->rules;
    GramRuleMatch rule = {0, GRAM_RULE_NONE};
    *best = gram_no_lexeme(start);
    if (may_start_rule(lexer, lexer->position.offset))
        rule = gram_rule_match(lexer, reader, gram_current_start(lexer), lexer->position.offset);
    /* What a rule preempts is never scanned: that could take the whole source, again at each match (11.11). */
    if (gram_mode_has_builtins(lexer) && !(rule.length > 0 && tables->rules[rule.rule].preempt))
        scan_builtins(reader, start, best);
    if (rule.length > 0 && start + rule.length >= best->end) {
        best->end = start + rule.length;
        reader->irregular = true;
        return rule.rule;
    }
    if (best->end == start)
        scan_stray_unit(lexer, reader, start, best);
    return GRAM_RULE_NONE;
}

#endif
