/* What the stages of the rule compiler share: lists of words, interning, and a budget for their work. */
#ifndef GRAM_RULE_SUPPORT_H
#define GRAM_RULE_SUPPORT_H

#include "compiler.h"

/* A list in scratch memory. All zero is empty. */
typedef struct {
    uint32_t *items;
    size_t count, capacity;
} GramWords;

static inline void gram_push(GramCompiler *compiler, GramWords *words, uint32_t word) {
    if (words->count == words->capacity)
        words->items = gram_grow(compiler, words->items, &words->capacity, words->count + 1, sizeof word);
    words->items[words->count++] = word;
}

uint32_t *gram_scratch_words(GramCompiler *compiler, size_t count);
void gram_sort_words(uint32_t *words, size_t count);

typedef struct {
    const uint32_t *items;
    size_t count;
} GramSlice;

static inline GramSlice gram_slice(const GramWords *words) {
    return (GramSlice){words->items, words->count};
}

bool gram_slices_equal(GramSlice a, GramSlice b);

/* How many of the sorted words are at most `word`. */
size_t gram_rank(GramSlice sorted, uint32_t word);

/* Numbers distinct lists of words from 0, in order of first appearance. All zero is empty. */
typedef struct {
    GramWords pool, ends, hashes;
    uint32_t *slots; /* Each a number plus 1, or 0. */
    size_t slot_count;
    uint32_t count;
} GramInterner;

/* `key` must not lie in the interner itself. */
uint32_t gram_intern(GramCompiler *compiler, GramInterner *interner, GramSlice key);
uint32_t gram_intern_text(GramCompiler *compiler, GramInterner *interner, const char *text, size_t length);

/* Valid until the next list is interned. */
static inline GramSlice gram_interned(const GramInterner *interner, uint32_t number) {
    uint32_t start = number == 0 ? 0 : interner->ends.items[number - 1];
    return (GramSlice){interner->pool.items + start, interner->ends.items[number] - start};
}

/* A short pattern can ask for any amount of time and memory, so each stage pays for what it does. A step is a few
 * nanoseconds or two bytes. Counting steps, not seconds, gives one verdict on every machine. */
enum { GRAM_MAX_STEPS = 50000000, GRAM_STEPS_PER_WORD = 2, GRAM_STEPS_PER_NODE = 50, GRAM_STEPS_PER_SORTED = 16 };

typedef struct {
    GramCompiler *compiler;
    const GramRuleSpec *rules;
    uint32_t rule_count;
    uint32_t rule; /* The one being worked on. */
    size_t spent;
    size_t *shares; /* By rule: how much of the size is its doing. */
} GramBudget;

void gram_spend(GramBudget *budget, size_t steps);

/* Refuses the language as too large, naming the rule with the greatest share. */
_Noreturn void gram_blame(const GramBudget *budget, size_t limit, const char *unit);

#endif
