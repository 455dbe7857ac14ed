/* Writes the DFA's transitions as tables, along with the decoder that leads from UTF-8 to their rows.
 *
 * Letters that have the same target in every state become one equivalence class, such as a and b in `(a|b)c`. The
 * decoder is a trie over bytes whose equal branches are shared, so it is minimal too.
 */
#include "dfa/dfa.h"

#include "gram_utf8.h"

typedef struct {
    GramCompiler *compiler;
    const GramDfa *dfa;
    const GramAlphabet *alphabet;
    GramInterner branches; /* Even if no two are equal, there are under 18,000. */
} Work;

static const uint16_t *keep_as_uint16(GramCompiler *compiler, GramSlice words) {
    uint16_t *narrow = gram_keep(compiler, words.count, sizeof *narrow);
    for (size_t i = 0; i < words.count; i++)
        narrow[i] = (uint16_t)words.items[i];
    return narrow;
}

/* Turns the rows of an interner into a table of the `count` words from `first` in each. */
static uint16_t *keep_columns(GramCompiler *compiler, const GramInterner *rows, size_t first, size_t count) {
    uint16_t *table = gram_keep(compiler, rows->count * count, sizeof *table);
    for (uint32_t row = 0; row < rows->count; row++) {
        const uint32_t *words = gram_interned(rows, row).items + first;
        for (size_t i = 0; i < count; i++)
            table[row * count + i] = (uint16_t)words[i];
    }
    return table;
}

/* Writes where `letter` leads from each decision. */
static void read_decisions(const GramDfa *dfa, size_t letter, uint32_t *children) {
    for (size_t decision = 0; decision < dfa->decision_count; decision++)
        children[decision] = dfa->decisions[decision * (dfa->letter_count + 1) + letter];
}

/* Returns the class of each letter. A class is known by its row: where it leads from each state and each decision. */
static const uint32_t *fill_classes(const Work *work, GramRuleTables *tables) {
    const GramDfa *dfa = work->dfa;
    uint32_t *classes = gram_scratch_words(work->compiler, dfa->letter_count);
    uint32_t *targets = gram_scratch_words(work->compiler, dfa->state_count + dfa->decision_count);
    uint32_t *children = targets + dfa->state_count;
    GramSlice row = {targets, dfa->state_count + dfa->decision_count};
    GramInterner rows = {0};

    /* GRAM_DEAD_CLASS comes first. Ill-formed UTF-8 is in no set, just as a surrogate is. */
    read_decisions(dfa, gram_letter_of(work->alphabet, 0xD800), children);
    gram_intern(work->compiler, &rows, row);
    for (size_t letter = 0; letter < dfa->letter_count; letter++) {
        for (size_t state = 0; state < dfa->state_count; state++)
            targets[state] = dfa->next[state * dfa->letter_count + letter];
        read_decisions(dfa, letter, children);
        classes[letter] = gram_intern(work->compiler, &rows, row);
    }
    tables->class_count = rows.count;
    tables->next = keep_columns(work->compiler, &rows, 0, dfa->state_count);
    tables->decisions = keep_columns(work->compiler, &rows, dfa->state_count, dfa->decision_count);
    read_decisions(dfa, dfa->letter_count, children);
    tables->decisions_at_end = keep_as_uint16(work->compiler, (GramSlice){children, dfa->decision_count});
    gram_release(rows.pool.items);
    return classes;
}

/* The node for the code points from `first` that differ only in `trails` more bytes. Those below `lowest` would be
 * overlong. Surrogates need no care: they are in no set, so their letter leads nowhere. */
