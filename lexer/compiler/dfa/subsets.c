/* Merges the rules' graphs into one deterministic automaton (the subset construction), and ranks shared exits.
 *
 * A state is the sorted list of the vertices that some text can lead to, forks left out. States are found breadth
 * first, so the way by which one was found spells a shortest text that reaches it.
 */
#include "dfa/dfa.h"

#include <string.h>

#include "gram_utf8.h"

typedef struct {
    GramCompiler *compiler;
    const GramGraph *graph;
    const GramAlphabet *alphabet;

    GramInterner states;
    GramWords next, rules;
    GramWords arrivals; /* By state: the index in `next` that first led to it, or GRAM_NONE for a start. */

    GramWords *moves; /* By letter: where it takes the vertices of the state in hand. */
    GramWords pending, reached;
    uint32_t *visits; /* By vertex: the last `visit` that came by. */
    uint32_t visit;
} Work;

/* Limits. */

/* A rule's share is the number of distinct things that it has to remember. So a name rule, which is in nearly every
 * state but always alike, is not blamed for another rule's growth. */
static void weigh_rules(const Work *work) {
    GramBudget *budget = work->graph->budget;
    const GramVertex *vertices = work->graph->vertices;
    memset(budget->shares, 0, budget->rule_count * sizeof *budget->shares);
    GramInterner parts = {0};
    for (uint32_t state = 0; state < work->states.count; state++) {
        GramSlice all = gram_interned(&work->states, state);
        for (size_t start = 0, end = 0; start < all.count; start = end) {
            uint32_t rule = vertices[all.items[start]].rule, known = parts.count;
            while (end < all.count && vertices[all.items[end]].rule == rule)
                end++;
            if (gram_intern(work->compiler, &parts, (GramSlice){all.items + start, end - start}) == known)
                budget->shares[rule] += end - start;
        }
    }
    gram_release(parts.pool.items);
}

static void require_at_most(const Work *work, size_t amount, size_t limit, const char *unit) {
    if (amount > limit) {
        weigh_rules(work);
        gram_blame(work->graph->budget, limit, unit);
    }
}

static void spend(const Work *work, size_t steps) {
    require_at_most(work, work->graph->budget->spent += steps, GRAM_MAX_STEPS, "steps to build");
}

/* Ties. */

/* A code point of the letter that reads well in a message, if it has one. */
static uint32_t example_of(const GramAlphabet *alphabet, uint32_t letter) {
    static const uint32_t preferred[][2] = {{'a', 'z'}, {'0', 'Z'}, {' ', '~'}, {0xA1, GRAM_MAX_CODE_POINT}, {1, 0xA0}};
    const uint32_t *cuts = alphabet->cuts.items;
    for (size_t i = 0; i < sizeof preferred / sizeof preferred[0]; i++)
        for (size_t at = gram_interval_of(alphabet, preferred[i][0]); cuts[at] <= preferred[i][1]; at++)
            if (alphabet->letters[at] == letter)
                return cuts[at] > preferred[i][0] ? cuts[at] : preferred[i][0];
    return 0;
}

/* The start of a shortest text that reaches `state`: more of it than a message shows. */
static const char *text_that_reaches(const Work *work, uint32_t state) {
    enum { SHOWN = 256 };
    uint32_t letter_count = work->alphabet->letter_count;
    GramWords backwards = {0};
    for (uint32_t arrival; (arrival = work->arrivals.items[state]) != GRAM_NONE; state = arrival / letter_count)
        gram_push(work->compiler, &backwards, arrival % letter_count);

    char *text = gram_scratch(work->compiler, SHOWN + sizeof "\\x00", 1);
    for (size_t length = 0; backwards.count > 0 && length < SHOWN;) {
        uint32_t code = example_of(work->alphabet, backwards.items[--backwards.count]);
        if (code == 0)
            length += strlen(memcpy(text + length, "\\x00", sizeof "\\x00"));
        else
            length += gram_write_utf8(code, (uint8_t *)text + length);
    }
    return text;
}

static uint32_t winner_of(const Work *work, uint32_t state) {
    const uint32_t *priorities = work->graph->priorities;
    GramSlice vertices = gram_interned(&work->states, state);
    uint32_t winner = GRAM_RULE_NONE, rival = GRAM_RULE_NONE;
    for (size_t i = 0; i < vertices.count; i++) {
        const GramVertex *vertex = &work->graph->vertices[vertices.items[i]];
        if (vertex->kind != GRAM_VERTEX_EXIT)
            continue;
        if (winner == GRAM_RULE_NONE || priorities[vertex->rule] > priorities[winner]) {
            winner = vertex->rule;
            rival = GRAM_RULE_NONE;
        } else if (priorities[vertex->rule] == priorities[winner]) {
            rival = vertex->rule;
        }
    }
    if (rival != GRAM_RULE_NONE) {
        const GramRuleSpec *rules = work->graph->budget->rules;
        gram_refuse(work->compiler, "rules %s and %s both match %s with priority %u; give one a higher `priority`",
                    gram_quote(work->compiler, rules[winner].name), gram_quote(work->compiler, rules[rival].name),
                    gram_quote(work->compiler, text_that_reaches(work, state)), (unsigned)priorities[winner]);
    }
    return winner;
}

