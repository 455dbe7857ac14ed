/* Fences and closers. */
#include "gram_closer.h"

#include <string.h>

#include "gram_rule_scan.h"

typedef struct {
    uint8_t text[GRAM_MAX_UNTIL + GRAM_MAX_FENCE];
    size_t length;
    const GramRule *rule;
    uint32_t opener_length; /* 0 for a here-document, whose opener is long gone. */
} Closer;

/* The end of the longest start of `text` that a piece of an opener matches. None holds an assertion (12.9). */
static const uint8_t *piece_end(const GramRuleTables *tables, size_t start, GramSpan text) {
    GramPlace first = {tables->start_states[start * GRAM_BEFORE_COUNT], 0};
    size_t length = gram_span_length(text);
    return text.start + gram_scan_rules_to(tables, text.start, length, length, (GramScan){first, first}).matched.offset;
}

GramSpan gram_fence_of(const GramLanguage *language, const GramRule *rule, GramSpan opener) {
    if (!rule->has_fence)
        return (GramSpan){opener.start, opener.start};
    GramSpan fence = {piece_end(&language->rules, rule->before_fence, opener), opener.end};
    if (rule->in_fence)
        fence.end = piece_end(&language->rules, rule->in_fence, fence);
    for (uint32_t left = rule->after_fence; left > 0;)
        left -= !gram_is_trail_byte(*--fence.end) || language->encoding == GRAM_ENCODING_BYTES;
    return fence;
}

static void append(Closer *closer, const void *bytes, size_t length) {
    memcpy(closer->text + closer->length, bytes, length);
    closer->length += length;
}

/* With `until = '"{f}'` and the fence ##, the closer is "##. */
static void spell_closer(Closer *closer, const GramRuleTables *tables, const GramRule *rule, GramSpan fence,
                         size_t opener_length) {
    const char *head = tables->texts + rule->closer, *tail = tables->texts + rule->closer_tail;
    closer->rule = rule;
    closer->opener_length = (uint32_t)opener_length;
    closer->length = 0;
    append(closer, head, strlen(head));
    append(closer, fence.start, gram_span_length(fence));
    append(closer, tail, strlen(tail));
}

static void spell_waiting_closer(Closer *closer, const GramLexer *lexer) {
    const GramRuleTables *tables = &lexer->language->rules;
    const GramWaitingState *waiting = &lexer->waiting;
    GramSpan fence = {waiting->fences, waiting->fences + waiting->closers[0].fence_length};
    spell_closer(closer, tables, &tables->rules[waiting->closers[0].rule], fence, 0);
}

static bool stands_at(const Closer *closer, const uint8_t *at, const uint8_t *end) {
    return (size_t)(end - at) >= closer->length && memcmp(at, closer->text, closer->length) == 0;
}

static void go_on_in_search(const GramLexer *lexer, GramReader *reader, GramBookmark from);

/* Ends a search that has run out of text, and would go on from `at`. */
static GramSpan run_out(GramReader *reader, const Closer *closer, const uint8_t *at, bool starts_line) {
    uint32_t rule = (uint32_t)(closer->rule - reader->language->rules.rules);
    gram_bookmark(reader, (GramBookmark){go_on_in_search, at, 2 * rule + starts_line, closer->opener_length});
    reader->hit_end = true;
    return (GramSpan){NULL, NULL};
}

static GramSpan search_text(GramReader *reader, const Closer *closer, const uint8_t *start) {
    for (const uint8_t *at = start; (at = memchr(at, closer->text[0], (size_t)(reader->end - at))) != NULL; at++)
        if (stands_at(closer, at, reader->end))
            return (GramSpan){at, at + closer->length};
    bool is_far = (size_t)(reader->end - start) > closer->length;
    return run_out(reader, closer, is_far ? reader->end - closer->length : start, false);
}

/* The start of the next line, or NULL. */
static const uint8_t *next_line(const GramReader *reader, const uint8_t *at) {
    at = gram_find_line_end(reader, at, reader->end);
    return at ? gram_line_end(reader, at) : NULL;
}

/* A line of tabs and then EOF, for <<-EOF in a shell; but not "EOF x" or "x EOF". `line` may be NULL. */
static GramSpan search_lines(GramReader *reader, const Closer *closer, const uint8_t *line) {
    const GramRule *rule = closer->rule;
    for (; line; line = next_line(reader, line)) {
        const uint8_t *at = line;
        while (at < reader->end && ((*at == ' ' && rule->indents_spaces) || (*at == '\t' && rule->indents_tabs)))
            at++;
        if ((size_t)(reader->end - at) <= closer->length)
            run_out(reader, closer, line, true);
        if (stands_at(closer, at, reader->end) &&
            (at + closer->length == reader->end || gram_line_end(reader, at + closer->length)))
            return (GramSpan){line, at + closer->length};
    }
    return run_out(reader, closer, reader->end, false);
}

static void go_on_in_search(const GramLexer *lexer, GramReader *reader, GramBookmark from) {
    const GramRuleTables *tables = &lexer->language->rules;
    const GramRule *rule = &tables->rules[from.form / 2];
    const uint8_t *start = lexer->source + lexer->position.offset;
    GramSpan opener = {start, start + from.state};
    Closer closer;
    if (rule->body != GRAM_TOKEN_EOF)
        spell_waiting_closer(&closer, lexer);
    else
        spell_closer(&closer, tables, rule, gram_fence_of(lexer->language, rule, opener), from.state);
    if (rule->body != GRAM_TOKEN_EOF || rule->until_line)
        search_lines(reader, &closer, from.form % 2 ? from.at : next_line(reader, from.at));
    else
        search_text(reader, &closer, from.at);
}

GramSpan gram_find_closer(GramReader *reader, const GramRule *rule, GramSpan fence, GramSpan opener) {
    Closer closer;
    spell_closer(&closer, &reader->language->rules, rule, fence, gram_span_length(opener));
    if (!rule->until_line)
        return search_text(reader, &closer, opener.end);
    const uint8_t *line = opener.start;
    while (line && line < opener.end)
        line = next_line(reader, line);
    return search_lines(reader, &closer, line);
}

GramSpan gram_find_waiting_closer(const GramLexer *lexer, GramReader *reader) {
    Closer closer;
    spell_waiting_closer(&closer, lexer);
    return search_lines(reader, &closer, lexer->source + lexer->position.offset);
}
