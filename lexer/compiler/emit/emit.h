/* Writes a compiled language as C, for `gram export`. No text of the user's is written but as numbers, and the names
 * of callbacks, which the table compiler has checked. */
#ifndef GRAM_EMIT_H
#define GRAM_EMIT_H

#include "gram_tables.h"

#include <stdio.h>

typedef enum {
    /* The definitions of arrays. Each of these can go in a file of its own. */
    GRAM_PART_KEYWORDS,
    GRAM_PART_GROUPS,
    GRAM_PART_SYMBOLS,
    GRAM_PART_AUTOMATON,
    GRAM_PART_SCANNERS,

    GRAM_PART_DECLARATIONS, /* Of all those arrays. */
    GRAM_PART_INITIALIZER,  /* What stands between the braces of the GramLanguage. */
    GRAM_PART_COUNT
} GramPart;

/* The name of every array starts with `name`, which is a C identifier. */
void gram_emit(const GramLanguage *tables, const char *name, FILE *const parts[GRAM_PART_COUNT]);

#endif
