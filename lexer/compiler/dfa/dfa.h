/* From the patterns' trees to the tables of one DFA. Each stage has a file, and they run in the order of this page. */
#ifndef GRAM_DFA_H
#define GRAM_DFA_H

#include "regex/tree.h"

enum { GRAM_MAX_STATES = 65535, GRAM_MAX_TRANSITIONS = 8000000, GRAM_MAX_LETTERS = GRAM_FIRST_BRANCH - 1 };

/* nfa.c: Thompson's construction. */

typedef struct {
    enum {
        GRAM_NFA_SET,   /* Takes one code point of `set`, and goes to `next`. */
        GRAM_NFA_SPLIT, /* Takes nothing, and goes to both `next` and `other`. */
        GRAM_NFA_ACCEPT
    } kind;
    uint32_t rule, set, next, other;
} GramNfaState;

typedef struct {
    GramBudget *budget;
    GramNfaState *states; /* Those of one rule stand together. */
    size_t count, capacity;
    uint32_t *priorities; /* By rule. */
    GramWords *starts;    /* By mode: the start state of each of its rules. */
    uint32_t mode_count;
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

GramAlphabet gram_find_alphabet(const GramNfa *nfa, const GramSets *sets);

static inline size_t gram_interval_of(const GramAlphabet *alphabet, uint32_t code) {
    return gram_rank(gram_slice(&alphabet->bounds), code) - 1;
}

/* subsets.c: the subset construction. */

typedef struct {
    uint32_t state_count, letter_count, mode_count;
    uint32_t *next;   /* [state_count][letter_count]. Every state but GRAM_DEAD_STATE can reach one that accepts. */
    uint32_t *rules;  /* By state: the rule that it accepts, or GRAM_RULE_NONE. */
    uint32_t *starts; /* By mode. */
} GramDfa;

/* Refuses two rules that match one text with one priority (12.10). Leaves each rule's share of the DFA in the budget.
 */
GramDfa gram_determinize(const GramNfa *nfa, const GramAlphabet *alphabet);

/* minimize.c */

/* Hopcroft's algorithm: merges the states that no text tells apart, such as those after x and y in `xab|yab`. */
void gram_minimize(GramCompiler *compiler, GramDfa *dfa);

/* A state is *watched* if a path of any length leads on from it through states that do not accept, as in `[a-z]*!`.
 * Gives those states the numbers from 1 up, and returns how many they are. gram_rule_match.c says what for. */
uint32_t gram_watch_states(GramCompiler *compiler, GramDfa *dfa);

/* transitions.c and states.c: the tables of gram_rule_tables.h. */

void gram_fill_transitions(GramCompiler *compiler, const GramDfa *dfa, const GramAlphabet *alphabet,
                           GramRuleTables *tables);
void gram_fill_states(GramCompiler *compiler, const GramDfa *dfa, const GramAlphabet *alphabet, GramRuleTables *tables);

#endif
