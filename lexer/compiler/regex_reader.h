/* What the files of the pattern parser share. */
#ifndef GRAM_REGEX_READER_H
#define GRAM_REGEX_READER_H

#include <string.h>

#include "regex_tree.h"

/* A cursor in one text: a rule's own pattern, or an entry of `[patterns]` that is being put in. */
typedef struct GramReader GramReader;
struct GramReader {
    GramSets *sets;
    const char *at, *end; /* A NUL stands at `end`. */
    bool ignore_case;
    const GramPair *entry;
    const GramReader *outer; /* The one that named this entry. */
};

static inline bool gram_take(GramReader *reader, const char *text) {
    size_t length = strlen(text);
    bool found = strncmp(reader->at, text, length) == 0;
    if (found)
        reader->at += length;
    return found;
}

/* Names the rule, the entry and the position. */
_Noreturn void gram_refuse_pattern(const GramBudget *budget, GramPatternPlace place, const char *why);
_Noreturn void gram_refuse_at(const GramReader *reader, const char *at, const char *why);

/* regex_atoms.c: the atoms that take one character. */

typedef struct {
    uint32_t set, score;
} GramCharacterAtom;

GramCharacterAtom gram_read_literal(GramReader *reader); /* Any character stands for itself. */
GramCharacterAtom gram_read_character_atom(GramReader *reader);

/* regex_lazy.c */

void gram_check_lazy_repeats(GramSets *sets, GramNode *root);

#endif
