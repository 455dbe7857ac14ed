/* What the files of the pattern parser share. */
#ifndef GRAM_REGEX_READER_H
#define GRAM_REGEX_READER_H

#include <string.h>

#include "regex/tree.h"

#define GRAM_ASCII_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define GRAM_ASCII_DIGITS "0123456789"
#define GRAM_NO_BACK_REFERENCES "back-references are not supported; `until` can repeat part of an opener"

/* The flags i, s, x and m, in this order. */
enum { GRAM_IGNORE_CASE = 1, GRAM_DOT_ALL = 2, GRAM_VERBOSE = 4, GRAM_MULTILINE = 8 };

/* A cursor in one text: a rule's own pattern, or an entry of `[patterns]` that is being put in. */
typedef struct GramPatternReader GramPatternReader;
struct GramPatternReader {
    GramSets *sets;
    const char *at, *end; /* A NUL stands at `end`. */
    unsigned flags;
    int depth;             /* The groups that are open, those of the outer readers included. */
    bool has_bare_bracket; /* A class has taken a bare [ as a character, as in `[a[b]`. */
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

static inline bool gram_is_one_of(char character, const char *characters) {
    return character != '\0' && strchr(characters, character) != NULL;
}

static inline uint32_t gram_in_any_case(const GramPatternReader *reader, uint32_t set) {
    return reader->flags & GRAM_IGNORE_CASE ? gram_set_caseless(reader->sets, set) : set;
}

/* reader.c */

/* Names the rule, the entry, the position and the clause of the specification. */
_Noreturn void gram_refuse_pattern(const GramBudget *budget, GramPatternPlace place, const char *clause,
                                   const char *why);
_Noreturn void gram_refuse_at(const GramPatternReader *reader, const char *at, const char *clause, const char *why);

/* Counts a group that opens here. The caller takes it from `depth` again. */
void gram_open_group(GramPatternReader *reader);

/* Moves past `(?#comments)`, and with the flag x past white space and `# comments`. */
void gram_skip_ignored(GramPatternReader *reader);

/* Whether `(?FLAGS` and then `closer` come next. */
bool gram_at_flags(const GramPatternReader *reader, char closer);

/* Moves past them, and applies them to the reader's flags. */
void gram_read_flags(GramPatternReader *reader);

/* characters.c */

uint32_t gram_read_code_point(GramPatternReader *reader);
/* A code point, or an escape for one. */
uint32_t gram_read_character(GramPatternReader *reader, bool in_class);

/* classes.c: each of these gives a set that is not empty. */

bool gram_at_class_escape(const GramPatternReader *reader);
uint32_t gram_read_class_escape(GramPatternReader *reader);
uint32_t gram_read_class(GramPatternReader *reader);

/* atoms.c: the atoms that take one character. */

typedef struct {
    uint32_t set, score;
} GramCharacterAtom;

/* Whether a repeat comes next, be it well-formed or not: `{1,2}` and `{,}` are, `{}` and `{x}` are not. */
bool gram_at_repeat(const GramPatternReader *reader);

GramCharacterAtom gram_read_literal(GramPatternReader *reader); /* Any character stands for itself. */
GramCharacterAtom gram_read_character_atom(GramPatternReader *reader);

/* lazy.c */

/* Gives every node its FIRST set: the code points that can start it. */
void gram_find_first_sets(GramSets *sets, GramNode *node);
/* The FIRST set of `node` and the text after it, whose FIRST set is `follow`. */
uint32_t gram_first_with_rest(GramSets *sets, const GramNode *node, uint32_t follow);

void gram_check_lazy_repeats(GramSets *sets, GramNode *root);

#endif
