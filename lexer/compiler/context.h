/* Context (section 13): which rules compete, given the mode, the last token and the depth of brackets. */
#ifndef GRAM_COMPILER_CONTEXT_H
#define GRAM_COMPILER_CONTEXT_H

#include "rule_support.h"

typedef struct {
    GramCompiler *compiler;
    const GramRuleSpec *specs;
    GramRule *rules;
    uint32_t rule_count;
    GramInterner kinds, marks, modes; /* By name. */
    size_t work;

    bool **guards;       /* By rule, then by class of last token: whether `after` and `not_after` hold. NULL if none. */
    GramInterner starts; /* The distinct lists of rules that compete. Those of main come first. */
} GramContext;

/* The number of a name, which it gets now if it has none. */
uint32_t gram_number_name(GramCompiler *compiler, GramInterner *names, const char *name);

/* Refuses the language as too large once its modes, rules and last tokens have too many combinations. */
void gram_spend_on_context(GramContext *context, size_t work);

/* last_token.c. Fills `guards`, each rule's `mark` and `language->context`. The kinds must be numbered. */
void gram_classify_last_tokens(GramContext *context);

/* modes.c. Fills `starts`, each rule's `push`, and the modes and situations of `language->rules`. Returns the names of
 * the modes. */
GramTexts gram_compile_modes(GramContext *context, GramMode **modes);

/* The start at which these rules compete. */
uint16_t gram_start_of(GramContext *context, GramSlice rules);

/* Whether the rule's `modes` hold "main". */
bool gram_is_in_main(const GramRuleSpec *rule);

#endif
