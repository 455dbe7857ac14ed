// Unicode 15.0.0 properties and simple case folding. tools/build/generate_unicode.py writes the tables.
#ifndef GRAM_UNICODE_DATA_H
#define GRAM_UNICODE_DATA_H

#include <stddef.h>
#include <stdint.h>

// The code points from `first` to `last`, both included.
typedef struct GramRange {
    uint32_t first, last;
} GramRange;

typedef struct GramUnicodeProperty {
    const char *name;        // a two-letter general category, "XID_Start" or "XID_Continue"
    const GramRange *ranges; // ascending; no two touch
    size_t count;
} GramUnicodeProperty;

typedef struct GramUnicodeFold {
    uint32_t from, to;
} GramUnicodeFold;

// Sorted by name.
extern const GramUnicodeProperty gram_unicode_properties[];
extern const size_t gram_unicode_property_count;

// Sorted by `from`. A code point that is not listed folds to itself.
extern const GramUnicodeFold gram_unicode_folds[];
extern const size_t gram_unicode_fold_count;

#endif
