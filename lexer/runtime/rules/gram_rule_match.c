/* The longest match of the rules (11.1), in time linear in the source (11.10).
 *
 * A scan may run far past its last match and then fail. If every token did so, time would be quadratic. So the lexer
 * keeps the states in which long scans have failed, and steps them beside later scans. The automaton is deterministic:
 * a scan that meets one of them at the same offset would fail too, and can stop there.
 */
#include "gram_rules.h"

#include <string.h>

#include "gram_rule_scan.h"

typedef struct {
    const GramRuleTables *tables;
    const uint8_t *source;
    uint32_t length;
} Input;

static bool is_watched(const GramRuleTables *tables, uint32_t state) {
    return state != GRAM_DEAD_STATE && state <= tables->watched_count;
}

/* Steps the states over one character. Those that merge are kept once, so there are never more than are watched. */
static void step_failed(const Input *input, GramFailedStates *failed) {
    uint8_t seen[GRAM_MAX_WATCHED_STATES / 8 + 1];
    memset(seen, 0, input->tables->watched_count / 8 + 1);
    size_t end = failed->offset;
    uint32_t class_number = gram_read_class(input->tables, input->source, input->length, &end), kept = 0;
    const uint16_t *row = gram_rule_row(input->tables, class_number);
    for (uint32_t i = 0; i < failed->count; i++) {
        uint32_t state = row[failed->states[i]];
        if (is_watched(input->tables, state) && !(seen[state / 8] >> state % 8 & 1)) {
            seen[state / 8] |= (uint8_t)(1U << state % 8);
            failed->states[kept++] = (uint16_t)state;
        }
    }
    failed->count = kept;
    failed->offset = (uint32_t)end;
}

static void advance_failed(const Input *input, GramFailedStates *failed, uint32_t offset) {
    while (failed->count != 0 && failed->offset < offset)
        step_failed(input, failed);
}

static bool has_failed(const GramFailedStates *failed, GramPlace place) {
    for (uint32_t i = 0; i < failed->count; i++)
        if (failed->states[i] == place.state)
            return failed->offset == place.offset;
    return false;
}

/* Notes that nothing matches after `place`, as a scan up to `reach` has shown. */
static void remember_failure(const Input *input, GramRuleState *state, GramPlace place, uint32_t reach) {
    GramFailedStates *failed = &state->failed;
    if (!is_watched(input->tables, place.state))
        return;
    advance_failed(input, failed, place.offset);
    if (failed->count == 0)
        failed->offset = place.offset;
    if (failed->offset == place.offset && !has_failed(failed, place))
        failed->states[failed->count++] = (uint16_t)place.state;
    if (state->failed_until < reach)
        state->failed_until = reach;
}

static GramRuleMatch match_of(const GramRuleTables *tables, GramPlace matched, uint32_t offset) {
    return (GramRuleMatch){matched.offset - offset, tables->states[matched.state].rule};
}

/* Scans while failed states are alive. One step of theirs costs as much as many of the scan's, so the scan runs ahead
 * in strides, and `trail` follows its path beside them at one character a stride. Neither then outspends the other. */
static GramPlace scan_beside_failures(const Input *input, GramRuleState *state, GramPlace start) {
    GramScan scan = {start, start};
    GramPlace trail = {GRAM_DEAD_STATE, 0};
    uint32_t trail_start = UINT32_MAX;
    GramFailedStates beside;
    for (;;) {
        uint32_t stride = 2 * (GRAM_MAX_CHAIN + state->failed.count);
        uint32_t limit = input->length - scan.now.offset > stride ? scan.now.offset + stride : input->length;
        scan = gram_scan_rules_to(input->tables, input->source, input->length, limit, scan);
        if (scan.now.state == GRAM_DEAD_STATE || scan.now.offset == input->length) {
            if (gram_failed_far(scan))
                remember_failure(input, state, scan.matched, scan.now.offset);
            return scan.matched;
        }

        /* No later scan starts before a match ends, so up to there the failed states can move for good. */
        if (trail_start != scan.matched.offset) {
            trail = scan.matched;
            trail_start = trail.offset;
            advance_failed(input, &state->failed, trail_start);
            beside.count = state->failed.count;
            beside.offset = state->failed.offset;
            memcpy(beside.states, state->failed.states, beside.count * sizeof beside.states[0]);
        }
        trail = gram_step_rules(input->tables, input->source, input->length, trail);
        advance_failed(input, &beside, trail.offset);
        if (has_failed(&beside, trail))
            break;
    }

    /* A way of no more characters than there are states may be repeated; keeping each would crowd the set. */
    if (trail.offset - trail_start > 4 * input->tables->state_count)
        remember_failure(input, state, scan.matched, trail.offset);
    return scan.matched;
}

GramRuleMatch gram_rule_match(const GramRuleTables *tables, GramRuleState *state, const uint8_t *source,
                              uint32_t length, uint32_t offset) {
    GramPlace start = {tables->modes[state->mode].start, offset};
    if (state->failed.count != 0) {
        if (offset < state->failed_until)
            return match_of(tables, scan_beside_failures(&(Input){tables, source, length}, state, start), offset);
        state->failed.count = 0;
    }
    GramScan scan = gram_scan_rules_to(tables, source, length, length, (GramScan){start, start});
    if (gram_failed_far(scan))
        remember_failure(&(Input){tables, source, length}, state, scan.matched, scan.now.offset);
    return match_of(tables, scan.matched, offset);
}
