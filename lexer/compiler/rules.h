/* Compiles the rules of a language (sections 8 and 11). */
#ifndef GRAM_COMPILER_RULES_H
#define GRAM_COMPILER_RULES_H

#include "context.h"
#include "dfa/dfa.h"

enum { GRAM_MAX_RULES = 65535 };

/* Fills `language->rules` and `language->context`. The keywords and the layout must be compiled already. */
void gram_compile_rules(GramCompiler *compiler);

/* rule_checks.c */
void gram_check_rule(GramCompiler *compiler, const GramRuleSpec *rule);
_Noreturn void gram_refuse_rule(GramCompiler *compiler, const GramRuleSpec *rule, const char *why);

/* parts.c. A *part* is a pattern that shares the rules' DFA but competes with nothing: a suffix, or a piece of an
 * opener with a fence. Each is numbered after the rules, and has a start of its own. */

typedef struct {
    GramContext *context;
    GramPatterns *patterns;
    GramNfa *nfa;
    /* By rule or part: */
    GramRuleSpec *specs;
    uint32_t *entries; /* Its first NFA state. */
    uint32_t *follows; /* Of a piece of an opener: the set that can start the rest of it. */

    GramInterner suffix_texts, suffixes; /* Rules with one suffix share its part. */
    GramWords suffix_starts;
} GramParts;

size_t gram_most_parts(const GramLanguageSpec *spec);
uint16_t gram_add_suffix(GramParts *parts, const char *owner, const char *pattern, bool ignore_case);
void gram_add_fence(GramParts *parts, uint32_t owner, const GramFence *fence);

/* Refuses an opener in which a piece can go on with a character that can also start the rest (14.1). */
void gram_check_fences(const GramParts *parts, const GramAlphabet *alphabet, const GramDfa *dfa);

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
