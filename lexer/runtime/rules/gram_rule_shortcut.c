/* A short cut through the steps that a plain rule wins alone, with nothing to report. */
#include "gram_rules.h"

#include "gram_context.h"
#include "gram_rule_scan.h"

static bool needs_whole_steps(const GramLexer *lexer) {
    const GramLanguage *language = lexer->language;
    return !gram_between_steps(lexer) || lexer->position.offset < lexer->rules.failed_until || language->splices ||
           language->forbid_nul || (language->layout.on && !lexer->layout.line_has_begun);
}

/* It is compiled twice, so that rules with no assertion or guard do not pay for `looks_around`. */
GRAM_INLINE size_t take_plain_matches(GramLexer *lexer, GramToken *tokens, size_t capacity, bool looks_around) {
    const GramRuleTables *tables = &lexer->language->rules;
    const uint8_t *source = lexer->source, *builtins = lexer->language->starts;
    uint8_t builtin_mask = gram_mode_has_builtins(lexer) ? UINT8_MAX : 0;
    uint32_t length = lexer->length;
    GramPlace start = {tables->start_states[(size_t)gram_current_start(lexer) * GRAM_BEFORE_COUNT],
                       lexer->position.offset};
    GramToken *token = tokens, *tokens_end = tokens + capacity;
    while (start.offset < length && token < tokens_end && !(builtins[source[start.offset]] & builtin_mask)) {
        if (looks_around)
            start.state = gram_start_state(lexer, gram_current_start(lexer), start.offset);
        GramScan scan = gram_scan_rules_to(tables, source, length, length, (GramScan){start, start});
        uint32_t end = scan.matched.offset;
        if (end == start.offset || gram_failed_far(scan) || scan.now.offset == length)
            break;
        bool hit_end = false;
        uint32_t winner = looks_around ? gram_rule_at(tables, source, length, scan.matched, &hit_end)
                                       : tables->states[scan.matched.state].rule;
        if (looks_around && (winner == GRAM_RULE_NONE || hit_end))
            break;
        const GramRule *rule = &tables->rules[winner];
        if (!rule->plain)
            break;
        if (!rule->skip)
            *token++ = (GramToken){rule->kind,
                                   GRAM_FLAG_RULE,
                                   start.offset,
                                   end - start.offset,
                                   lexer->position.line,
                                   start.offset - lexer->position.origin,
                                   0};
        if (looks_around && !rule->skip)
            gram_note_last_token(lexer, rule->kind, 0);
        const uint8_t *irregular =
            gram_skip_text(source + start.offset, source + end, source + length, '\\', '\\', GRAM_STOP_IRREGULAR);
        if (irregular < source + end) {
            lexer->position.offset = (uint32_t)(irregular - source);
            gram_advance(lexer, source + end);
        }
        start.offset = end;
    }
    lexer->position.offset = start.offset;
    return (size_t)(token - tokens);
}

size_t gram_take_rule_shortcut(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    if (needs_whole_steps(lexer))
        return 0;
    const GramRuleTables *tables = &lexer->language->rules;
    if (tables->looks_behind || tables->decision_count != 0 || lexer->language->context.classes)
        return take_plain_matches(lexer, tokens, capacity, true);
    return take_plain_matches(lexer, tokens, capacity, false);
}
