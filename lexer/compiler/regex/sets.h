/* Sets of code points. A set is known by a number, and equal sets have equal numbers. None holds a surrogate. */
#ifndef GRAM_REGEX_SETS_H
#define GRAM_REGEX_SETS_H

#include "rule_support.h"

enum { GRAM_EMPTY_SET = 0 };

typedef struct {
    GramBudget *budget;
    GramInterner bounds; /* By set, rising: the first code point inside, the first outside, the first inside... */
    GramWords draft;

    /* What is slow to work out is worked out once. */
    GramWords caseless; /* By set; GRAM_EMPTY_SET where not yet known. */
    GramInterner property_names;
    GramWords properties; /* By name. */
} GramSets;

void gram_sets_init(GramSets *sets, GramBudget *budget);

uint32_t gram_set_of_range(GramSets *sets, uint32_t first, uint32_t last);
/* Takes pairs of a first and a last code point, in any order, and sorts them. */
uint32_t gram_set_of_ranges(GramSets *sets, GramWords *pairs);
uint32_t gram_set_of_sorted_ranges(GramSets *sets, GramWords *pairs);

static inline bool gram_set_has(const GramSets *sets, uint32_t set, uint32_t code) {
    return gram_rank(gram_interned(&sets->bounds, set), code) % 2 == 1;
}

uint32_t gram_set_union(GramSets *sets, uint32_t a, uint32_t b);
uint32_t gram_set_intersection(GramSets *sets, uint32_t a, uint32_t b);
uint32_t gram_set_difference(GramSets *sets, uint32_t a, uint32_t b);
uint32_t gram_set_negation(GramSets *sets, uint32_t set);
/* Adds each code point that has the same simple case folding as one in the set (8.7). */
uint32_t gram_set_caseless(GramSets *sets, uint32_t set);

/* named_sets.c: the sets of `[:name:]` and `\p{name}`, or GRAM_NONE if there is no such name. */

uint32_t gram_set_of_posix(GramSets *sets, const char *name, size_t length);
uint32_t gram_set_of_property(GramSets *sets, const char *name, size_t length);

#endif
