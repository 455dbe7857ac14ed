/* The inner loop: gives the tokens that the masks have cut, while one probe proves them. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_TOKENS_H
#define GRAM_VECTOR_TOKENS_H

#include <string.h>

#include "gram_vector_masks.h"

/* The first of the cuts. */
typedef struct {
    uint64_t start, length;
} Proposal;

INLINE Proposal propose(const Cuts *cuts) {
    uint64_t start = lowest_bit(cuts->starts);
    return (Proposal){start, lowest_bit(cuts->ends) - start};
}

/* Writes a token, and drops the first of the cuts. `at` is where the block starts. */
INLINE void give(GramToken *out, const GramMeaning *meaning, GramPosition at, Cuts *cuts, Proposal it) {
    uint64_t passed = bits_below(cuts->feeds, it.start);
    uint32_t column = at.offset - at.origin;
    volatile GramToken *token = memcpy(out, meaning, offsetof(GramToken, start)); /* See write_token. */
    token->start = at.offset + (uint32_t)it.start;
    token->length = (uint32_t)it.length;
    token->line = at.line + count_bits(passed);
    token->column = (uint32_t)it.start - GRAM_BLOCK_SIZE + leading_zeros_or(passed, column + GRAM_BLOCK_SIZE);
    token->value = meaning->value;
    cuts->starts &= cuts->starts - 1;
    cuts->ends &= cuts->ends - 1;
}

INLINE const GramWord *word_at(const GramWord *words, uint64_t place) {
    return (const GramWord *)(const void *)((const uint64_t *)(const void *)words + place);
}

INLINE GramToken *token_at(GramToken *tokens, uint64_t offset) {
    return (GramToken *)(void *)((char *)tokens + offset);
}

/* The loop is compiled three times, each time with more to do. */
typedef enum { FOR_SIMPLE_TABLES, FOR_ANY_TABLES, FOR_FRACTIONS_TOO } Generality;

/* Names, keywords, symbols, numbers, strings and line ends all take the same instructions, in any context. So the only
 * branch that cannot be foreseen is the one that ends the loop. */
INLINE void give_while_known(Cursor *cursor, Cuts *cuts, const uint8_t *text, bool has_layout, Generality generality) {
    bool is_simple = generality == FOR_SIMPLE_TABLES;
    const uint16_t *slots = cursor->tables->slots;
    const GramWord *words = cursor->tables->words;
    const GramMove *moves = cursor->tables->moves, *here = moves + cursor->situation;
    uint64_t multiplier = cursor->tables->multiplier, shift = cursor->tables->slot_shift;
    int64_t brackets = cursor->lexer->layout.brackets;
    GramToken *out = cursor->out;
    while (cuts->ends) {
        Proposal it = propose(cuts);
        uint64_t unlisted = text[it.start] * (uint64_t)GRAM_WORD_SIZE;
        if (generality == FOR_FRACTIONS_TOO)
            unlisted = choose(cuts->fractions >> (it.start + it.length) & 1, 1, GRAM_FRACTION, unlisted);
        uint64_t key = gram_load_word(text + it.start) | gram_key_padding[it.length];
        key |= is_simple ? 0 : word_at(words, unlisted)->ending;
        uint64_t listed = slots[key * multiplier >> shift];
        const GramWord *word = word_at(words, choose(word_at(words, listed)->key, key, listed, unlisted));
        const GramMove *move = &here[word->meaning.moves];
        if (SELDOM(move->situation == GRAM_NO_SITUATION) || SELDOM(has_layout && brackets + word->meaning.brackets < 0))
            break;
        brackets += word->meaning.brackets;
        here = is_simple ? here : moves + move->situation;
        GramToken *next = is_simple ? out + 1 : token_at(out, move->size);
        give(out, &word->meaning, cursor->at, cuts, it);
        out = next;
    }
    cursor->out = out;
    if (!is_simple)
        cursor->situation = (uint32_t)(here - moves);
    if (has_layout)
        cursor->lexer->layout.brackets = (uint32_t)brackets;
}

INLINE void give_known_tokens(Cursor *cursor, Cuts *cuts, const uint8_t *text, bool has_layout) {
    uint64_t held_back = cuts->ends & ~(cuts->unusual ^ (cuts->unusual - 1)); /* From the first unusual token on. */
    cuts->ends ^= held_back;
    if (SELDOM(cuts->fractions))
        give_while_known(cursor, cuts, text, has_layout, FOR_FRACTIONS_TOO);
    else if (cursor->tables->is_simple)
        give_while_known(cursor, cuts, text, has_layout, FOR_SIMPLE_TABLES);
    else
        give_while_known(cursor, cuts, text, has_layout, FOR_ANY_TABLES);
    cuts->ends |= held_back;
}

#endif
