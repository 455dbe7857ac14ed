/* The subset construction: one DFA from the NFA of all the rules.
 *
 * A DFA state stands for a *subset*: the sorted NFA states that some text leads to, splits left out. Here "state" alone
 * is a DFA state. They are found breadth first, so the path by which one was found spells a shortest text for it.
 */
#include "dfa/dfa.h"

#include <string.h>

#include "gram_utf8.h"

typedef struct {
    GramCompiler *compiler;
    const GramNfa *nfa;
    const GramAlphabet *alphabet;

    GramInterner subsets; /* By state. */
    GramWords next, rules;
    GramWords found_by; /* By state: the index in `next` that first led to it, or GRAM_NONE for a start. */

    GramWords *moves; /* By letter: where it takes the NFA states of the current subset. */
    GramWords pending, reached;
    uint32_t *visits; /* By NFA state: the last `visit` that reached it. */
    uint32_t visit;
} Work;

/* Limits. */

/* A rule's share is the size of its distinct parts of subsets. So `[a-z]+`, which is in nearly every subset but always
 * alike, is not named for the growth of `[ab]*a[ab]{20}`. */
static void count_shares(const Work *work) {
    GramBudget *budget = work->nfa->budget;
    const GramNfaState *members = work->nfa->states;
    memset(budget->shares, 0, budget->rule_count * sizeof *budget->shares);
    GramInterner parts = {0};
    for (uint32_t state = 0; state < work->subsets.count; state++) {
        GramSlice all = gram_interned(&work->subsets, state);
        for (size_t start = 0, end = 0; start < all.count; start = end) {
            uint32_t rule = members[all.items[start]].rule, known = parts.count;
            while (end < all.count && members[all.items[end]].rule == rule)
                end++;
            if (gram_intern(work->compiler, &parts, (GramSlice){all.items + start, end - start}) == known)
                budget->shares[rule] += end - start;
        }
    }
    gram_release(parts.pool.items);
}

static void require_at_most(const Work *work, size_t amount, size_t limit, const char *unit) {
    if (amount > limit) {
        count_shares(work);
        gram_blame(work->nfa->budget, limit, unit);
    }
}

static void spend(const Work *work, size_t steps) {
    require_at_most(work, work->nfa->budget->spent += steps, GRAM_MAX_STEPS, "steps to build");
}

/* Ties. */

/* A code point of the letter that reads well in a message, if it has one. */
static uint32_t example_of(const GramAlphabet *alphabet, uint32_t letter) {
    static const uint32_t preferred[][2] = {{'a', 'z'}, {'0', 'Z'}, {' ', '~'}, {0xA1, GRAM_MAX_CODE_POINT}, {1, 0xA0}};
    const uint32_t *bounds = alphabet->bounds.items;
    for (size_t i = 0; i < sizeof preferred / sizeof preferred[0]; i++)
        for (size_t at = gram_interval_of(alphabet, preferred[i][0]); bounds[at] <= preferred[i][1]; at++)
            if (alphabet->letters[at] == letter)
                return bounds[at] > preferred[i][0] ? bounds[at] : preferred[i][0];
    return 0;
}

