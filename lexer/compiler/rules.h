/* Compiles the rules of a language (sections 8 and 11). */
#ifndef GRAM_COMPILER_RULES_H
#define GRAM_COMPILER_RULES_H

#include "dfa/dfa.h"

/* Fills `language->rules` and `language->context`. The keywords and the layout must be compiled already. */
void gram_compile_rules(GramCompiler *compiler);

/* rule_checks.c */
void gram_check_rule(GramCompiler *compiler, const GramRuleSpec *rule);
_Noreturn void gram_refuse_rule(GramCompiler *compiler, const GramRuleSpec *rule, const char *why);

/* shadows.c. `entries` holds the first NFA state of each rule. */
void gram_check_shadows(const GramNfa *nfa, const GramAlphabet *alphabet, const GramDfa *dfa, const uint32_t *entries);

/* How many start states mode main has, from the first of `start_states` on. Many may be the same. */
static inline size_t gram_main_start_states(const GramRuleTables *rules) {
    return rules->rule_count > 0 ? (size_t)rules->main_start_count * GRAM_BEFORE_COUNT : 0;
}

/* Where the rules of mode main stand after `byte`, which is GRAM_DEAD_STATE if none starts with it. It is
 * GRAM_RULE_NONE if there is no one answer, as for the i of `\bif`, where it depends on the unit before, or for the
 * first byte of a rule with a guard. */
static inline uint32_t gram_first_state(const GramRuleTables *rules, uint8_t byte) {
    if (rules->rule_count == 0)
        return GRAM_DEAD_STATE;
    uint32_t state = gram_rule_next(rules, rules->start_states[0], byte);
    for (size_t i = 1; i < gram_main_start_states(rules); i++)
        if (gram_rule_next(rules, rules->start_states[i], byte) != state)
            return GRAM_RULE_NONE;
    return state;
}

#endif
