/* Finds white space, words, numbers and symbols in the rules' DFA. */
#include "gram_reader.h"
#include "vector/proofs.h"

/* These bound the work for one first byte. Past them, its tokens are not proved. */
enum { MAX_REGION = 16, MAX_WORD_STEPS = 4096, MAX_SYMBOL_STEPS = 64, MAX_SYMBOL_EXITS = 16 };

uint16_t gram_plain_kind(const GramProofs *proofs, uint32_t state) {
    const GramRuleTables *rules = &proofs->language->rules;
    if (state == GRAM_RULE_NONE || rules->states[state].rule >= rules->rule_count) /* A decision proves nothing. */
        return GRAM_UNPROVED;
    const GramRule *rule = &rules->rules[rules->states[state].rule];
    if (!rule->plain || rule->kind >= GRAM_NO_TOKEN)
        return GRAM_UNPROVED;
    return rule->skip ? GRAM_NO_TOKEN : (uint16_t)rule->kind;
}

/* What the inner loop may give for a match that ends in `state`. With layout, all that it gives is significant. */
static GramMeaning meaning_of(const GramProofs *proofs, uint32_t state) {
    uint16_t kind = gram_plain_kind(proofs, state);
    if (kind == GRAM_NO_TOKEN || (kind == GRAM_TOKEN_COMMENT && proofs->language->layout.on))
        kind = GRAM_UNPROVED;
    return (GramMeaning){.kind = kind, .flags = GRAM_FLAG_RULE};
}

/* The bytes of a word or a number, and those that can follow it without a stop. */
typedef struct {
    GramByteSet inside, after;
} Stretch;

static bool can_leave(const GramRuleTables *rules, const Stretch *stretch, uint32_t state) {
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_byte_set_has(&stretch->after, byte) && gram_rule_next(rules, state, byte) != GRAM_DEAD_STATE)
            return true;
    return false;
}

typedef struct {
    uint32_t states[MAX_REGION];
    size_t count;
} Region;

static bool add_state(Region *region, uint32_t state) {
    for (size_t i = 0; i < region->count; i++)
        if (region->states[i] == state)
            return true;
    if (region->count == MAX_REGION)
        return false;
    region->states[region->count++] = state;
    return true;
}

static bool add_next_states(const GramRuleTables *rules, const Stretch *stretch, uint32_t state, Region *region) {
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_byte_set_has(&stretch->inside, byte) && !add_state(region, gram_rule_next(rules, state, byte)))
            return false;
    return true;
}

/* Whether every way on from `state` through the stretch matches as a whole, gives `kind`, and can go no further. */
static bool is_uniform(const GramProofs *proofs, const Stretch *stretch, uint32_t state, uint32_t kind) {
    const GramRuleTables *rules = &proofs->language->rules;
    Region region = {{state}, 1};
    for (size_t i = 0; i < region.count; i++) {
        if (gram_plain_kind(proofs, region.states[i]) != kind || can_leave(rules, stretch, region.states[i]))
            return false;
        if (!add_next_states(rules, stretch, region.states[i], &region))
            return false;
    }
    return true;
}

/* White space. */

/* Whether each match that starts with a byte of `space` is skipped and holds nothing else. */
static bool skips_only(const GramProofs *proofs, const GramByteSet *space) {
    const GramRuleTables *rules = &proofs->language->rules;
    Region region = {{GRAM_DEAD_STATE}, 1};
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_byte_set_has(space, byte) && !add_state(&region, gram_first_state(rules, byte)))
            return false;
    for (size_t i = 1; i < region.count; i++) {
        if (gram_plain_kind(proofs, region.states[i]) != GRAM_NO_TOKEN)
            return false;
        for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
            uint32_t next = gram_rule_next(rules, region.states[i], (uint8_t)byte);
            bool is_space = gram_byte_set_has(space, (uint8_t)byte) &&
                            !(proofs->language->layout.on && gram_is_cr_or_lf((uint8_t)byte));
            if (next != GRAM_DEAD_STATE && !(is_space && add_state(&region, next)))
                return false;
        }
    }
    return true;
}

/* A CRLF may be one match, so its CR cannot be skipped alone. */
static GramByteSet with_whole_line_ends(GramByteSet space) {
    if (!gram_byte_set_has(&space, '\n'))
        gram_byte_set_remove(&space, '\r');
    return space;
}

