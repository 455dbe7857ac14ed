/* Turns a pattern's tree into an NFA by Thompson's construction, from the accepting state backwards. */
#include "dfa/dfa.h"

static uint32_t add_state(GramNfa *nfa, GramNfaState state) {
    gram_spend(nfa->budget, GRAM_STEPS_PER_NODE);
    nfa->states = gram_grow(nfa->budget->compiler, nfa->states, &nfa->capacity, nfa->count + 1, sizeof state);
    state.rule = nfa->budget->rule;
    nfa->states[nfa->count] = state;
    return (uint32_t)nfa->count++;
}

static uint32_t add_split(GramNfa *nfa, uint32_t next, uint32_t other) {
    return add_state(nfa, (GramNfaState){.kind = GRAM_NFA_SPLIT, .next = next, .other = other});
}

static uint32_t add_node(GramNfa *nfa, const GramNode *node, uint32_t next);

/* Counts are written out: `a{2,4}` becomes `aa(aa?)?`, and `a{2,}` becomes `aa+`. */
static uint32_t add_repeat(GramNfa *nfa, const GramNode *repeat, uint32_t next) {
    uint32_t start = next, rounds = repeat->min;
    if (repeat->max == GRAM_UNBOUNDED) {
        uint32_t loop = add_split(nfa, next, next);
        uint32_t body = add_node(nfa, repeat->last, loop);
        nfa->states[loop].other = body;
        if (rounds == 0)
            return loop;
        start = body;
        rounds--;
    } else {
        for (uint32_t optional = repeat->max - repeat->min; optional > 0; optional--)
            start = add_split(nfa, next, add_node(nfa, repeat->last, start));
    }
    for (; rounds > 0; rounds--)
        start = add_node(nfa, repeat->last, start);
    return start;
}

/* The inside of a look-ahead is an NFA of its own, which no start leads to. */
static uint32_t add_assertion(GramNfa *nfa, const GramNode *node, uint32_t next) {
    GramNfaState state = {.kind = GRAM_NFA_ASSERTION, .assertion = node->assertion, .next = next};
    nfa->has_assertions = true;
    if (gram_is_anchor(node->assertion)) {
        nfa->has_anchors = true;
    } else {
        size_t first = nfa->count;
        state.other = gram_add_to_nfa(nfa, node->last);
        for (size_t i = first; i < nfa->count; i++)
            nfa->states[i].in_look_ahead = true;
    }
    return add_state(nfa, state);
}

/* Returns the state from which a text of `node` leads to `next`. */
static uint32_t add_node(GramNfa *nfa, const GramNode *node, uint32_t next) {
    gram_spend(nfa->budget, 2); /* Repeats of an empty group take time, though they add no state. */
    if (node->kind == GRAM_NODE_SET)
        return add_state(nfa, (GramNfaState){.kind = GRAM_NFA_SET, .set = node->set, .next = next});
    if (node->kind == GRAM_NODE_REPEAT)
        return add_repeat(nfa, node, next);
    if (node->kind == GRAM_NODE_ASSERTION)
        return add_assertion(nfa, node, next);

    uint32_t start = next;
    for (const GramNode *child = node->last; child != NULL; child = child->previous) {
        if (node->kind == GRAM_NODE_SEQUENCE || child == node->last)
            start = add_node(nfa, child, start);
        else
            start = add_split(nfa, start, add_node(nfa, child, next));
    }
    return start;
}

uint32_t gram_add_to_nfa(GramNfa *nfa, const GramNode *root) {
    return add_node(nfa, root, add_state(nfa, (GramNfaState){.kind = GRAM_NFA_ACCEPT}));
}
