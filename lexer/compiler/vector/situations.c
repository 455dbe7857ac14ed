/* The situations that a run can be in, and the rows of moves between them (gram_vector_tables.h). */
#include <string.h>

#include "vector/proofs.h"

void gram_add_situations(GramProofs *proofs, uint32_t mode) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint32_t class_count = proofs->language->context.class_count, depths = rules->modes[mode].brackets ? 2 : 1;
    if (proofs->situation_end + depths * class_count > GRAM_MAX_SITUATIONS)
        return;
    for (uint32_t is_deep = 0; is_deep < depths; is_deep++)
        for (uint32_t last = 0; last < class_count; last++)
            proofs->situations[proofs->situation_end++] =
                (GramSituation){mode, last, is_deep, rules->situations[2 * (mode * class_count + last) + is_deep]};
}

void gram_keep_situations(GramProofs *proofs) {
    GramVectorTables *tables = proofs->tables;
    tables->mode_count = proofs->language->rules.mode_count;
    uint8_t *firsts = gram_keep(proofs->compiler, 2 * (size_t)tables->mode_count, sizeof *firsts);
    for (uint32_t at = 1; at < proofs->situation_end; at += proofs->language->context.class_count)
        firsts[2 * proofs->situations[at].mode + proofs->situations[at].is_deep] = (uint8_t)at;
    tables->situations = firsts;
    tables->move_count = proofs->rows.count * proofs->situation_end;
    tables->moves = gram_keep_copy(proofs->compiler, proofs->rows.pool.items, tables->move_count, sizeof(GramMove));
}

bool gram_has_builtins(const GramProofs *proofs, uint32_t situation) {
    return proofs->language->rules.modes[proofs->situations[situation].mode].has_builtins;
}

static void add_state(GramFirstStates *all, uint32_t state) {
    for (uint32_t i = 0; i < all->count; i++)
        if (all->states[i] == state)
            return;
    all->states[all->count++] = state;
}

/* No run takes the first step, so `\A#!` costs nothing. */
GramFirstStates gram_start_states(const GramProofs *proofs, uint32_t start, bool after_word) {
    const uint16_t *states = proofs->language->rules.start_states + (size_t)start * GRAM_BEFORE_COUNT;
    GramFirstStates all = {.count = 0};
    for (int before = 0; before < GRAM_BEFORE_NOTHING; before++)
        if (after_word || before != GRAM_BEFORE_WORD)
            add_state(&all, states[before]);
    return all;
}

GramFirstStates gram_first_states(const GramProofs *proofs, uint32_t situation, uint8_t first) {
    const GramRuleTables *rules = &proofs->language->rules;
    if (rules->rule_count == 0)
        return (GramFirstStates){{GRAM_DEAD_STATE}, 1};
    bool follows_no_word = proofs->tables->starts_at_words && gram_before_ascii(first) == GRAM_BEFORE_WORD;
    GramFirstStates starts = gram_start_states(proofs, proofs->situations[situation].start, !follows_no_word);
    GramFirstStates all = {.count = 0};
    for (uint32_t i = 0; i < starts.count; i++)
        add_state(&all, gram_rule_next(rules, starts.states[i], first));
    return all;
}

bool gram_some_rule_starts(const GramProofs *proofs, uint32_t situation, uint8_t first) {
    GramFirstStates firsts = gram_first_states(proofs, situation, first);
    return firsts.count > 1 || firsts.states[0] != GRAM_DEAD_STATE;
}

GramMove gram_plain_move(const GramProofs *proofs, uint32_t situation, uint32_t last, bool is_given) {
    return (GramMove){.situation = (uint8_t)(situation - proofs->situations[situation].last + last),
                      .size = is_given ? sizeof(GramToken) : 0};
}

uint16_t gram_row_of(GramProofs *proofs, const GramMoves *moves) {
    uint32_t words[sizeof *moves / sizeof(uint32_t)];
    size_t size = proofs->situation_end * sizeof(GramMove);
    if ((proofs->rows.count + 1) * proofs->situation_end > UINT16_MAX)
        return 0;
    memcpy(words, moves, size);
    uint32_t row = gram_intern(proofs->compiler, &proofs->rows, (GramSlice){words, size / sizeof *words});
    return (uint16_t)(row * proofs->situation_end);
}
