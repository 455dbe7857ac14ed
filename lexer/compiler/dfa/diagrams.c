/* Decision diagrams over the letters that follow a place. Equal ones have equal numbers, as in Bryant's BDDs. */
#include "dfa/dfa.h"

uint32_t gram_diagram_of(GramDiagrams *diagrams, const uint32_t *children) {
    gram_spend(diagrams->budget, GRAM_STEPS_PER_NODE + GRAM_STEPS_PER_WORD * (size_t)diagrams->width);
    uint32_t alike = 1;
    while (alike < diagrams->width && children[alike] == children[0])
        alike++;
    if (alike == diagrams->width) /* The child for the end of the source is a leaf, so they all are. */
        return children[0];
    GramSlice row = {children, diagrams->width};
    return GRAM_FIRST_INNER + gram_intern(diagrams->budget->compiler, &diagrams->inner, row);
}

uint32_t gram_combine_diagrams(GramDiagrams *diagrams, uint32_t condition, uint32_t then, uint32_t otherwise) {
    GramCompiler *compiler = diagrams->budget->compiler;
    gram_spend(diagrams->budget, GRAM_STEPS_PER_SORTED);
    uint32_t operands[] = {condition, then, otherwise};
    uint32_t call = gram_intern(compiler, &diagrams->calls, (GramSlice){operands, 3});
    if (call < diagrams->results.count)
        return diagrams->results.items[call];
    gram_push(compiler, &diagrams->results, GRAM_NEVER);

    /* This recurses once for each letter of the longest look-ahead. */
    uint32_t *children = gram_scratch_words(compiler, diagrams->width);
    for (uint32_t letter = 0; letter < diagrams->width; letter++)
        children[letter] = gram_if(diagrams, gram_child(diagrams, condition, letter),
                                   gram_child(diagrams, then, letter), gram_child(diagrams, otherwise, letter));
    uint32_t result = diagrams->results.items[call] = gram_diagram_of(diagrams, children);
    gram_release(children);
    return result;
}

uint32_t gram_some_rule(const GramDiagrams *diagrams, uint32_t diagram) {
    while (diagram >= GRAM_FIRST_INNER) {
        uint32_t letter = 0;
        while (gram_child(diagrams, diagram, letter) == GRAM_NEVER)
            letter++;
        diagram = gram_child(diagrams, diagram, letter);
    }
    return diagram;
}

/* What the tables call a diagram: a rule is itself, and an inner node is the rule count plus its number in `kept`. */
static uint32_t keep(const GramDiagrams *diagrams, GramInterner *kept, uint32_t diagram) {
    if (diagram < GRAM_FIRST_INNER)
        return diagram;
    GramBudget *budget = diagrams->budget;
    uint32_t number = budget->rule_count + gram_intern(budget->compiler, kept, (GramSlice){&diagram, 1});
    if (number >= GRAM_RULE_NONE) {
        budget->shares[gram_some_rule(diagrams, diagram)] = SIZE_MAX;
        gram_blame(budget, GRAM_RULE_NONE, "rules and decisions of look-ahead");
    }
    return number;
}

void gram_keep_decisions(const GramDiagrams *diagrams, GramDfa *dfa) {
    GramInterner kept = {0};
    GramWords rows = {0};
    for (uint32_t state = 0; state < dfa->state_count; state++)
        dfa->rules[state] = keep(diagrams, &kept, dfa->rules[state]);
    for (uint32_t i = 0; i < kept.count; i++)
        for (uint32_t letter = 0; letter < diagrams->width; letter++)
            gram_push(diagrams->budget->compiler, &rows,
                      keep(diagrams, &kept, gram_child(diagrams, kept.pool.items[i], letter)));
    dfa->decision_count = kept.count;
    dfa->decisions = rows.items;
}
