/* One step (2.4): choose the match, apply layout, move past the match and give its token. */
#include "gram_layout.h"
#include "gram_rules.h"
#include "gram_scanners.h"

/* Choosing the match. */

/* Python's backslash before a line end (9.12). */
static void scan_continuation(GramReader *reader, const uint8_t *at, GramLexeme *best) {
    if (!gram_accept_text(reader, &at, gram_text(&reader->language->layout.continuation, 0)))
        return;
    reader->irregular = true;
    const uint8_t *end = gram_line_end(at, reader->end);
    if (end)
        gram_offer(best, end, GRAM_KIND_CONTINUATION, 0, 0);
}

/* In the order that breaks ties (2.5). Most first bytes give just one scanner a chance. */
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
    if (starts & GRAM_STARTS_BLANK)
        gram_offer(best, start + 1, GRAM_KIND_SKIPPED, 0, 0);
    if (starts & GRAM_STARTS_LINE_END)
        gram_offer(best, gram_line_end(start, reader->end), GRAM_KIND_LINE_END, 0, 0);
}

/* Tried last, because a rule that wins has effects; so it takes a tie here. */
static void scan_rules(GramLexer *lexer, GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const GramRuleTables *tables = &lexer->language->rules;
    uint32_t offset = lexer->position.offset;
    GramRuleMatch match =
        gram_rule_match(tables, &lexer->rules, lexer->rules.mode, lexer->source, lexer->length, offset);
    if (match.length == 0 || start + match.length < best->end)
        return;
    GramRuleOutcome outcome =
        gram_rule_finish(tables, &lexer->rules, lexer->source, lexer->length, offset, match, lexer->context);
    uint32_t kind = outcome.gives_token ? outcome.kind : GRAM_KIND_SKIPPED;
    *best = (GramLexeme){lexer->source + outcome.end, kind, outcome.flags, outcome.value, outcome.code};
    reader->irregular = true;
}

/* Where nothing is a candidate, as at a $ in JSON, one unit is an ERROR (2.6). */
static void scan_stray_unit(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    GramUnit unit = gram_read_unit(start, reader->end);
    bool reports_itself = unit.code == GRAM_ILL_FORMED || (unit.code == 0 && reader->language->forbid_nul);
    gram_pass_byte(reader, start);
    gram_offer_error(best, start + unit.length, reports_itself ? GRAM_NO_CODE : GRAM_CODE_UNEXPECTED_CHARACTER);
}

static void find_match(GramLexer *lexer, GramReader *reader, const uint8_t *start, GramLexeme *best) {
    *best = gram_no_lexeme(start);
    if (lexer->rules.mode == GRAM_MAIN_MODE)
        scan_builtins(reader, start, best);
    if (lexer->language->rules.rule_count > 0)
        scan_rules(lexer, reader, start, best);
    if (best->end == start)
        scan_stray_unit(reader, start, best);
}

/* Moving past it. */

static bool is_builtin(const GramLexeme *match, uint32_t kind) {
    return match->kind == kind && !(match->flags & GRAM_FLAG_RULE);
}

/* Reports what is said of the match (10.2), and returns the flags that this adds to its token. */
static uint32_t move_past(GramLexer *lexer, const GramLexeme *match, bool irregular) {
    uint32_t end = (uint32_t)(match->end - lexer->source);
    if (match->code != GRAM_NO_CODE)
        gram_report(lexer, match->code, lexer->position, end - lexer->position.offset);

    if (match->kind == GRAM_KIND_LINE_END) {
        lexer->position = (GramPosition){end, lexer->position.line + 1, end};
    } else if (!irregular) {
        lexer->position.offset = end;
    } else if (is_builtin(match, GRAM_TOKEN_STRING)) {
        return gram_advance_over_string(lexer, match);
    } else if (gram_advance(lexer, match->end) & GRAM_PASSED_SPLICE) {
        return match->kind == GRAM_TOKEN_ERROR || match->flags & GRAM_FLAG_RULE ? 0 : GRAM_FLAG_SPLICED;
    }
    return 0;
}

/* Giving tokens. A step writes its first token, and the lexer owes the rest. */

static void give_owed(GramLexer *lexer, GramToken *token) {
    if (lexer->dedents > 0) {
        lexer->dedents--;
        *token = (GramToken){GRAM_TOKEN_DEDENT, 0, lexer->held.start, 0, lexer->held.line, lexer->held.column, 0};
    } else if (lexer->phase == GRAM_PHASE_HOLDING) {
        *token = lexer->held;
        lexer->phase = lexer->stopped ? GRAM_PHASE_ENDING : GRAM_PHASE_STEPPING;
    } else {
        *token = gram_token_at(lexer->position, GRAM_TOKEN_EOF, 0);
        token->flags = lexer->stopped ? GRAM_FLAG_STOPPED : 0;
        lexer->phase = GRAM_PHASE_DONE;
    }
}

