/* Names and keywords (sections 3 and 4). */
#include "gram_keywords.h"
#include "gram_scanners.h"

/* Takes what follows the backslash of a universal name, \u00e9, \U0001F600 or \u{e9}, and gives the code point that it
 * names.
 */
static uint32_t take_universal_name(GramReader *reader, const uint8_t **at) {
    uint8_t letter = gram_take(reader, at);
    if (gram_lower(letter) != 'u')
        return GRAM_ILL_FORMED;
    if (letter == 'u' && reader->language->names.universal_braces && gram_accept(reader, at, '{')) {
        GramDigits digits = gram_take_digits(reader, at, 16, UINT32_MAX);
        return digits.count > 0 && !digits.overflowed && gram_accept(reader, at, '}') ? digits.value : GRAM_ILL_FORMED;
    }
    uint32_t wanted = letter == 'u' ? 4 : 8;
    GramDigits digits = gram_take_digits(reader, at, 16, wanted);
    return digits.count == wanted ? digits.value : GRAM_ILL_FORMED;
}

/* Takes one character, if it is of `ascii_class` or in `beyond_ascii`. */
GRAM_INLINE bool accept_character(GramReader *reader, const uint8_t **at, unsigned ascii_class,
                                  const GramCodeSet *beyond_ascii) {
    const uint8_t *start = gram_next_unit(reader, *at);
    if (start == reader->end)
        return false;
    GramUnit unit = gram_source_unit(reader->language, start, reader->end);
    const uint8_t *after = start + unit.length;
    bool accepted;
    if (unit.code >= 0x80) {
        reader->irregular = true;
        accepted = gram_code_set_has(beyond_ascii, unit.code);
    } else if (unit.code == '\\' && reader->language->names.universal_names) {
        uint32_t code = take_universal_name(reader, &after);
        accepted = code < 0x80
                       ? reader->language->names.universal_ascii && reader->language->classes[code] & ascii_class
                       : gram_code_set_has(beyond_ascii, code);
    } else {
        accepted = reader->language->classes[unit.code] & ascii_class;
    }
    if (accepted)
        *at = after;
    return accepted;
}

bool gram_accept_word_character(GramReader *reader, const uint8_t **at) {
    return accept_character(reader, at, GRAM_CLASS_WORD, &reader->language->names.rest);
}

static void go_on_in_word(const GramLexer *lexer, GramReader *reader, GramBookmark from) {
    (void)lexer;
    gram_skip_word(reader, from.at);
}

/* Skips the characters beyond ASCII that continue a name, of which one is seldom alone. */
static inline const uint8_t *skip_wide_characters(GramReader *reader, const uint8_t *at) {
    const GramCodeSet rest = reader->language->names.rest;
    const uint8_t *start = at, *end = reader->language->encoding == GRAM_ENCODING_UTF8 ? reader->end : at;
    for (GramUnit unit; at < end && *at >= 0x80; at += unit.length)
        if (!gram_code_set_has(&rest, (unit = gram_read_unit(at, end)).code))
            break;
    reader->irregular |= at > start;
    return at;
}

const uint8_t *gram_skip_word(GramReader *reader, const uint8_t *at) {
    const GramLanguage *language = reader->language;
    do {
        at = gram_skip_word_bytes(skip_wide_characters(reader, at), reader->end, language->classes, GRAM_CLASS_WORD);
        gram_bookmark(reader, (GramBookmark){go_on_in_word, at, 0, 0});
    } while (accept_character(reader, &at, GRAM_CLASS_WORD, &language->names.rest));
    return at;
}

const uint8_t *gram_name_end(GramReader *reader, const uint8_t *start) {
    if (!accept_character(reader, &start, GRAM_CLASS_NAME_START, &reader->language->names.start))
        return NULL;
    return gram_skip_word(reader, start);
}

/* Takes one well-formed code point and writes it as keywords compare it. Returns its length, or 0 if there is none. */
static uint32_t take_spelling(GramReader *reader, const uint8_t **at, uint8_t *spelling) {
    const uint8_t *start = gram_next_unit(reader, *at);
    if (start == reader->end)
        return 0;
    GramUnit unit = gram_source_unit(reader->language, start, reader->end);
    if (unit.code == GRAM_ILL_FORMED)
        return 0;
    reader->irregular |= unit.code >= 0x80;
    *at = start + unit.length;
    return gram_write_utf8(gram_fold_keyword_code(&reader->language->keywords, unit.code), spelling);
}

/* The keyword that a name is spelled as, or GRAM_NONE. */
static uint32_t keyword_of(GramReader *reader, const uint8_t *start, const uint8_t *end) {
    const GramKeywordTables *keywords = &reader->language->keywords;
    bool has_splice = reader->irregular && reader->language->splices && memchr(start, '\\', (size_t)(end - start));
    bool is_as_spelled = !keywords->ignore_case && !has_splice;
    if ((is_as_spelled || !reader->irregular) && reader->end - start >= 8) {
        uint32_t id = gram_probe_ascii_word(keywords, start, (size_t)(end - start));
        if (id != GRAM_LONG_KEYWORD)
            return id;
    }
    if (is_as_spelled)
        return gram_find_keyword(keywords, start, (size_t)(end - start));

    uint8_t spelling[GRAM_MAX_SPELLING + 4];
    size_t length = 0;
    while (start < end && length <= GRAM_MAX_SPELLING)
        length += take_spelling(reader, &start, spelling + length);
    return gram_find_keyword(keywords, spelling, length);
}

uint32_t gram_keyword_spelled(const GramLanguage *language, const uint8_t *start, const uint8_t *end) {
    uint8_t spelling[GRAM_MAX_SPELLING + 4];
    size_t length = 0;
    for (GramUnit unit; start < end; start += unit.length) {
        unit = gram_source_unit(language, start, end);
        if (unit.code <= ' ' || unit.code == GRAM_ILL_FORMED || length > GRAM_MAX_SPELLING)
            return GRAM_NONE; /* No keyword holds these, and the hash relies on that. */
        length += gram_write_utf8(gram_fold_keyword_code(&language->keywords, unit.code), spelling + length);
    }
    return gram_find_keyword(&language->keywords, spelling, length);
}

void gram_scan_name(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const uint8_t *end = gram_name_end(reader, start);
    if (end)
        gram_offer_name(best, end, keyword_of(reader, start, end));
}

void gram_scan_bare_keyword(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const GramTrie *trie = &reader->language->keywords.bare;
    uint8_t spelling[4];
    for (uint32_t node = 0, length; (length = take_spelling(reader, &start, spelling)) != 0;) {
        for (uint32_t i = 0; i < length; i++)
            if ((node = gram_trie_child(trie, node, spelling[i])) == 0)
                return;
        if (trie->nodes[node].value != GRAM_NONE)
            gram_offer(best, start, GRAM_TOKEN_KEYWORD, 0, trie->nodes[node].value);
        if (trie->nodes[node].child_count == 0)
            return;
    }
}
