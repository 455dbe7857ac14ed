/* Adds the parts to the rules' NFA: suffixes (7.19, 14.3), and what finds a fence in its opener (14.1). */
#include <stdio.h>
#include <string.h>

#include "rules.h"

size_t gram_most_parts(const GramLanguageSpec *spec) {
    size_t count = spec->strings && spec->strings->suffix;
    for (const GramRuleSpec *rule = spec->rules; rule && rule->name; rule++)
        count += (rule->suffix ? 1 : 0) + (rule->until ? 2 : 0);
    return count;
}

/* Makes a new part the budget's current rule. It belongs to no mode. */
static void begin_part(GramParts *parts, GramRuleSpec spec) {
    static const char *const no_mode[] = {NULL};
    GramBudget *budget = parts->nfa->budget;
    if (budget->rule_count == GRAM_MAX_RULES)
        gram_too_large(budget->compiler, "the language is too large: it has over %d rules, suffixes and fences",
                       GRAM_MAX_RULES);
    spec.modes = no_mode;
    budget->rule = budget->rule_count++;
    parts->specs[budget->rule] = spec;
}

/* Returns the start at which the current part stands alone. */
static uint16_t end_part(GramParts *parts, const GramNode *root) {
    uint32_t part = parts->nfa->budget->rule;
    parts->entries[part] = gram_add_to_nfa(parts->nfa, root);
    return gram_start_of(parts->context, (GramSlice){&part, 1});
}

uint16_t gram_add_suffix(GramParts *parts, const char *owner, const char *pattern, bool ignore_case) {
    GramCompiler *compiler = parts->context->compiler;
    uint32_t key[] = {gram_number_name(compiler, &parts->suffix_texts, pattern), ignore_case};
    uint32_t number = gram_intern(compiler, &parts->suffixes, (GramSlice){key, 2});
    if (number == parts->suffix_starts.count) {
        size_t size = strlen(owner) + sizeof ".suffix";
        char *name = gram_scratch(compiler, size, 1);
        snprintf(name, size, "%s.suffix", owner);
        begin_part(parts, (GramRuleSpec){.name = name, .regex = pattern, .ignore_case = ignore_case});
        gram_push(compiler, &parts->suffix_starts, end_part(parts, gram_read_pattern(parts->patterns).root));
    }
    return (uint16_t)parts->suffix_starts.items[number];
}

static uint16_t add_fence_part(GramParts *parts, uint32_t owner, const GramNode *root, uint32_t follow) {
    begin_part(parts, parts->specs[owner]);
    parts->follows[parts->nfa->budget->rule] = follow;
    return end_part(parts, root);
}

void gram_add_fence(GramParts *parts, uint32_t owner, const GramFence *fence) {
    GramRule *rule = &parts->context->rules[owner];
    rule->before_fence = add_fence_part(parts, owner, &fence->before, fence->first_from_group);
    if (fence->length_after == GRAM_UNBOUNDED)
        rule->in_fence = add_fence_part(parts, owner, fence->group, fence->first_after);
    else
        rule->after_fence = fence->length_after;
}

void gram_check_fences(const GramParts *parts, const GramAlphabet *alphabet, const GramDfa *dfa) {
    GramCompiler *compiler = parts->context->compiler;
    uint32_t *codes = gram_scratch_words(compiler, alphabet->letter_count); /* One of each letter. */
    for (size_t i = 0; i + 1 < alphabet->bounds.count; i++)
        codes[alphabet->letters[i]] = alphabet->bounds.items[i];

    for (size_t state = 0; state < dfa->state_count; state++) {
        uint32_t part = dfa->rules[state], follow = part < dfa->rule_count ? parts->follows[part] : GRAM_EMPTY_SET;
        for (size_t letter = 0; follow != GRAM_EMPTY_SET && letter < dfa->letter_count; letter++)
            if (dfa->next[state * dfa->letter_count + letter] != GRAM_DEAD_STATE &&
                gram_set_has(&parts->patterns->sets, follow, codes[letter]))
                gram_refuse_rule(compiler, &parts->specs[part],
                                 "the fence's place is ambiguous: one character could stand on either side of its "
                                 "edge, as a # can in #*(?P<f>#*); put another character between them (spec 12.9)");
    }
}
