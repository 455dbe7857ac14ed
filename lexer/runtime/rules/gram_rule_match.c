/* The longest match of the rules (11.1), in time linear in the source (11.10).
 *
 * A scan may go far past its last match and then fail. With the rules `a` and `a*b` on "aaaa...", every scan does, and
 * time would be quadratic. Reps ("Maximal-munch" tokenization in linear time) memoizes each pair of a DFA state and an
 * offset that failed, which takes memory for the whole source. Here the lexer keeps only the *failed states* of one
 * offset, and steps them forward beside later scans. A scan that is in one of them at that offset can stop.
 */
#include "gram_rules.h"

#include <string.h>

#include "gram_rule_scan.h"

typedef struct {
    const GramRuleTables *tables;
    const uint8_t *source;
    uint32_t length;
    bool is_open;
    GramReader *reader;
} Input;

static Input input_of(const GramLexer *lexer, GramReader *reader) {
    return (Input){&lexer->language->rules, lexer->source, lexer->length, lexer->window.is_open, reader};
}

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
static void remember_failure(const Input *input, GramRuleCache *cache, GramPlace place, uint32_t reach) {
    GramFailedStates *failed = &cache->failed;
    if (!is_watched(input->tables, place.state) || (input->is_open && input->reader->hit_end))
        return;
    advance_failed(input, failed, place.offset);
    if (failed->count == 0)
        failed->offset = place.offset;
    if (failed->offset == place.offset && !has_failed(failed, place))
        failed->states[failed->count++] = (uint16_t)place.state;
    if (cache->failed_until < reach)
        cache->failed_until = reach;
}

static uint32_t rule_at(const Input *input, GramPlace place) {
    return gram_rule_at(input->tables, input->source, input->length, place, &input->reader->hit_end);
}

/* The last place after `scan.now` and before `end` at which a rule wins, or else `scan.matched`. */
static GramPlace last_match_before(const Input *input, GramScan scan, uint32_t end) {
    for (;;) {
        scan.now = gram_step_rules(input->tables, input->source, input->length, scan.now);
        if (scan.now.offset >= end)
            return scan.matched;
        if (rule_at(input, scan.now) != GRAM_RULE_NONE)
            scan.matched = scan.now;
    }
}

static void go_on_in_pattern(const GramLexer *lexer, GramReader *reader, GramBookmark from);

/* A scan has come to the end of the text. More could change its match, unless nothing leads on, as after a ). */
static void note_end(const Input *input, uint32_t state) {
    for (uint32_t class_number = 0; class_number < input->tables->class_count; class_number++) {
        if (gram_rule_row(input->tables, class_number)[state] != GRAM_DEAD_STATE) {
            gram_bookmark(input->reader, (GramBookmark){go_on_in_pattern, input->reader->end, 0, state});
            input->reader->hit_end = true;
            return;
        }
    }
}

static void go_on_in_pattern(const GramLexer *lexer, GramReader *reader, GramBookmark from) {
    const Input input = input_of(lexer, reader);
    GramPlace place = {from.state, (uint32_t)(from.at - input.source)};
    GramScan scan =
        gram_scan_rules_to(input.tables, input.source, input.length, input.length, (GramScan){place, place});
    note_end(&input, scan.now.state);
}

/* Goes on to `limit`. Mostly the last decision on the way gives a rule, as `[a-z]+\b` does at the end of a word, and
 * none before it is asked. If it does not, the same bytes are read once more, with every decision. */
GRAM_INLINE GramScan scan_to(const Input *input, uint32_t limit, GramScan scan) {
    GramScan ahead = gram_scan_rules_to(input->tables, input->source, input->length, limit, scan);
    if (ahead.now.offset == input->length)
        note_end(input, ahead.now.state);
    if (input->tables->decision_count != 0 && ahead.matched.offset != scan.matched.offset &&
        rule_at(input, ahead.matched) == GRAM_RULE_NONE)
        ahead.matched = last_match_before(input, scan, ahead.matched.offset);
    return ahead;
}

GRAM_INLINE GramRuleMatch match_of(const Input *input, GramPlace matched, uint32_t offset) {
    return (GramRuleMatch){matched.offset - offset, rule_at(input, matched)};
}

/* Scans while failed states remain. One step of theirs costs as much as many of the scan's, so the scan runs ahead
 * in strides, and `checked` follows its path beside them at one character a stride. Both then take about as long. */
static GramPlace scan_beside_failures(const Input *input, GramRuleCache *cache, GramPlace start) {
    GramScan scan = {start, start};
    GramPlace checked = {GRAM_DEAD_STATE, 0};
    uint32_t checked_from = UINT32_MAX;
    GramFailedStates beside;
    for (;;) {
        uint32_t stride = 2 * (GRAM_MAX_CHAIN + cache->failed.count);
        uint32_t limit = input->length - scan.now.offset > stride ? scan.now.offset + stride : input->length;
        scan = scan_to(input, limit, scan);
        if (scan.now.state == GRAM_DEAD_STATE || scan.now.offset == input->length) {
            if (gram_failed_far(scan))
                remember_failure(input, cache, scan.matched, scan.now.offset);
            return scan.matched;
        }

        /* No later scan starts before a match ends, so up to there the failed states can move for good. */
        if (checked_from != scan.matched.offset) {
            checked = scan.matched;
            checked_from = checked.offset;
            advance_failed(input, &cache->failed, checked_from);
            beside.count = cache->failed.count;
            beside.offset = cache->failed.offset;
            memcpy(beside.states, cache->failed.states, beside.count * sizeof beside.states[0]);
        }
        checked = gram_step_rules(input->tables, input->source, input->length, checked);
        advance_failed(input, &beside, checked.offset);
        if (has_failed(&beside, checked))
            break;
    }

    /* A path of no more characters than there are states is cheap to repeat; keeping each would fill the set. */
    if (checked.offset - checked_from > 4 * input->tables->state_count)
        remember_failure(input, cache, scan.matched, checked.offset);
    return scan.matched;
}

GramRuleMatch gram_rule_match(GramLexer *lexer, GramReader *reader, uint32_t start, uint32_t offset) {
    const Input input = input_of(lexer, reader);
    GramRuleCache *cache = &lexer->rules;
    GramPlace first = {gram_start_state(lexer, start, offset), offset};
    if (cache->failed.count != 0) {
        if (offset < cache->failed_until)
            return match_of(&input, scan_beside_failures(&input, cache, first), offset);
        cache->failed.count = 0;
    }
    GramScan scan = scan_to(&input, input.length, (GramScan){first, first});
    if (gram_failed_far(scan))
        remember_failure(&input, cache, scan.matched, scan.now.offset);
    return match_of(&input, scan.matched, offset);
}
