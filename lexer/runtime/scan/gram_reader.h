/* Reading the source as if no splice were there (1.7): the vocabulary of the built-in scanners. A splice is a backslash
 * and a line end, as in C, where "wh\", LF, "ile" is the keyword while.
 *
 * A scanner's place is a plain pointer to the end of the last unit that it took. Splices are skipped only on the way to
 * the next unit, so no match ends with one (1.8), and going back is keeping a pointer.
 *
 * A scanner must learn of the end of the text from gram_next_unit, or from what is built on that. A stream relies on
 * `hit_end` to tell "a" from the start of "ab".
 */
#ifndef GRAM_READER_H
#define GRAM_READER_H

#include "gram_bytes.h"
#include "gram_lexer.h"
#include "gram_utf8.h"

typedef struct GramReader {
    const GramLanguage *language;
    const uint8_t *end;
    /* A scanner came by something other than printable ASCII and simple escapes, so the match has to be gone over
     * again, to count columns and report bad units. Setting it without need costs only time. */
    bool irregular;
    bool splices;          /* As in the language, but for the content of a rule's match (14.8). */
    bool hit_end;          /* A scanner asked for a unit at `end`, so more text could change its answer. */
    GramBookmark bookmark; /* The last from before that. */
} GramReader;

static inline GramReader gram_reader(const GramLexer *lexer) {
    return (GramReader){
        .language = lexer->language, .end = lexer->source + lexer->length, .splices = lexer->language->splices};
}

/* A loop that can run any distance leaves a bookmark in each round. From there a stream asks whether a long token has
 * ended yet, without reading it all again. A wrong bookmark can delay a token, and never change one. */
static inline void gram_bookmark(GramReader *reader, GramBookmark bookmark) {
    if (!reader->hit_end)
        reader->bookmark = bookmark;
}

/* The unit at `at`, which is before `end`: a code point of UTF-8, or in a language of bytes one byte (1.2, 1.10). */
static inline GramUnit gram_source_unit(const GramLanguage *language, const uint8_t *at, const uint8_t *end) {
    return *at < 0x80 || language->encoding == GRAM_ENCODING_BYTES ? (GramUnit){*at, 1} : gram_read_unit(at, end);
}

