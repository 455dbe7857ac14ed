/* Walks the rules' DFA for the texts that are worth listing.
 *
 * A *stretch* is a word or white space, which the masks cut whatever it spells. Nearly all with one first byte mean the
 * same, so only the exceptions are listed: `if` among names, or `r` where a rule matches `r#a`. Symbols are listed one
 * by one, and any other text with their first byte is not proved.
 */
#include <string.h>

#include "gram_reader.h"
#include "vector/proofs.h"

/* These bound the work for one first byte. Past them, its tokens are not proved. */
enum { MAX_REGION = 16, MAX_WORD_STEPS = 4096, MAX_SYMBOL_STEPS = 64, MAX_SYMBOL_EXITS = 16, MAX_WORD_EXITS = 4 };

enum { USUAL_LENGTH = 15 }; /* Unlikely to be an exception, and short enough for a number. */

static const GramRuleTables *rules_of(const GramProofs *proofs) {
    return &proofs->language->rules;
}

static bool is_stretch(const GramProofs *proofs, uint8_t first) {
    return gram_byte_set_has(&proofs->word, first) || gram_byte_set_has(&proofs->space, first);
}

static uint32_t state_after(const GramProofs *proofs, uint32_t state, const char *text, size_t length) {
    for (size_t i = 0; i < length && state != GRAM_DEAD_STATE; i++)
        state = gram_rule_next(rules_of(proofs), state, (uint8_t)text[i]);
    return state;
}

/* Calls `visit` for each state but the dead one that a first byte leads to in the situations before `end`. */
static void visit_first_states(GramProofs *proofs, uint8_t first, uint32_t end,
                               void (*visit)(GramProofs *, uint8_t first, uint32_t state)) {
    uint32_t seen[GRAM_MAX_SITUATIONS * GRAM_BEFORE_COUNT] = {GRAM_DEAD_STATE}, count = 1;
    for (uint32_t at = 1; at < end; at++) {
        GramFirstStates firsts = gram_first_states(proofs, at, first);
        for (uint32_t i = 0, known; i < firsts.count; i++) {
            for (known = 0; known < count && seen[known] != firsts.states[i];)
                known++;
            if (known == count)
                visit(proofs, first, seen[count++] = firsts.states[i]);
        }
    }
}

/* The bytes of words. */

/* The state that most first bytes lead to, of those that give a token and loop. */
static uint32_t word_state(const GramProofs *proofs) {
    const GramRuleTables *rules = rules_of(proofs);
    uint32_t start = rules->start_states[0], best = GRAM_DEAD_STATE, best_count = 0;
    for (uint8_t first = '!'; first < GRAM_ASCII_COUNT; first++) {
        uint32_t state = gram_rule_next(rules, start, first), rule = rules->states[state].rule, count = 0;
        if (state == best || rule == GRAM_RULE_NONE || (rule < rules->rule_count && rules->rules[rule].skip))
            continue;
        bool loops = false;
        for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
            count += gram_rule_next(rules, start, byte) == state;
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
    GramByteSet word = {{0}};
    uint32_t state = word_state(proofs);
    for (uint8_t byte = '!'; byte < GRAM_ASCII_COUNT && state != GRAM_DEAD_STATE; byte++)
        if (gram_rule_next(rules_of(proofs), state, byte) == state)
            gram_byte_set_add(&word, byte);
    return word;
}

size_t gram_usual_text(const GramProofs *proofs, uint8_t first, char text[GRAM_BLOCK_SIZE]) {
    size_t length = 0;
    text[length++] = (char)first;
    if (first == '\r')
        text[length++] = '\n';
    GramEdge edge = gram_edge_after(proofs, first, (uint8_t)text[length - 1]);
    uint8_t filler = gram_byte_set_has(&edge.inside, (uint8_t)text[length - 1]) ? (uint8_t)text[length - 1] : ' ';
    while (length < USUAL_LENGTH && gram_byte_set_has(&edge.inside, filler))
        text[length++] = (char)filler;
    return length;
}

/* Stretches. */

typedef struct {
    GramProofs *proofs;
    char text[GRAM_BLOCK_SIZE];
    size_t steps_left;
    uint32_t usual;         /* The verdict on most. */
    uint32_t uniform_state; /* The last that was found to be so, in a word. */
} Walk;

/* Where a walk stands. Of the last byte only its role counts, and only in white space. */
typedef struct {
    uint32_t state;
    uint8_t last;
} Place;

static Place place_of(uint32_t state, uint8_t last) {
    return (Place){state, gram_is_cr_or_lf(last) ? last : ' '};
}

static GramEdge edge_at(const Walk *walk, Place place) {
    return gram_edge_after(walk->proofs, (uint8_t)walk->text[0], place.last);
}

/* Whether two verdicts give one meaning to any two texts. Digits alone are all the same sort of number. */
static bool mean_the_same(const Walk *walk, uint32_t one, uint32_t other) {
    const GramRuleTables *rules = rules_of(walk->proofs);
    if (one >= rules->rule_count || other >= rules->rule_count)
        return one == GRAM_BUILTIN_WINS && other == GRAM_BUILTIN_WINS;
    const GramRule *a = &rules->rules[one], *b = &rules->rules[other];
    bool is_digits = gram_byte_set_has(&walk->proofs->digit, (uint8_t)walk->text[0]);
    if (a->decode != GRAM_DECODE_NONE)
        return a == b && is_digits && a->decode == GRAM_DECODE_NUMBER && !a->trim_start && !a->trim_end;
    return a == b ? a->value_kind == GRAM_TOKEN_EOF : a->plain && b->plain && a->kind == b->kind;
}

static bool is_usual_at(const Walk *walk, Place place, const GramEdge *edge) {
    return place.last == '\r' || mean_the_same(walk, gram_verdict_at(walk->proofs, place.state, edge), walk->usual);
}

static bool spoils_longer_texts(const Walk *walk, uint32_t state) {
    return walk->usual == GRAM_BUILTIN_WINS && gram_may_preempt(walk->proofs, state);
}

/* Whether every way on from `start` has the usual verdict. */
static bool is_uniform(const Walk *walk, Place start) {
    Place region[MAX_REGION] = {start};
    for (size_t i = 0, count = 1; i < count; i++) {
        GramEdge edge = edge_at(walk, region[i]);
        if (!is_usual_at(walk, region[i], &edge) || spoils_longer_texts(walk, region[i].state))
            return false;
        for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT && region[i].state != GRAM_DEAD_STATE; byte++) {
            if (!gram_byte_set_has(&edge.inside, byte))
                continue;
            Place next = place_of(gram_rule_next(rules_of(walk->proofs), region[i].state, byte), byte);
            size_t known = 0;
            while (known < count && (region[known].state != next.state || region[known].last != next.last))
                known++;
            if (known == MAX_REGION || (next.state == GRAM_DEAD_STATE && walk->usual != GRAM_BUILTIN_WINS))
                return false;
            region[known] = next;
            count += known == count;
        }
    }
    return true;
}