/* States. */

static void visit(Work *work, uint32_t vertex) {
    if (work->visits[vertex] != work->visit) {
        work->visits[vertex] = work->visit;
        gram_push(work->compiler, &work->pending, vertex);
    }
}

/* The state that stands for `vertices` and all that their forks lead to. */
static uint32_t state_of(Work *work, GramSlice vertices, uint32_t arrival) {
    work->visit++;
    work->pending.count = work->reached.count = 0;
    for (size_t i = 0; i < vertices.count; i++)
        visit(work, vertices.items[i]);
    for (size_t i = 0; i < work->pending.count; i++) {
        const GramVertex *vertex = &work->graph->vertices[work->pending.items[i]];
        if (vertex->kind == GRAM_VERTEX_FORK) {
            visit(work, vertex->next);
            visit(work, vertex->other);
        } else {
            gram_push(work->compiler, &work->reached, work->pending.items[i]);
        }
    }
    gram_sort_words(work->reached.items, work->reached.count);

    uint32_t state = gram_intern(work->compiler, &work->states, gram_slice(&work->reached));
    spend(work, work->pending.count + GRAM_STEPS_PER_SORTED * work->reached.count);
    if (state == work->arrivals.count) {
        gram_push(work->compiler, &work->arrivals, arrival);
        require_at_most(work, work->states.count, GRAM_MAX_STATES, "states");
        require_at_most(work, (size_t)work->states.count * work->alphabet->letter_count, GRAM_MAX_TRANSITIONS,
                        "transitions");
    }
    return state;
}

static void find_moves(Work *work, uint32_t state) {
    for (uint32_t letter = 0; letter < work->alphabet->letter_count; letter++)
        work->moves[letter].count = 0;
    GramSlice vertices = gram_interned(&work->states, state);
    for (size_t i = 0; i < vertices.count; i++) {
        const GramVertex *vertex = &work->graph->vertices[vertices.items[i]];
        if (vertex->kind != GRAM_VERTEX_SET)
            continue;
        const GramWords *letters = &work->alphabet->of_set[vertex->set];
        spend(work, GRAM_STEPS_PER_WORD * letters->count);
        for (size_t j = 0; j < letters->count; j++)
            gram_push(work->compiler, &work->moves[letters->items[j]], vertex->next);
    }
}

static void add_row(Work *work, uint32_t state) {
    find_moves(work, state);
    GramSlice last_move = {0}; /* Neighbouring letters mostly move alike. */
    uint32_t last_target = GRAM_DEAD_STATE;
    for (uint32_t letter = 0; letter < work->alphabet->letter_count; letter++) {
        GramSlice move = gram_slice(&work->moves[letter]);
        if (move.count != 0 && !gram_slices_equal(move, last_move)) {
            last_move = move;
            last_target = state_of(work, move, (uint32_t)work->next.count);
        }
        gram_push(work->compiler, &work->next, move.count != 0 ? last_target : GRAM_DEAD_STATE);
    }
}

GramAutomaton gram_determinize(const GramGraph *graph, const GramAlphabet *alphabet) {
    GramCompiler *compiler = graph->budget->compiler;
    Work work = {.compiler = compiler, .graph = graph, .alphabet = alphabet};
    work.moves = gram_scratch(compiler, alphabet->letter_count, sizeof *work.moves);
    work.visits = gram_scratch_words(compiler, graph->count);

    state_of(&work, (GramSlice){0}, GRAM_NONE); /* The dead state. */
    uint32_t *starts = gram_scratch_words(compiler, graph->mode_count);
    for (uint32_t mode = 0; mode < graph->mode_count; mode++)
        starts[mode] = state_of(&work, gram_slice(&graph->entries[mode]), GRAM_NONE);
    for (uint32_t state = 0; state < work.states.count; state++) {
        gram_push(compiler, &work.rules, winner_of(&work, state));
        add_row(&work, state);
    }
    weigh_rules(&work);
    gram_release(work.states.pool.items);
    return (GramAutomaton){.state_count = work.states.count,
                           .letter_count = alphabet->letter_count,
                           .mode_count = graph->mode_count,
                           .next = work.next.items,
                           .rules = work.rules.items,
                           .starts = starts};
}
