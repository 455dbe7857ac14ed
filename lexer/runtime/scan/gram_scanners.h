/* The built-in scanners. Each offers its candidate at `start`, a unit whose first byte has the scanner's GRAM_STARTS_*
 * bit. They report nothing and change no lexer, since a candidate may lose. */
#ifndef GRAM_SCANNERS_H
#define GRAM_SCANNERS_H

#include "gram_reader.h"
#include "gram_step.h"

void gram_scan_comment(GramReader *reader, const uint8_t *start, GramLexeme *best);
void gram_scan_string(GramReader *reader, const uint8_t *start, GramLexeme *best);
void gram_scan_number(GramReader *reader, const uint8_t *start, GramLexeme *best);
void gram_scan_name(GramReader *reader, const uint8_t *start, GramLexeme *best);
void gram_scan_bare_keyword(GramReader *reader, const uint8_t *start, GramLexeme *best);

GRAM_INLINE void gram_scan_symbol(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const GramTrie *trie = &reader->language->symbols.trie;
    /* Most symbols are one byte, and the next byte alone tells so. */
    if (reader->end - start > 1 && !(reader->language->classes[start[1]] & GRAM_CLASS_SECOND)) {
        uint32_t lone = trie->nodes[trie->first[*start]].value;
        if (lone != GRAM_NONE)
            gram_offer(best, start + 1, GRAM_TOKEN_SYMBOL, 0, lone);
        return;
    }
    uint32_t index = gram_take_longest(reader, &start, trie);
    if (index != GRAM_NONE)
        gram_offer(best, start, GRAM_TOKEN_SYMBOL, 0, index);
}

/* The keyword's id or the symbol's index for a whole text that is not empty, read with no splices; or GRAM_NONE. */

uint32_t gram_keyword_spelled(const GramLanguage *language, const uint8_t *start, const uint8_t *end);

static inline uint32_t gram_symbol_spelled(const GramLanguage *language, const uint8_t *start, const uint8_t *end) {
    const GramTrie *trie = &language->symbols.trie;
    uint32_t node = 0;
    for (; start < end; start++)
        if ((node = gram_trie_child(trie, node, *start)) == 0)
            return GRAM_NONE;
    return trie->nodes[node].value;
}

/* `id` is the keyword's, or GRAM_NONE. Sums take the place of a branch that could not be predicted. */
static inline void gram_offer_name(GramLexeme *best, const uint8_t *end, uint32_t id) {
    _Static_assert(GRAM_TOKEN_KEYWORD == GRAM_TOKEN_IDENT + 1, "a keyword's kind is worked out from a name's");
    gram_offer(best, end, GRAM_TOKEN_IDENT + (id != GRAM_NONE), 0, id + (id == GRAM_NONE));
}

/* Whether an ASCII word is sure to end before `byte`. */
static inline bool gram_surely_ends_word(uint8_t byte) {
    return byte < 0x80 && byte != '\\';
}

/* Takes one character that can continue a name, such as a, 7, _ or \u00e9 (3.2 to 3.5, 6.8). */
bool gram_accept_word_character(GramReader *reader, const uint8_t **at);

/* The end of the word characters at `at`. */
const uint8_t *gram_skip_word(GramReader *reader, const uint8_t *at);

/* The end of the name at `start`, or NULL if none starts there. */
const uint8_t *gram_name_end(GramReader *reader, const uint8_t *start);

/* For a closed string that has won, or a match that is AS_STRING, in place of gram_advance: moves past it, reports what
 * is said of its escapes and units, and returns the flags that this adds. */
uint32_t gram_advance_over_string(GramLexer *lexer, const GramLexeme *string);

/* Adds AS_NUMBER and the flags of the number that a rule's content is (14.7). Returns false if it is none. */
bool gram_judge_content_number(const uint8_t *start, const uint8_t *end, uint32_t *flags);

/* Narrows a rule's token to its content, whose place is in its `value` (14.6). Returns false if that is no place. */
static inline bool gram_narrow_to_content(const uint8_t **start, const uint8_t **end, uint32_t value) {
    uint32_t before = value & 0xFFFF, after = value >> 16;
    if (before + after > (size_t)(*end - *start))
        return false;
    *start += before;
    *end -= after;
    return true;
}

/* Whether `token` has a literal of this kind, as far as its fields tell. */
static inline GramStatus gram_literal_status(const GramLexer *lexer, const GramToken *token, uint32_t kind) {
    bool in_source = token->start < lexer->length && token->length <= lexer->length - token->start;
    uint32_t as_kind = kind == GRAM_TOKEN_NUMBER ? GRAM_FLAG_AS_NUMBER : GRAM_FLAG_AS_STRING;
    bool is_of_kind = token->flags & GRAM_FLAG_RULE ? token->flags & as_kind : token->kind == kind;
    if (!is_of_kind || token->flags & GRAM_FLAG_MALFORMED || !in_source)
        return GRAM_NO_LITERAL;
    return token->flags & GRAM_FLAG_UNREPRESENTABLE ? GRAM_UNREPRESENTABLE : GRAM_OK;
}

#endif
