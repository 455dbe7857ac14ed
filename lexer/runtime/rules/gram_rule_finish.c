/* What follows once a rule has won: its closer, its value, its callback and its change of mode (11.4 to 11.13, 14).
 *
 * A match *fails* if one of these cannot be done. It is then an ERROR, and what would have come after is left out.
 * A match that must wait for more text ends as early, before any stage that changes the lexer.
 */
#include "gram_rules.h"

#include <string.h>

#include "gram_closer.h"
#include "gram_context.h"
#include "gram_scanners.h"
#include "gram_window.h"

/* Returns false, so that a stage can end with it. */
static bool fail(GramLexeme *match, GramDiagCode code) {
    *match = (GramLexeme){match->end, GRAM_TOKEN_ERROR, 0, 0, code};
    return false;
}

/* A rule named KEYWORD or SYMBOL gives the value that the built-in scanner would, or else one past the last (11.12). */
static uint32_t value_of(const GramLanguage *language, const GramRule *rule, GramSpan text) {
    if (rule->value_kind == GRAM_TOKEN_EOF)
        return 0;
    bool is_keyword = rule->value_kind == GRAM_TOKEN_KEYWORD;
    uint32_t value = (is_keyword ? gram_keyword_spelled : gram_symbol_spelled)(language, text.start, text.end);
    return value != GRAM_NONE ? value : (is_keyword ? language->keywords.texts : language->symbols.texts).count;
}

/* What is left of a text without the rule's `trim`, as far as it has that many units. */
static GramSpan trimmed(const GramLanguage *language, const GramRule *rule, GramSpan text) {
    for (uint32_t left = rule->trim_start; left > 0 && text.start < text.end; left--)
        text.start += gram_source_unit(language, text.start, text.end).length;
    for (uint32_t left = rule->trim_end; left > 0 && text.start < text.end;)
        left -= !gram_is_trail_byte(*--text.end) || language->encoding == GRAM_ENCODING_BYTES;
    return text;
}

/* Gives the match the place of its content, and the flags that say how to decode that (14.6 to 14.8). A string's are
 * completed as the lexer moves past it. */
static bool take_literal(const GramLexer *lexer, const GramRule *rule, GramSpan content, GramLexeme *match) {
    content = trimmed(lexer->language, rule, content);
    ptrdiff_t before = content.start - (lexer->source + lexer->position.offset), after = match->end - content.end;
    if (before > UINT16_MAX || after > UINT16_MAX)
        return fail(match, GRAM_CODE_TOO_DEEP);
    match->value = (uint32_t)before | (uint32_t)after << 16;
    if (rule->decode == GRAM_DECODE_NUMBER)
        return gram_judge_content_number(content.start, content.end, &match->flags) ||
               fail(match, GRAM_CODE_MALFORMED_NUMBER);
    match->flags |= GRAM_FLAG_AS_STRING | (rule->decode == GRAM_DECODE_RAW ? GRAM_FLAG_RAW : 0) |
                    (rule->decode == GRAM_DECODE_BYTES ? GRAM_FLAG_BYTES : 0);
    return true;
}

/* Here-documents (14.4, 14.5). In `cat <<A <<B` two closers wait for the line to end; then come A's body and B's. */

static bool start_waiting(GramWaitingState *waiting, uint32_t rule, GramSpan fence) {
    size_t length = gram_span_length(fence);
    if (waiting->count == GRAM_MAX_WAITING || waiting->fence_size + length > sizeof waiting->fences)
        return false;
    memcpy(waiting->fences + waiting->fence_size, fence.start, length);
    waiting->fence_size += (uint8_t)length;
    waiting->closers[waiting->count++] = (GramWaitingCloser){(uint16_t)rule, (uint16_t)length};
    return true;
}

static void stop_waiting(GramWaitingState *waiting) {
    size_t length = waiting->closers[0].fence_length;
    waiting->fence_size -= (uint8_t)length;
    waiting->count--;
    memmove(waiting->fences, waiting->fences + length, waiting->fence_size);
    memmove(waiting->closers, waiting->closers + 1, waiting->count * sizeof *waiting->closers);
}

void gram_take_body(GramLexer *lexer, GramReader *reader, GramLexeme *match) {
    GramWaitingState *waiting = &lexer->waiting;
    const GramRule *rule = &lexer->language->rules.rules[waiting->closers[0].rule];
    GramSpan closer = gram_find_waiting_closer(lexer, reader);
    if (gram_must_wait(lexer, reader))
        return;
    stop_waiting(waiting);

    *match = (GramLexeme){reader->end, rule->body, GRAM_FLAG_RULE, 0, GRAM_NO_CODE};
    if (!closer.end)
        fail(match, GRAM_CODE_UNCLOSED_DELIMITER);
    else if (closer.end < reader->end)
        match->end = gram_line_end(reader, closer.end);
    if (closer.end && rule->decode != GRAM_DECODE_NONE)
        take_literal(lexer, rule, (GramSpan){lexer->source + lexer->position.offset, closer.start}, match);
}

/* The stages. Each returns false if the match has failed. */

