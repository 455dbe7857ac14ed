/* Finds where the lexer can take several bytes at once: chains that do not branch, and runs that stay in a state. */
#include "automaton.h"

enum { ASCII_WORDS = 128 / 32 };

typedef struct {
    uint32_t count;              /* Of the bytes that lead on. */
    uint8_t byte;                /* One of them. */
    uint32_t loops[ASCII_WORDS]; /* A bit for each that leads back here. A longer character passes other states. */
} Exits;

static Exits *find_exits(GramCompiler *compiler, const GramRuleTables *tables) {
    Exits *exits = gram_scratch(compiler, tables->state_count, sizeof *exits);
    for (uint32_t byte = 0; byte < 256; byte++) {
        for (uint32_t state = 1; state < tables->state_count; state++) {
            uint32_t target = gram_rule_next(tables, state, (uint8_t)byte);
            if (target == GRAM_DEAD_STATE)
                continue;
            exits[state].count++;
            exits[state].byte = (uint8_t)byte;
            if (target == state)
                exits[state].loops[byte / 32] |= 1U << byte % 32;
        }
    }
    return exits;
}

static void find_chain(const GramRuleTables *tables, const Exits *exits, uint32_t start, GramState *state) {
    uint64_t chain = 0;
    uint32_t length = 0, at = start;
    while (length < GRAM_MAX_CHAIN && exits[at].count == 1) {
        chain |= (uint64_t)exits[at].byte << 8 * length++;
        at = gram_rule_next(tables, at, exits[at].byte);
        if (tables->states[at].rule != GRAM_RULE_NONE)
            break;
    }
    if (length > 1) {
        state->chain = chain;
        state->chain_length = (uint16_t)length;
        state->chain_target = (uint16_t)at;
    }
}

void gram_find_shortcuts(GramCompiler *compiler, GramRuleTables *tables, GramState *states) {
    static const uint32_t no_loops[ASCII_WORDS] = {0};
    const Exits *exits = find_exits(compiler, tables);
    GramInterner distinct = {0};
    for (uint32_t state = 0; state < tables->state_count; state++) {
        find_chain(tables, exits, state, &states[state]);
        GramSlice loops = {exits[state].loops, ASCII_WORDS};
        bool has_run = !gram_slices_equal(loops, (GramSlice){no_loops, ASCII_WORDS});
        states[state].run = has_run ? (uint16_t)gram_intern(compiler, &distinct, loops) : GRAM_RULE_NONE;
    }

    uint8_t *runs = gram_keep(compiler, distinct.count, 256);
    for (uint32_t run = 0; run < distinct.count; run++)
        for (uint32_t byte = 0; byte < 32 * ASCII_WORDS; byte++)
            runs[run * 256 + byte] = gram_interned(&distinct, run).items[byte / 32] >> byte % 32 & 1;
    tables->runs = runs;
    tables->run_count = distinct.count;
}
