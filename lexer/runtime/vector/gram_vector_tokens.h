/* Gives the tokens that the masks have cut, as far as the tables know them. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_TOKENS_H
#define GRAM_VECTOR_TOKENS_H

#include <string.h>

#include "gram_scanners.h"
#include "gram_vector_masks.h"

/* The first of the cuts. */
typedef struct {
    uint64_t start, length, key;
} Proposal;

INLINE Proposal propose(const Cuts *cuts, const uint8_t *text) {
    uint64_t start = lowest_bit(cuts->starts), length = lowest_bit(cuts->ends) - start;
    return (Proposal){start, length, gram_load_word(text + start) | gram_key_padding[length]};
}

/* Writes the first of the cuts as a token, and drops it. `at` is where the block starts. */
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

/* An offset in bytes is ready to load from, where an index would have to be scaled after the choice. */
INLINE const GramWord *word_at(const GramWord *words, uint64_t offset) {
    return (const GramWord *)(const void *)((const char *)words + offset);
}

/* The inner loop. Names, keywords, symbols, numbers and strings all take the same instructions, so that the only
 * branch that cannot be foreseen is the one that ends it. */
INLINE void give_known_tokens(Cursor *cursor, Cuts *cuts, const uint8_t *text, bool has_layout) {
    const uint16_t *slots = cursor->tables->slots;
    const GramWord *words = cursor->tables->words;
    uint64_t multiplier = cursor->tables->multiplier, shift = cursor->tables->slot_shift;
    int64_t brackets = cursor->lexer->layout.brackets;
    GramToken *out = cursor->out;
    /* From the first unusual number on. */
    uint64_t held_back = cuts->ends & ~(cuts->numbers ^ (cuts->numbers - 1));
    cuts->ends ^= held_back;
    while (cuts->ends) {
        Proposal it = propose(cuts, text);
        uint64_t listed = slots[it.key * multiplier >> shift] * sizeof *words;
        uint64_t unlisted = (it.key & 0x7F) * sizeof *words; /* By the first byte. */
        uint64_t chosen = choose(word_at(words, listed)->key, it.key, listed, unlisted);
        const GramMeaning *meaning = &word_at(words, chosen)->meaning;
        if (SELDOM(meaning->kind == GRAM_UNPROVED) || SELDOM(has_layout && brackets + meaning->brackets < 0))
            break;
        brackets += meaning->brackets;
        give(out++, meaning, cursor->at, cuts, it);
    }
    cuts->ends |= held_back;
    cursor->out = out;
    if (has_layout)
        cursor->lexer->layout.brackets = (uint32_t)brackets;
}

/* The meaning of a word whose key was not enough. */
INLINE GramMeaning look_further(const Cursor *cursor, const uint8_t *text, Proposal it) {
    const GramVectorTables *tables = cursor->tables;
    const GramWord *word = &tables->words[tables->slots[gram_vector_slot(tables, it.key)] + 1];
    if (word->key == it.key && word->ending) {
        uint64_t ending = gram_load_word(text + it.length - GRAM_KEY_SIZE);
        while (word->key == it.key && word->ending != ending)
            word++;
        word = word->key == it.key ? word : &tables->words[text[0]];
        if (word->meaning.kind != GRAM_UNPROVED)
            return word->meaning;
    }
    if (gram_byte_set_has(&tables->names, text[0]))
        return gram_look_up_name(cursor->lexer->language, text, (uint32_t)it.length);
    return (GramMeaning){.kind = GRAM_UNPROVED};
}

INLINE bool give_word(Cursor *cursor, Cuts *cuts, const uint8_t *text) {
    Proposal it = propose(cuts, text);
    GramMeaning meaning = look_further(cursor, text + it.start, it);
    if (meaning.kind == GRAM_UNPROVED)
        return false;
    give(cursor->out++, &meaning, cursor->at, cuts, it);
    return true;
}

/* Gives the first token if it is a number that the exact scanner finds nothing wrong with. */
INLINE bool give_number(Cursor *cursor, Cuts *cuts) {
    Proposal it = {.start = lowest_bit(cuts->starts)};
    const uint8_t *start = cursor->lexer->source + cursor->at.offset + it.start;
    GramReader reader = gram_reader(cursor->lexer);
    GramLexeme number = gram_no_lexeme(start);
    gram_scan_number(&reader, start, &number);
    it.length = (uint64_t)(number.end - start);
    uint64_t end = it.start + it.length;
    if (number.kind != GRAM_TOKEN_NUMBER || number.code != GRAM_NO_CODE || reader.irregular || reader.hit_end ||
        end >= GRAM_BLOCK_SIZE)
        return false;

    uint64_t rest = UINT64_MAX << end;
    bool ends_at_cut = cuts->ends >> end & 1;
    give(cursor->out++, &(GramMeaning){.kind = GRAM_TOKEN_NUMBER, .flags = number.flags}, cursor->at, cuts, it);
    if (!ends_at_cut) /* The masks were wrong, so the next block starts after the number. */
        *cuts = (Cuts){.feeds = cuts->feeds, .length = (uint32_t)end};
    cuts->starts &= rest;
    cuts->ends &= rest << 1;
    cuts->numbers &= rest;
    return true;
}

/* Gives the token at which the inner loop left off, if there is another way to prove it. */
INLINE bool give_other_token(Cursor *cursor, Cuts *cuts, const uint8_t *text) {
    if (cursor->lexer->language->routes[text[lowest_bit(cuts->starts)]] == GRAM_ROUTE_NUMBER)
        return give_number(cursor, cuts);
    return !bits_below(cuts->numbers, lowest_bit(cuts->ends)) && give_word(cursor, cuts, text);
}

/* Ends the cuts where the caller's array is full. */
INLINE void fit_cuts(Cuts *cuts, size_t count) {
    if (count_bits(cuts->ends) <= count)
        return;
    uint64_t surplus = cuts->ends;
    for (; count > 0; count--)
        surplus &= surplus - 1;
    cuts->ends ^= surplus;
    cuts->length = highest_bit(cuts->ends | 1);
    cuts->stopped = true;
}

/* Gives the tokens of one block and moves past them. Returns whether another block can go on from there. */
INLINE bool take_cuts(Cursor *cursor, Cuts cuts, bool has_layout) {
    const uint8_t *text = text_at(cursor);
    if (SELDOM(room(cursor) < GRAM_BLOCK_SIZE))
        fit_cuts(&cuts, room(cursor));
    do
        give_known_tokens(cursor, &cuts, text, has_layout);
    while (SELDOM(cuts.ends) && give_other_token(cursor, &cuts, text));

    if (cuts.ends) {
        cursor->at = moved(cursor->at, lowest_bit(cuts.starts), cuts.feeds);
        return false;
    }
    cursor->at = moved(cursor->at, cuts.length, cuts.feeds);
    return !cuts.stopped && cuts.length > 0;
}

#endif
