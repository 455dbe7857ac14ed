/* Lists of words, interning, and the budget. */
#include "rule_support.h"

#include <stdlib.h>
#include <string.h>

uint32_t *gram_scratch_words(GramCompiler *compiler, size_t count) {
    return gram_scratch(compiler, count, sizeof(uint32_t));
}

static int compare_words(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void gram_sort_words(uint32_t *words, size_t count) {
    if (count > 1)
        qsort(words, count, sizeof *words, compare_words);
}

size_t gram_rank(GramSlice sorted, uint32_t word) {
    size_t low = 0, high = sorted.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorted.items[middle] <= word)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t hash_of(GramSlice key) {
    uint64_t hash = key.count;
    for (size_t i = 0; i < key.count; i++)
        hash = ((hash << 23 | hash >> 41) ^ key.items[i]) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(hash >> 32);
}

static void grow_slots(GramCompiler *compiler, GramInterner *interner) {
    size_t count = interner->slot_count == 0 ? 64 : 2 * interner->slot_count;
    uint32_t *slots = gram_scratch_words(compiler, count);
    for (uint32_t number = 0; number < interner->count; number++) {
        size_t slot = interner->hashes.items[number] & (count - 1);
        while (slots[slot] != 0)
            slot = (slot + 1) & (count - 1);
        slots[slot] = number + 1;
    }
    gram_release(interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
}

bool gram_slices_equal(GramSlice a, GramSlice b) {
    return a.count == b.count && (a.count == 0 || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

uint32_t gram_intern(GramCompiler *compiler, GramInterner *interner, GramSlice key) {
    if (interner->count >= interner->slot_count / 2)
        grow_slots(compiler, interner);
    uint32_t hash = hash_of(key);
    size_t mask = interner->slot_count - 1, slot = hash & mask;
    for (; interner->slots[slot] != 0; slot = (slot + 1) & mask) {
        uint32_t number = interner->slots[slot] - 1;
        if (interner->hashes.items[number] == hash && gram_slices_equal(gram_interned(interner, number), key))
            return number;
    }

    /* One spare word keeps the pool from being NULL when the first list is empty. */
    GramWords *pool = &interner->pool;
    pool->items = gram_grow(compiler, pool->items, &pool->capacity, pool->count + key.count + 1, sizeof *pool->items);
    for (size_t i = 0; i < key.count; i++)
        pool->items[pool->count++] = key.items[i];
    gram_push(compiler, &interner->ends, (uint32_t)pool->count);
    gram_push(compiler, &interner->hashes, hash);
    interner->slots[slot] = ++interner->count;
    return interner->count - 1;
}

uint32_t gram_intern_text(GramCompiler *compiler, GramInterner *interner, const char *text, size_t length) {
    size_t count = length / sizeof(uint32_t) + 1;
    uint32_t *words = memcpy(gram_scratch_words(compiler, count), text, length);
    uint32_t number = gram_intern(compiler, interner, (GramSlice){words, count});
    gram_release(words);
    return number;
}

void gram_spend(GramBudget *budget, size_t steps) {
    budget->shares[budget->rule] += steps;
    budget->spent += steps;
    if (budget->spent > GRAM_MAX_STEPS)
        gram_blame(budget, GRAM_MAX_STEPS, "steps to build");
}

void gram_blame(const GramBudget *budget, size_t limit, const char *unit) {
    uint32_t worst = 0;
    for (uint32_t rule = 1; rule < budget->rule_count; rule++)
        if (budget->shares[rule] > budget->shares[worst])
            worst = rule;
    gram_too_large(budget->compiler, "rule %s makes the automaton too large: it needs over %zu %s",
                   gram_quote(budget->compiler, budget->rules[worst].name), limit, unit);
}
