/* Locations in characters and UTF-16 units. The lexer counts neither, so only those who ask pay for them. */
#include "gram_reader.h"

enum { TALLY_BLOCK = 128 }; /* Few enough bytes to count in a byte. */

typedef struct {
    size_t trails, astrals; /* Bytes that go on with a character, and those that start one beyond U+FFFF. */
    size_t feeds, returns;
} Tally;

/* Compilers turn this into vector code where `count` is a constant. */
GRAM_INLINE void tally_block(Tally *tally, const uint8_t *text, size_t count) {
    uint8_t trails = 0, astrals = 0, feeds = 0, returns = 0;
    for (size_t i = 0; i < count; i++) {
        trails += gram_is_trail_byte(text[i]);
        astrals += text[i] >= 0xF0;
        feeds += text[i] == '\n';
        returns += text[i] == '\r';
    }
    *tally = (Tally){tally->trails + trails, tally->astrals + astrals, tally->feeds + feeds, tally->returns + returns};
}

static Tally tally_text(const uint8_t *at, const uint8_t *end) {
    Tally tally = {0, 0, 0, 0};
    for (; end - at >= TALLY_BLOCK; at += TALLY_BLOCK)
        tally_block(&tally, at, TALLY_BLOCK);
    tally_block(&tally, at, (size_t)(end - at));
    return tally;
}

/* Counts the line ends that end from `at` to `end`, and gives the start of the last line, or `at` if there is none. */
static const uint8_t *pass_lines(const GramReader *reader, const uint8_t *at, const uint8_t *end, Tally tally,
                                 uint64_t *line) {
    if (tally.returns == 0 && (tally.trails == 0 || !(reader->language->line_ends & GRAM_ENDS_WIDE))) {
        *line += tally.feeds;
        while (tally.feeds > 0 && end[-1] != '\n')
            end--;
        return tally.feeds > 0 ? end : at;
    }
    for (const uint8_t *found; (found = gram_find_line_end(reader, at, end)) && gram_line_end(reader, found) <= end;) {
        at = gram_line_end(reader, found);
        ++*line;
    }
    return at;
}

/* An ill-formed sequence is one column, however many characters it counts as. */
static size_t count_units(const GramLanguage *language, const uint8_t *at, const uint8_t *end, Tally tally) {
    if (tally.trails == 0)
        return (size_t)(end - at);
    size_t count = 0;
    for (; at < end; count++)
        at += gram_source_unit(language, at, end).length;
    return count;
}

GramLocation gram_locate(const GramLanguage *language, GramLocation from, const void *text, size_t length,
                         size_t count) {
    if (count == 0)
        return from;
    const uint8_t *start = text, *end = start + count;
    const GramReader reader = {.language = language, .end = start + length};
    Tally all = tally_text(start, end);
    GramLocation to = from;
    to.offset += count;
    to.character += count - all.trails;
    to.utf16_offset += count - all.trails + all.astrals;

    const uint8_t *line = pass_lines(&reader, start, end, all, &to.line);
    if (line > start)
        to.column = to.utf16_column = 0;
    else if (from.offset == 0 && length >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0)
        line += count < 3 ? count : 3;
    Tally last = line > start ? tally_text(line, end) : all;
    to.column += count_units(language, line, end, last);
    to.utf16_column += (size_t)(end - line) - last.trails + last.astrals;
    return to;
}
