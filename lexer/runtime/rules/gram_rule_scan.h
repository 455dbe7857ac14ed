/* The inner loop of the rules: running their DFA over the source. */
#ifndef GRAM_RULE_SCAN_H
#define GRAM_RULE_SCAN_H

#include <string.h>

#include "gram_bytes.h"
#include "gram_rule_tables.h"
#include "gram_window.h"

typedef struct {
    uint32_t state, offset;
} GramPlace;

typedef struct {
    GramPlace now;
    GramPlace matched; /* The last place that accepted, or else the start. */
} GramScan;

/* Returns the class of the character at `*at`, which is before `length`, and moves past the bytes that showed it. */
GRAM_INLINE uint32_t gram_read_class(const GramRuleTables *tables, const uint8_t *source, size_t length, size_t *at) {
    uint32_t node = tables->leads[source[(*at)++]];
    while (node >= GRAM_FIRST_BRANCH) {
        if (*at == length || !gram_is_trail_byte(source[*at]))
            return GRAM_DEAD_CLASS;
        size_t branch = node - GRAM_FIRST_BRANCH;
        node = tables->branches[branch * GRAM_BRANCH_SIZE + source[(*at)++] % GRAM_BRANCH_SIZE];
    }
    return node;
}

/* The state in which a scan from `offset` begins. */
static inline uint32_t gram_start_state(const GramLexer *lexer, uint32_t start, uint32_t offset) {
    const GramRuleTables *tables = &lexer->language->rules;
    const uint16_t *states = tables->start_states + (size_t)start * GRAM_BEFORE_COUNT;
    return states[tables->looks_behind ? gram_before(lexer, offset) : GRAM_BEFORE_OTHER];
}

/* The rule that wins if a match ends at `place`, or GRAM_RULE_NONE. Sets `*hit_end` if a decision reads the end. */
GRAM_INLINE uint32_t gram_rule_at(const GramRuleTables *tables, const uint8_t *source, size_t length, GramPlace place,
                                  bool *hit_end) {
    uint32_t rule = tables->states[place.state].rule;
    for (size_t at = place.offset; gram_is_decision(tables, rule);) {
        const uint16_t *row = tables->decisions_at_end;
        if (at < length)
            row = tables->decisions + (size_t)gram_read_class(tables, source, length, &at) * tables->decision_count;
        else
            *hit_end = true;
        rule = row[rule - tables->rule_count];
    }
    return rule;
}

/* Takes one character. */
static inline GramPlace gram_step_rules(const GramRuleTables *tables, const uint8_t *source, size_t length,
                                        GramPlace place) {
    size_t at = place.offset;
    const uint16_t *row = gram_rule_row(tables, gram_read_class(tables, source, length, &at));
    return (GramPlace){row[place.state], (uint32_t)at};
}

static inline bool gram_follows_chain(const GramState *state, const uint8_t *at) {
    return (gram_load_word(at) ^ state->chain) << 8 * (GRAM_MAX_CHAIN - state->chain_length) == 0;
}

/* Goes on until the DFA dies or the scan reaches `limit`, which the last character may straddle. For speed it takes
 * every decision for a match, so ask gram_rule_at about the place that it gives. */
GRAM_INLINE GramScan gram_scan_rules_to(const GramRuleTables *tables, const uint8_t *source, size_t length,
                                        size_t limit, GramScan scan) {
    uint32_t state = scan.now.state;
    size_t at = scan.now.offset;
    while (at < limit) {
        const GramState *here = &tables->states[state];
        if (here->chain_length != 0 && limit - at >= GRAM_MAX_CHAIN) {
            state = gram_follows_chain(here, source + at) ? here->chain_target : GRAM_DEAD_STATE;
            at += here->chain_length;
        } else {
            state = gram_rule_row(tables, gram_read_class(tables, source, length, &at))[state];
        }
        if (state == GRAM_DEAD_STATE)
            break;

        here = &tables->states[state];
        if (here->run != GRAM_RULE_NONE) {
            const uint8_t *run = tables->runs + (size_t)here->run * 256;
            while (at < limit && run[source[at]])
                at++;
        }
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