/* Puts an INDENT, or the DEDENTs that are owed, before the match's token. */
static void give_layout_first(GramLexer *lexer, GramToken *token, GramPosition start) {
    lexer->held = *token;
    lexer->phase = GRAM_PHASE_HOLDING;
    if (lexer->dedents > 0)
        give_owed(lexer, token);
    else
        *token = gram_token_at(start, GRAM_TOKEN_INDENT, 0);
}

/* Reports what is still open, and gives the last NEWLINE, the DEDENTs and EOF (2.8, 9.10). */
static void take_last_step(GramLexer *lexer, GramToken *token) {
    if (lexer->layout.dangling)
        gram_report(lexer, GRAM_CODE_DANGLING_CONTINUATION, lexer->position, 0);
    if (lexer->layout.brackets > 0)
        gram_report(lexer, GRAM_CODE_UNCLOSED_BRACKET, lexer->position, 0);
    if (lexer->rules.depth > 0)
        gram_report(lexer, GRAM_CODE_UNCLOSED_MODE, lexer->position, 0);

    lexer->phase = GRAM_PHASE_ENDING;
    lexer->dedents = lexer->layout.depth;
    lexer->held = gram_token_at(lexer->position, GRAM_TOKEN_NEWLINE, 0);
    if (lexer->layout.line_has_begun)
        *token = lexer->held;
    else
        give_owed(lexer, token);
}

/* Layout. */

static bool gives_token(uint32_t kind) {
    return kind < GRAM_KIND_CONTINUATION;
}

/* What layout does before the lexer moves past a match. Returns whether layout tokens go before the match's. */
static bool open_layout(GramLexer *lexer, GramLexeme *match) {
    bool significant = gives_token(match->kind) && match->kind != GRAM_TOKEN_COMMENT;
    bool indents = significant && !lexer->layout.line_has_begun && gram_judge_indent(lexer);
    if (is_builtin(match, GRAM_TOKEN_SYMBOL) && !gram_count_bracket(lexer, match->value))
        match->code = GRAM_CODE_UNMATCHED_BRACKET;
    return indents || lexer->dedents > 0;
}

/* What layout does after a line end or a continuation (9.2, 9.12). Returns the kind of token that the match gives. */
static uint32_t close_layout(GramLexer *lexer, uint32_t kind) {
    GramLayoutState *layout = &lexer->layout;
    if (kind == GRAM_KIND_CONTINUATION) {
        layout->dangling = lexer->position.offset == lexer->length;
        if (!layout->line_has_begun && layout->width == 0)
            gram_read_indent(lexer);
        else if (!layout->line_has_begun)
            layout->plain_width = layout->width;
    } else if (kind == GRAM_KIND_LINE_END && gram_layout_is_active(lexer)) {
        kind = layout->line_has_begun ? GRAM_TOKEN_NEWLINE : kind;
        layout->line_has_begun = false;
        gram_read_indent(lexer);
    }
    return kind;
}

static bool take_step(GramLexer *lexer, GramReader *reader, const uint8_t *start, GramToken *token) {
    bool has_layout = lexer->language->layout.on;
    GramLexeme match;
    find_match(lexer, reader, start, &match);
    uint32_t offset = (uint32_t)(start - lexer->source);
    GramPosition position = {offset, lexer->position.line, lexer->position.origin};
    bool layout_first = has_layout && open_layout(lexer, &match);
    uint32_t flags = match.flags | move_past(lexer, &match, reader->irregular);
    uint32_t kind = has_layout ? close_layout(lexer, match.kind) : match.kind;
    if (lexer->stopped)
        lexer->phase = GRAM_PHASE_ENDING;
    if (!gives_token(kind))
        return false;

    *token = gram_token_at(position, kind, (uint32_t)(match.end - start));
    token->flags = flags;
    token->value = match.value;
    if (layout_first)
        give_layout_first(lexer, token, position);
    return true;
}

bool gram_step(GramLexer *lexer, GramToken *token) {
    if (lexer->phase != GRAM_PHASE_STEPPING) {
        give_owed(lexer, token);
        return true;
    }
    GramReader reader = gram_reader(lexer);
    const uint8_t *start = gram_next_unit(&reader, lexer->source + lexer->position.offset);
    if (reader.irregular)
        gram_advance(lexer, start); /* Over the splices before the match (1.8). */
    if (start < reader.end)
        return take_step(lexer, &reader, start, token);
    take_last_step(lexer, token);
    return true;
}
