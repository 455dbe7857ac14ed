/* Renumbers a DFA's states: to merge those that no text tells apart, and to put the watched ones first. */
#include "dfa/dfa.h"

/* The transitions that lead to each state but the dead one. A transition is known by its index in `next`. */
typedef struct {
    uint32_t *transitions;
    uint32_t *starts; /* By state, and one more: where its part of `transitions` starts. */
} InEdges;

static InEdges find_in_edges(GramCompiler *compiler, const GramDfa *dfa) {
    uint32_t count = dfa->state_count * dfa->letter_count;
    uint32_t *starts = gram_scratch_words(compiler, dfa->state_count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (dfa->next[i] != GRAM_DEAD_STATE)
            starts[dfa->next[i]]++;
    for (uint32_t state = 1; state <= dfa->state_count; state++)
        starts[state] += starts[state - 1];
    uint32_t *transitions = gram_scratch_words(compiler, starts[dfa->state_count]);
    for (uint32_t i = 0; i < count; i++)
        if (dfa->next[i] != GRAM_DEAD_STATE)
            transitions[--starts[dfa->next[i]]] = i;
    return (InEdges){transitions, starts};
}

/* Gives each state its number in `numbers`, all below `count`. States that get one number must be equivalent. */
static void renumber(GramCompiler *compiler, GramDfa *dfa, const uint32_t *numbers, uint32_t count) {
    size_t width = dfa->letter_count;
    uint32_t *next = gram_scratch_words(compiler, count * width);
    uint32_t *rules = gram_scratch_words(compiler, count);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        rules[numbers[state]] = dfa->rules[state];
        for (size_t letter = 0; letter < width; letter++)
            next[numbers[state] * width + letter] = numbers[dfa->next[state * width + letter]];
    }
    for (uint32_t i = 0; i < dfa->start_count * GRAM_BEFORE_COUNT; i++)
        dfa->starts[i] = numbers[dfa->starts[i]];
    gram_release(dfa->next);
    dfa->next = next;
    dfa->rules = rules;
    dfa->state_count = count;
}

void gram_trim(GramCompiler *compiler, GramDfa *dfa) {
    InEdges in_edges = find_in_edges(compiler, dfa);
    uint32_t *numbers = gram_scratch_words(compiler, dfa->state_count);
    GramWords live = {0};
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        if (dfa->rules[state] != GRAM_RULE_NONE) {
            gram_push(compiler, &live, state);
            numbers[state] = (uint32_t)live.count;
        }
    }
    for (size_t done = 0; done < live.count; done++) {
        for (uint32_t i = in_edges.starts[live.items[done]]; i < in_edges.starts[live.items[done] + 1]; i++) {
            uint32_t source = in_edges.transitions[i] / dfa->letter_count;
            if (numbers[source] == GRAM_DEAD_STATE) {
                gram_push(compiler, &live, source);
                numbers[source] = (uint32_t)live.count;
            }
        }
    }
    gram_release(in_edges.transitions);
    renumber(compiler, dfa, numbers, (uint32_t)live.count + 1);
}

/* Hopcroft's algorithm. States start in one block. A block is split whenever only some of its states accept a certain
 * rule, or go by a certain letter into a certain block. The blocks that are left are the states of the minimal DFA. */

typedef struct {
    uint32_t start, end; /* In `states`. */
} Block;

typedef struct {
    GramCompiler *compiler;
    uint32_t *states;            /* Block by block. */
    uint32_t *places, *block_of; /* By state. */
    Block *blocks;
    uint32_t *marked; /* By block: how many of its states, all at its front. */
    uint32_t block_count;
    GramWords touched; /* The blocks that have a marked state. */

    GramWords *groups; /* By rule or letter: the states that accept it, or that it takes into the current block. */
    GramWords keys;    /* The groups that are not empty. */
} Partition;

static void mark(Partition *partition, uint32_t state) {
    uint32_t block = partition->block_of[state];
    if (partition->marked[block] == 0)
        gram_push(partition->compiler, &partition->touched, block);
    uint32_t front = partition->blocks[block].start + partition->marked[block]++;
    uint32_t other = partition->states[front], place = partition->places[state];
    partition->states[place] = other;
    partition->places[other] = place;
    partition->states[front] = state;
    partition->places[state] = front;
}

/* The smaller part becomes a new block. Only new blocks are looked at again, which keeps the time at n log n. */
static void split(Partition *partition, uint32_t number) {
    Block whole = partition->blocks[number];
    uint32_t middle = whole.start + partition->marked[number];
    partition->marked[number] = 0;
    if (middle == whole.end)
        return;
    Block front = {whole.start, middle}, back = {middle, whole.end};
    bool front_is_smaller = middle - whole.start <= whole.end - middle;
    Block smaller = front_is_smaller ? front : back;
    partition->blocks[number] = front_is_smaller ? back : front;
    for (uint32_t place = smaller.start; place < smaller.end; place++)
        partition->block_of[partition->states[place]] = partition->block_count;
    partition->blocks[partition->block_count++] = smaller;
}

