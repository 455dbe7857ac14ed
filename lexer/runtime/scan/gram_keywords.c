/* The rarer ways to a keyword: long words and case folding. */
#include "gram_keywords.h"

#include <string.h>

uint64_t gram_first_key_of(const uint8_t *word, size_t length) {
    uint64_t head = 0;
    for (size_t i = 0; i < length && i < 8; i++)
        head |= (uint64_t)word[i] << 8 * i;
    return gram_first_key(head, length);
}

static uint64_t mix(uint64_t hash, uint64_t word, uint64_t multiplier) {
    hash = (hash ^ word) * multiplier;
    return (hash ^ hash >> 32) * multiplier;
}

uint64_t gram_second_key_of(const uint8_t *word, size_t length, uint64_t multiplier) {
    uint64_t hash = length * multiplier;
    for (size_t i = 0; i + 8 < length; i += 8)
        hash = mix(hash, gram_load_word(word + i), multiplier);
    hash = mix(hash, gram_load_word(word + length - 8), multiplier);
    return (hash & ~(uint64_t)0xFF) | 1;
}

uint32_t gram_find_keyword(const GramKeywordTables *keywords, const uint8_t *spelling, size_t length) {
    uint32_t id = gram_probe_keyword(keywords, gram_first_key_of(spelling, length));
    if (id != GRAM_LONG_KEYWORD)
        return id;
    id = gram_probe_keyword(keywords, gram_second_key_of(spelling, length, keywords->multiplier));
    if (id == GRAM_NONE)
        return id;
    const char *keyword = gram_text(keywords->ignore_case ? &keywords->spellings : &keywords->texts, id);
    return strlen(keyword) == length && memcmp(keyword, spelling, length) == 0 ? id : GRAM_NONE;
}

uint32_t gram_fold_keyword_code(const GramKeywordTables *keywords, uint32_t code) {
    if (!keywords->ignore_case)
        return code;
    if (code < 0x80)
        return (uint32_t)gram_fold_ascii_word(code);
    uint32_t low = 0, high = keywords->fold_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (keywords->folds[middle].from < code)
            low = middle + 1;
        else
            high = middle;
    }
    return low < keywords->fold_count && keywords->folds[low].from == code ? keywords->folds[low].to : code;
}
