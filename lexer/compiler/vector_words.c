/* The vector path's table of tokens, and the joins that keep each of them in one piece. */
#include <string.h>

#include "passes.h"
#include "vector_proofs.h"

enum { MIN_SLOT_BITS = 6, MAX_SLOT_BITS = 16, MULTIPLIERS_TO_TRY = 32 };

uint64_t gram_pack_text(const char *text, size_t length) {
    uint64_t packed = 0;
    for (size_t i = 0; i < length && i < GRAM_KEY_SIZE; i++)
        packed |= (uint64_t)(uint8_t)text[i] << 8 * i;
    return packed;
}

void gram_hold_together(GramVectorTables *tables, uint8_t before, uint8_t after) {
    bool after_is_word = gram_byte_set_has(&tables->word, after);
    if (gram_byte_set_has(&tables->word, before)) {
        if (!after_is_word)
            gram_byte_set_remove(&tables->common, after);
    } else if (after_is_word || after >= GRAM_ASCII_COUNT || gram_byte_set_has(&tables->space, after)) {
        gram_byte_set_remove(&tables->common, before);
    } else if (gram_byte_set_has(&tables->common, before)) {
        gram_byte_set_add(&tables->first, before);
        gram_byte_set_add(&tables->second, after);
    }
}

bool gram_enter_word(GramProofs *proofs, const char *text, size_t length, GramMeaning meaning) {
    if (length >= GRAM_BLOCK_SIZE)
        return true; /* The masks never propose it. */
    if (proofs->word_count == GRAM_MAX_VECTOR_WORDS)
        return false;
    if (length > GRAM_KEY_SIZE)
        meaning = (GramMeaning){.kind = GRAM_UNPROVED};
    proofs->words =
        gram_grow(proofs->compiler, proofs->words, &proofs->word_capacity, proofs->word_count + 1, sizeof(GramWord));
    proofs->words[proofs->word_count++] = (GramWord){gram_pack_text(text, length) | gram_key_padding[length], meaning};
    return true;
}

/* Fills the slots by the tables' multiplier, and returns what the crowded ones cost. Short tokens are the commonest. */
static size_t fill_slots(const GramVectorTables *tables, uint16_t *slots) {
    size_t cost = 0;
    memset(slots, 0, tables->slot_count * sizeof *slots);
    for (uint32_t entry = GRAM_ASCII_COUNT; entry < tables->entry_count; entry++) {
        uint16_t *slot = &slots[gram_vector_slot(tables, tables->keys[entry])];
        if (*slot == 0)
            *slot = (uint16_t)entry;
        else if (*slot != GRAM_CROWDED && tables->keys[*slot] != tables->keys[entry])
            *slot = GRAM_CROWDED;
    }
    for (uint32_t entry = GRAM_ASCII_COUNT; entry < tables->entry_count; entry++)
        if (slots[gram_vector_slot(tables, tables->keys[entry])] == GRAM_CROWDED)
            cost += (uint8_t)(tables->keys[entry] >> 16) == 0xFF ? 100 : 1;
    return cost;
}

static void choose_multiplier(GramVectorTables *tables, uint16_t *slots) {
    size_t least_cost = SIZE_MAX;
    uint64_t best = 0;
    for (uint64_t n = 0; n < MULTIPLIERS_TO_TRY && least_cost > 0; n++) {
        tables->multiplier = gram_nth_multiplier(n);
        size_t cost = fill_slots(tables, slots);
        if (cost < least_cost) {
            least_cost = cost;
            best = tables->multiplier;
        }
    }
    tables->multiplier = best;
    fill_slots(tables, slots);
}

/* With a quarter as many slots as the square of the words, one multiplier in eight crowds none. Past the largest table
 * some do get crowded, which costs only time. */
void gram_hash_words(GramProofs *proofs) {
    GramVectorTables *tables = proofs->tables;
    tables->entry_count = (uint32_t)(GRAM_ASCII_COUNT + proofs->word_count);
    uint64_t *keys = gram_keep(proofs->compiler, tables->entry_count, sizeof *keys);
    GramMeaning *meanings = gram_keep(proofs->compiler, tables->entry_count, sizeof *meanings);
    memcpy(meanings, proofs->defaults, sizeof proofs->defaults);
    for (size_t i = 0; i < proofs->word_count; i++) {
        keys[GRAM_ASCII_COUNT + i] = proofs->words[i].key;
        meanings[GRAM_ASCII_COUNT + i] = proofs->words[i].meaning;
    }
    tables->keys = keys;
    tables->meanings = meanings;

    uint32_t bits = MIN_SLOT_BITS;
    while (bits < MAX_SLOT_BITS && UINT64_C(4) << bits < (uint64_t)proofs->word_count * proofs->word_count)
        bits++;
    tables->slot_count = 1U << bits;
    tables->slot_shift = 64 - bits;
    uint16_t *slots = gram_keep(proofs->compiler, tables->slot_count, sizeof *slots);
    choose_multiplier(tables, slots);
    tables->slots = slots;
}
