/* White space. What gives no token in any situation the masks skip. The rest they cut into tokens, if it has the usual
 * shape: a line end, as in Go, or a stretch, as for `\s+` or `\n[ \t]*`. */
#include "gram_reader.h"
#include "vector/proofs.h"

enum { MAX_SKIP_STATES = 16 };
static const uint8_t FIRST_VISIBLE = '!';

static uint64_t all_if(bool condition) {
    return condition ? UINT64_MAX : 0;
}

static bool only_skips(const GramRuleTables *rules, uint32_t state) {
    uint32_t rule = rules->states[state].rule;
    return rule < rules->rule_count && rules->rules[rule].plain && rules->rules[rule].skip;
}

/* Whether each match that goes on from `state` is skipped, and holds only bytes of `space`. */
static bool skips_on(const GramProofs *proofs, uint32_t state, const GramByteSet *space) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint32_t states[MAX_SKIP_STATES] = {state}, count = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (states[i] == GRAM_RULE_NONE || !only_skips(rules, states[i]))
            return false;
        for (unsigned byte = 0; byte <= GRAM_ASCII_COUNT; byte++) {
            uint32_t next = gram_rule_next(rules, states[i], (uint8_t)byte), known = 0;
            if (next == GRAM_DEAD_STATE)
                continue;
            while (known < count && states[known] != next)
                known++;
            if (!gram_byte_set_has(space, (uint8_t)byte) || known == MAX_SKIP_STATES ||
                (proofs->language->layout.on && gram_is_cr_or_lf((uint8_t)byte)))
                return false;
            states[known] = next;
            count += known == count;
        }
    }
    return true;
}

static bool is_skipped(const GramProofs *proofs, uint32_t situation, uint8_t byte, const GramByteSet *space) {
    const GramLanguage *language = proofs->language;
    unsigned builtins = gram_has_builtins(proofs, situation) ? language->starts[byte] : 0;
    if (builtins & GRAM_STARTS_LINE_END && (language->context.newline_after || !gram_byte_set_has(space, '\n')))
        return false;
    /* With layout a run takes line ends and indents itself, so they must be white space and no rule's. */
    if (language->layout.on && (gram_is_cr_or_lf(byte) || byte == ' ') &&
        (!builtins || (byte != ' ' && gram_some_rule_starts(proofs, situation, byte))))
        return false;
    GramFirstStates firsts = gram_first_states(proofs, situation, byte);
    for (uint32_t i = 0; i < firsts.count; i++)
        if (firsts.states[i] == GRAM_DEAD_STATE ? !builtins : !skips_on(proofs, firsts.states[i], space))
            return false;
    return true;
}

/* Takes out of `space` what the situations from `first` on do not skip. Returns whether they skip it all. */
static bool narrow_space(const GramProofs *proofs, uint32_t first, GramByteSet *space) {
    bool is_whole = true;
    for (uint8_t byte = 1; byte < FIRST_VISIBLE; byte++)
        for (uint32_t at = first; at < proofs->situation_end && gram_byte_set_has(space, byte); at++)
            if (!is_skipped(proofs, at, byte, space)) {
                gram_byte_set_remove(space, byte);
                is_whole = false;
            }
    return is_whole;
}

/* Whether in some situation a rule matches these two bytes, or goes on over them. */
static bool rules_join(const GramProofs *proofs, uint8_t first, uint8_t second) {
    for (uint32_t at = 1; at < proofs->situation_end && proofs->language->rules.rule_count > 0; at++) {
        uint32_t state = gram_first_states(proofs, at, first).states[0];
        if (gram_rule_next(&proofs->language->rules, state, second) != GRAM_DEAD_STATE)
            return true;
    }
    return false;
}