void gram_prove_rule_spaces(GramProofs *proofs) {
    GramByteSet *space = &proofs->space, with_rules = {{0}};
    for (uint8_t byte = 1; byte <= 0x20; byte++) {
        uint32_t state = gram_first_state(&proofs->language->rules, byte);
        if (gram_may_give_newline(proofs->language, byte))
            continue;
        if (state == GRAM_DEAD_STATE ? gram_byte_set_has(space, byte) : gram_plain_kind(proofs, state) == GRAM_NO_TOKEN)
            gram_byte_set_add(&with_rules, byte);
        if (state != GRAM_DEAD_STATE)
            gram_byte_set_remove(space, byte);
    }
    with_rules = with_whole_line_ends(with_rules);
    *space = skips_only(proofs, &with_rules) ? with_rules : with_whole_line_ends(*space);
}

/* Words. */

bool gram_rules_leave_words(const GramProofs *proofs, uint8_t first) {
    const GramRuleTables *rules = &proofs->language->rules;
    Stretch stretch = {proofs->word, proofs->common};
    for (size_t row = 0; row < sizeof stretch.after.rows; row++)
        stretch.after.rows[row] &= (uint8_t)~proofs->word.rows[row];
    Region region = {{GRAM_DEAD_STATE}, 1};
    for (size_t i = 0; i < gram_main_start_states(rules); i++)
        if (!add_state(&region, gram_rule_next(rules, rules->start_states[i], first)))
            return false;
    for (size_t i = 1; i < region.count; i++)
        if (rules->states[region.states[i]].rule != GRAM_RULE_NONE || can_leave(rules, &stretch, region.states[i]) ||
            !add_next_states(rules, &stretch, region.states[i], &region))
            return false;
    return true;
}

/* The state that most first bytes lead to, of those that give a token and loop. */
static uint32_t word_state(const GramProofs *proofs, const GramByteSet *first_bytes) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint32_t best = GRAM_DEAD_STATE, best_count = 0;
    for (uint8_t first = 0; first < GRAM_ASCII_COUNT; first++) {
        uint32_t state = gram_first_state(rules, first), count = 0;
        if (!gram_byte_set_has(first_bytes, first) || state == best || !meaning_of(proofs, state).kind)
            continue;
        bool loops = false;
        for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
            count += gram_first_state(rules, byte) == state;
            loops |= gram_rule_next(rules, state, byte) == state;
        }
        if (loops && count > best_count) {
            best = state;
            best_count = count;
        }
    }
    return best;
}

GramByteSet gram_rule_word_bytes(const GramProofs *proofs) {
    GramByteSet printable = {{0}}, word = {{0}};
    for (uint8_t byte = '!'; byte < GRAM_ASCII_COUNT; byte++)
        gram_byte_set_add(&printable, byte);
    uint32_t state = word_state(proofs, &printable);
    for (uint8_t byte = '!'; byte < GRAM_ASCII_COUNT && state != GRAM_DEAD_STATE; byte++)
        if (gram_rule_next(&proofs->language->rules, state, byte) == state)
            gram_byte_set_add(&word, byte);
    return word;
}

/* A walk through all the texts that start with one byte. */
typedef struct {
    GramProofs *proofs;
    char text[GRAM_BLOCK_SIZE];
    size_t steps_left;
    Stretch stretch;
    uint32_t usual_kind;
    uint32_t uniform_state; /* The last that was found to be so. */
} Walk;

/* Enters each word from here on that does not give the usual kind. Returns false if there are too many. */
static bool enter_exceptions(Walk *walk, size_t length, uint32_t state) {
    const GramRuleTables *rules = &walk->proofs->language->rules;
    if (state == GRAM_DEAD_STATE || length == GRAM_BLOCK_SIZE || walk->steps_left-- == 0)
        return false;
    if (is_uniform(walk->proofs, &walk->stretch, state, walk->usual_kind)) {
        walk->uniform_state = state;
        return true;
    }
    GramMeaning meaning = meaning_of(walk->proofs, can_leave(rules, &walk->stretch, state) ? GRAM_DEAD_STATE : state);
    if (meaning.kind != walk->usual_kind && !gram_enter_word(walk->proofs, walk->text, length, meaning))
        return false;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        uint32_t next = gram_rule_next(rules, state, byte);
        if (!gram_byte_set_has(&walk->stretch.inside, byte) || (next == walk->uniform_state && next != GRAM_DEAD_STATE))
            continue;
        walk->text[length] = (char)byte;
        if (!enter_exceptions(walk, length + 1, next))
            return false;
    }
    return true;
}

