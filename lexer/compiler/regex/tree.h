/* Patterns (section 8), read into trees. A tree is as deep as its groups, so what walks one may recurse. */
#ifndef GRAM_REGEX_TREE_H
#define GRAM_REGEX_TREE_H

#include "regex/sets.h"

#define GRAM_UNBOUNDED UINT32_MAX

typedef enum {
    GRAM_NODE_SET,
    GRAM_NODE_SEQUENCE,
    GRAM_NODE_CHOICE,
    GRAM_NODE_REPEAT,
    GRAM_NODE_ASSERTION
} GramNodeKind;

/* The anchors, and then the look-aheads, whose node has the pattern inside as its child. */
typedef enum {
    GRAM_AT_TEXT_START,       /* \A */
    GRAM_AT_TEXT_END,         /* \z */
    GRAM_AT_LINE_START,       /* ^ */
    GRAM_AT_LINE_END,         /* $ */
    GRAM_AT_WORD_BOUNDARY,    /* \b */
    GRAM_AT_NO_WORD_BOUNDARY, /* \B */
    GRAM_AHEAD,               /* (?=...) */
    GRAM_NOT_AHEAD            /* (?!...) */
} GramAssertion;

static inline bool gram_is_anchor(GramAssertion assertion) {
    return assertion < GRAM_AHEAD;
}

/* A place in a pattern, for a message. */
typedef struct {
    const GramPair *entry; /* Of `[patterns]`, or NULL in the rule's own pattern. */
    const char *at;
} GramPatternPlace;

typedef struct GramNode GramNode;
struct GramNode {
    GramNodeKind kind;
    uint32_t set;      /* Of a set node: what it matches. Of the others, once that is asked for: its FIRST set. */
    uint32_t min, max; /* Of a repeat. */
    uint32_t score;    /* 2 a literal and 1 a class, on its cheapest path (11.2): 3 for `a\d|bc`, 0 for `a?`. */
    uint32_t shortest, longest; /* The code points that it matches. They saturate at GRAM_UNBOUNDED. */
    GramAssertion assertion;
    bool lazy;
    GramPatternPlace place;
    GramNode *last, *previous; /* Its last child, and the sibling before it: trees are walked from right to left. */
};

/* What the patterns of one language share. */
typedef struct {
    GramSets sets;
    GramInterner entry_names; /* Numbered as in `[patterns]`. */
    GramNode *free_nodes;
    size_t free_node_count;
} GramPatterns;

/* An opener with a fence has three pieces (14.1). In `b?r(?P<f>#*)"`, they are `b?r`, the group and `"`. */
typedef struct {
    const char *placeholder; /* The `{name}` in the rule's `until`; NULL if there is no fence. */
    GramNode before;
    const GramNode *group;
    uint32_t length_after;                  /* In code points, or GRAM_UNBOUNDED if it varies. */
    uint32_t first_from_group, first_after; /* The FIRST sets of the last two pieces, and of the last. */
} GramFence;

typedef struct {
    GramNode *root;
    GramFence fence;
} GramPattern;

void gram_patterns_init(GramPatterns *patterns, GramBudget *budget);

/* Reads the token or regex of the budget's current rule, which may hold any bytes. Refuses by section 8 and 12.9. */
GramPattern gram_read_pattern(GramPatterns *patterns);

/* The length of the name (8.9) that `text` starts with, or 0. */
size_t gram_name_length(const char *text);

#endif