/* Extends the match from the opener through its closer, or has the closer wait. Sets `content` to what lies between. */
static bool take_closer(GramLexer *lexer, GramReader *reader, uint32_t index, GramSpan *content, GramLexeme *match) {
    const GramRule *rule = &lexer->language->rules.rules[index];
    GramSpan opener = *content, fence = gram_fence_of(lexer->language, rule, opener);
    if (gram_span_length(fence) > GRAM_MAX_FENCE)
        return fail(match, GRAM_CODE_TOO_DEEP);
    if (rule->body != GRAM_TOKEN_EOF)
        return start_waiting(&lexer->waiting, index, fence) || fail(match, GRAM_CODE_TOO_DEEP);
    GramSpan closer = gram_find_closer(reader, rule, fence, opener);
    match->end = closer.end ? closer.end : reader->end;
    *content = (GramSpan){opener.end, closer.start};
    return closer.end || fail(match, GRAM_CODE_UNCLOSED_DELIMITER);
}

bool gram_take_suffix(GramLexer *lexer, GramReader *reader, uint32_t start, GramLexeme *match) {
    uint32_t length = gram_rule_match(lexer, reader, start, (uint32_t)(match->end - lexer->source)).length;
    match->end += length;
    match->flags |= length > 0 ? GRAM_FLAG_SUFFIXED : 0;
    return length > 0;
}

/* Waits until the text goes on past the length that a callback has asked for, which is `from.state`. */
static void go_on_waiting(const GramLexer *lexer, GramReader *reader, GramBookmark from) {
    from.at = reader->end;
    gram_bookmark(reader, from);
    reader->hit_end |= from.state >= lexer->length - lexer->position.offset;
}

static bool call_back(GramLexer *lexer, GramReader *reader, uint32_t index, GramLexeme *match) {
    const GramRuleTables *tables = &lexer->language->rules;
    uint32_t offset = lexer->position.offset;
    const uint8_t *start = lexer->source + offset, *source_end = lexer->source + lexer->length;
    GramMatch seen = {.text = (const char *)start,
                      .start = offset,
                      .available = lexer->length - offset,
                      .rule = index,
                      .length = (uint32_t)(match->end - start),
                      .kind = tables->rules[index].kind,
                      .value = match->value,
                      .is_partial = lexer->window.is_open};
    GramAction action = GRAM_ACCEPT;
    if (match->end < source_end || !lexer->window.is_open) /* It always sees the byte after the match, if any comes. */
        action = tables->callbacks[index](&seen, lexer->context);
    go_on_waiting(lexer, reader, (GramBookmark){go_on_waiting, NULL, 0, seen.length});
    if (gram_must_wait(lexer, reader))
        return false;
    while (match->end < source_end && (size_t)(match->end - start) < seen.length) /* In whole units. */
        match->end += gram_source_unit(lexer->language, match->end, source_end).length;
    if (action == GRAM_REJECT)
        return fail(match, GRAM_CODE_REJECTED_TOKEN);
    if (action == GRAM_SKIP)
        match->kind = GRAM_KIND_SKIPPED;
    bool is_kind = seen.kind != GRAM_TOKEN_EOF && seen.kind < GRAM_BUILTIN_KIND_COUNT + tables->kind_count;
    if (match->kind != GRAM_KIND_SKIPPED && is_kind)
        match->kind = seen.kind;
    match->value = seen.value;
    return true;
}

static void change_mode(GramLexer *lexer, const GramRule *rule, GramLexeme *match) {
    if (rule->pop && !gram_pop_mode(&lexer->modes))
        match->code = GRAM_CODE_UNMATCHED_POP;
    if (rule->push == GRAM_RULE_NONE)
        return;
    if (lexer->modes.count == 0)
        lexer->open_mode = gram_extent_to(lexer, match->end);
    if (!gram_push_mode(&lexer->modes, rule->push))
        match->code = GRAM_CODE_TOO_DEEP;
}

bool gram_rule_finish(GramLexer *lexer, GramReader *reader, uint32_t index, GramLexeme *match) {
    const GramRuleTables *tables = &lexer->language->rules;
    const GramRule *rule = &tables->rules[index];
    GramSpan content = {lexer->source + lexer->position.offset, match->end};
    *match = (GramLexeme){match->end, rule->skip ? GRAM_KIND_SKIPPED : rule->kind, GRAM_FLAG_RULE,
                          value_of(lexer->language, rule, content), (GramDiagCode)rule->error};
    if (gram_must_wait(lexer, reader) || (rule->has_until && !take_closer(lexer, reader, index, &content, match)))
        return false;
    if (rule->suffix)
        gram_take_suffix(lexer, reader, rule->suffix, match);
    if (gram_must_wait(lexer, reader))
        return false;
    if (rule->decode != GRAM_DECODE_NONE && rule->body == GRAM_TOKEN_EOF && !take_literal(lexer, rule, content, match))
        return false;
    if (tables->callbacks[index] && !call_back(lexer, reader, index, match))
        return false;
    if (match->kind == GRAM_TOKEN_ERROR)
        match->flags = 0; /* An ERROR has no flags (2.3). */
    change_mode(lexer, rule, match);
    return true;
}
