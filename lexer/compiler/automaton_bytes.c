/* Spells an automaton over letters out in UTF-8.
 *
 * First the alphabet becomes a decoder, a tree that leads from the bytes of a character to its letter. Then each state
 * gets a copy of the tree with its own targets for leaves. Equal branches are made once, within a state and across
 * states, so the automaton stays minimal.
 *
 * A branch of either sort takes one trail byte. It is a list of pairs: an end, and where the trail bytes whose low six
 * bits are below that end lead.
 */
#include "automaton.h"

#include "gram_utf8.h"

enum { FIRST_TRAIL = 0x80, FIRST_LEAD = 0xC0, TRAIL_COUNT = 64, LEAD_COUNT = 64 };

typedef struct {
    const GramBudget *budget;
    GramCompiler *compiler;
    const GramAutomaton *automaton;
    const GramAlphabet *alphabet;

    /* A node of the decoder is a letter, or `letter_count` plus a branch's number, or GRAM_NONE if ill-formed. */
    GramInterner decoder; /* Each branch comes after those that it leads to. */
    uint32_t roots[LEAD_COUNT];
    uint32_t *copies; /* By node: the state that stands for it in the copy in hand. */
    size_t steps;

    GramInterner inner;  /* The states inside a character, as branches. They are numbered after the others. */
    GramWords leads;     /* Rows of the targets of each lead byte. */
    uint32_t *lead_rows; /* By state. */
} Work;

typedef struct {
    uint32_t words[2 * TRAIL_COUNT];
    size_t count;
} Branch;

static void extend(Branch *branch, uint32_t end, uint32_t target) {
    if (branch->count == 0 || branch->words[branch->count - 1] != target)
        branch->count += 2;
    branch->words[branch->count - 2] = end;
    branch->words[branch->count - 1] = target;
}

/* The node for the code points from `first` that differ only in `trails` more bytes. Those below `lowest` would be
 * overlong. Surrogates need no care: they are in no set, so their letter leads nowhere. */
static uint32_t decode(Work *work, uint32_t first, uint32_t trails, uint32_t lowest) {
    const GramAlphabet *alphabet = work->alphabet;
    if (first > GRAM_MAX_CODE_POINT || first + (1U << 6 * trails) <= lowest)
        return GRAM_NONE;
    if (trails == 0)
        return alphabet->letters[gram_interval_of(alphabet, first)];

    Branch branch;
    branch.count = 0;
    uint32_t shift = 6 * (trails - 1);
    for (uint32_t trail = 0; trail < TRAIL_COUNT;) {
        uint32_t code = first + (trail << shift);
        uint32_t node = decode(work, code, trails - 1, lowest);
        /* All the trail bytes that stay within one interval lead to the same node. */
        uint32_t alike =
            node == GRAM_NONE ? 0 : (alphabet->cuts.items[gram_interval_of(alphabet, code) + 1] - code) >> shift;
        trail += alike > 1 ? alike : 1;
        extend(&branch, trail < TRAIL_COUNT ? trail : TRAIL_COUNT, node);
    }
    return alphabet->letter_count +
           gram_intern(work->compiler, &work->decoder, (GramSlice){branch.words, branch.count});
}

static void build_decoder(Work *work) {
    for (uint32_t lead = FIRST_LEAD; lead < FIRST_LEAD + LEAD_COUNT; lead++) {
        uint32_t *root = &work->roots[lead - FIRST_LEAD];
        if (lead < 0xE0)
            *root = decode(work, (lead - 0xC0) << 6, 1, 0x80);
        else if (lead < 0xF0)
            *root = decode(work, (lead - 0xE0) << 12, 2, 0x800);
        else
            *root = decode(work, (lead - 0xF0) << 18, 3, 0x10000);
    }
    work->copies = gram_scratch_words(work->compiler, work->alphabet->letter_count + work->decoder.count);
}

static uint32_t copy_of(const Work *work, uint32_t node) {
    return node == GRAM_NONE ? GRAM_DEAD_STATE : work->copies[node];
}

static uint32_t copy_branch(Work *work, GramSlice original) {
    Branch branch;
    branch.count = 0;
    for (size_t i = 0; i < original.count; i += 2)
        extend(&branch, original.items[i], copy_of(work, original.items[i + 1]));
    if (branch.count == 2 && branch.words[1] == GRAM_DEAD_STATE)
        return GRAM_DEAD_STATE;
    return work->automaton->state_count +
           gram_intern(work->compiler, &work->inner, (GramSlice){branch.words, branch.count});
}

