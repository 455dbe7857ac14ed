/* Compiles the rules of a language (sections 8 and 11). */
#ifndef GRAM_COMPILER_RULES_H
#define GRAM_COMPILER_RULES_H

#include "compiler.h"

/* Fills `language->rules` and the list of dead rules. The keywords and the layout must be compiled already. */
void gram_compile_rules(GramCompiler *compiler);

/* Where the rules of mode main stand after `byte`, which is GRAM_DEAD_STATE if none starts with it. */
static inline uint32_t gram_first_state(const GramRuleTables *rules, uint8_t byte) {
    return rules->rule_count > 0 ? gram_rule_next(rules, rules->modes[GRAM_MAIN_MODE].start, byte) : GRAM_DEAD_STATE;
}

#endif
