/* The sets that a pattern can ask for by name: POSIX classes (8.11) and Unicode properties (8.14). */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "regex/sets.h"
#include "regex/unicode_data.h"

static uint32_t set_of_table(GramSets *sets, const GramRange *ranges, size_t count) {
    GramWords pairs = {0};
    for (size_t i = 0; i < count; i++) {
        gram_push(sets->budget->compiler, &pairs, ranges[i].first);
        gram_push(sets->budget->compiler, &pairs, ranges[i].last);
    }
    uint32_t set = gram_set_of_sorted_ranges(sets, &pairs);
    gram_release(pairs.items);
    return set;
}

uint32_t gram_set_of_posix(GramSets *sets, const char *name, size_t length) {
    static const struct {
        const char *name;
        size_t count;
        GramRange ranges[4];
    } classes[] = {
        {"alnum", 3, {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}}},
        {"alpha", 2, {{'A', 'Z'}, {'a', 'z'}}},
        {"ascii", 1, {{0, 0x7F}}},
        {"blank", 2, {{'\t', '\t'}, {' ', ' '}}},
        {"cntrl", 2, {{0, 0x1F}, {0x7F, 0x7F}}},
        {"digit", 1, {{'0', '9'}}},
        {"graph", 1, {{'!', '~'}}},
        {"lower", 1, {{'a', 'z'}}},
        {"print", 1, {{' ', '~'}}},
        {"punct", 4, {{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}}},
        {"space", 2, {{'\t', '\r'}, {' ', ' '}}},
        {"upper", 1, {{'A', 'Z'}}},
        {"word", 4, {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}},
        {"xdigit", 3, {{'0', '9'}, {'A', 'F'}, {'a', 'f'}}},
    };
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        if (strlen(classes[i].name) == length && memcmp(classes[i].name, name, length) == 0)
            return set_of_table(sets, classes[i].ranges, classes[i].count);
    return GRAM_NONE;
}

enum { KEY_SIZE = 64 }; /* No property's key is nearly so long. */

static int compare_key(const void *key, const void *property) {
    return strcmp(key, ((const GramUnicodeProperty *)property)->key);
}

/* Each way to read a name, in the order in which they are tried: the prefix that was written, and that of its key. */
static const GramPair readings[] = {
    {"", ""}, {"", "gc="}, {"", "sc="}, {"generalcategory=", "gc="}, {"script=", "sc="}, {"scriptextensions=", "scx="},
};

/* Matches loosely: `Script = Old_Italic` has the key "sc=olditalic". */
static const GramUnicodeProperty *find_property(const char *name, size_t length) {
    char loose[KEY_SIZE] = {0}, key[2 * KEY_SIZE];
    for (size_t i = 0, count = 0; i < length && count < KEY_SIZE - 1; i++)
        if (strchr(" _-", name[i]) == NULL)
            loose[count++] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] | 0x20 : name[i]);

    const GramUnicodeProperty *found = NULL;
    for (size_t i = 0; found == NULL && i < sizeof readings / sizeof *readings; i++) {
        size_t written = strlen(readings[i].first);
        if (strncmp(loose, readings[i].first, written) != 0)
            continue;
        snprintf(key, sizeof key, "%s%s", readings[i].second, loose + written);
        found = bsearch(key, gram_unicode_properties, gram_unicode_property_count, sizeof *found, compare_key);
    }
    return found;
}

uint32_t gram_set_of_property(GramSets *sets, const char *name, size_t length) {
    GramCompiler *compiler = sets->budget->compiler;
    uint32_t number = gram_intern_text(compiler, &sets->property_names, name, length);
    if (number == sets->properties.count) {
        const GramUnicodeProperty *property = find_property(name, length);
        gram_push(compiler, &sets->properties,
                  property != NULL ? set_of_table(sets, property->ranges, property->count) : GRAM_NONE);
    }
    return sets->properties.items[number];
}