/* Copies the decoder, whose letters are in `copies` already, and adds a row of `leads`. */
static void copy_decoder(Work *work) {
    for (uint32_t i = 0; i < work->decoder.count; i++)
        work->copies[work->alphabet->letter_count + i] = copy_branch(work, gram_interned(&work->decoder, i));
    for (size_t i = 0; i < LEAD_COUNT; i++)
        gram_push(work->compiler, &work->leads, copy_of(work, work->roots[i]));

    work->steps += work->decoder.pool.count;
    if (work->steps > GRAM_MAX_STEPS)
        gram_blame(work->budget, GRAM_MAX_STEPS, "steps to build");
    if (work->automaton->state_count + work->inner.count > GRAM_MAX_STATES)
        gram_blame(work->budget, GRAM_MAX_STATES, "states");
}

/* Most states treat all that is not ASCII like some other state, and then share its copy. */
static void add_inner_states(Work *work) {
    const GramAlphabet *alphabet = work->alphabet;
    size_t width = alphabet->letter_count;
    bool *beyond_ascii = gram_scratch(work->compiler, width, sizeof *beyond_ascii);
    for (size_t i = gram_interval_of(alphabet, FIRST_TRAIL); i + 1 < alphabet->cuts.count; i++)
        beyond_ascii[alphabet->letters[i]] = true;

    GramInterner rows = {0};
    work->lead_rows = gram_scratch_words(work->compiler, work->automaton->state_count);
    for (uint32_t state = 0; state < work->automaton->state_count; state++) {
        const uint32_t *row = work->automaton->next + state * width;
        for (size_t letter = 0; letter < width; letter++)
            work->copies[letter] = beyond_ascii[letter] ? row[letter] : GRAM_DEAD_STATE;
        uint32_t known = rows.count;
        work->lead_rows[state] = gram_intern(work->compiler, &rows, (GramSlice){work->copies, width});
        if (work->lead_rows[state] == known)
            copy_decoder(work);
    }
    gram_release(rows.pool.items);
}

/* Writes where `byte` leads from each state. */
static void find_targets(const Work *work, uint32_t byte, uint32_t *targets) {
    const GramAutomaton *automaton = work->automaton;
    bool is_trail = gram_is_trail_byte((uint8_t)byte);
    uint32_t letter = work->alphabet->letters[gram_interval_of(work->alphabet, byte)];
    for (size_t state = 0; state < automaton->state_count; state++) {
        if (byte >= FIRST_LEAD)
            *targets++ = work->leads.items[work->lead_rows[state] * LEAD_COUNT + byte - FIRST_LEAD];
        else
            *targets++ = is_trail ? GRAM_DEAD_STATE : automaton->next[state * automaton->letter_count + letter];
    }
    for (uint32_t i = 0; i < work->inner.count; i++) {
        const uint32_t *pair = gram_interned(&work->inner, i).items;
        while (is_trail && pair[0] <= byte - FIRST_TRAIL)
            pair += 2;
        *targets++ = is_trail ? pair[1] : GRAM_DEAD_STATE;
    }
}

/* Bytes that lead to the same place from every state are one class. */
static void fill_transitions(const Work *work, GramRuleTables *tables) {
    GramInterner classes = {0};
    uint32_t *targets = gram_scratch_words(work->compiler, tables->state_count);
    for (uint32_t byte = 0; byte < 256; byte++) {
        find_targets(work, byte, targets);
        tables->byte_classes[byte] =
            (uint8_t)gram_intern(work->compiler, &classes, (GramSlice){targets, tables->state_count});
    }
    uint16_t *next = gram_keep(work->compiler, classes.pool.count, sizeof *next);
    for (size_t i = 0; i < classes.pool.count; i++)
        next[i] = (uint16_t)classes.pool.items[i];
    gram_release(classes.pool.items);
    tables->class_count = classes.count;
    tables->next = next;
}

GramState *gram_spell_in_bytes(const GramBudget *budget, const GramAutomaton *automaton, const GramAlphabet *alphabet,
                               GramRuleTables *tables) {
    Work work = {.budget = budget, .compiler = budget->compiler, .automaton = automaton, .alphabet = alphabet};
    build_decoder(&work);
    add_inner_states(&work);
    tables->character_state_count = automaton->state_count;
    tables->state_count = automaton->state_count + work.inner.count;
    fill_transitions(&work, tables);

    GramState *states = gram_keep(work.compiler, tables->state_count, sizeof *states);
    for (uint32_t state = 0; state < tables->state_count; state++)
        states[state].rule = state < automaton->state_count ? (uint16_t)automaton->rules[state] : GRAM_RULE_NONE;
    tables->states = states;
    return states;
}
