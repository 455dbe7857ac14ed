/* Which rule wins a text that the masks propose, whatever may follow it. */
#include "vector/proofs.h"

void gram_prepare_verdicts(GramProofs *proofs) {
    const GramRuleTables *rules = &proofs->language->rules;
    proofs->wide_classes = gram_scratch(proofs->compiler, rules->class_count + 1, sizeof(bool));
    proofs->wide_classes[GRAM_DEAD_CLASS] = true; /* Ill-formed UTF-8. */
    for (size_t byte = GRAM_ASCII_COUNT; byte <= UINT8_MAX; byte++)
        if (rules->leads[byte] < GRAM_FIRST_BRANCH)
            proofs->wide_classes[rules->leads[byte]] = true;
    for (size_t i = 0; i < (size_t)rules->branch_count * GRAM_BRANCH_SIZE && rules->decision_count > 0; i++)
        if (rules->branches[i] < GRAM_FIRST_BRANCH)
            proofs->wide_classes[rules->branches[i]] = true;
    for (uint32_t i = 0; i < rules->rule_count; i++)
        proofs->has_preempt |= rules->rules[i].preempt;
}

/* What a rule or a decision comes to, once a character of this class is known to be next. */
static uint32_t decide(const GramRuleTables *rules, uint32_t rule, uint32_t class_number) {
    if (!gram_is_decision(rules, rule))
        return rule;
    return rules->decisions[(size_t)class_number * rules->decision_count + rule - rules->rule_count];
}

/* Takes one more answer. They must all be the same rule, or all none. */
static bool agrees(const GramRuleTables *rules, uint32_t *verdict, uint32_t rule) {
    if (*verdict == GRAM_UNDECIDED)
        *verdict = rule;
    return *verdict == rule && !gram_is_decision(rules, rule);
}

static uint32_t decide_by_followers(const GramProofs *proofs, uint32_t rule, const GramEdge *edge) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint32_t verdict = GRAM_UNDECIDED;
    if (!gram_is_decision(rules, rule))
        return rule;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_byte_set_has(&edge->followers, byte) &&
            !agrees(rules, &verdict, decide(rules, rule, rules->leads[byte])))
            return GRAM_UNDECIDED;
    for (uint32_t wide = 0; wide < rules->class_count && edge->wide_follows; wide++)
        if (proofs->wide_classes[wide] && !agrees(rules, &verdict, decide(rules, rule, wide)))
            return GRAM_UNDECIDED;
    return verdict;
}

bool gram_rules_heed(const GramProofs *proofs, uint32_t state, uint8_t next) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint32_t rule = rules->states[state].rule;
    return gram_rule_next(rules, state, next) != GRAM_DEAD_STATE ||
           decide(rules, rule, rules->leads[next]) != decide(rules, rule, rules->leads[' ']);
}

static bool is_preempting(const GramProofs *proofs, uint32_t rule) {
    const GramRuleTables *rules = &proofs->language->rules;
    return rule < rules->rule_count ? rules->rules[rule].preempt : rule != GRAM_RULE_NONE && proofs->has_preempt;
}

bool gram_may_preempt(const GramProofs *proofs, uint32_t state) {
    return state != GRAM_DEAD_STATE && is_preempting(proofs, proofs->language->rules.states[state].rule);
}

static bool goes_on(const GramProofs *proofs, uint32_t state, const GramEdge *edge) {
    const GramRuleTables *rules = &proofs->language->rules;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_byte_set_has(&edge->followers, byte) && gram_rule_next(rules, state, byte) != GRAM_DEAD_STATE)
            return true;
    return edge->wide_follows && gram_rule_next(rules, state, GRAM_ASCII_COUNT) != GRAM_DEAD_STATE;
}

GramByteSet gram_suffix_starts(const GramProofs *proofs, uint32_t start) {
    GramByteSet bytes = {{0}};
    GramFirstStates starts = gram_start_states(proofs, start, true);
    for (uint32_t i = 0; i < starts.count; i++)
        for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
            if (gram_rule_next(&proofs->language->rules, starts.states[i], byte) != GRAM_DEAD_STATE)
                gram_byte_set_add(&bytes, byte);
    return bytes;
}

/* Whether the rule's match is what its pattern matched, and calls nothing. */
static bool ends_with_pattern(const GramProofs *proofs, const GramRule *rule, const GramEdge *edge) {
    const GramRuleTables *rules = &proofs->language->rules;
    if (rule->has_until || rule->callback_name || rules->callbacks[rule - rules->rules])
        return false;
    GramFirstStates starts = gram_start_states(proofs, rule->suffix, true);
    for (uint32_t i = 0; i < starts.count && rule->suffix; i++)
        if (goes_on(proofs, starts.states[i], edge))
            return false;
    return true;
}

uint32_t gram_verdict_at(const GramProofs *proofs, uint32_t state, const GramEdge *edge) {
    const GramRuleTables *rules = &proofs->language->rules;
    if (state == GRAM_DEAD_STATE)
        return GRAM_BUILTIN_WINS;
    if (goes_on(proofs, state, edge))
        return GRAM_UNDECIDED;
    uint32_t verdict = decide_by_followers(proofs, rules->states[state].rule, edge);
    return verdict >= rules->rule_count || ends_with_pattern(proofs, &rules->rules[verdict], edge) ? verdict
                                                                                                   : GRAM_UNDECIDED;
}

/* Whether the match that ends in `state` preempts, as < does before :: in C++. `rest` is the text after it. */
static bool preempts(const GramProofs *proofs, uint32_t state, const char *rest, size_t length, const GramEdge *edge) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint32_t rule = rules->states[state].rule;
    for (size_t i = 0; i < length; i++)
        rule = decide(rules, rule, rules->leads[(uint8_t)rest[i]]);
    return is_preempting(proofs, decide_by_followers(proofs, rule, edge));
}

static uint32_t verdict_from(const GramProofs *proofs, uint32_t state, const char *text, size_t length) {
    if (state == GRAM_DEAD_STATE)
        return GRAM_BUILTIN_WINS;
    GramEdge edge = gram_edge_after(proofs, (uint8_t)text[0], (uint8_t)text[length - 1]);
    bool is_preempted = false;
    for (size_t i = 1; i < length && state != GRAM_DEAD_STATE; i++) {
        is_preempted |= preempts(proofs, state, text + i, length - i, &edge);
        state = gram_rule_next(&proofs->language->rules, state, (uint8_t)text[i]);
    }
    uint32_t verdict = gram_verdict_at(proofs, state, &edge);
    return verdict == GRAM_BUILTIN_WINS && is_preempted ? GRAM_UNDECIDED : verdict;
}

uint32_t gram_verdict_of(const GramProofs *proofs, uint32_t situation, const char *text, size_t length) {
    GramFirstStates firsts = gram_first_states(proofs, situation, (uint8_t)text[0]);
    uint32_t verdict = verdict_from(proofs, firsts.states[0], text, length);
    for (uint32_t i = 1; i < firsts.count; i++)
        if (verdict_from(proofs, firsts.states[i], text, length) != verdict)
            return GRAM_UNDECIDED;
    return verdict == GRAM_BUILTIN_WINS && !gram_has_builtins(proofs, situation) ? GRAM_UNDECIDED : verdict;
}
