/* What the files of the pattern parser share. */
#ifndef GRAM_REGEX_READER_H
#define GRAM_REGEX_READER_H

#include <string.h>

#include "regex/tree.h"

/* A cursor in one text: a rule's own pattern, or an entry of `[patterns]` that is being put in. */
typedef struct GramPatternReader GramPatternReader;
struct GramPatternReader {
    GramSets *sets;
    const char *at, *end; /* A NUL stands at `end`. */
    bool ignore_case;
    const GramPair *entry;
    const GramPatternReader *outer; /* The one that named this entry. */
};

/* Moves past `text` if it comes next. */
static inline bool gram_consume(GramPatternReader *reader, const char *text) {
    size_t length = strlen(text);
    bool found = strncmp(reader->at, text, length) == 0;
    if (found)
        reader->at += length;
    return found;
}

/* Names the rule, the entry and the position. */
_Noreturn void gram_refuse_pattern(const GramBudget *budget, GramPatternPlace place, const char *why);
_Noreturn void gram_refuse_at(const GramPatternReader *reader, const char *at, const char *why);

/* atoms.c: the atoms that take one character. */

typedef struct {
    uint32_t set, score;
} GramCharacterAtom;

GramCharacterAtom gram_read_literal(GramPatternReader *reader); /* Any character stands for itself. */
GramCharacterAtom gram_read_character_atom(GramPatternReader *reader);

/* lazy.c */

void gram_check_lazy_repeats(GramSets *sets, GramNode *root);

#endif