static void add_to_group(Partition *partition, uint32_t key, uint32_t state) {
    if (partition->groups[key].count == 0)
        gram_push(partition->compiler, &partition->keys, key);
    gram_push(partition->compiler, &partition->groups[key], state);
}

static void split_by_groups(Partition *partition) {
    while (partition->keys.count > 0) {
        GramWords *group = &partition->groups[partition->keys.items[--partition->keys.count]];
        while (group->count > 0)
            mark(partition, group->items[--group->count]);
        while (partition->touched.count > 0)
            split(partition, partition->touched.items[--partition->touched.count]);
    }
}

static Partition partition_by_rule(GramCompiler *compiler, const GramDfa *dfa) {
    uint32_t count = dfa->state_count, key_count = dfa->letter_count;
    for (uint32_t state = 0; state < count; state++)
        if (dfa->rules[state] != GRAM_RULE_NONE && dfa->rules[state] >= key_count)
            key_count = dfa->rules[state] + 1;
    Partition partition = {.compiler = compiler,
                           .states = gram_scratch_words(compiler, count),
                           .places = gram_scratch_words(compiler, count),
                           .block_of = gram_scratch_words(compiler, count),
                           .blocks = gram_scratch(compiler, count, sizeof(Block)),
                           .marked = gram_scratch_words(compiler, count),
                           .block_count = 1,
                           .groups = gram_scratch(compiler, key_count, sizeof(GramWords))};
    partition.blocks[0].end = count;
    for (uint32_t state = 0; state < count; state++) {
        partition.states[state] = partition.places[state] = state;
        if (dfa->rules[state] != GRAM_RULE_NONE)
            add_to_group(&partition, dfa->rules[state], state);
    }
    split_by_groups(&partition);
    return partition;
}

void gram_minimize(GramCompiler *compiler, GramDfa *dfa) {
    Partition partition = partition_by_rule(compiler, dfa);
    InEdges in_edges = find_in_edges(compiler, dfa);
    uint32_t width = dfa->letter_count;
    for (uint32_t block = 0; block < partition.block_count; block++) {
        for (uint32_t place = partition.blocks[block].start; place < partition.blocks[block].end; place++) {
            uint32_t target = partition.states[place];
            for (uint32_t i = in_edges.starts[target]; i < in_edges.starts[target + 1]; i++)
                add_to_group(&partition, in_edges.transitions[i] % width, in_edges.transitions[i] / width);
        }
        split_by_groups(&partition);
    }
    gram_release(in_edges.transitions);

    /* Numbering the blocks by their first states keeps the dead state at 0. */
    GramInterner blocks = {0};
    uint32_t *numbers = partition.block_of;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        numbers[state] = gram_intern(compiler, &blocks, (GramSlice){&numbers[state], 1});
    renumber(compiler, dfa, numbers, blocks.count);
}

static bool always_accepts(const GramDfa *dfa, uint32_t state) {
    return dfa->rules[state] < dfa->rule_count;
}

/* For each state, how many of its transitions start an unbounded path on which nothing need accept. As in a topological
 * sort, it counts all that lead to a state that may not accept, then drops those into states whose count is 0. */
static uint32_t *count_unbounded_paths(GramCompiler *compiler, const GramDfa *dfa) {
    InEdges in_edges = find_in_edges(compiler, dfa);
    uint32_t *paths = gram_scratch_words(compiler, dfa->state_count);
    for (uint32_t target = 0; target < dfa->state_count; target++)
        if (!always_accepts(dfa, target))
            for (uint32_t i = in_edges.starts[target]; i < in_edges.starts[target + 1]; i++)
                paths[in_edges.transitions[i] / dfa->letter_count]++;

    GramWords bounded = {0};
    for (uint32_t state = 0; state < dfa->state_count; state++)
        if (paths[state] == 0)
            gram_push(compiler, &bounded, state);
    while (bounded.count > 0) {
        uint32_t target = bounded.items[--bounded.count];
        if (always_accepts(dfa, target))
            continue;
        for (uint32_t i = in_edges.starts[target]; i < in_edges.starts[target + 1]; i++) {
            uint32_t source = in_edges.transitions[i] / dfa->letter_count;
            if (--paths[source] == 0)
                gram_push(compiler, &bounded, source);
        }
    }
    gram_release(in_edges.transitions);
    return paths;
}

uint32_t gram_watch_states(GramCompiler *compiler, GramDfa *dfa) {
    const uint32_t *paths = count_unbounded_paths(compiler, dfa);
    uint32_t *numbers = gram_scratch_words(compiler, dfa->state_count);
    uint32_t last = GRAM_DEAD_STATE;
    for (uint32_t state = 1; state < dfa->state_count; state++)
        if (paths[state] != 0)
            numbers[state] = ++last;
    uint32_t watched_count = last;
    for (uint32_t state = 1; state < dfa->state_count; state++)
        if (paths[state] == 0)
            numbers[state] = ++last;
    renumber(compiler, dfa, numbers, dfa->state_count);
    return watched_count;
}