static void list_exception(const Walk *walk, size_t length) {
    char small[GRAM_BLOCK_SIZE];
    for (size_t i = 0; i < length; i++)
        small[i] = (char)gram_lower((uint8_t)walk->text[i]);
    gram_list_text(walk->proofs, walk->text, length);
    if (walk->proofs->language->keywords.ignore_case)
        gram_intern_text(walk->proofs->compiler, &walk->proofs->exceptions, small, length);
}

/* Lists each text from here on that lacks the usual verdict. Returns false if there are too many. */
static bool list_exceptions(Walk *walk, size_t length, uint32_t state) {
    Place place = place_of(state, (uint8_t)walk->text[length - 1]);
    bool is_word = gram_byte_set_has(&walk->proofs->word, (uint8_t)walk->text[0]);
    if (state == GRAM_DEAD_STATE)
        return walk->usual == GRAM_BUILTIN_WINS;
    if (is_word && state == walk->uniform_state)
        return true;
    if (length == GRAM_BLOCK_SIZE || walk->steps_left-- == 0 || spoils_longer_texts(walk, state))
        return false;
    if (is_uniform(walk, place)) {
        walk->uniform_state = state;
        return true;
    }
    GramEdge edge = edge_at(walk, place);
    if (!is_usual_at(walk, place, &edge))
        list_exception(walk, length);
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        walk->text[length] = (char)byte;
        if (gram_byte_set_has(&edge.inside, byte) &&
            !list_exceptions(walk, length + 1, gram_rule_next(rules_of(walk->proofs), state, byte)))
            return false;
    }
    return true;
}

static bool has_few_exceptions(GramProofs *proofs, uint8_t first, uint32_t state, uint32_t usual) {
    Walk walk = {proofs, {(char)first}, MAX_WORD_STEPS, usual, GRAM_DEAD_STATE};
    return mean_the_same(&walk, usual, usual) && list_exceptions(&walk, 1, state);
}

