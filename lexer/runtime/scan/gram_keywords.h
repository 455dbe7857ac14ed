/* Finding a keyword in constant time, by a perfect hash of 64-bit keys ("hash and displace").
 *
 * One multiplication of the key gives a bucket and a slot; the bucket's displacement then moves the slot to where no
 * other key lies. A word of up to eight bytes is its own key, so one probe settles it without a branch. A longer word's
 * first key is its first seven bytes. Only where that finds GRAM_LONG_KEYWORD is a second made from all of the word.
 */
#ifndef GRAM_KEYWORDS_H
#define GRAM_KEYWORDS_H

#include "gram_bytes.h"
#include "gram_tables.h"

#define GRAM_LONG_KEYWORD (GRAM_NONE - 1)

/* Folding can make a keyword half as long again. */
enum { GRAM_MAX_KEYWORD = 255, GRAM_MAX_SPELLING = 2 * GRAM_MAX_KEYWORD };

/* `head` is the word's first eight bytes, with anything after its end. No word starts with a byte below 0x21, so
 * the lowest byte tells the three sorts of key apart. */
static inline uint64_t gram_first_key(uint64_t head, size_t length) {
    size_t kept = length < 8 ? length : 8;
    return (head & UINT64_MAX >> (64 - 8 * kept) % 64) << 8 * (length > 8);
}

/* These read no byte past the word. Only a word of over eight bytes has a second key. */
uint64_t gram_first_key_of(const uint8_t *word, size_t length);
uint64_t gram_second_key_of(const uint8_t *word, size_t length, uint64_t multiplier);

static inline uint32_t gram_keyword_bucket(const GramKeywordTables *keywords, uint64_t key) {
    return (uint32_t)(key * keywords->multiplier >> keywords->bucket_shift);
}

static inline uint32_t gram_keyword_slot(const GramKeywordTables *keywords, uint64_t key, uint32_t displacement) {
    return ((uint32_t)(key * keywords->multiplier >> keywords->slot_shift) ^ displacement) & (keywords->slot_count - 1);
}

/* Gives an id, GRAM_NONE or GRAM_LONG_KEYWORD. */
static inline uint32_t gram_probe_keyword(const GramKeywordTables *keywords, uint64_t key) {
    uint32_t slot = gram_keyword_slot(keywords, key, keywords->displacements[gram_keyword_bucket(keywords, key)]);
    return keywords->ids[slot] | (0U - (keywords->keys[slot] != key));
}

/* Gives the id or GRAM_NONE. `spelling` holds no splice, and is folded if case is ignored. */
uint32_t gram_find_keyword(const GramKeywordTables *keywords, const uint8_t *spelling, size_t length);

/* The code point as keywords compare it (4.4). */
uint32_t gram_fold_keyword_code(const GramKeywordTables *keywords, uint32_t code);

/* Turns the capitals among eight ASCII bytes into small letters, by SWAR. */
static inline uint64_t gram_fold_ascii_word(uint64_t word) {
    uint64_t capitals = (word + GRAM_EACH_BYTE(0x80 - 'A')) & ~(word + GRAM_EACH_BYTE(0x7F - 'Z'));
    return word | (capitals & GRAM_EACH_BYTE(0x80)) >> 2;
}

/* The first probe for a word that eight bytes may be read from. If case is ignored, it must be ASCII. */
static inline uint32_t gram_probe_ascii_word(const GramKeywordTables *keywords, const uint8_t *word, size_t length) {
    uint64_t key = gram_first_key(gram_load_word(word), length);
    return gram_probe_keyword(keywords, keywords->ignore_case ? gram_fold_ascii_word(key) : key);
}

#endif