/* The masks propose a word that starts with a digit only if it is all digits, and nothing numeric follows. */
static Stretch stretch_from(GramProofs *proofs, uint8_t first, uint32_t state) {
    bool is_number = gram_byte_set_has(&proofs->digit, first);
    Stretch stretch = {is_number ? proofs->digit : proofs->word, {{0}}};
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        if (!gram_byte_set_has(&proofs->common, byte) || gram_byte_set_has(&proofs->word, byte))
            continue;
        if (is_number && byte > ' ' && gram_rule_next(&proofs->language->rules, state, byte) != GRAM_DEAD_STATE)
            gram_byte_set_add(&proofs->numeric, byte);
        if (!is_number || !gram_byte_set_has(&proofs->numeric, byte))
            gram_byte_set_add(&stretch.after, byte);
    }
    return stretch;
}

static bool prove_words(GramProofs *proofs, uint8_t first, uint32_t state) {
    Walk walk = {proofs, {(char)first}, MAX_WORD_STEPS, stretch_from(proofs, first, state), 0, GRAM_DEAD_STATE};
    uint32_t long_state = state; /* A long word is unlikely to be an exception. */
    for (int i = 0; i < GRAM_BLOCK_SIZE; i++)
        long_state = gram_rule_next(&proofs->language->rules, long_state, first);
    GramMeaning usual = meaning_of(proofs, long_state);
    walk.usual_kind = usual.kind;

    size_t words_before = proofs->word_count;
    if (usual.kind == GRAM_UNPROVED || !enter_exceptions(&walk, 1, state)) {
        proofs->word_count = words_before;
        return false;
    }
    proofs->defaults[first] = usual;
    return true;
}

/* Symbols: tokens that are entered one by one, so that any other text with their first byte stays unproved. */

/* Whether the masks can be kept from cutting between two bytes, at no cost to other tokens but a few more stops. */
static bool try_to_hold(GramProofs *proofs, uint8_t before, uint8_t after) {
    bool before_is_word = gram_byte_set_has(&proofs->word, before);
    bool after_is_word = gram_byte_set_has(&proofs->word, after);
    if (before_is_word)
        return after_is_word || !gram_byte_set_has(&proofs->common, after);
    if (gram_byte_set_has(&proofs->digit, after)) {
        gram_byte_set_add(&proofs->numeric, before);
        return true;
    }
    if (after_is_word || after <= ' ' || after >= GRAM_ASCII_COUNT)
        return false;
    gram_hold_together(proofs, before, after);
    return true;
}

static size_t count_exits(const GramRuleTables *rules, uint32_t state) {
    size_t count = 0;
    for (unsigned byte = 0; byte <= GRAM_ASCII_COUNT; byte++) /* All beyond ASCII count as one. */
        count += gram_rule_next(rules, state, (uint8_t)byte) != GRAM_DEAD_STATE;
    return count;
}

static void enter_symbols(Walk *walk, size_t length, uint32_t state) {
    GramProofs *proofs = walk->proofs;
    const GramRuleTables *rules = &proofs->language->rules;
    if (length > GRAM_KEY_SIZE || walk->steps_left == 0)
        return;
    walk->steps_left--;
    if (gram_prove_rule_delimiter(proofs, walk->text, length, state) || count_exits(rules, state) > MAX_SYMBOL_EXITS)
        return;
    bool ends_here = true;
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        uint32_t next = gram_rule_next(rules, state, (uint8_t)byte);
        if (next == GRAM_DEAD_STATE)
            continue;
        ends_here &= try_to_hold(proofs, (uint8_t)walk->text[length - 1], (uint8_t)byte);
        if (byte > ' ' && byte < GRAM_ASCII_COUNT && byte != '\\') {
            walk->text[length] = (char)byte;
            enter_symbols(walk, length + 1, next);
        }
    }
    if (ends_here && meaning_of(proofs, state).kind != GRAM_UNPROVED)
        gram_enter_word(proofs, walk->text, length, meaning_of(proofs, state));
}

void gram_prove_rule_tokens(GramProofs *proofs, uint8_t first) {
    uint32_t state = gram_first_state(&proofs->language->rules, first);
    if (first <= ' ' || state == GRAM_RULE_NONE ||
        (gram_byte_set_has(&proofs->word, first) && prove_words(proofs, first, state)))
        return;
    Walk walk = {.proofs = proofs, .text = {(char)first}, .steps_left = MAX_SYMBOL_STEPS};
    enter_symbols(&walk, 1, state);
}
