/* The inner loop of the rules: running their automaton over the source. */
#ifndef GRAM_RULE_SCAN_H
#define GRAM_RULE_SCAN_H

#include "gram_bytes.h"
#include "gram_rule_tables.h"

typedef struct {
    uint32_t state, offset;
} GramPlace;

typedef struct {
    GramPlace now;
    GramPlace matched; /* The last place that accepted, or else the start. */
} GramScan;

static inline bool gram_follows_chain(const GramState *state, const uint8_t *at) {
    return (gram_load_word(at) ^ state->chain) << 8 * (GRAM_MAX_CHAIN - state->chain_length) == 0;
}

/* Takes eight bytes at a time with no branch between them, since where a run ends is hard to predict. */
GRAM_INLINE size_t gram_skip_run(const uint8_t *run, const uint8_t *source, size_t at, size_t limit) {
    if (at == limit || !run[source[at]])
        return at;
    for (; limit - at >= 8; at += 8) {
        const uint8_t *next = source + at;
        unsigned a = run[next[0]], b = a & run[next[1]], c = b & run[next[2]], d = c & run[next[3]];
        unsigned e = d & run[next[4]], f = e & run[next[5]], g = f & run[next[6]];
        if (!(g & run[next[7]]))
            return at + a + b + c + d + e + f + g;
    }
    while (at < limit && run[source[at]])
        at++;
    return at;
}

/* Goes on until the automaton dies or the scan reaches `limit`. */
GRAM_INLINE GramScan gram_scan_rules_to(const GramRuleTables *tables, const uint8_t *source, size_t limit, GramScan scan) {
    uint32_t state = scan.now.state;
    size_t at = scan.now.offset;
    while (at < limit) {
        const GramState *here = &tables->states[state];
        if (here->chain_length != 0 && limit - at >= GRAM_MAX_CHAIN) {
            state = gram_follows_chain(here, source + at) ? here->chain_target : GRAM_DEAD_STATE;
            at += here->chain_length;
        } else {
            state = gram_rule_next(tables, state, source[at++]);
        }
        if (state == GRAM_DEAD_STATE)
            break;

        here = &tables->states[state];
        if (here->run != GRAM_RULE_NONE)
            at = gram_skip_run(tables->runs + (size_t)here->run * 256, source, at, limit);
        if (here->rule != GRAM_RULE_NONE)
            scan.matched = (GramPlace){state, (uint32_t)at};
    }
    scan.now = (GramPlace){state, (uint32_t)at};
    return scan;
}

/* Whether the scan went so far past its match that it is cheaper to remember than to repeat. */
static inline bool gram_failed_far(GramScan scan) {
    return scan.now.offset - scan.matched.offset > 32;
}

#endif