static inline bool gram_is_cr_or_lf(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

/* The end of the line end at `at`, or NULL if none of the language's is there (1.9). The first finds only LF, CRLF and
 * CR, which are all that end a line within a string. */

static inline const uint8_t *gram_ascii_line_end(const GramReader *reader, const uint8_t *at) {
    if (at == reader->end || !gram_is_cr_or_lf(*at))
        return NULL;
    if (*at == '\n')
        return at + 1;
    if (reader->end - at > 1 && at[1] == '\n' && reader->language->line_ends & GRAM_ENDS_CRLF)
        return at + 2;
    return reader->language->line_ends & GRAM_ENDS_CR ? at + 1 : NULL;
}

const uint8_t *gram_wide_line_end(const GramLanguage *language, const uint8_t *at, const uint8_t *end);

static inline const uint8_t *gram_line_end(const GramReader *reader, const uint8_t *at) {
    if (at < reader->end && *at >= 0x80 && reader->language->line_ends & GRAM_ENDS_WIDE)
        return gram_wide_line_end(reader->language, at, reader->end);
    return gram_ascii_line_end(reader, at);
}

/* The start of the first line end from `at` on that starts before `limit`, or NULL. */
const uint8_t *gram_find_line_end(const GramReader *reader, const uint8_t *at, const uint8_t *limit);

/* The end of the splice at `at`, or NULL if none is there. Neither this nor the next asks if splices are on. */
const uint8_t *gram_splice_end(const GramLanguage *language, const uint8_t *at, const uint8_t *end);
const uint8_t *gram_skip_splices(const GramLanguage *language, const uint8_t *at, const uint8_t *end);

/* Where the next unit starts, or the end of the source. */
GRAM_INLINE const uint8_t *gram_next_unit(GramReader *reader, const uint8_t *at) {
    if (at != reader->end && *at == '\\' && reader->splices) {
        reader->irregular = true;
        at = gram_skip_splices(reader->language, at, reader->end);
    }
    if (at == reader->end)
        reader->hit_end = true;
    return at;
}

/* Takes the next byte. The end of the source reads as NUL, which is in no class and no marker. */
GRAM_INLINE uint8_t gram_take(GramReader *reader, const uint8_t **at) {
    const uint8_t *unit = gram_next_unit(reader, *at);
    if (unit == reader->end)
        return 0;
    if (*unit >= 0x80) {
        reader->irregular = true;
        if (unit != *at && gram_is_trail_byte(*unit))
            return 0; /* A splice never joins the halves of a code point. */
    }
    *at = unit + 1;
    return *unit;
}

static inline uint8_t gram_peek(GramReader *reader, const uint8_t *at) {
    return gram_take(reader, &at);
}

/* Takes the next byte if it is `byte`, which is not NUL. */
static inline bool gram_accept(GramReader *reader, const uint8_t **at, uint8_t byte) {
    const uint8_t *after = *at;
    if (gram_take(reader, &after) != byte)
        return false;
    *at = after;
    return true;
}

/* Takes all of `text` or nothing. */
static inline bool gram_accept_text(GramReader *reader, const uint8_t **at, const char *text) {
    const uint8_t *after = *at;
    for (; *text; text++)
        if (gram_take(reader, &after) != (uint8_t)*text)
            return false;
    *at = after;
    return true;
}

static inline bool gram_is_digit(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

/* The small form of an ASCII letter. No other byte becomes a letter. */
static inline uint8_t gram_lower(uint8_t byte) {
    return byte | 0x20;
}

static inline bool gram_is_letter(uint8_t byte) {
    return gram_lower(byte) >= 'a' && gram_lower(byte) <= 'z';
}

/* The value of a hex digit, or 16. A branch between digits and letters could not be predicted. */
static inline unsigned gram_digit_value(uint8_t byte) {
    static const uint8_t below_16[256] = {['0'] = 16, 15, 14, 13, 12, 11,        10, 9, 8, 7, ['A'] = 6,
                                          5,          4,  3,  2,  1,  ['a'] = 6, 5,  4, 3, 2, 1};
    return 16U - below_16[byte];
}

typedef struct {
    uint32_t value; /* The low 32 bits. */
    uint32_t count;
    bool overflowed;
} GramDigits;

static inline void gram_add_digit(GramDigits *digits, unsigned radix, unsigned digit) {
    uint64_t value = (uint64_t)digits->value * radix + digit;
    digits->overflowed |= value > UINT32_MAX;
    digits->value = (uint32_t)value;
    digits->count++;
}

/* Takes up to `limit` digits, as an escape or a universal name holds them. */
GramDigits gram_take_digits(GramReader *reader, const uint8_t **at, unsigned radix, uint32_t limit);

/* The child of `node` that `byte` leads to, or 0. */
GRAM_INLINE uint32_t gram_trie_child(const GramTrie *trie, uint32_t node, uint8_t byte) {
    if (node == 0)
        return trie->first[byte];
    uint32_t child = trie->nodes[node].children;
    for (uint32_t left = trie->nodes[node].child_count; left > 0; left--, child++)
        if (trie->nodes[child].byte == byte)
            return child;
    return 0;
}

/* Takes the longest text of the trie that is not empty, and gives its value or GRAM_NONE. */
GRAM_INLINE uint32_t gram_take_longest(GramReader *reader, const uint8_t **at, const GramTrie *trie) {
    uint32_t value = GRAM_NONE;
    const uint8_t *after = *at;
    for (uint32_t node = 0; (node = gram_trie_child(trie, node, gram_take(reader, &after))) != 0;) {
        if (trie->nodes[node].value != GRAM_NONE) {
            value = trie->nodes[node].value;
            *at = after;
        }
        if (trie->nodes[node].child_count == 0)
            break;
    }
    return value;
}

/* Skips the ordinary text of a comment or string. Until the match is irregular it also stops at whatever makes it so.
 */
GRAM_INLINE const uint8_t *gram_skip_body(const GramReader *reader, const uint8_t *at, uint8_t one, uint8_t other,
                                          unsigned stops) {
    if (reader->irregular)
        return gram_skip_text(at, reader->end, reader->end, one, other, stops);
    return gram_skip_text(at, reader->end, reader->end, one, other, GRAM_STOP_IRREGULAR);
}

/* Takes the byte at `unit`, where gram_skip_body stopped for nothing that the scanner cares about. */
static inline const uint8_t *gram_pass_byte(GramReader *reader, const uint8_t *unit) {
    reader->irregular |= *unit < 0x20 || *unit >= 0x80;
    return unit + 1;
}

#endif
