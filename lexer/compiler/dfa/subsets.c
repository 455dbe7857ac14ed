/* The subset construction: one DFA from the NFA of all the rules.
 *
 * A DFA state stands for a *subset*: the sorted threads that some text leads to. A *thread* is an NFA state that takes
 * a code point or accepts, with a condition on what follows: the assertions that it has passed and that are not yet
 * settled. After the a of `a(?!bc)\w+` that is "not bc", after ab it is "not c", and after abd there is none.
 *
 * Here "state" alone is a DFA state. They are found breadth first, so the path to one spells a shortest text for it.
 */
#include "dfa/dfa.h"

#include <stdlib.h>
#include <string.h>

#include "gram_utf8.h"

/* A rule that accepts in a state, if its condition holds. */
typedef struct {
    uint32_t priority, rule, condition;
} Candidate;

typedef struct {
    GramCompiler *compiler;
    const GramNfa *nfa;
    const GramAlphabet *alphabet;

    GramAssertions assertions;
    GramDiagrams *diagrams;

    GramInterner threads; /* Those that have a condition. Any other has the number of its NFA state. */
    GramInterner subsets; /* By state. */
    GramWords next, rules;
    GramWords found_by; /* By state: the index in `next` that first led to it, or GRAM_NONE for a start. */

    GramWords *moves; /* By letter: where it takes the threads of the current subset. */
    GramWords pending, reached;
    Candidate *candidates;
    uint32_t *visits;     /* By NFA state: the last `visit` that reached it. */
    uint32_t *conditions; /* By NFA state: under which that visit reached it. */
    uint32_t visit;
} Work;

/* Threads. */

typedef struct {
    uint32_t nfa_state, condition;
} Thread;

static uint32_t number_of(Work *work, Thread thread) {
    if (thread.condition == GRAM_ALWAYS)
        return thread.nfa_state;
    gram_spend(work->nfa->budget, GRAM_STEPS_PER_SORTED);
    uint32_t words[] = {thread.nfa_state, thread.condition};
    return (uint32_t)work->nfa->count + gram_intern(work->compiler, &work->threads, (GramSlice){words, 2});
}

static Thread thread_of(const Work *work, uint32_t number) {
    if (number < work->nfa->count)
        return (Thread){number, GRAM_ALWAYS};
    const uint32_t *words = gram_interned(&work->threads, number - (uint32_t)work->nfa->count).items;
    return (Thread){words[0], words[1]};
}

static uint32_t rule_of(const Work *work, uint32_t number) {
    return work->nfa->states[thread_of(work, number).nfa_state].rule;
}

/* Limits. */

/* A rule's share is the size of its distinct parts of subsets. So `[a-z]+`, which is in nearly every subset but always
 * alike, is not named for the growth of `[ab]*a[ab]{20}`. */
