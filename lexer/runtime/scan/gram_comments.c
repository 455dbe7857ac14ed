/* Comments (5.2 to 5.7). */
#include "gram_scanners.h"

/* Each of these moves `at` from after the opener to the comment's end, and returns whether the comment is closed. */

static void go_on_in_comment(const GramLexer *lexer, GramReader *reader, GramBookmark from);

/* # text, up to its line end */
static inline bool take_line_comment(GramReader *reader, const uint8_t **at, uint32_t index) {
    unsigned stops = reader->language->line_ends & GRAM_ENDS_WIDE ? GRAM_STOP_IRREGULAR : GRAM_STOP_CONTROL;
    for (;;) {
        *at = gram_skip_body(reader, *at, '\\', '\\', stops);
        gram_bookmark(reader, (GramBookmark){go_on_in_comment, *at, index, 0});
        const uint8_t *unit = gram_next_unit(reader, *at);
        if (unit == reader->end || gram_line_end(reader, unit))
            return true;
        *at = gram_pass_byte(reader, unit);
    }
}

/* (* text *), and with `nested` also (* a (* b *) c *) */
static inline bool take_block_comment(GramReader *reader, const uint8_t **at, uint32_t index, uint32_t depth) {
    const GramCommentTables *comments = &reader->language->comments;
    const char *opener = gram_text(&comments->openers, index), *closer = gram_text(&comments->closers, index);
    bool nested = comments->nested;
    uint8_t closer_start = (uint8_t)*closer, opener_start = nested ? (uint8_t)*opener : closer_start;
    while (depth > 0) {
        *at = gram_skip_body(reader, *at, closer_start, opener_start, 0);
        gram_bookmark(reader, (GramBookmark){go_on_in_comment, *at, index, depth});
        const uint8_t *unit = gram_next_unit(reader, *at);
        if (unit == reader->end)
            return comments->closed_by_end;
        *at = unit;
        if (gram_accept_text(reader, at, closer))
            depth--;
        else if (nested && gram_accept_text(reader, at, opener))
            depth++;
        else
            *at = gram_pass_byte(reader, unit);
    }
    return true;
}

static inline bool take_comment(GramReader *reader, const uint8_t **at, uint32_t index, uint32_t depth) {
    bool is_block = *gram_text(&reader->language->comments.closers, index) != '\0';
    return is_block ? take_block_comment(reader, at, index, depth) : take_line_comment(reader, at, index);
}

static void go_on_in_comment(const GramLexer *lexer, GramReader *reader, GramBookmark from) {
    (void)lexer;
    take_comment(reader, &from.at, from.form, from.state);
}

void gram_scan_comment(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const GramCommentTables *comments = &reader->language->comments;
    const uint8_t *at = start;
    uint32_t index = gram_take_longest(reader, &at, &comments->trie);
    if (index == GRAM_NONE)
        return;
    if (take_comment(reader, &at, index, 1))
        gram_offer(best, at, comments->keep ? GRAM_TOKEN_COMMENT : GRAM_KIND_SKIPPED, 0, 0);
    else
        gram_offer_error(best, at, GRAM_CODE_UNCLOSED_COMMENT);
}
