/* The longest match of the rules (11.1), in time linear in the source (11.10).
 *
 * A scan may go far past its last match and then fail. With the rules `a` and `a*b` on "aaaa...", every scan does, and
 * time would be quadratic. Reps ("Maximal-munch" tokenization in linear time) memoizes each pair of a DFA state and an
 * offset that failed, which takes memory for the whole source. Here the lexer memoizes only at *checkpoints*. A scan
 * from 100 has them at 128, 256, 512 and so on, and one from 300 at 320, 384, 512: each is the last plus its lowest set
 * bit. So of the checkpoints with the same lowest bit only one lies ahead, and one set of states for each bit is
 * enough.
 *
 * A scan stops at a checkpoint if one has failed from there in the same state. Each state gets past a checkpoint in
 * vain just once, and then runs at most to the next. That makes 13 steps for each byte and watched state at worst.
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

/* `state` is a watched one, at `checkpoint` or at the end of a character that straddles it. */
static bool has_failed(const GramFailedStates *failed, uint32_t checkpoint, uint32_t state) {
    return failed->checkpoint == checkpoint && failed->states[(state - 1) / 8] >> (state - 1) % 8 & 1;
}

static void remember_failure(const Input *input, GramFailedStates *failed, uint32_t checkpoint, uint32_t state) {
    if (failed->checkpoint != checkpoint)
        memset(failed->states, 0, (input->tables->watched_count + 7) / 8);
    failed->checkpoint = checkpoint;
    failed->states[(state - 1) / 8] |= (uint8_t)(1U << (state - 1) % 8);
}

/* Scans from one checkpoint to the next, and remembers its state at those that it passed after its last match. */
static GramScan scan_by_checkpoints(const Input *input, GramRuleCache *cache, GramScan scan) {
    GramPlace passed[GRAM_CHECKPOINT_BITS] = {{GRAM_DEAD_STATE, 0}};
    uint64_t checkpoint = (uint64_t)(scan.now.offset | (GRAM_CHECKPOINT_STEP - 1)) + 1;
    for (uint32_t bit = 0;; bit++) {
        uint64_t step = (uint64_t)GRAM_CHECKPOINT_STEP << bit;
        if (checkpoint < input->length && !(checkpoint & step))
            continue;
        scan = scan_to(input, checkpoint < input->length ? (uint32_t)checkpoint : input->length, scan);
        if (scan.now.state == GRAM_DEAD_STATE || scan.now.offset == input->length)
            break;
        if (is_watched(input->tables, scan.now.state) &&
            has_failed(&cache->failed[bit], (uint32_t)checkpoint, scan.now.state))
            break;
        passed[bit] = (GramPlace){scan.now.state, (uint32_t)checkpoint};
        checkpoint += step;
    }
    if (!gram_failed_far(scan) || (input->is_open && input->reader->hit_end))
        return scan;
    for (uint32_t bit = 0; bit < GRAM_CHECKPOINT_BITS; bit++)
        if (passed[bit].offset > scan.matched.offset && is_watched(input->tables, passed[bit].state))
            remember_failure(input, &cache->failed[bit], passed[bit].offset, passed[bit].state);
    return scan;
}

/* Only text that a failed scan has been over can be read many times, so elsewhere a scan minds no checkpoint. */
GramRuleMatch gram_rule_match(GramLexer *lexer, GramReader *reader, uint32_t start, uint32_t offset) {
    const Input input = input_of(lexer, reader);
    GramRuleCache *cache = &lexer->rules;
    GramPlace first = {gram_start_state(lexer, start, offset), offset};
    GramScan scan = offset < cache->failed_until ? scan_by_checkpoints(&input, cache, (GramScan){first, first})
                                                 : scan_to(&input, input.length, (GramScan){first, first});
    if (gram_failed_far(scan) && scan.now.offset > cache->failed_until) {
        for (uint32_t bit = 0; cache->failed_until == 0 && bit < GRAM_CHECKPOINT_BITS; bit++)
            cache->failed[bit].checkpoint = 0; /* The cache was cleared. */
        cache->failed_until = scan.now.offset;
    }
    return match_of(&input, scan.matched, offset);
}
