/* From patterns to the tables of one automaton. Each stage has a file, and they run in the order of this page.
 *
 * The work is done over *letters*, the classes of code points that no pattern tells apart. That keeps a Unicode class
 * as cheap as an ASCII one.
 */
#ifndef GRAM_AUTOMATON_H
#define GRAM_AUTOMATON_H

#include "regex/tree.h"

enum { GRAM_MAX_STATES = 65535, GRAM_MAX_TRANSITIONS = 8000000, GRAM_MAX_LETTERS = GRAM_FIRST_BRANCH - 1 };

/* automaton_graph.c: each rule as a graph with empty steps. */

typedef struct {
    enum { GRAM_VERTEX_SET, GRAM_VERTEX_FORK, GRAM_VERTEX_EXIT } kind;
    uint32_t rule;
    uint32_t set;         /* Of a set vertex, which takes one code point and goes to `next`. */
    uint32_t next, other; /* A fork takes nothing and goes to both. */
} GramVertex;

typedef struct {
    GramBudget *budget;
    GramVertex *vertices; /* Those of one rule stand together. */
    size_t count, capacity;
    uint32_t *priorities; /* By rule. */
    GramWords *entries;   /* By mode: the first vertex of each of its rules. */
    uint32_t mode_count;
} GramGraph;

/* Adds the budget's current rule, and returns its first vertex. */
uint32_t gram_add_to_graph(GramGraph *graph, const GramNode *root);

/* automaton_alphabet.c */

typedef struct {
    GramWords cuts;    /* Rising from 0 to past the last code point. Between two lies an interval. */
    uint32_t *letters; /* By interval. */
    uint32_t letter_count;
    GramWords *of_set; /* By set that the graph uses: its letters. */
} GramAlphabet;

GramAlphabet gram_find_alphabet(const GramGraph *graph, const GramSets *sets);

static inline size_t gram_interval_of(const GramAlphabet *alphabet, uint32_t code) {
    return gram_rank(gram_slice(&alphabet->cuts), code) - 1;
}

/* automaton_subsets.c: all the graphs as one deterministic automaton over letters. */

typedef struct {
    uint32_t state_count, letter_count, mode_count;
    uint32_t *next;   /* [state_count][letter_count]. Every state but GRAM_DEAD_STATE can reach a match. */
    uint32_t *rules;  /* By state: the winner, or GRAM_RULE_NONE. */
    uint32_t *starts; /* By mode. */
} GramAutomaton;

/* Refuses a tie (12.10). Leaves each rule's share of the automaton in the budget. */
GramAutomaton gram_determinize(const GramGraph *graph, const GramAlphabet *alphabet);

/* automaton_minimize.c */

void gram_minimize(GramCompiler *compiler, GramAutomaton *automaton);

/* Moves the watched states (gram_rule_tables.h) to the front, and returns their number. */
uint32_t gram_watch_states(GramCompiler *compiler, GramAutomaton *automaton);

/* automaton_transitions.c */

void gram_fill_transitions(GramCompiler *compiler, const GramAutomaton *automaton, const GramAlphabet *alphabet,
                           GramRuleTables *tables);

/* automaton_states.c */

void gram_fill_states(GramCompiler *compiler, const GramAutomaton *automaton, const GramAlphabet *alphabet,
                      GramRuleTables *tables);

#endif
