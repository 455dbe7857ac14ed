/* Finds the letters: two code points are one letter when every set in the NFA holds both or neither. */
#include "dfa/dfa.h"

#include "gram_utf8.h"

typedef struct {
    GramBudget *budget;
    const GramSets *sets;
    GramAlphabet alphabet;
    GramWords used;      /* For each set, the first NFA state that takes it. */
    GramWords intervals; /* Those of the current set. */
} Work;

static void find_used_sets(Work *work, const GramNfa *nfa) {
    bool *seen = gram_scratch(work->budget->compiler, work->sets->bounds.count, sizeof *seen);
    for (uint32_t i = 0; i < nfa->count; i++) {
        const GramNfaState *state = &nfa->states[i];
        if (state->kind == GRAM_NFA_SET && !seen[state->set]) {
            seen[state->set] = true;
            gram_push(work->budget->compiler, &work->used, i);
        }
    }
}

static void add_bounds(GramCompiler *compiler, GramInterner *distinct, GramSlice bounds) {
    for (size_t i = 0; i < bounds.count; i++)
        gram_intern(compiler, distinct, (GramSlice){&bounds.items[i], 1});
}

static void find_bounds(Work *work, const GramNfa *nfa) {
    static const uint32_t ends[] = {0, GRAM_MAX_CODE_POINT + 1};
    GramInterner bounds = {0};
    add_bounds(work->budget->compiler, &bounds, (GramSlice){ends, 2});
    for (size_t i = 0; i < work->used.count; i++)
        add_bounds(work->budget->compiler, &bounds,
                   gram_interned(&work->sets->bounds, nfa->states[work->used.items[i]].set));
    work->alphabet.bounds = bounds.pool;
    gram_sort_words(bounds.pool.items, bounds.pool.count);
}

static GramSlice intervals_of(Work *work, const GramNfaState *state) {
    GramSlice set = gram_interned(&work->sets->bounds, state->set);
    const uint32_t *bounds = work->alphabet.bounds.items;
    uint32_t first = (uint32_t)gram_interval_of(&work->alphabet, set.items[0]), interval = first;
    work->intervals.count = 0;
    for (size_t i = 1; i < set.count; i++)
        for (; bounds[interval] < set.items[i]; interval++)
            if (i % 2 == 1)
                gram_push(work->budget->compiler, &work->intervals, interval);
    work->budget->rule = state->rule;
    gram_spend(work->budget, GRAM_STEPS_PER_WORD * (size_t)(interval - first));
    return gram_slice(&work->intervals);
}

/* Partition refinement. All intervals start as one letter, and each set splits off the part of a letter that it holds:
 * after [a-z] and then [x-~], the letters are a-w, x-z, {-~ and the rest. */
static void find_letters(Work *work, const GramNfa *nfa) {
    GramCompiler *compiler = work->budget->compiler;
    size_t interval_count = work->alphabet.bounds.count - 1;
    uint32_t *letters = gram_scratch_words(compiler, interval_count);
    GramWords renamed = {0};
    gram_push(compiler, &renamed, 0);
    for (size_t i = 0; i < work->used.count; i++) {
        GramSlice intervals = intervals_of(work, &nfa->states[work->used.items[i]]);
        size_t first_new = renamed.count;
        for (size_t j = 0; j < intervals.count; j++) {
            uint32_t *letter = &letters[intervals.items[j]];
            if (renamed.items[*letter] < first_new) {
                renamed.items[*letter] = (uint32_t)renamed.count;
                gram_push(compiler, &renamed, 0);
            }
            *letter = renamed.items[*letter];
        }
    }

    GramInterner dense = {0};
    for (size_t i = 0; i < interval_count; i++)
        letters[i] = gram_intern(compiler, &dense, (GramSlice){&letters[i], 1});
    gram_release(renamed.items);
    work->alphabet.letters = letters;
    work->alphabet.letter_count = dense.count;
}

static void find_letters_of_sets(Work *work, const GramNfa *nfa) {
    GramCompiler *compiler = work->budget->compiler;
    GramAlphabet *alphabet = &work->alphabet;
    alphabet->of_set = gram_scratch(compiler, work->sets->bounds.count, sizeof *alphabet->of_set);
    uint32_t *last_set = gram_scratch_words(compiler, alphabet->letter_count);
    for (size_t i = 0; i < work->used.count; i++) {
        const GramNfaState *state = &nfa->states[work->used.items[i]];
        GramSlice intervals = intervals_of(work, state);
        for (size_t j = 0; j < intervals.count; j++) {
            uint32_t letter = alphabet->letters[intervals.items[j]];
            if (last_set[letter] != state->set)
                gram_push(compiler, &alphabet->of_set[state->set], letter);
            last_set[letter] = state->set;
        }
    }
}

GramAlphabet gram_find_alphabet(const GramNfa *nfa, const GramSets *sets) {
    Work work = {.budget = nfa->budget, .sets = sets};
    find_used_sets(&work, nfa);
    find_bounds(&work, nfa);
    find_letters(&work, nfa);
    if (work.alphabet.letter_count > GRAM_MAX_LETTERS)
        gram_blame(work.budget, GRAM_MAX_LETTERS, "classes of code points");
    find_letters_of_sets(&work, nfa);
    return work.alphabet;
}
