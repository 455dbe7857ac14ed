// Written by `gram export` from the language "saved". Run it again; do not edit.
// The keywords: their texts, and a static hash table or a trie.
#include "gram_lexer_codes.h"

const uint8_t saved_language_keywords_texts_pool[14] = {
    108, 101, 116, 0, 105, 110, 116, 0, 102, 108, 111, 97, 116, 0,
};

const uint32_t saved_language_keywords_texts_offsets[3] = {
    0, 4, 8,
};

const uint32_t saved_language_keywords_displacements[4] = {
    0, 0, 1, 0,
};

const uint64_t saved_language_keywords_keys[8] = {
    7630441, 7628140, 0, 0, 0x74616F6C66U, 0, 0, 0,
};

const uint32_t saved_language_keywords_ids[8] = {
    1, 0, 0, 0, 2, 0, 0, 0,
};