static void keep_the_rest(GramProofs *proofs) {
    GramSpacing *spacing = &proofs->tables->spacing;
    bool keeps_feeds = !gram_byte_set_has(&proofs->skipped, '\n');
    bool keeps_blanks = !gram_byte_set_has(&proofs->skipped, ' ');
    spacing->blank_after_end = all_if(keeps_feeds && rules_join(proofs, '\n', ' '));
    spacing->end_after_end = all_if(keeps_feeds && rules_join(proofs, '\n', '\n'));
    spacing->end_after_blank = all_if(keeps_blanks && keeps_feeds && rules_join(proofs, ' ', '\n'));
    spacing->blank_after_blank = spacing->blank_after_end | all_if(keeps_blanks && rules_join(proofs, ' ', ' '));
    spacing->blanks = spacing->blank_after_end | all_if(keeps_blanks);
    spacing->feeds = all_if(keeps_feeds);
    spacing->is_joined = spacing->blanks || spacing->end_after_end;
    spacing->returns = all_if(!gram_byte_set_has(&proofs->skipped, '\r') || (keeps_feeds && spacing->is_joined));
    spacing->is_kept = spacing->blanks || spacing->feeds || spacing->returns;

    if (spacing->blanks) /* A blank that no rule joins to the others, such as a form feed, becomes rare. */
        proofs->space = (GramByteSet){{0}};
    for (uint8_t byte = 1; byte < FIRST_VISIBLE && spacing->blanks; byte++)
        if (byte == ' ' || rules_join(proofs, ' ', byte) || rules_join(proofs, '\n', byte) ||
            (byte == '\t' && !spacing->blank_after_blank))
            gram_byte_set_add(&proofs->space, byte);
    gram_byte_set_add(&proofs->space, '\n');
    gram_byte_set_add(&proofs->space, '\r');
    /* A CR that is kept is joined to its LF, so that must be kept too. */
    spacing->feeds |= spacing->returns;
}

static bool rules_leave_line_ends(const GramProofs *proofs) {
    for (uint32_t at = 1; at < proofs->situation_end; at++)
        if (!gram_has_builtins(proofs, at) || gram_some_rule_starts(proofs, at, '\n') ||
            gram_some_rule_starts(proofs, at, '\r'))
            return false;
    return true;
}

static void note_skipping_rules(const GramProofs *proofs) {
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        for (uint8_t byte = 1; byte < FIRST_VISIBLE; byte++) {
            uint32_t state = gram_first_states(proofs, at, byte).states[0];
            if (state != GRAM_DEAD_STATE && gram_byte_set_has(&proofs->skipped, byte))
                proofs->proved_rules[proofs->language->rules.states[state].rule] = true;
        }
    }
}

static bool suits_layout(const GramProofs *proofs) {
    const GramByteSet *skipped = &proofs->skipped;
    return proofs->language->line_ends & GRAM_ENDS_CRLF && gram_byte_set_has(skipped, ' ') &&
           gram_byte_set_has(skipped, '\r') && gram_byte_set_has(skipped, '\n');
}

void gram_prove_spacing(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    gram_add_situations(proofs, GRAM_MAIN_MODE);
    for (uint8_t byte = 1; byte < FIRST_VISIBLE; byte++)
        gram_byte_set_add(&proofs->skipped, byte);
    while (!narrow_space(proofs, 1, &proofs->skipped))
        continue;
    if (language->layout.on && !suits_layout(proofs))
        proofs->situation_end = 1;
    if (proofs->situation_end == 1)
        return;

    proofs->space = proofs->skipped;
    /* A CR that nothing matches, as in a language for Unix alone, is as well left rare. */
    if (!gram_byte_set_has(&proofs->skipped, '\n') || !gram_byte_set_has(&proofs->skipped, ' '))
        keep_the_rest(proofs);
    for (uint32_t mode = 1; mode < language->rules.mode_count; mode++) {
        uint32_t first = proofs->situation_end;
        GramByteSet skipped = proofs->skipped;
        gram_add_situations(proofs, mode);
        if (!narrow_space(proofs, first, &skipped))
            proofs->situation_end = first;
    }
    note_skipping_rules(proofs);
    proofs->tables->skipped = proofs->skipped;
    if (language->context.newline_after && rules_leave_line_ends(proofs)) {
        gram_byte_set_add(&proofs->tables->skipped, '\n');
        if (language->starts['\r'] & GRAM_STARTS_LINE_END)
            gram_byte_set_add(&proofs->tables->skipped, '\r');
    }
}
