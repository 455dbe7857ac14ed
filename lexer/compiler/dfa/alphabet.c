/* Finds the letters: two code points are one letter when every set in the graph holds both or neither. */
#include "dfa/dfa.h"

#include "gram_utf8.h"

typedef struct {
    GramBudget *budget;
    const GramSets *sets;
    GramAlphabet alphabet;
    GramWords used;      /* The first vertex that has each set. */
    GramWords intervals; /* Those of the set in hand. */
} Work;

static void find_used_sets(Work *work, const GramGraph *graph) {
    bool *seen = gram_scratch(work->budget->compiler, work->sets->bounds.count, sizeof *seen);
    for (uint32_t i = 0; i < graph->count; i++) {
        const GramVertex *vertex = &graph->vertices[i];
        if (vertex->kind == GRAM_VERTEX_SET && !seen[vertex->set]) {
            seen[vertex->set] = true;
            gram_push(work->budget->compiler, &work->used, i);
        }
    }
}

static void add_cuts(GramCompiler *compiler, GramInterner *cuts, GramSlice bounds) {
    for (size_t i = 0; i < bounds.count; i++)
        gram_intern(compiler, cuts, (GramSlice){&bounds.items[i], 1});
}

static void find_cuts(Work *work, const GramGraph *graph) {
    static const uint32_t ends[] = {0, GRAM_MAX_CODE_POINT + 1};
    GramInterner cuts = {0};
    add_cuts(work->budget->compiler, &cuts, (GramSlice){ends, 2});
    for (size_t i = 0; i < work->used.count; i++)
        add_cuts(work->budget->compiler, &cuts,
                 gram_interned(&work->sets->bounds, graph->vertices[work->used.items[i]].set));
    work->alphabet.cuts = cuts.pool;
    gram_sort_words(cuts.pool.items, cuts.pool.count);
}

static GramSlice intervals_of(Work *work, const GramVertex *vertex) {
    GramSlice bounds = gram_interned(&work->sets->bounds, vertex->set);
    const uint32_t *cuts = work->alphabet.cuts.items;
    uint32_t first = (uint32_t)gram_interval_of(&work->alphabet, bounds.items[0]), interval = first;
    work->intervals.count = 0;
    for (size_t i = 1; i < bounds.count; i++)
        for (; cuts[interval] < bounds.items[i]; interval++)
            if (i % 2 == 1)
                gram_push(work->budget->compiler, &work->intervals, interval);
    work->budget->rule = vertex->rule;
    gram_spend(work->budget, GRAM_STEPS_PER_WORD * (size_t)(interval - first));
    return gram_slice(&work->intervals);
}

/* All intervals start as one letter. Each set gives new names to the parts of the letters that it holds. */
static void find_letters(Work *work, const GramGraph *graph) {
    GramCompiler *compiler = work->budget->compiler;
    size_t interval_count = work->alphabet.cuts.count - 1;
    uint32_t *letters = gram_scratch_words(compiler, interval_count);
    GramWords renamed = {0};
    gram_push(compiler, &renamed, 0);
    for (size_t i = 0; i < work->used.count; i++) {
        GramSlice intervals = intervals_of(work, &graph->vertices[work->used.items[i]]);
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

static void spell_sets(Work *work, const GramGraph *graph) {
    GramCompiler *compiler = work->budget->compiler;
    GramAlphabet *alphabet = &work->alphabet;
    alphabet->of_set = gram_scratch(compiler, work->sets->bounds.count, sizeof *alphabet->of_set);
    uint32_t *last_set = gram_scratch_words(compiler, alphabet->letter_count);
    for (size_t i = 0; i < work->used.count; i++) {
        const GramVertex *vertex = &graph->vertices[work->used.items[i]];
        GramSlice intervals = intervals_of(work, vertex);
        for (size_t j = 0; j < intervals.count; j++) {
            uint32_t letter = alphabet->letters[intervals.items[j]];
            if (last_set[letter] != vertex->set)
                gram_push(compiler, &alphabet->of_set[vertex->set], letter);
            last_set[letter] = vertex->set;
        }
    }
}

GramAlphabet gram_find_alphabet(const GramGraph *graph, const GramSets *sets) {
    Work work = {.budget = graph->budget, .sets = sets};
    find_used_sets(&work, graph);
    find_cuts(&work, graph);
    find_letters(&work, graph);
    if (work.alphabet.letter_count > GRAM_MAX_LETTERS)
        gram_blame(work.budget, GRAM_MAX_LETTERS, "classes of code points");
    spell_sets(&work, graph);
    return work.alphabet;
}
