/* The vector path's table of tokens: the meanings of the listed texts, under a hash that is nearly always perfect. */
#include <stdlib.h>
#include <string.h>

#include "passes.h"
#include "vector/proofs.h"

enum { MIN_SLOT_BITS = 6, MAX_SLOT_BITS = 16, MULTIPLIERS_TO_TRY = 32 };

uint64_t gram_pack_text(const char *text, size_t length) {
    uint64_t packed = 0;
    for (size_t i = 0; i < length && i < GRAM_KEY_SIZE; i++)
        packed |= (uint64_t)(uint8_t)text[i] << 8 * i;
    return packed;
}

/* No text with this first byte, in either case, then has a meaning by its absence from the table. */
static void drop_default(GramWord *defaults, uint8_t first) {
    defaults[first].meaning.moves = 0;
    if (defaults[first ^ 0x20].ending)
        defaults[first ^ 0x20].meaning.moves = 0;
}

void gram_enter_word(GramProofs *proofs, const char *text, size_t length, GramMeaning meaning) {
    uint8_t first = (uint8_t)text[0];
    if (proofs->word_count == GRAM_MAX_VECTOR_WORDS) {
        drop_default(proofs->defaults, first);
        return;
    }
    uint64_t fold = proofs->defaults[first].ending;
    GramWord word = {gram_pack_text(text, length) | gram_key_padding[length] | fold, 0, meaning};
    if (length > 2 * GRAM_KEY_SIZE)
        word.meaning.moves = 0;
    else if (length > GRAM_KEY_SIZE)
        word.ending = gram_pack_text(text + length - GRAM_KEY_SIZE, GRAM_KEY_SIZE) | fold;
    proofs->words = gram_grow(proofs->compiler, proofs->words, &proofs->word_capacity, proofs->word_count + 1,
                              sizeof *proofs->words);
    proofs->words[proofs->word_count] = (GramListedWord){word, proofs->word_count};
    proofs->word_count++;
}

static int compare_words(const void *one, const void *other) {
    const GramListedWord *a = one, *b = other;
    if (a->word.key != b->word.key)
        return a->word.key > b->word.key ? 1 : -1;
    if (a->word.ending != b->word.ending)
        return a->word.ending > b->word.ending ? 1 : -1;
    return (a->order > b->order) - (a->order < b->order);
}

static GramWord *keep_words(GramProofs *proofs) {
    GramWord *words = gram_keep(proofs->compiler, GRAM_ASCII_COUNT + 2 * proofs->word_count + 1, sizeof *words);
    uint32_t count = 0;
    for (; count < GRAM_ASCII_COUNT; count++)
        words[count] = proofs->defaults[count];
    if (proofs->word_count > 0)
        qsort(proofs->words, proofs->word_count, sizeof *proofs->words, compare_words);
    for (size_t i = 0; i < proofs->word_count; i++) {
        GramWord word = proofs->words[i].word;
        if (word.ending && word.key != words[count - 1].key)
            words[count++].key = word.key;
        words[count++] = word;
    }
    proofs->tables->word_count = count + 1;
    return words;
}

/* Fills the slots by the tables' multiplier, and returns how many keys found theirs taken. The shortest token keeps
 * it, as the commonest; it has the highest key. */
static size_t fill_slots(const GramVectorTables *tables, uint16_t *slots) {
    size_t lost = 0;
    memset(slots, 0, tables->slot_count * sizeof *slots);
    for (uint32_t i = GRAM_ASCII_COUNT; tables->words[i].key; i++) {
        if (tables->words[i].key == tables->words[i - 1].key)
            continue;
        uint16_t *slot = &slots[gram_vector_slot(tables, tables->words[i].key)];
        lost += *slot != 0;
        *slot = (uint16_t)(i * GRAM_WORD_SIZE);
    }
    return lost;
}

static void choose_multiplier(GramVectorTables *tables, uint16_t *slots) {
    size_t least_lost = SIZE_MAX;
    uint64_t best = 0;
    for (uint64_t n = 0; n < MULTIPLIERS_TO_TRY && least_lost > 0; n++) {
        tables->multiplier = gram_nth_multiplier(n);
        size_t lost = fill_slots(tables, slots);
        if (lost < least_lost) {
            least_lost = lost;
            best = tables->multiplier;
        }
    }
    tables->multiplier = best;
    fill_slots(tables, slots);
}

/* With a quarter as many slots as the square of the words, one multiplier in eight loses none. Past the largest table
 * some words are lost, and then no word with the same first byte is proved by its absence. */
void gram_hash_words(GramProofs *proofs) {
    GramVectorTables *tables = proofs->tables;
    GramWord *words = keep_words(proofs);
    tables->words = words;
    uint32_t bits = MIN_SLOT_BITS;
    while (bits < MAX_SLOT_BITS && UINT64_C(4) << bits < (uint64_t)proofs->word_count * proofs->word_count)
        bits++;
    tables->slot_count = 1U << bits;
    tables->slot_shift = 64 - bits;
    uint16_t *slots = gram_keep(proofs->compiler, tables->slot_count, sizeof *slots);
    choose_multiplier(tables, slots);
    tables->slots = slots;
    for (const GramWord *word = words + GRAM_ASCII_COUNT; word->key; word++)
        if (words[slots[gram_vector_slot(tables, word->key)] / GRAM_WORD_SIZE].key != word->key)
            drop_default(words, word->key % GRAM_ASCII_COUNT);
}
