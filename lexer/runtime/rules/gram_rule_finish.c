/* What follows once a rule has won: `until`, the callback, `pop` and `push` (11.4 to 11.9). */
#include "gram_rules.h"

#include <string.h>

#include "gram_lexer.h"
#include "gram_utf8.h"

enum { MAX_CLOSER = GRAM_MAX_UNTIL + GRAM_MAX_FENCE };

typedef struct {
    const uint8_t *start, *end;
} Span;

static size_t span_length(Span span) {
    return (size_t)(span.end - span.start);
}

static Span text_span(const GramRuleTables *tables, uint32_t offset) {
    const char *text = tables->texts + offset;
    return (Span){(const uint8_t *)text, (const uint8_t *)text + strlen(text)};
}

/* Each atom around a fence takes exactly one character (12.9), so counting them finds it. */
static Span fence_of(const GramRule *rule, Span opener) {
    Span fence = opener;
    for (uint32_t i = 0; i < rule->fence_before; i++)
        fence.start += gram_read_unit(fence.start, fence.end).length;
    for (uint32_t left = rule->fence_after; left > 0;)
        left -= !gram_is_trail_byte(*--fence.end);
    return fence;
}

static uint8_t *append(uint8_t *to, Span span) {
    memcpy(to, span.start, span_length(span));
    return to + span_length(span);
}

/* The end of the first `closer` in `text`, or NULL. */
static const uint8_t *find_closer(Span text, Span closer) {
    size_t length = span_length(closer);
    while (span_length(text) >= length) {
        const uint8_t *found = memchr(text.start, closer.start[0], span_length(text) - length + 1);
        if (found == NULL)
            break;
        if (memcmp(found, closer.start, length) == 0)
            return found + length;
        text.start = found + 1;
    }
    return NULL;
}

/* Stretches `match` from the opener through its closer. Returns the code to report, or GRAM_CODE_COUNT. */
static GramDiagCode extend_to_closer(const GramRuleTables *tables, const GramRule *rule, Span *match,
                                     const uint8_t *end) {
    uint8_t buffer[MAX_CLOSER];
    Span closer = text_span(tables, rule->closer);
    if (rule->has_fence) {
        Span fence = fence_of(rule, *match);
        if (span_length(fence) > GRAM_MAX_FENCE)
            return GRAM_CODE_TOO_DEEP;
        uint8_t *filled = append(append(append(buffer, closer), fence), text_span(tables, rule->closer_tail));
        closer = (Span){buffer, filled};
    }
    const uint8_t *closed = find_closer((Span){match->end, end}, closer);
    match->end = closed != NULL ? closed : end;
    return closed != NULL ? GRAM_CODE_COUNT : GRAM_CODE_UNCLOSED_DELIMITER;
}

/* The length that a callback asked for, in whole units and within the source. */
static uint32_t granted_length(const uint8_t *text, uint32_t matched, uint32_t asked, uint32_t available) {
    uint32_t length = matched;
    while (length < asked && length < available)
        length += gram_read_unit(text + length, text + available).length;
    return length;
}

static GramDiagCode change_mode(const GramRule *rule, GramRuleState *state) {
    GramDiagCode code = GRAM_CODE_COUNT;
    if (rule->pop) {
        if (state->depth == 0)
            code = GRAM_CODE_UNMATCHED_POP;
        else
            state->mode = state->stack[--state->depth];
    }
    if (rule->push != GRAM_RULE_NONE) {
        if (state->depth == GRAM_MAX_MODE_DEPTH)
            return GRAM_CODE_TOO_DEEP;
        state->stack[state->depth++] = (uint16_t)state->mode;
        state->mode = rule->push;
    }
    return code;
}

static GramRuleOutcome error_outcome(uint32_t end, GramDiagCode code) {
    return (GramRuleOutcome){.end = end, .kind = GRAM_TOKEN_ERROR, .gives_token = true, .code = code};
}

GramRuleOutcome gram_rule_finish(const GramRuleTables *tables, GramRuleState *state, const uint8_t *source,
                                 uint32_t length, uint32_t offset, GramRuleMatch match, void *context) {
    const GramRule *rule = &tables->rules[match.rule];
    Span text = {source + offset, source + offset + match.length};
    GramDiagCode code = rule->has_until ? extend_to_closer(tables, rule, &text, source + length) : GRAM_CODE_COUNT;
    GramRuleOutcome outcome = {.end = (uint32_t)(text.end - source), .kind = rule->kind, .gives_token = !rule->skip};
    if (code != GRAM_CODE_COUNT)
        return error_outcome(outcome.end, code);

    GramCallback callback = tables->callbacks[match.rule];
    if (callback != NULL) {
        uint32_t matched = outcome.end - offset;
        GramMatch seen = {(const char *)text.start, offset, length - offset, match.rule, matched, rule->kind, 0};
        GramAction action = callback(&seen, context);
        outcome.end = offset + granted_length(text.start, matched, seen.length, length - offset);
        if (action == GRAM_REJECT)
            return error_outcome(outcome.end, GRAM_CODE_REJECTED_TOKEN);
        if (action == GRAM_SKIP)
            outcome.gives_token = false;
        if (seen.kind != GRAM_TOKEN_EOF && seen.kind < GRAM_BUILTIN_KIND_COUNT + tables->kind_count)
            outcome.kind = seen.kind;
        outcome.value = seen.value;
    }
    outcome.flags = outcome.kind == GRAM_TOKEN_ERROR ? 0 : GRAM_FLAG_RULE; /* 2.3 */
    outcome.code = change_mode(rule, state);
    return outcome;
}
