// Unicode 18.0.0 properties and simple case folding. tools/build/generate_unicode.py writes the tables.
#ifndef GRAM_UNICODE_DATA_H
#define GRAM_UNICODE_DATA_H

#include <stddef.h>
#include <stdint.h>

// The code points from `first` to `last`, both included.
typedef struct GramRange {
    uint32_t first, last;
} GramRange;

typedef struct GramUnicodeProperty {
    const char *key;         // in lower case, with no space, _ or -: "xidstart", "gc=lu", "sc=greek", "scx=greek"
    const GramRange *ranges; // ascending; no two touch
    size_t count;
} GramUnicodeProperty;

// XID_Start and XID_Continue in one version of Unicode.
typedef struct GramUnicodeXid {
    const char *version;
    const GramRange *start;
    size_t start_count;
    const GramRange *rest;
    size_t rest_count;
} GramUnicodeXid;

typedef struct GramUnicodeFold {
    uint32_t from, to;
} GramUnicodeFold;

// Sorted by key, with a row for each alias.
extern const GramUnicodeProperty gram_unicode_properties[];
extern const size_t gram_unicode_property_count;

// Oldest first.
extern const GramUnicodeXid gram_unicode_xids[];
extern const size_t gram_unicode_xid_count;

// Sorted by `from`. A code point that is not listed folds to itself.
extern const GramUnicodeFold gram_unicode_folds[];
extern const size_t gram_unicode_fold_count;

#endif
