/* Finds the letters: two code points are one letter when every set that the NFA uses holds both or neither. */
#include "dfa/dfa.h"

#include <string.h>

#include "gram_utf8.h"

typedef struct {
    GramBudget *budget;
    GramSets *sets;
    GramAlphabet alphabet;
    GramWords used, users; /* The sets, and the first rule that uses each. */
    GramWords intervals;   /* Those of the current set. */
} Work;

static void use_set(Work *work, bool *seen, uint32_t set, uint32_t rule) {
    if (!seen[set]) {
        seen[set] = true;
        gram_push(work->budget->compiler, &work->used, set);
        gram_push(work->budget->compiler, &work->users, rule);
    }
}

static void find_used_sets(Work *work, const GramNfa *nfa) {
    GramWords of_anchors = {0}; /* An anchor tells these apart: see GramBefore. */
    if (nfa->has_anchors) {
        gram_push(work->budget->compiler, &of_anchors, gram_set_of_posix(work->sets, "word", strlen("word")));
        gram_push(work->budget->compiler, &of_anchors, gram_set_of_range(work->sets, '\n', '\n'));
        gram_push(work->budget->compiler, &of_anchors, gram_set_of_range(work->sets, '\r', '\r'));
        GramWords wide = gram_wide_line_ends(work->budget->compiler);
        for (size_t i = 0; i < wide.count; i++)
            gram_push(work->budget->compiler, &of_anchors, gram_set_of_range(work->sets, wide.items[i], wide.items[i]));
    }
    bool *seen = gram_scratch(work->budget->compiler, work->sets->bounds.count, sizeof *seen);
    for (const GramNfaState *state = nfa->states; state < nfa->states + nfa->count; state++) {
        if (state->kind == GRAM_NFA_SET)
            use_set(work, seen, state->set, state->rule);
        for (size_t i = 0; state->kind == GRAM_NFA_ASSERTION && i < of_anchors.count; i++)
            use_set(work, seen, of_anchors.items[i], state->rule);
    }
}

static void add_bounds(GramCompiler *compiler, GramInterner *distinct, GramSlice bounds) {
    for (size_t i = 0; i < bounds.count; i++)
        gram_intern(compiler, distinct, (GramSlice){&bounds.items[i], 1});
}

static void find_bounds(Work *work) {
    static const uint32_t ends[] = {0, GRAM_MAX_CODE_POINT + 1};
    GramInterner bounds = {0};
    add_bounds(work->budget->compiler, &bounds, (GramSlice){ends, 2});
    for (size_t i = 0; i < work->used.count; i++)
        add_bounds(work->budget->compiler, &bounds, gram_interned(&work->sets->bounds, work->used.items[i]));
    work->alphabet.bounds = bounds.pool;
    gram_sort_words(bounds.pool.items, bounds.pool.count);
}

static GramSlice intervals_of(Work *work, size_t index) {
    GramSlice set = gram_interned(&work->sets->bounds, work->used.items[index]);
    const uint32_t *bounds = work->alphabet.bounds.items;
    uint32_t first = (uint32_t)gram_interval_of(&work->alphabet, set.items[0]), interval = first;
    work->intervals.count = 0;
    for (size_t i = 1; i < set.count; i++)
        for (; bounds[interval] < set.items[i]; interval++)
            if (i % 2 == 1)
                gram_push(work->budget->compiler, &work->intervals, interval);
    work->budget->rule = work->users.items[index];
    gram_spend(work->budget, GRAM_STEPS_PER_WORD * (size_t)(interval - first));
    return gram_slice(&work->intervals);
}

/* Partition refinement. All intervals start as one letter, and each set splits off the part of a letter that it holds:
 * after [a-z] and then [x-~], the letters are a-w, x-z, {-~ and the rest. */
static void find_letters(Work *work) {
    GramCompiler *compiler = work->budget->compiler;
    size_t interval_count = work->alphabet.bounds.count - 1;
    uint32_t *letters = gram_scratch_words(compiler, interval_count);
    GramWords renamed = {0};
    gram_push(compiler, &renamed, 0);
    for (size_t i = 0; i < work->used.count; i++) {
        GramSlice intervals = intervals_of(work, i);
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

static void find_letters_of_sets(Work *work) {
    GramCompiler *compiler = work->budget->compiler;
    GramAlphabet *alphabet = &work->alphabet;
    alphabet->of_set = gram_scratch(compiler, work->sets->bounds.count, sizeof *alphabet->of_set);
    uint32_t *last_set = gram_scratch_words(compiler, alphabet->letter_count);
    for (size_t i = 0; i < work->used.count; i++) {
        uint32_t set = work->used.items[i];
        GramSlice intervals = intervals_of(work, i);
        for (size_t j = 0; j < intervals.count; j++) {
            uint32_t letter = alphabet->letters[intervals.items[j]];
            if (last_set[letter] != set)
                gram_push(compiler, &alphabet->of_set[set], letter);
            last_set[letter] = set;
        }
    }
}

GramAlphabet gram_find_alphabet(const GramNfa *nfa, GramSets *sets) {
    Work work = {.budget = nfa->budget, .sets = sets};
    find_used_sets(&work, nfa);
    find_bounds(&work);
    find_letters(&work);
    if (work.alphabet.letter_count > GRAM_MAX_LETTERS)
        gram_blame(work.budget, GRAM_MAX_LETTERS, "classes of code points");
    find_letters_of_sets(&work);
    return work.alphabet;
}