static void count_shares(const Work *work) {
    GramBudget *budget = work->nfa->budget;
    memset(budget->shares, 0, budget->rule_count * sizeof *budget->shares);
    GramInterner parts = {0};
    for (uint32_t state = 0; state < work->subsets.count; state++) {
        GramSlice all = gram_interned(&work->subsets, state);
        for (size_t start = 0, end = 0; start < all.count; start = end) {
            uint32_t rule = rule_of(work, all.items[start]), known = parts.count;
            while (end < all.count && rule_of(work, all.items[end]) == rule)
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

static _Noreturn void refuse_tie(const Work *work, uint32_t state, uint32_t first, uint32_t second) {
    const GramRuleSpec *rules = work->nfa->budget->rules;
    gram_refuse(work->compiler,
                "rules %s and %s both match %s with priority %u; give one a higher `priority` (spec 12.10)",
                gram_quote(work->compiler, rules[first].name), gram_quote(work->compiler, rules[second].name),
                gram_quote(work->compiler, text_that_reaches(work, state)), (unsigned)work->nfa->priorities[first]);
}

/* The highest priority first, and then in the order of the rules. */
static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->priority != b->priority ? (a->priority < b->priority ? 1 : -1) : (int)a->rule - (int)b->rule;
}

/* Lists the rules that accept in `state`, and returns their number. */
static size_t rank_candidates(const Work *work, uint32_t state) {
    GramSlice subset = gram_interned(&work->subsets, state);
    size_t count = 0;
    for (size_t i = 0; i < subset.count; i++) {
        Thread thread = thread_of(work, subset.items[i]);
        const GramNfaState *member = &work->nfa->states[thread.nfa_state];
        if (member->kind == GRAM_NFA_ACCEPT)
            work->candidates[count++] =
                (Candidate){work->nfa->priorities[member->rule], member->rule, thread.condition};
    }
    qsort(work->candidates, count, sizeof *work->candidates, compare_candidates);
    return count;
}

/* The diagram that gives, of the rules that accept in `state` and whose conditions hold, the highest in priority. */
static uint32_t winner_of(const Work *work, uint32_t state) {
    uint32_t winner = GRAM_NEVER, higher = GRAM_NEVER;
    for (size_t i = 0, count = rank_candidates(work, state); i < count; i++) {
        const Candidate *candidate = &work->candidates[i];
        work->nfa->budget->rule = candidate->rule;
        if (i > 0 && candidate->priority != candidate[-1].priority)
            higher = winner;
        uint32_t on_top = gram_if(work->diagrams, higher, GRAM_NEVER, candidate->condition);
        uint32_t tied = gram_if(work->diagrams, on_top, winner, GRAM_NEVER);
        if (tied != GRAM_NEVER)
            refuse_tie(work, state, gram_some_rule(work->diagrams, tied), candidate->rule);
        winner = gram_if(work->diagrams, on_top, candidate->rule, winner);
    }
    return winner;
}

/* States. */

/* An NFA state that two paths reach needs the condition of either, and is followed again if that is news. */
static void visit(Work *work, uint32_t nfa_state, uint32_t condition) {
    uint32_t known = work->visits[nfa_state] == work->visit ? work->conditions[nfa_state] : GRAM_NEVER;
    uint32_t either = gram_if(work->diagrams, known, GRAM_ALWAYS, condition);
    if (either == known)
        return;
    work->visits[nfa_state] = work->visit;
    work->conditions[nfa_state] = either;
    const GramNfaState *member = &work->nfa->states[nfa_state];
    if (member->kind == GRAM_NFA_SPLIT || member->kind == GRAM_NFA_ASSERTION)
        gram_push(work->compiler, &work->pending, nfa_state);
    else if (known == GRAM_NEVER)
        gram_push(work->compiler, &work->reached, nfa_state);
}

/* The epsilon closure: leaves in `reached` the threads that `threads` lead to through splits and assertions. */
static void find_closure(Work *work, GramSlice threads, GramBefore before) {
    work->visit++;
    work->pending.count = work->reached.count = 0;
    for (size_t i = 0; i < threads.count; i++) {
        Thread thread = thread_of(work, threads.items[i]);
        visit(work, thread.nfa_state, thread.condition);
    }
    for (size_t i = 0; i < work->pending.count; i++) {
        uint32_t nfa_state = work->pending.items[i], condition = work->conditions[nfa_state];
        const GramNfaState *member = &work->nfa->states[nfa_state];
        work->nfa->budget->rule = member->rule;
        spend(work, 1);
        if (member->kind == GRAM_NFA_SPLIT)
            visit(work, member->other, condition);
        else
            condition = gram_if(work->diagrams, condition, work->assertions.conditions[nfa_state][before], GRAM_NEVER);
        visit(work, member->next, condition);
    }
    uint32_t *reached = work->reached.items;
    gram_sort_words(reached, work->reached.count);
    for (size_t i = 0; i < work->reached.count; i++)
        reached[i] = number_of(work, (Thread){reached[i], work->conditions[reached[i]]});
}

/* The state for the closure of `threads`, which `transition` leads to. */
static uint32_t state_of(Work *work, GramSlice threads, GramBefore before, uint32_t transition) {
    find_closure(work, threads, before);
    uint32_t state = gram_intern(work->compiler, &work->subsets, gram_slice(&work->reached));
    spend(work, (1 + GRAM_STEPS_PER_SORTED) * work->reached.count);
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
        Thread thread = thread_of(work, subset.items[i]);
        const GramNfaState *member = &work->nfa->states[thread.nfa_state];
        if (member->kind != GRAM_NFA_SET)
            continue;
        const GramWords *letters = &work->alphabet->of_set[member->set];
        work->nfa->budget->rule = member->rule;
        spend(work, GRAM_STEPS_PER_WORD * letters->count);
        for (size_t j = 0; j < letters->count; j++) {
            Thread moved = {member->next, gram_child(work->diagrams, thread.condition, letters->items[j])};
            if (moved.condition != GRAM_NEVER)
                gram_push(work->compiler, &work->moves[letters->items[j]], number_of(work, moved));
        }
    }
}

static void add_row(Work *work, uint32_t state) {
    find_moves(work, state);
    const uint8_t *befores = work->assertions.befores;
    GramSlice last_move = {0}; /* Neighbouring letters mostly move alike. */
    uint32_t last_before = GRAM_BEFORE_OTHER, last_target = GRAM_DEAD_STATE;
    for (uint32_t letter = 0; letter < work->alphabet->letter_count; letter++) {
        GramSlice move = gram_slice(&work->moves[letter]);
        if (move.count != 0 && !(gram_slices_equal(move, last_move) && befores[letter] == last_before)) {
            last_move = move;
            last_before = befores[letter];
            last_target = state_of(work, move, last_before, (uint32_t)work->next.count);
        }
        gram_push(work->compiler, &work->next, move.count != 0 ? last_target : GRAM_DEAD_STATE);
    }
}

static uint32_t *add_starts(Work *work) {
    uint32_t *states = gram_scratch_words(work->compiler, (size_t)work->nfa->start_count * GRAM_BEFORE_COUNT);
    for (size_t start = 0; start < work->nfa->start_count; start++) {
        uint32_t *row = states + start * GRAM_BEFORE_COUNT;
        GramSlice threads = gram_slice(&work->nfa->starts[start]);
        for (GramBefore before = 0; before < GRAM_BEFORE_COUNT; before++)
            row[before] = before < work->assertions.before_count ? state_of(work, threads, before, GRAM_NONE) : row[0];
    }
    return states;
}

GramDfa gram_determinize(const GramNfa *nfa, const GramAlphabet *alphabet) {
    GramCompiler *compiler = nfa->budget->compiler;
    Work work = {.compiler = compiler,
                 .nfa = nfa,
                 .alphabet = alphabet,
                 .assertions = gram_compile_assertions(nfa, alphabet),
                 .diagrams = &work.assertions.diagrams};
    work.moves = gram_scratch(compiler, alphabet->letter_count, sizeof *work.moves);
    work.candidates = gram_scratch(compiler, nfa->budget->rule_count, sizeof *work.candidates);
    work.visits = gram_scratch_words(compiler, nfa->count);
    work.conditions = gram_scratch_words(compiler, nfa->count);

    state_of(&work, (GramSlice){0}, GRAM_BEFORE_OTHER, GRAM_NONE); /* The dead state. */
    uint32_t *starts = add_starts(&work);
    for (uint32_t state = 0; state < work.subsets.count; state++) {
        gram_push(compiler, &work.rules, winner_of(&work, state));
        add_row(&work, state);
    }
    count_shares(&work);
    gram_release(work.subsets.pool.items);
    GramDfa dfa = {.state_count = work.subsets.count,
                   .letter_count = alphabet->letter_count,
                   .start_count = nfa->start_count,
                   .rule_count = nfa->budget->rule_count,
                   .next = work.next.items,
                   .rules = work.rules.items,
                   .starts = starts};
    gram_keep_decisions(work.diagrams, &dfa);
    return dfa;
}
