/* A rule beats a built-in scanner at equal length. This refuses one that would so take every `if` from the keywords
 * (12.11), or every line end from the layout (12.7). */
#include <string.h>

#include "context.h"
#include "dfa/dfa.h"
#include "gram_utf8.h"
#include "rules.h"

/* A rule that a state or a decision can give, or GRAM_RULE_NONE. */
static uint32_t some_rule_of(const GramDfa *dfa, uint32_t rule) {
    while (rule != GRAM_RULE_NONE && rule >= dfa->rule_count) {
        const uint32_t *child = dfa->decisions + (size_t)(rule - dfa->rule_count) * (dfa->letter_count + 1);
        while (*child == GRAM_RULE_NONE)
            child++;
        rule = *child;
    }
    return rule;
}

/* A rule of `start` whose pattern matches all of `text` in some context (8.17), or GRAM_RULE_NONE. */
static uint32_t rule_that_matches(const GramDfa *dfa, const GramAlphabet *alphabet, size_t start, const char *text) {
    const uint8_t *end = (const uint8_t *)text + strlen(text);
    for (size_t before = 0; before < GRAM_BEFORE_COUNT; before++) {
        size_t state = dfa->starts[start * GRAM_BEFORE_COUNT + before];
        for (const uint8_t *at = (const uint8_t *)text; at < end && state != GRAM_DEAD_STATE;) {
            GramUnit unit = gram_read_unit(at, end);
            state = dfa->next[state * dfa->letter_count + gram_letter_of(alphabet, unit.code)];
            at += unit.length;
        }
        if (dfa->rules[state] != GRAM_RULE_NONE)
            return some_rule_of(dfa, dfa->rules[state]);
    }
    return GRAM_RULE_NONE;
}

static bool may_match_keywords(const GramRuleSpec *rule) {
    return strcmp(rule->name, "KEYWORD") == 0 || gram_count_texts(rule->after) > 0 ||
           gram_count_texts(rule->not_after) > 0;
}

/* A DFA whose first start is the rules of main that may match no keyword. Mostly the language's own is that. In any
 * other, each rule has a priority of its own, since a tie that the other rules would hide is none. */
static GramDfa dfa_for_keywords(const GramNfa *nfa, const GramAlphabet *alphabet, const GramDfa *dfa,
                                const uint32_t *entries) {
    const GramBudget *budget = nfa->budget;
    GramWords start = {0};
    GramNfa part = *nfa;
    part.starts = &start;
    part.start_count = 1;
    part.priorities = gram_scratch_words(budget->compiler, budget->rule_count);
    bool is_whole = true;
    for (uint32_t rule = 0; rule < budget->rule_count; rule++) {
        part.priorities[rule] = budget->rule_count - rule;
        if (!gram_is_in_main(&budget->rules[rule]))
            continue;
        if (may_match_keywords(&budget->rules[rule]))
            is_whole = false;
        else
            gram_push(budget->compiler, &start, entries[rule]);
    }
    return is_whole ? *dfa : gram_determinize(&part, alphabet);
}

void gram_check_shadows(const GramNfa *nfa, const GramAlphabet *alphabet, const GramDfa *dfa, const uint32_t *entries) {
    GramCompiler *compiler = nfa->budget->compiler;
    const GramLanguage *language = compiler->language;
    const GramRuleSpec *rules = nfa->budget->rules;
    const GramTextList *keywords = &language->keywords.texts;
    GramDfa part = keywords->count > 0 ? dfa_for_keywords(nfa, alphabet, dfa, entries) : *dfa;
    for (uint32_t id = 0; id < keywords->count; id++) {
        uint32_t rule = rule_that_matches(&part, alphabet, 0, gram_text(keywords, id));
        if (rule != GRAM_RULE_NONE)
            gram_refuse(compiler,
                        "rule %s would shadow the keyword %s; make that a `token` rule, or use [identifiers] "
                        "(spec 12.11)",
                        gram_quote(compiler, rules[rule].name), gram_quote(compiler, gram_text(keywords, id)));
    }
    for (uint32_t start = 0; start < language->rules.main_start_count && language->layout.on; start++) {
        uint32_t rule = rule_that_matches(dfa, alphabet, start, "\n");
        if (rule != GRAM_RULE_NONE)
            gram_refuse_rule(compiler, &rules[rule],
                             "it matches a line end, which [indentation] needs to see (spec 12.7)");
    }
}
