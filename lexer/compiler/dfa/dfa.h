/* From the patterns' trees to the tables of one DFA. Each stage has a file, and they run in the order of this page. */
#ifndef GRAM_DFA_H
#define GRAM_DFA_H

#include "regex/tree.h"

enum { GRAM_MAX_STATES = 65535, GRAM_MAX_TRANSITIONS = 8000000, GRAM_MAX_LETTERS = GRAM_FIRST_BRANCH - 1 };

/* nfa.c: Thompson's construction. */

typedef struct {
    enum {
        GRAM_NFA_SET,       /* Takes one code point of `set`, and goes to `next`. */
        GRAM_NFA_SPLIT,     /* Takes nothing, and goes to both `next` and `other`. */
        GRAM_NFA_ASSERTION, /* Takes nothing, and goes to `next` if it holds. A look-ahead's own NFA starts at `other`.
                             */
        GRAM_NFA_ACCEPT
    } kind;
    uint32_t rule, set, next, other;
    GramAssertion assertion;
    bool in_look_ahead;
} GramNfaState;

typedef struct {
    GramBudget *budget;
    GramNfaState *states; /* Those of one rule stand together. */
    size_t count, capacity;
    uint32_t *priorities; /* By rule. */
    GramWords *starts;    /* By *start*, a set of rules that compete, such as a mode's: the first state of each. */
    uint32_t start_count;
    bool has_assertions, has_anchors;
} GramNfa;

/* Adds the budget's current rule, and returns its start state. */
uint32_t gram_add_to_nfa(GramNfa *nfa, const GramNode *root);

/* alphabet.c: the *letters*, each of which stands for code points that no pattern tells apart. The rules `[a-z]+` and
 * `if` have four: i, f, the rest of a-z, and all else. So `\p{L}` costs no more states than `[a-z]`. */

typedef struct {
    GramWords bounds;  /* Rising from 0 to past the last code point. Between two lies an *interval*. */
    uint32_t *letters; /* By interval. */
    uint32_t letter_count;
    GramWords *of_set; /* By set that the NFA uses: its letters. */
} GramAlphabet;

GramAlphabet gram_find_alphabet(const GramNfa *nfa, GramSets *sets);

static inline size_t gram_interval_of(const GramAlphabet *alphabet, uint32_t code) {
    return gram_rank(gram_slice(&alphabet->bounds), code) - 1;
}

static inline uint32_t gram_letter_of(const GramAlphabet *alphabet, uint32_t code) {
    return alphabet->letters[gram_interval_of(alphabet, code)];
}

/* diagrams.c: a *diagram* reads the letters after a place, and gives a rule or GRAM_NEVER. It is a leaf, which is that
 * answer, or an inner node with a child for each letter and one more for the end of the source. A *condition* is a
 * diagram that is only asked whether it gives GRAM_NEVER. That of `(?!ab)` does after a and b, and else GRAM_ALWAYS. */

enum { GRAM_ALWAYS = 0, GRAM_NEVER = GRAM_RULE_NONE, GRAM_FIRST_INNER };

typedef struct {
    GramBudget *budget;
    uint32_t width;     /* The children of a node. */
    GramInterner inner; /* From GRAM_FIRST_INNER on. */
    GramInterner calls; /* The operands that gram_combine_diagrams has had, */
    GramWords results;  /* and what it gave for each. */
} GramDiagrams;

uint32_t gram_diagram_of(GramDiagrams *diagrams, const uint32_t *children);
uint32_t gram_combine_diagrams(GramDiagrams *diagrams, uint32_t condition, uint32_t then, uint32_t otherwise);

/* What is left of a diagram once it has read `letter`. */
static inline uint32_t gram_child(const GramDiagrams *diagrams, uint32_t diagram, uint32_t letter) {
    if (diagram < GRAM_FIRST_INNER)
        return diagram;
    return diagrams->inner.pool.items[(size_t)(diagram - GRAM_FIRST_INNER) * diagrams->width + letter];
}

/* If-then-else, which is all of logic: "a and b" is gram_if(a, b, GRAM_NEVER), "a or b" gram_if(a, GRAM_ALWAYS, b). */
static inline uint32_t gram_if(GramDiagrams *diagrams, uint32_t condition, uint32_t then, uint32_t otherwise) {
    if (condition < GRAM_FIRST_INNER || then == otherwise)
        return condition != GRAM_NEVER ? then : otherwise;
    return gram_combine_diagrams(diagrams, condition, then, otherwise);
}

/* A rule that the diagram can give, or GRAM_NEVER. */
uint32_t gram_some_rule(const GramDiagrams *diagrams, uint32_t diagram);

/* assertions.c */

typedef struct {
    GramDiagrams diagrams;
    uint32_t before_count; /* The kinds of unit that matter: all, or with no anchor just GRAM_BEFORE_OTHER. */
    uint8_t *befores;      /* By letter: its GramBefore. */
    uint32_t (*conditions)[GRAM_BEFORE_COUNT]; /* By NFA state that is an assertion, and by the unit before it. */
} GramAssertions;

/* The language's line ends beyond ASCII. */
GramWords gram_wide_line_ends(GramCompiler *compiler);

GramAssertions gram_compile_assertions(const GramNfa *nfa, const GramAlphabet *alphabet);

/* subsets.c: the subset construction. */

typedef struct {
    uint32_t state_count, letter_count, start_count, rule_count, decision_count;
    uint32_t *next;      /* [state_count][letter_count] */
    uint32_t *rules;     /* By state: as GramState.rule. */
    uint32_t *starts;    /* [start_count][GRAM_BEFORE_COUNT] */
    uint32_t *decisions; /* [decision_count][letter_count + 1]: the inner nodes of the diagrams in `rules`. */
} GramDfa;

/* Refuses two rules that match one text with one priority (12.10). Leaves each rule's share of the DFA in the budget.
 */
GramDfa gram_determinize(const GramNfa *nfa, const GramAlphabet *alphabet);

/* In diagrams.c. Takes a DFA whose `rules` are diagrams, and numbers their inner nodes as the tables do. */
void gram_keep_decisions(const GramDiagrams *diagrams, GramDfa *dfa);

/* minimize.c */

/* Sends to the dead state what can reach no match. Only an assertion gives such states, as after the a of `a(?=b)c`. */
void gram_trim(GramCompiler *compiler, GramDfa *dfa);

/* Hopcroft's algorithm: merges the states that no text tells apart, such as those after x and y in `xab|yab`. */
void gram_minimize(GramCompiler *compiler, GramDfa *dfa);

/* A state is *watched* if a path of any length leads on from it through states that may not accept, as in `[a-z]*!`.
 * Gives those states the numbers from 1 up, and returns how many they are. gram_rule_match.c says what for. */
uint32_t gram_watch_states(GramCompiler *compiler, GramDfa *dfa);

/* transitions.c and states.c: the tables of gram_rule_tables.h. */

void gram_fill_transitions(GramCompiler *compiler, const GramDfa *dfa, const GramAlphabet *alphabet,
                           GramRuleTables *tables);
void gram_fill_states(GramCompiler *compiler, const GramDfa *dfa, const GramAlphabet *alphabet, GramRuleTables *tables);

#endif
