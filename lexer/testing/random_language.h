/* Seeded random languages, from the usual to the very odd, and texts made of their pieces. */
#ifndef GRAM_RANDOM_LANGUAGE_H
#define GRAM_RANDOM_LANGUAGE_H

#include "gram_builder.h"

enum { MAX_DRAWN = 256 };

/* `spec` points into the rest. The table compiler may well refuse it. */
typedef struct {
    GramLanguageSpec spec;
    uint64_t state;
    unsigned oddness; /* The chance in a hundred of each odd choice. */

    GramIdentifierSpec names;
    GramNumberSpec numbers;
    GramStringSpec strings;
    GramCommentSpec comments;
    GramIndentSpec layout;
    GramPair blocks[3];
    GramRuleSpec rules[32];
    const char *lists[MAX_DRAWN], *pieces[MAX_DRAWN];
    size_t list_size, piece_count;
} RandomLanguage;

void draw_language(RandomLanguage *drawn, uint64_t seed);

/* Returns the length. */
size_t draw_text(RandomLanguage *drawn, char *text, size_t capacity);

#endif
