/* One step (2.4): choose the match, apply layout, move past the match and give its token. */
#include "gram_layout.h"
#include "gram_match.h"
#include "gram_window.h"

/* Moving past a match. */

static bool is_builtin(const GramLexeme *match, uint32_t kind) {
    return match->kind == kind && !(match->flags & GRAM_FLAG_RULE);
}

/* Reports what is said of the match (10.2), and returns the flags that this adds to its token. */
GRAM_INLINE uint32_t move_past(GramLexer *lexer, const GramLexeme *match, bool irregular) {
    uint32_t end = (uint32_t)(match->end - lexer->source);
    if (match->code != GRAM_NO_CODE)
        gram_report(lexer, match->code, lexer->position, end - lexer->position.offset);

    if (match->kind == GRAM_KIND_LINE_END) {
        lexer->position = (GramPosition){end, lexer->position.line + 1, end};
    } else if (!irregular) {
        lexer->position.offset = end;
    } else if (is_builtin(match, GRAM_TOKEN_STRING) || match->flags & GRAM_FLAG_AS_STRING) {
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
    lexer->phase = GRAM_PHASE_ENDING;
    if (lexer->layout.dangling)
        gram_report(lexer, GRAM_CODE_DANGLING_CONTINUATION, lexer->position, 0);
    if (lexer->waiting.count > 0)
        gram_report(lexer, GRAM_CODE_UNCLOSED_DELIMITER, lexer->position, 0);
    if (lexer->layout.brackets > 0)
        gram_report(lexer, GRAM_CODE_UNCLOSED_BRACKET, lexer->open_bracket.start, lexer->open_bracket.length);
    if (lexer->modes.count > 0)
        gram_report(lexer, GRAM_CODE_UNCLOSED_MODE, lexer->open_mode.start, lexer->open_mode.length);

    lexer->dedents = lexer->layout.depth;
    lexer->held = gram_token_at(lexer->position, GRAM_TOKEN_NEWLINE, 0);
    if (lexer->layout.line_has_begun || gram_newline_is_due(lexer))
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
    if (lexer->layout.brackets == 0) /* If this match opens none, nobody asks. */
        lexer->open_bracket = gram_extent_to(lexer, match->end);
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

/* Context. */

/* The line end in white space or in a comment that gives a NEWLINE by `newline_after` (13.4), or NULL. */
static const uint8_t *due_line_end(const GramLexer *lexer, const GramReader *reader, const GramLexeme *match) {
    bool is_space = match->kind == GRAM_KIND_LINE_END || match->kind == GRAM_KIND_SKIPPED;
    if (!gram_newline_is_due(lexer) || !(is_space || match->kind == GRAM_TOKEN_COMMENT))
        return NULL;
    return gram_find_line_end(reader, lexer->source + lexer->position.offset, match->end);
}

/* Moves past a match that holds `line_end`, and gives a NEWLINE for that: before a comment that is kept. */
static void give_newline(GramLexer *lexer, const GramLexeme *match, const uint8_t *line_end, GramToken *token) {
    bool is_kept = match->kind == GRAM_TOKEN_COMMENT;
    GramReader reader = gram_reader(lexer);
    if (match->kind == GRAM_KIND_SKIPPED)
        gram_advance(lexer, line_end);
    GramExtent rest = gram_extent_to(lexer, is_kept ? match->end : gram_line_end(&reader, line_end));
    *token = gram_token_at(rest.start, GRAM_TOKEN_NEWLINE, is_kept ? 0 : rest.length);
    move_past(lexer, match, true);
    gram_note_last_token(lexer, GRAM_TOKEN_NEWLINE, 0);
    lexer->held = gram_token_at(rest.start, GRAM_TOKEN_COMMENT, rest.length);
    lexer->phase = is_kept ? GRAM_PHASE_HOLDING : lexer->stopped ? GRAM_PHASE_ENDING : GRAM_PHASE_STEPPING;
}

/* `mark` is that of the rule whose match this is, or 0. */
static void follow_match(GramLexer *lexer, const GramLexeme *match, uint32_t kind, uint32_t mark) {
    const uint16_t *classes = lexer->language->context.classes;
    if (mark != 0 && classes)
        lexer->last = classes[mark];
    else if (gives_token(kind))
        gram_note_last_token(lexer, kind, match->value);
    if (is_builtin(match, GRAM_TOKEN_SYMBOL))
        gram_count_depth(lexer, match->value);
    else if (kind == GRAM_KIND_POP)
        gram_pop_mode(&lexer->modes);
}

/* The steps. Each returns whether it wrote `token`. */

static bool pause_before(GramLexer *lexer, const GramReader *reader) {
    gram_pause(lexer, reader);
    return false;
}

/* Skips a byte order mark (1.3), unless it is too early to tell, and reads the first indent. */
static void begin_text(GramLexer *lexer) {
    static const uint8_t mark[] = {0xEF, 0xBB, 0xBF};
    uint32_t offset = lexer->position.offset, length = 0;
    while (length < sizeof mark && offset + length < lexer->length && lexer->source[offset + length] == mark[length])
        length++;
    if (length == sizeof mark) {
        lexer->window.first = lexer->position.offset += length;
        lexer->position.origin += length;
    } else if (offset + length == lexer->length && lexer->window.is_open) {
        return;
    }
    lexer->phase = GRAM_PHASE_STEPPING;
    if (lexer->language->layout.on)
        gram_read_indent(lexer);
}

/* The body of a here-document is no last token, and no language has both it and layout (14.4). */
static bool take_body_step(GramLexer *lexer, GramReader *reader, GramToken *token) {
    GramLexeme match;
    gram_take_body(lexer, reader, &match);
    if (gram_must_wait(lexer, reader))
        return pause_before(lexer, reader);
    lexer->waiting.is_due = lexer->waiting.count > 0;
    GramExtent body = gram_extent_to(lexer, match.end);
    *token = gram_token_at(body.start, match.kind, body.length);
    token->flags = match.flags | move_past(lexer, &match, true);
    token->value = match.value;
    if (lexer->stopped)
        lexer->phase = GRAM_PHASE_ENDING;
    return true;
}

static bool take_step(GramLexer *lexer, GramReader *reader, const uint8_t *start, GramToken *token) {
    bool has_layout = lexer->language->layout.on, was_waiting = lexer->waiting.count > 0;
    GramLexeme match;
    uint32_t rule = gram_find_match(lexer, reader, start, &match), mark = 0;
    if (rule != GRAM_RULE_NONE && gram_rule_finish(lexer, reader, rule, &match))
        mark = lexer->language->rules.rules[rule].mark;
    if (lexer->language->rules.string_suffix && is_builtin(&match, GRAM_TOKEN_STRING))
        reader->irregular |= gram_take_suffix(lexer, reader, lexer->language->rules.string_suffix, &match);
    if (gram_must_wait(lexer, reader))
        return pause_before(lexer, reader);
    if (was_waiting)
        lexer->waiting.is_due = gram_line_end(reader, start) == match.end;
    const uint8_t *line_end = rule == GRAM_RULE_NONE ? due_line_end(lexer, reader, &match) : NULL;
    if (line_end) {
        give_newline(lexer, &match, line_end, token);
        return true;
    }

    uint32_t offset = (uint32_t)(start - lexer->source);
    GramPosition position = {offset, lexer->position.line, lexer->position.origin};
    bool layout_first = has_layout && open_layout(lexer, &match);
    uint32_t flags = match.flags | move_past(lexer, &match, reader->irregular);
    uint32_t kind = has_layout ? close_layout(lexer, match.kind) : match.kind;
    follow_match(lexer, &match, kind, mark);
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
    GramReader reader = gram_reader(lexer);
    if (lexer->phase > GRAM_PHASE_INDENT) {
        give_owed(lexer, token);
        return true;
    }
    if (lexer->phase == GRAM_PHASE_STARTING)
        begin_text(lexer);
    else if (lexer->phase == GRAM_PHASE_INDENT)
        gram_read_rest_of_indent(lexer);
    if (lexer->phase != GRAM_PHASE_STEPPING)
        return pause_before(lexer, &reader);
    if (lexer->waiting.is_due && lexer->position.offset < lexer->length)
        return take_body_step(lexer, &reader, token);
    const uint8_t *start = gram_next_unit(&reader, lexer->source + lexer->position.offset);
    if (reader.irregular)
        gram_advance(lexer, start); /* Over the splices before the match (1.8). */
    if (start < reader.end)
        return take_step(lexer, &reader, start, token);
    if (lexer->window.is_open)
        return pause_before(lexer, &reader);
    take_last_step(lexer, token);
    return true;
}

bool gram_step_past_spaces(GramLexer *lexer, GramToken *token) {
    if (lexer->phase == GRAM_PHASE_STEPPING && !lexer->waiting.is_due)
        pass_plain_spaces(lexer);
    return gram_step(lexer, token);
}