static void walk_stretches(GramProofs *proofs, uint8_t first) {
    char usual_text[GRAM_BLOCK_SIZE];
    size_t length = gram_usual_text(proofs, first, usual_text);
    GramFirstStates firsts[GRAM_MAX_SITUATIONS];
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        firsts[at] = gram_first_states(proofs, at, first);
        uint32_t like = 1;
        while (memcmp(&firsts[like], &firsts[at], sizeof *firsts) != 0 ||
               gram_has_builtins(proofs, like) != gram_has_builtins(proofs, at))
            like++;
        bool is_usual = like == at || proofs->is_usual[first][like];
        for (uint32_t i = 0; i < firsts[at].count && like == at && is_usual; i++)
            is_usual = has_few_exceptions(proofs, first, firsts[at].states[i],
                                          gram_verdict_of(proofs, at, usual_text, length));
        proofs->is_usual[first][at] = is_usual;
    }
}

/* Symbols. */

static size_t count_exits(const GramProofs *proofs, uint32_t state, const GramByteSet *among) {
    size_t count = 0;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        count += (!among || gram_byte_set_has(among, byte)) && gram_rules_heed(proofs, state, byte);
    return count;
}

/* Holds two bytes together, if that costs other tokens no stop. */
static void try_to_hold(GramProofs *proofs, uint8_t before, uint8_t after) {
    if (is_stretch(proofs, before))
        return;
    if (gram_byte_set_has(&proofs->digit, after))
        gram_byte_set_add(&proofs->numeric, before);
    else if (!is_stretch(proofs, after) && after > ' ')
        gram_hold_together(proofs, before, after);
}

/* `is_listing` is the second walk, when the masks hold together all that they will. */
static void walk_symbols(Walk *walk, size_t length, uint32_t state, bool is_listing) {
    GramProofs *proofs = walk->proofs;
    if (length > 2 * GRAM_KEY_SIZE || walk->steps_left == 0)
        return;
    walk->steps_left--;
    if (is_listing && length <= GRAM_KEY_SIZE && gram_prove_rule_delimiter(proofs, walk->text, length, state))
        return;
    if (is_listing && rules_of(proofs)->states[state].rule != GRAM_RULE_NONE)
        gram_list_text(proofs, walk->text, length);
    if (count_exits(proofs, state, NULL) > MAX_SYMBOL_EXITS)
        return;
    for (uint8_t byte = '!'; byte < GRAM_ASCII_COUNT; byte++) {
        uint32_t next = gram_rule_next(rules_of(proofs), state, byte);
        if (!is_listing && gram_rules_heed(proofs, state, byte))
            try_to_hold(proofs, (uint8_t)walk->text[length - 1], byte);
        walk->text[length] = (char)byte;
        if (next != GRAM_DEAD_STATE && byte != '\\')
            walk_symbols(walk, length + 1, next, is_listing);
    }
}

static void hold_symbols(GramProofs *proofs, uint8_t first, uint32_t state) {
    walk_symbols(&(Walk){.proofs = proofs, .text = {(char)first}, .steps_left = MAX_SYMBOL_STEPS}, 1, state, false);
}

static void list_symbols(GramProofs *proofs, uint8_t first, uint32_t state) {
    walk_symbols(&(Walk){.proofs = proofs, .text = {(char)first}, .steps_left = MAX_SYMBOL_STEPS}, 1, state, true);
}

/* A rule such as `[a-z]+@` would leave no word proved. It costs less to stop at each @. After digits, as for `\d+%`,
 * not even that is needed. */
static void hold_words(GramProofs *proofs, uint8_t first, uint32_t state) {
    char text[GRAM_BLOCK_SIZE];
    state = state_after(proofs, state, text + 1, gram_usual_text(proofs, first, text) - 1);
    GramEdge edge = gram_edge_after(proofs, first, first);
    if (state == GRAM_DEAD_STATE || count_exits(proofs, state, &edge.followers) > MAX_WORD_EXITS)
        return;
    for (uint8_t byte = '!'; byte < GRAM_ASCII_COUNT; byte++) {
        if (!gram_byte_set_has(&edge.followers, byte) || !gram_rules_heed(proofs, state, byte))
            continue;
        if (gram_byte_set_has(&proofs->digit, first))
            gram_byte_set_add(&proofs->numeric, byte);
        else
            gram_hold_together(proofs, first, byte);
    }
}

void gram_hold_rules_together(GramProofs *proofs) {
    for (uint8_t first = '!'; first < GRAM_ASCII_COUNT; first++) {
        if (!gram_byte_set_has(&proofs->word, first))
            visit_first_states(proofs, first, proofs->situation_end, hold_symbols);
        else if (gram_is_letter(first) || gram_is_digit(first)) /* Only for the usual words, and only in main. */
            visit_first_states(proofs, first, 1 + proofs->language->context.class_count, hold_words);
    }
}

void gram_walk_rules(GramProofs *proofs, uint8_t first) {
    if (is_stretch(proofs, first))
        walk_stretches(proofs, first);
    if (first > ' ' && first != '\\')
        visit_first_states(proofs, first, proofs->situation_end, list_symbols);
}