/* The start of a shortest text that reaches `state`: more of it than a message shows. */
static const char *text_that_reaches(const Work *work, uint32_t state) {
    enum { SHOWN = 256 };
    uint32_t letter_count = work->alphabet->letter_count;
    GramWords backwards = {0};
    for (uint32_t transition; (transition = work->found_by.items[state]) != GRAM_NONE;
         state = transition / letter_count)
        gram_push(work->compiler, &backwards, transition % letter_count);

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

/* Of the rules that accept in `state`, the one with the highest priority. */
static uint32_t winner_of(const Work *work, uint32_t state) {
    const uint32_t *priorities = work->nfa->priorities;
    GramSlice subset = gram_interned(&work->subsets, state);
    uint32_t winner = GRAM_RULE_NONE, tied = GRAM_RULE_NONE;
    for (size_t i = 0; i < subset.count; i++) {
        const GramNfaState *member = &work->nfa->states[subset.items[i]];
        if (member->kind != GRAM_NFA_ACCEPT)
            continue;
        if (winner == GRAM_RULE_NONE || priorities[member->rule] > priorities[winner]) {
            winner = member->rule;
            tied = GRAM_RULE_NONE;
        } else if (priorities[member->rule] == priorities[winner]) {
            tied = member->rule;
        }
    }
    if (tied != GRAM_RULE_NONE) {
        const GramRuleSpec *rules = work->nfa->budget->rules;
        gram_refuse(work->compiler, "rules %s and %s both match %s with priority %u; give one a higher `priority`",
                    gram_quote(work->compiler, rules[winner].name), gram_quote(work->compiler, rules[tied].name),
                    gram_quote(work->compiler, text_that_reaches(work, state)), (unsigned)priorities[winner]);
    }
    return winner;
}

/* States. */

static void visit(Work *work, uint32_t member) {
    if (work->visits[member] != work->visit) {
        work->visits[member] = work->visit;
        gram_push(work->compiler, &work->pending, member);
    }
}

/* The state for the epsilon closure of `subset`: its members, and all that their splits lead to. */
static uint32_t state_of(Work *work, GramSlice subset, uint32_t transition) {
    work->visit++;
    work->pending.count = work->reached.count = 0;
    for (size_t i = 0; i < subset.count; i++)
        visit(work, subset.items[i]);
    for (size_t i = 0; i < work->pending.count; i++) {
        const GramNfaState *member = &work->nfa->states[work->pending.items[i]];
        if (member->kind == GRAM_NFA_SPLIT) {
            visit(work, member->next);
            visit(work, member->other);
        } else {
            gram_push(work->compiler, &work->reached, work->pending.items[i]);
        }
    }
    gram_sort_words(work->reached.items, work->reached.count);

    uint32_t state = gram_intern(work->compiler, &work->subsets, gram_slice(&work->reached));
    spend(work, work->pending.count + GRAM_STEPS_PER_SORTED * work->reached.count);
    if (state == work->found_by.count) {
        gram_push(work->compiler, &work->found_by, transition);
        require_at_most(work, work->subsets.count, GRAM_MAX_STATES, "states");
        require_at_most(work, (size_t)work->subsets.count * work->alphabet->letter_count, GRAM_MAX_TRANSITIONS,
                        "transitions");
    }
    return state;
}

static void find_moves(Work *work, uint32_t state) {
    for (uint32_t letter = 0; letter < work->alphabet->letter_count; letter++)
        work->moves[letter].count = 0;
    GramSlice subset = gram_interned(&work->subsets, state);
    for (size_t i = 0; i < subset.count; i++) {
        const GramNfaState *member = &work->nfa->states[subset.items[i]];
        if (member->kind != GRAM_NFA_SET)
            continue;
        const GramWords *letters = &work->alphabet->of_set[member->set];
        spend(work, GRAM_STEPS_PER_WORD * letters->count);
        for (size_t j = 0; j < letters->count; j++)
            gram_push(work->compiler, &work->moves[letters->items[j]], member->next);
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

GramDfa gram_determinize(const GramNfa *nfa, const GramAlphabet *alphabet) {
    GramCompiler *compiler = nfa->budget->compiler;
    Work work = {.compiler = compiler, .nfa = nfa, .alphabet = alphabet};
    work.moves = gram_scratch(compiler, alphabet->letter_count, sizeof *work.moves);
    work.visits = gram_scratch_words(compiler, nfa->count);

    state_of(&work, (GramSlice){0}, GRAM_NONE); /* The dead state. */
    uint32_t *starts = gram_scratch_words(compiler, nfa->mode_count);
    for (uint32_t mode = 0; mode < nfa->mode_count; mode++)
        starts[mode] = state_of(&work, gram_slice(&nfa->starts[mode]), GRAM_NONE);
    for (uint32_t state = 0; state < work.subsets.count; state++) {
        gram_push(compiler, &work.rules, winner_of(&work, state));
        add_row(&work, state);
    }
    count_shares(&work);
    gram_release(work.subsets.pool.items);
    return (GramDfa){.state_count = work.subsets.count,
                     .letter_count = alphabet->letter_count,
                     .mode_count = nfa->mode_count,
                     .next = work.next.items,
                     .rules = work.rules.items,
                     .starts = starts};
}
