/* Comments (5.2 to 5.7). */
#include "gram_scanners.h"

static GramLexeme comment(const GramReader *reader, const uint8_t *end) {
    return gram_lexeme(end, reader->language->comments.keep ? GRAM_TOKEN_COMMENT : GRAM_KIND_SKIPPED, 0, 0);
}

static GramLexeme scan_line_comment(GramReader *reader, const uint8_t *at) {
    for (;;) {
        at = gram_skip_body(reader, at, '\\', '\\');
        const uint8_t *unit = gram_next_unit(reader, at);
        if (unit == reader->end || gram_is_line_end(*unit))
            return comment(reader, at);
        at = gram_pass_byte(reader, unit);
    }
}

static GramLexeme scan_block_comment(GramReader *reader, const uint8_t *at, const char *opener, const char *closer) {
    bool nested = reader->language->comments.nested;
    for (uint32_t depth = 1; depth > 0;) {
        at = gram_skip_body(reader, at, (uint8_t)*closer, (uint8_t)(nested ? *opener : *closer));
        const uint8_t *unit = gram_next_unit(reader, at);
        if (unit == reader->end)
            return gram_error_lexeme(at, GRAM_CODE_UNCLOSED_COMMENT);
        at = unit;
        if (gram_accept_text(reader, &at, closer))
            depth--;
        else if (nested && gram_accept_text(reader, &at, opener))
            depth++;
        else
            at = gram_pass_byte(reader, unit);
    }
    return comment(reader, at);
}

GramLexeme gram_scan_comment(GramReader *reader, const uint8_t *start) {
    const GramCommentTables *comments = &reader->language->comments;
    uint32_t index = gram_take_longest(reader, &start, &comments->trie);
    if (index == GRAM_NONE)
        return gram_no_lexeme();
    const char *closer = gram_text(&comments->closers, index);
    if (*closer == '\0')
        return scan_line_comment(reader, start);
    return scan_block_comment(reader, start, gram_text(&comments->openers, index), closer);
}
