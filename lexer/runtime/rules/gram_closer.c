/* Fences and closers. */
#include "gram_closer.h"

#include <string.h>

#include "gram_rule_scan.h"

typedef struct {
    uint8_t text[GRAM_MAX_UNTIL + GRAM_MAX_FENCE];
    size_t length;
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
static void spell_closer(Closer *closer, const GramRuleTables *tables, const GramRule *rule, GramSpan fence) {
    const char *head = tables->texts + rule->closer, *tail = tables->texts + rule->closer_tail;
    closer->length = 0;
    append(closer, head, strlen(head));
    append(closer, fence.start, gram_span_length(fence));
    append(closer, tail, strlen(tail));
}

static bool stands_at(const Closer *closer, const uint8_t *at, const uint8_t *end) {
    return (size_t)(end - at) >= closer->length && memcmp(at, closer->text, closer->length) == 0;
}

/* The start of the next line, or NULL. */
static const uint8_t *next_line(const GramReader *reader, const uint8_t *at) {
    at = gram_find_line_end(reader, at, reader->end);
    return at ? gram_line_end(reader, at) : NULL;
}

/* A line of tabs and then EOF, for <<-EOF in a shell; but not "EOF x" or "x EOF". */
GramSpan gram_find_closing_line(const GramReader *reader, const GramRule *rule, GramSpan fence, const uint8_t *line) {
    Closer closer;
    spell_closer(&closer, &reader->language->rules, rule, fence);
    for (; line; line = next_line(reader, line)) {
        const uint8_t *at = line;
        while (at < reader->end && ((*at == ' ' && rule->indents_spaces) || (*at == '\t' && rule->indents_tabs)))
            at++;
        if (stands_at(&closer, at, reader->end) &&
            (at + closer.length == reader->end || gram_line_end(reader, at + closer.length)))
            return (GramSpan){line, at + closer.length};
    }
    return (GramSpan){NULL, NULL};
}

GramSpan gram_find_closer(const GramReader *reader, const GramRule *rule, GramSpan fence, GramSpan opener) {
    if (rule->until_line) {
        const uint8_t *line = opener.start;
        while (line && line < opener.end)
            line = next_line(reader, line);
        return gram_find_closing_line(reader, rule, fence, line);
    }
    Closer closer;
    spell_closer(&closer, &reader->language->rules, rule, fence);
    for (const uint8_t *at = opener.end; (at = memchr(at, closer.text[0], (size_t)(reader->end - at))) != NULL; at++)
        if (stands_at(&closer, at, reader->end))
            return (GramSpan){at, at + closer.length};
    return (GramSpan){NULL, NULL};
}