static uint32_t decode(Work *work, const uint32_t *classes, uint32_t first, uint32_t trails, uint32_t lowest) {
    const GramAlphabet *alphabet = work->alphabet;
    if (first > GRAM_MAX_CODE_POINT || first + (1U << 6 * trails) <= lowest)
        return GRAM_DEAD_CLASS;
    if (trails == 0)
        return classes[gram_letter_of(alphabet, first)];

    uint32_t branch[GRAM_BRANCH_SIZE], shift = 6 * (trails - 1), alike_until = 0;
    bool is_dead = true;
    for (uint32_t trail = 0; trail < GRAM_BRANCH_SIZE; trail++) {
        uint32_t code = first + (trail << shift);
        if (code + (1U << shift) <= alike_until) {
            branch[trail] = branch[trail - 1];
            continue;
        }
        branch[trail] = decode(work, classes, code, trails - 1, lowest);
        is_dead &= branch[trail] == GRAM_DEAD_CLASS;
        /* All the trail bytes that stay within one interval lead to the same node. */
        if (code >= lowest && code <= GRAM_MAX_CODE_POINT)
            alike_until = alphabet->bounds.items[gram_interval_of(alphabet, code) + 1];
    }
    if (is_dead)
        return GRAM_DEAD_CLASS;
    return GRAM_FIRST_BRANCH + gram_intern(work->compiler, &work->branches, (GramSlice){branch, GRAM_BRANCH_SIZE});
}

static void fill_decoder(Work *work, const uint32_t *classes, GramRuleTables *tables) {
    static const struct {
        uint32_t first_lead, lead_count, lowest;
    } by_trails[] = {{0x00, 128, 0}, {0xC0, 32, 0x80}, {0xE0, 16, 0x800}, {0xF0, 8, 0x10000}};
    for (uint32_t trails = 0; trails < sizeof by_trails / sizeof by_trails[0]; trails++)
        for (uint32_t lead = 0; lead < by_trails[trails].lead_count; lead++)
            tables->leads[by_trails[trails].first_lead + lead] =
                (uint16_t)decode(work, classes, lead << 6 * trails, trails, by_trails[trails].lowest);
    for (uint32_t byte = 0x80; byte <= UINT8_MAX && work->compiler->spec->encoding == GRAM_ENCODING_BYTES; byte++)
        tables->leads[byte] = (uint16_t)classes[gram_letter_of(work->alphabet, byte)];
    tables->branch_count = work->branches.count;
    tables->branches = keep_as_uint16(work->compiler, gram_slice(&work->branches.pool));
}

static void fill_wide_targets(const Work *work, GramRuleTables *tables) {
    const GramAlphabet *alphabet = work->alphabet;
    const uint32_t *bounds = alphabet->bounds.items;
    size_t first = gram_interval_of(alphabet, 0x80);
    bool *is_wide = gram_scratch(work->compiler, alphabet->letter_count, sizeof *is_wide);
    for (size_t i = first; i + 1 < alphabet->bounds.count; i++)
        is_wide[alphabet->letters[i]] |= !gram_is_surrogate(bounds[i]) || !gram_is_surrogate(bounds[i + 1] - 1);

    uint16_t *targets = gram_keep(work->compiler, tables->state_count, sizeof *targets);
    for (size_t state = 0; state < tables->state_count; state++) {
        const uint32_t *row = work->dfa->next + state * alphabet->letter_count;
        targets[state] = (uint16_t)row[alphabet->letters[first]];
        for (size_t letter = 0; letter < alphabet->letter_count; letter++)
            if (is_wide[letter] && row[letter] != targets[state])
                targets[state] = GRAM_RULE_NONE;
    }
    tables->wide_targets = targets;
}

static void fill_starts(const Work *work, GramRuleTables *tables) {
    GramSlice starts = {work->dfa->starts, (size_t)work->dfa->start_count * GRAM_BEFORE_COUNT};
    tables->start_count = work->dfa->start_count;
    tables->start_states = keep_as_uint16(work->compiler, starts);
    for (size_t i = 0; i < starts.count; i++)
        tables->looks_behind |= starts.items[i] != starts.items[i - i % GRAM_BEFORE_COUNT];
}

void gram_fill_transitions(GramCompiler *compiler, const GramDfa *dfa, const GramAlphabet *alphabet,
                           GramRuleTables *tables) {
    Work work = {.compiler = compiler, .dfa = dfa, .alphabet = alphabet};
    tables->state_count = dfa->state_count;
    tables->decision_count = dfa->decision_count;
    fill_starts(&work, tables);
    fill_decoder(&work, fill_classes(&work, tables), tables);
    fill_wide_targets(&work, tables);
}
