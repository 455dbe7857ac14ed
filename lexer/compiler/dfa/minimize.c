/* Renumbers an automaton's states: to merge those that no text tells apart, and to put the watched ones first. */
#include "dfa/dfa.h"

/* The transitions that lead to each state but the dead one. A transition is known by its index in `next`. */
typedef struct {
    uint32_t *transitions;
    uint32_t *starts; /* By state, and one more: where its part of `transitions` starts. */
} Arrivals;

static Arrivals find_arrivals(GramCompiler *compiler, const GramAutomaton *automaton) {
    uint32_t count = automaton->state_count * automaton->letter_count;
    uint32_t *starts = gram_scratch_words(compiler, automaton->state_count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (automaton->next[i] != GRAM_DEAD_STATE)
            starts[automaton->next[i]]++;
    for (uint32_t state = 1; state <= automaton->state_count; state++)
        starts[state] += starts[state - 1];
    uint32_t *transitions = gram_scratch_words(compiler, starts[automaton->state_count]);
    for (uint32_t i = 0; i < count; i++)
        if (automaton->next[i] != GRAM_DEAD_STATE)
            transitions[--starts[automaton->next[i]]] = i;
    return (Arrivals){transitions, starts};
}

/* Gives each state its number in `numbers`, all below `count`. States that get one number must be alike. */
static void renumber(GramCompiler *compiler, GramAutomaton *automaton, const uint32_t *numbers, uint32_t count) {
    size_t width = automaton->letter_count;
    uint32_t *next = gram_scratch_words(compiler, count * width);
    uint32_t *rules = gram_scratch_words(compiler, count);
    for (uint32_t state = 0; state < automaton->state_count; state++) {
        rules[numbers[state]] = automaton->rules[state];
        for (size_t letter = 0; letter < width; letter++)
            next[numbers[state] * width + letter] = numbers[automaton->next[state * width + letter]];
    }
    for (uint32_t mode = 0; mode < automaton->mode_count; mode++)
        automaton->starts[mode] = numbers[automaton->starts[mode]];
    gram_release(automaton->next);
    automaton->next = next;
    automaton->rules = rules;
    automaton->state_count = count;
}

/* Hopcroft's algorithm. States start in one block, and a block is split whenever some of its states do a thing that
 * the others do not: accept a certain rule, or go by a certain letter into a certain block. */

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

    GramWords *groups; /* By rule or letter: the states that do that thing. */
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

static Partition partition_by_rule(GramCompiler *compiler, const GramAutomaton *automaton) {
    uint32_t count = automaton->state_count, key_count = automaton->letter_count;
    for (uint32_t state = 0; state < count; state++)
        if (automaton->rules[state] != GRAM_RULE_NONE && automaton->rules[state] >= key_count)
            key_count = automaton->rules[state] + 1;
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
        if (automaton->rules[state] != GRAM_RULE_NONE)
            add_to_group(&partition, automaton->rules[state], state);
    }
    split_by_groups(&partition);
    return partition;
}

void gram_minimize(GramCompiler *compiler, GramAutomaton *automaton) {
    Partition partition = partition_by_rule(compiler, automaton);
    Arrivals arrivals = find_arrivals(compiler, automaton);
    uint32_t width = automaton->letter_count;
    for (uint32_t block = 0; block < partition.block_count; block++) {
        for (uint32_t place = partition.blocks[block].start; place < partition.blocks[block].end; place++) {
            uint32_t target = partition.states[place];
            for (uint32_t i = arrivals.starts[target]; i < arrivals.starts[target + 1]; i++)
                add_to_group(&partition, arrivals.transitions[i] % width, arrivals.transitions[i] / width);
        }
        split_by_groups(&partition);
    }
    gram_release(arrivals.transitions);

    /* Numbering the blocks by their first states keeps the dead state at 0. */
    GramInterner blocks = {0};
    uint32_t *numbers = partition.block_of;
    for (uint32_t state = 0; state < automaton->state_count; state++)
        numbers[state] = gram_intern(compiler, &blocks, (GramSlice){&numbers[state], 1});
    renumber(compiler, automaton, numbers, blocks.count);
}

/* For each state, how many of its transitions start an endless way on which nothing accepts. Counts all that lead to
 * a state that does not accept, then takes back those into states that turn out to have none left. */
static uint32_t *count_endless_ways(GramCompiler *compiler, const GramAutomaton *automaton) {
    Arrivals arrivals = find_arrivals(compiler, automaton);
    uint32_t *ways = gram_scratch_words(compiler, automaton->state_count);
    for (uint32_t target = 0; target < automaton->state_count; target++)
        if (automaton->rules[target] == GRAM_RULE_NONE)
            for (uint32_t i = arrivals.starts[target]; i < arrivals.starts[target + 1]; i++)
                ways[arrivals.transitions[i] / automaton->letter_count]++;

    GramWords ended = {0};
    for (uint32_t state = 0; state < automaton->state_count; state++)
        if (ways[state] == 0)
            gram_push(compiler, &ended, state);
    while (ended.count > 0) {
        uint32_t target = ended.items[--ended.count];
        if (automaton->rules[target] != GRAM_RULE_NONE)
            continue;
        for (uint32_t i = arrivals.starts[target]; i < arrivals.starts[target + 1]; i++) {
            uint32_t source = arrivals.transitions[i] / automaton->letter_count;
            if (--ways[source] == 0)
                gram_push(compiler, &ended, source);
        }
    }
    gram_release(arrivals.transitions);
    return ways;
}

uint32_t gram_watch_states(GramCompiler *compiler, GramAutomaton *automaton) {
    const uint32_t *ways = count_endless_ways(compiler, automaton);
    uint32_t *numbers = gram_scratch_words(compiler, automaton->state_count);
    uint32_t last = GRAM_DEAD_STATE;
    for (uint32_t state = 1; state < automaton->state_count; state++)
        if (ways[state] != 0)
            numbers[state] = ++last;
    uint32_t watched_count = last;
    for (uint32_t state = 1; state < automaton->state_count; state++)
        if (ways[state] == 0)
            numbers[state] = ++last;
    renumber(compiler, automaton, numbers, automaton->state_count);
    return watched_count;
}
