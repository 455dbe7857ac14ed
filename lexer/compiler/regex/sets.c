/* Sets of code points, as inversion lists: the bounds at which they begin and end. [a-cx] is a, d, x, y. */
#include "regex/sets.h"

#include <stdlib.h>

#include "gram_utf8.h"
#include "regex/unicode_data.h"

static const uint32_t well_formed_bounds[] = {0, 0xD800, 0xE000, GRAM_MAX_CODE_POINT + 1};
static const GramSlice well_formed = {well_formed_bounds, 4};

/* Truth tables. Bit 1 is for a code point in the first set alone, bit 2 in the second alone, and bit 3 in both. */
typedef enum { FIRST_ONLY = 0x2, BOTH = 0x8, EITHER = 0xE } Operation;

static uint32_t combine(GramSets *sets, GramSlice a, Operation operation, GramSlice b) {
    GramCompiler *compiler = sets->budget->compiler;
    gram_spend(sets->budget, GRAM_STEPS_PER_WORD * (a.count + b.count + 1));
    GramWords *draft = &sets->draft;
    draft->count = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        uint32_t bound = j == b.count || (i < a.count && a.items[i] < b.items[j]) ? a.items[i] : b.items[j];
        i += i < a.count && a.items[i] == bound;
        j += j < b.count && b.items[j] == bound;
        /* A code point is inside when an odd number of bounds lie at or below it. */
        size_t inside = (size_t)operation >> (i % 2 + j % 2 * 2) & 1;
        if (inside != draft->count % 2)
            gram_push(compiler, draft, bound);
    }
    return gram_intern(compiler, &sets->bounds, gram_slice(draft));
}

static GramSlice bounds_of(const GramSets *sets, uint32_t set) {
    return gram_interned(&sets->bounds, set);
}

void gram_sets_init(GramSets *sets, GramBudget *budget) {
    *sets = (GramSets){.budget = budget};
    gram_intern(budget->compiler, &sets->bounds, (GramSlice){NULL, 0});
}

uint32_t gram_set_union(GramSets *sets, uint32_t a, uint32_t b) {
    if (a == GRAM_EMPTY_SET || a == b)
        return b;
    return b == GRAM_EMPTY_SET ? a : combine(sets, bounds_of(sets, a), EITHER, bounds_of(sets, b));
}

uint32_t gram_set_intersection(GramSets *sets, uint32_t a, uint32_t b) {
    return combine(sets, bounds_of(sets, a), BOTH, bounds_of(sets, b));
}

uint32_t gram_set_difference(GramSets *sets, uint32_t a, uint32_t b) {
    return combine(sets, bounds_of(sets, a), FIRST_ONLY, bounds_of(sets, b));
}

uint32_t gram_set_negation(GramSets *sets, uint32_t set) {
    return combine(sets, well_formed, FIRST_ONLY, bounds_of(sets, set));
}

uint32_t gram_set_of_range(GramSets *sets, uint32_t first, uint32_t last) {
    uint32_t bounds[] = {first, last + 1};
    return combine(sets, (GramSlice){bounds, 2}, BOTH, well_formed);
}

static int compare_firsts(const void *left, const void *right) {
    return (int)*(const uint32_t *)left - (int)*(const uint32_t *)right;
}

uint32_t gram_set_of_ranges(GramSets *sets, GramWords *pairs) {
    if (pairs->count == 0)
        return GRAM_EMPTY_SET;
    gram_spend(sets->budget, GRAM_STEPS_PER_SORTED * pairs->count);
    qsort(pairs->items, pairs->count / 2, 2 * sizeof *pairs->items, compare_firsts);
    return gram_set_of_sorted_ranges(sets, pairs);
}

uint32_t gram_set_of_sorted_ranges(GramSets *sets, GramWords *pairs) {
    uint32_t *words = pairs->items;
    size_t count = 0; /* The pairs turn into bounds in place. */
    for (size_t i = 0; i < pairs->count; i += 2) {
        uint32_t first = words[i], end = words[i + 1] + 1;
        if (count == 0 || first > words[count - 1]) {
            words[count++] = first;
            words[count++] = end;
        } else if (end > words[count - 1]) {
            words[count - 1] = end;
        }
    }
    return combine(sets, (GramSlice){words, count}, BOTH, well_formed);
}

static bool holds(GramSlice bounds, uint32_t code) {
    /* Most sets are one character, and for those the first two tests settle nearly every call. */
    return code >= bounds.items[0] && code < bounds.items[bounds.count - 1] && gram_rank(bounds, code) % 2 == 1;
}

/* Adds what the set folds to, or else what folds into the set. */
static uint32_t add_folds(GramSets *sets, uint32_t set, bool forward) {
    GramCompiler *compiler = sets->budget->compiler;
    GramSlice bounds = bounds_of(sets, set);
    gram_spend(sets->budget, gram_unicode_fold_count * (bounds.count > 2 ? GRAM_STEPS_PER_SORTED / 2 : 1));
    GramWords added = {0};
    for (size_t i = 0; i < gram_unicode_fold_count; i++) {
        GramUnicodeFold fold = gram_unicode_folds[i];
        uint32_t own = forward ? fold.from : fold.to, other = forward ? fold.to : fold.from;
        if (holds(bounds, own) && !holds(bounds, other)) {
            gram_push(compiler, &added, other);
            gram_push(compiler, &added, other);
        }
    }
    set = gram_set_union(sets, set, gram_set_of_ranges(sets, &added));
    gram_release(added.items);
    return set;
}

uint32_t gram_set_caseless(GramSets *sets, uint32_t set) {
    while (sets->caseless.count <= set)
        gram_push(sets->budget->compiler, &sets->caseless, GRAM_EMPTY_SET);
    if (set != GRAM_EMPTY_SET && sets->caseless.items[set] == GRAM_EMPTY_SET)
        sets->caseless.items[set] = add_folds(sets, add_folds(sets, set, true), false);
    return sets->caseless.items[set];
}
