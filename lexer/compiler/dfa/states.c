/* Writes the record of each DFA state: its rule, and the two ways to take several bytes at once. A *chain* is the only
 * text that can come next, as `!--` after the `<` of `<!--`. A *run* is ASCII that loops, as in `[a-z]+`. */
#include "dfa/dfa.h"

#include "gram_utf8.h"

enum { ASCII_WORDS = 128 / 32 };

/* A state's transition, if it has just one. */
typedef struct {
    uint32_t code; /* GRAM_NONE unless exactly one code point leads on. */
    uint32_t target;
} SoleTransition;

/* By letter: its code point, or GRAM_NONE if it has several. */
static const uint32_t *find_sole_codes(GramCompiler *compiler, const GramAlphabet *alphabet) {
    const uint32_t *bounds = alphabet->bounds.items;
    uint32_t *codes = gram_scratch_words(compiler, alphabet->letter_count);
    bool *seen = gram_scratch(compiler, alphabet->letter_count, sizeof *seen);
    for (size_t i = 0; i + 1 < alphabet->bounds.count; i++) {
        uint32_t letter = alphabet->letters[i];
        codes[letter] = !seen[letter] && bounds[i + 1] - bounds[i] == 1 ? bounds[i] : GRAM_NONE;
        if (bounds[i] >= 0x80 && compiler->spec->encoding == GRAM_ENCODING_BYTES) /* A chain is spelled in UTF-8. */
            codes[letter] = GRAM_NONE;
        seen[letter] = true;
    }
    return codes;
}

static const SoleTransition *find_sole_transitions(GramCompiler *compiler, const GramDfa *dfa,
                                                   const GramAlphabet *alphabet) {
    const uint32_t *codes = find_sole_codes(compiler, alphabet);
    SoleTransition *sole = gram_scratch(compiler, dfa->state_count, sizeof *sole);
    for (size_t state = 0; state < dfa->state_count; state++) {
        const uint32_t *row = dfa->next + state * dfa->letter_count;
        SoleTransition found = {GRAM_NONE, GRAM_DEAD_STATE};
        for (size_t letter = 0; letter < dfa->letter_count; letter++)
            if (row[letter] != GRAM_DEAD_STATE)
                found = (SoleTransition){found.target == GRAM_DEAD_STATE ? codes[letter] : GRAM_NONE, row[letter]};
        sole[state] = found;
    }
    return sole;
}

static void find_chain(const GramDfa *dfa, const SoleTransition *sole, uint32_t start, GramState *state) {
    uint64_t chain = 0;
    uint32_t length = 0, at = start;
    while (sole[at].code != GRAM_NONE) {
        uint8_t bytes[4];
        uint32_t count = gram_write_utf8(sole[at].code, bytes);
        if (length + count > GRAM_MAX_CHAIN)
            break;
        for (uint32_t i = 0; i < count; i++)
            chain |= (uint64_t)bytes[i] << 8 * length++;
        at = sole[at].target;
        if (dfa->rules[at] != GRAM_RULE_NONE)
            break;
    }
    if (length > 1) {
        state->chain = chain;
        state->chain_length = (uint16_t)length;
        state->chain_target = (uint16_t)at;
    }
}

static void find_runs(GramCompiler *compiler, GramRuleTables *tables, GramState *states) {
    GramInterner distinct = {0};
    for (uint32_t state = 0; state < tables->state_count; state++) {
        uint32_t loops[ASCII_WORDS] = {0};
        bool has_run = false;
        for (uint8_t byte = 0; byte < 32 * ASCII_WORDS && state != GRAM_DEAD_STATE; byte++) {
            if (gram_rule_next(tables, state, byte) == state) {
                loops[byte / 32] |= 1U << byte % 32;
                has_run = true;
            }
        }
        states[state].run =
            has_run ? (uint16_t)gram_intern(compiler, &distinct, (GramSlice){loops, ASCII_WORDS}) : GRAM_RULE_NONE;
    }

    uint8_t *runs = gram_keep(compiler, distinct.count, 256);
    for (uint32_t run = 0; run < distinct.count; run++)
        for (uint32_t byte = 0; byte < 32 * ASCII_WORDS; byte++)
            runs[run * 256 + byte] = gram_interned(&distinct, run).items[byte / 32] >> byte % 32 & 1;
    tables->runs = runs;
    tables->run_count = distinct.count;
}

void gram_fill_states(GramCompiler *compiler, const GramDfa *dfa, const GramAlphabet *alphabet,
                      GramRuleTables *tables) {
    const SoleTransition *sole = find_sole_transitions(compiler, dfa, alphabet);
    GramState *states = gram_keep(compiler, dfa->state_count, sizeof *states);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        states[state].rule = (uint16_t)dfa->rules[state];
        find_chain(dfa, sole, state, &states[state]);
    }
    find_runs(compiler, tables, states);
    tables->states = states;
}
