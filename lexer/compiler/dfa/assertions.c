/* Turns each assertion into a condition on the letters that follow it, for each kind of unit before it (8.15, 8.16). */
#include "dfa/dfa.h"

typedef struct {
    GramAssertions *assertions;
    const GramAlphabet *alphabet;
    uint32_t *row; /* The children of the diagram that is being made. The last is for the end of the source. */
} Work;

GramWords gram_wide_line_ends(GramCompiler *compiler) {
    static const uint32_t ends[][2] = {{GRAM_ENDS_NEL, 0x85}, {GRAM_ENDS_LS, 0x2028}, {GRAM_ENDS_PS, 0x2029}};
    GramWords codes = {0};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        if (compiler->language->line_ends & ends[i][0])
            gram_push(compiler, &codes, ends[i][1]);
    return codes;
}

static void classify_letters(GramCompiler *compiler, const GramAlphabet *alphabet, uint8_t *befores) {
    for (uint8_t byte = 0; byte < 0x80; byte++)
        befores[gram_letter_of(alphabet, byte)] = (uint8_t)gram_before_ascii(byte);
    GramWords wide = gram_wide_line_ends(compiler);
    for (size_t i = 0; i < wide.count; i++)
        befores[gram_letter_of(alphabet, wide.items[i])] = GRAM_BEFORE_LF;
}

/* `letter` follows the anchor. The one after the last stands for the end of the source. */
static bool anchor_holds(const Work *work, GramAssertion anchor, GramBefore before, uint32_t letter) {
    unsigned ends = work->assertions->diagrams.budget->compiler->language->line_ends;
    bool is_end = letter == work->alphabet->letter_count;
    GramBefore after = is_end ? GRAM_BEFORE_NOTHING : (GramBefore)work->assertions->befores[letter];
    bool in_crlf = ends & GRAM_ENDS_CRLF && before == GRAM_BEFORE_CR && letter == gram_letter_of(work->alphabet, '\n');
    switch (anchor) {
    case GRAM_AT_TEXT_START:
        return before == GRAM_BEFORE_NOTHING;
    case GRAM_AT_TEXT_END:
        return is_end;
    case GRAM_AT_LINE_START:
        return before == GRAM_BEFORE_NOTHING || before == GRAM_BEFORE_LF ||
               (before == GRAM_BEFORE_CR && ends & GRAM_ENDS_CR && !in_crlf);
    case GRAM_AT_LINE_END:
        return is_end || (after == GRAM_BEFORE_LF && !in_crlf) || (after == GRAM_BEFORE_CR && ends & GRAM_ENDS_CRLF);
    default:
        return ((before == GRAM_BEFORE_WORD) != (after == GRAM_BEFORE_WORD)) == (anchor == GRAM_AT_WORD_BOUNDARY);
    }
}

static uint32_t condition_of_anchor(const Work *work, GramAssertion anchor, GramBefore before) {
    for (uint32_t letter = 0; letter <= work->alphabet->letter_count; letter++)
        work->row[letter] = anchor_holds(work, anchor, before, letter) ? GRAM_ALWAYS : GRAM_NEVER;
    return gram_diagram_of(&work->assertions->diagrams, work->row);
}

static uint32_t condition_of_assertion(const Work *work, const GramNfaState *state, GramBefore before) {
    if (gram_is_anchor(state->assertion))
        return condition_of_anchor(work, state->assertion, before);
    uint32_t inside = work->assertions->conditions[state->other][before];
    return state->assertion == GRAM_AHEAD ? inside
                                          : gram_if(&work->assertions->diagrams, inside, GRAM_NEVER, GRAM_ALWAYS);
}

static uint32_t condition_of_set(const Work *work, const GramNfaState *state) {
    const GramAssertions *assertions = work->assertions;
    for (uint32_t letter = 0; letter <= work->alphabet->letter_count; letter++)
        work->row[letter] = GRAM_NEVER;
    GramSlice letters = gram_slice(&work->alphabet->of_set[state->set]);
    for (size_t i = 0; i < letters.count; i++)
        work->row[letters.items[i]] = assertions->conditions[state->next][assertions->befores[letters.items[i]]];
    return gram_diagram_of(&work->assertions->diagrams, work->row);
}

/* For a state inside a look-ahead: that what follows leads from it to the look-ahead's accepting state. */
static uint32_t condition_to_accept(const Work *work, const GramNfaState *state, GramBefore before) {
    GramAssertions *assertions = work->assertions;
    uint32_t next = assertions->conditions[state->next][before];
    switch (state->kind) {
    case GRAM_NFA_SET:
        return condition_of_set(work, state);
    case GRAM_NFA_SPLIT:
        return gram_if(&assertions->diagrams, next, GRAM_ALWAYS, assertions->conditions[state->other][before]);
    case GRAM_NFA_ASSERTION:
        return gram_if(&assertions->diagrams, condition_of_assertion(work, state, before), next, GRAM_NEVER);
    default:
        return GRAM_ALWAYS;
    }
}

GramAssertions gram_compile_assertions(const GramNfa *nfa, const GramAlphabet *alphabet) {
    GramCompiler *compiler = nfa->budget->compiler;
    GramAssertions assertions = {.diagrams = {.budget = nfa->budget, .width = alphabet->letter_count + 1},
                                 .before_count = nfa->has_anchors ? GRAM_BEFORE_COUNT : 1,
                                 .befores = gram_scratch(compiler, alphabet->letter_count, sizeof(uint8_t))};
    if (!nfa->has_assertions)
        return assertions;
    if (nfa->has_anchors)
        classify_letters(compiler, alphabet, assertions.befores);
    assertions.conditions = gram_scratch(compiler, nfa->count, sizeof *assertions.conditions);
    Work work = {&assertions, alphabet, gram_scratch_words(compiler, assertions.diagrams.width)};

    /* A look-ahead has no loop and is built backwards, so each of its states comes after those that it leads to. */
    for (size_t i = 0; i < nfa->count; i++) {
        const GramNfaState *state = &nfa->states[i];
        if (!state->in_look_ahead && state->kind != GRAM_NFA_ASSERTION)
            continue;
        nfa->budget->rule = state->rule;
        for (GramBefore before = 0; before < assertions.before_count; before++)
            assertions.conditions[i][before] = state->in_look_ahead ? condition_to_accept(&work, state, before)
                                                                    : condition_of_assertion(&work, state, before);
    }
    return assertions;
}
