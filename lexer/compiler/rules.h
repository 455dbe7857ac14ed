/* Compiles the rules of a language (sections 8 and 11). */
#ifndef GRAM_COMPILER_RULES_H
#define GRAM_COMPILER_RULES_H

#include "compiler.h"

/* Fills `language->rules` and the list of dead rules. The keywords and the layout must be compiled already. */
void gram_compile_rules(GramCompiler *compiler);

/* Where the rules of mode main stand after `byte`, which is GRAM_DEAD_STATE if none starts with it. It is
 * GRAM_RULE_NONE if there is no one answer, as for the i of `\bif`, where it depends on the unit before. */
static inline uint32_t gram_first_state(const GramRuleTables *rules, uint8_t byte) {
    if (rules->rule_count == 0)
        return GRAM_DEAD_STATE;
    const uint16_t *starts = rules->start_states + (size_t)GRAM_MAIN_MODE * GRAM_BEFORE_COUNT;
    uint32_t state = gram_rule_next(rules, starts[0], byte);
    for (size_t before = 1; rules->looks_behind && before < GRAM_BEFORE_COUNT; before++)
        if (gram_rule_next(rules, starts[before], byte) != state)
            return GRAM_RULE_NONE;
    return state;
}

#endif
