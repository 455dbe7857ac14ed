/* Finds delimited text in the rules' DFA: `until`, and patterns for a string or a comment. */
#include <string.h>

#include "gram_reader.h"
#include "vector/proofs.h"

enum { MIN_BODY_BYTES = 32 }; /* A state that loops on fewer is no body. */
enum { NO_KIND = UINT16_MAX };

/* The kind of the rule that wins in `state`, which is EOF if it skips; or NO_KIND if there is more to it than a match.
 */
static uint16_t plain_kind(const GramRuleTables *rules, uint32_t state) {
    uint32_t rule = rules->states[state].rule;
    bool is_plain = rule < rules->rule_count && rules->rules[rule].plain && rules->rules[rule].kind < NO_KIND;
    return is_plain ? (uint16_t)rules->rules[rule].kind : NO_KIND;
}

static bool is_final(const GramRuleTables *rules, uint32_t state) {
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++)
        if (gram_rule_next(rules, state, (uint8_t)byte) != GRAM_DEAD_STATE)
            return false;
    return state != GRAM_DEAD_STATE;
}

/* Whether every code point beyond ASCII leads from `state` to `goal`. */
static bool wide_leads_to(const GramRuleTables *rules, uint32_t state, uint32_t goal) {
    return rules->wide_targets[state] == goal;
}

static size_t collect_leading_to(const GramRuleTables *rules, uint32_t state, uint32_t goal, GramByteSet *bytes) {
    size_t count = 0;
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++) {
        if (gram_rule_next(rules, state, byte) == goal) {
            gram_byte_set_add(bytes, byte);
            count++;
        }
    }
    return count;
}

/* Whether `closer` ends the match from `state`, but for a second one, as in SQL's "a""b". */
static bool closes(const GramRuleTables *rules, uint32_t state, uint8_t closer) {
    uint32_t next = gram_rule_next(rules, state, closer);
    for (unsigned byte = 0; byte <= GRAM_ASCII_COUNT; byte++)
        if (byte != closer && gram_rule_next(rules, next, (uint8_t)byte) != GRAM_DEAD_STATE)
            return false;
    return closer != '\\';
}

/* A byte that ends the match from `state`, or 0. Notes in the form if it can be doubled. */
static uint8_t closing_byte(const GramRuleTables *rules, uint32_t state, GramDelimiter *form) {
    for (uint8_t byte = '!'; byte < GRAM_ASCII_COUNT; byte++) {
        uint32_t next = gram_rule_next(rules, state, byte);
        if (rules->states[next].rule == GRAM_RULE_NONE || next == state || !closes(rules, state, byte))
            continue;
        form->has_sequels = !is_final(rules, next);
        if (form->has_sequels)
            gram_byte_set_add(&form->sequels, byte);
        return byte;
    }
    return 0;
}

/* Each of these fills in the rest of a form whose body loops in `body`, and returns whether the pattern is of that
 * sort. */

/* As in //[^\n]* */
static bool ends_with_line(const GramProofs *proofs, GramDelimiter *form, uint32_t body) {
    for (const char *at = "\r\n"; *at; at++) {
        uint32_t next = gram_rule_next(&proofs->language->rules, body, (uint8_t)*at);
        if (next != body && next != GRAM_DEAD_STATE)
            return false;
    }
    form->kind = plain_kind(&proofs->language->rules, body);
    return form->kind != NO_KIND;
}

/* As in "[^"]*" */
static bool ends_with_byte(const GramProofs *proofs, GramDelimiter *form, uint32_t body) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint8_t closer = closing_byte(rules, body, form);
    if (!closer)
        return false;
    form->closer = closer;
    form->closer_length = 1;
    form->kind = plain_kind(rules, gram_rule_next(rules, body, closer));
    return true;
}

/* As in a C comment, where the DFA waits in a second state after each star. */
static bool ends_with_two_bytes(const GramProofs *proofs, GramDelimiter *form, uint32_t body) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint8_t star = '!';
    while (star < '~' && gram_rule_next(rules, body, star) == body)
        star++;
    uint32_t waiting = gram_rule_next(rules, body, star);
    uint8_t slash = closing_byte(rules, waiting, form);
    if (!slash || star == '\\' || gram_rule_next(rules, waiting, star) != waiting ||
        gram_rule_next(rules, body, slash) != body)
        return false;

    GramByteSet back = {{0}};
    collect_leading_to(rules, waiting, body, &back);
    for (size_t row = 0; row < sizeof back.rows; row++)
        form->plain.rows[row] &= back.rows[row];
    gram_byte_set_add(&form->plain, star);
    form->escapes = (GramByteSet){{0}};
    form->wide = form->wide && wide_leads_to(rules, waiting, body);
    form->closer = star | (uint64_t)slash << 8;
    form->closer_length = 2;
    form->kind = plain_kind(rules, gram_rule_next(rules, waiting, slash));
    return true;
}

static bool read_pattern(const GramProofs *proofs, GramDelimiter *form, uint32_t body) {
    const GramRuleTables *rules = &proofs->language->rules;
    if (collect_leading_to(rules, body, body, &form->plain) < MIN_BODY_BYTES)
        return false;
    collect_leading_to(rules, gram_rule_next(rules, body, '\\'), body, &form->escapes);
    gram_byte_set_remove(&form->escapes, '\n'); /* The search counts no line end in an escape. */
    gram_byte_set_remove(&form->escapes, '\r');
    form->wide = wide_leads_to(rules, body, body);
    return ends_with_byte(proofs, form, body) || ends_with_line(proofs, form, body) ||
           ends_with_two_bytes(proofs, form, body);
}

/* Whether the rule does nothing but give its kind or skip; or, like Go's `...`, has a literal that is its raw content.
 */
static bool only_gives_content(const GramRuleTables *rules, const GramRule *rule) {
    return rule->quiet ||
           (rule->decode == GRAM_DECODE_RAW && !rule->skip && !rule->pop && rule->push == GRAM_RULE_NONE &&
            !rule->callback_name && !rules->callbacks[rule - rules->rules] && !rule->mark && !rule->until_line &&
            rule->error == GRAM_CODE_COUNT && rule->body == GRAM_TOKEN_EOF && !rule->trim_start && !rule->trim_end &&
            rule->kind != GRAM_TOKEN_KEYWORD && rule->kind != GRAM_TOKEN_SYMBOL);
}

static bool read_until(const GramProofs *proofs, GramDelimiter *form, uint32_t state) {
    const GramRuleTables *rules = &proofs->language->rules;
    const GramRule *rule = &rules->rules[rules->states[state].rule];
    const char *closer = rules->texts + rule->closer;
    size_t length = strlen(closer);
    if (rule->has_fence || !only_gives_content(rules, rule) || rule->kind >= NO_KIND || length > GRAM_KEY_SIZE ||
        !is_final(rules, state))
        return false;
    uint8_t last = (uint8_t)closer[length - 1];
    if (last <= ' ' || last == '\\' || last >= GRAM_ASCII_COUNT)
        return false;
    bool is_raw = rule->decode == GRAM_DECODE_RAW;
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++)
        if (byte != last && (byte >= ' ' || byte == '\n' || !is_raw || proofs->language->strings.control_characters))
            gram_byte_set_add(&form->plain, byte);
    form->wide = true;
    form->closer = gram_pack_text(closer, length);
    form->closer_length = (uint8_t)length;
    form->kind = (uint16_t)rule->kind;
    form->has_sequels = rule->suffix != 0;
    if (rule->suffix)
        form->sequels = gram_suffix_starts(proofs, rule->suffix);
    if (is_raw) {
        form->flags |= GRAM_FLAG_AS_STRING | GRAM_FLAG_RAW;
        form->value = form->opener_length | (uint32_t)length << 16;
    }
    return true;
}

/* Whether no built-in candidate can be longer than an opener. A name ends within one such as r" or x'. */
static bool beats_builtins(const GramLanguage *language, const char *opener, size_t length) {
    unsigned rivals = language->starts[(uint8_t)opener[0]];
    if (!gram_has_longer_text(&language->symbols.texts, opener, length))
        rivals &= ~GRAM_STARTS_SYMBOL;
    for (size_t i = 0; i < length && language->names.on; i++)
        if (!(language->classes[(uint8_t)opener[i]] & (GRAM_CLASS_WORD | GRAM_CLASS_NAME_START)))
            rivals &= ~GRAM_STARTS_NAME;
    return !rivals;
}

static bool leads_to(const GramProofs *proofs, uint32_t situation, const char *opener, size_t length, uint32_t goal) {
    GramFirstStates starts = gram_start_states(proofs, proofs->situations[situation].start, true);
    for (uint32_t i = 0; i < starts.count; i++) {
        uint32_t state = starts.states[i];
        for (size_t at = 0; at < length; at++)
            state = gram_rule_next(&proofs->language->rules, state, (uint8_t)opener[at]);
        if (state != goal)
            return false;
    }
    return true;
}

/* The rule that the form stands for. `state` is after its opener. */
static uint32_t rule_after_closer(const GramRuleTables *rules, const GramDelimiter *form, uint32_t state) {
    for (uint32_t i = 0; i < form->closer_length && !is_final(rules, state); i++)
        state = gram_rule_next(rules, state, (uint8_t)(form->closer >> 8 * i));
    return rules->states[state].rule;
}

bool gram_prove_rule_delimiter(GramProofs *proofs, const char *opener, size_t length, uint32_t state) {
    const GramRuleTables *rules = &proofs->language->rules;
    GramDelimiter form = {
        .opener = gram_pack_text(opener, length), .opener_length = (uint8_t)length, .flags = GRAM_FLAG_RULE};
    uint16_t rule = rules->states[state].rule;
    bool has_until = rule < rules->rule_count && rules->rules[rule].has_until;
    if (!(has_until ? read_until(proofs, &form, state) : read_pattern(proofs, &form, state)) || form.kind == NO_KIND)
        return false;
    uint32_t winner = rule_after_closer(rules, &form, state);
    GramMoves moves = {0};
    bool beats_them = beats_builtins(proofs->language, opener, length);
    for (uint32_t at = 1; at < proofs->situation_end; at++)
        if ((beats_them || !gram_has_builtins(proofs, at)) && leads_to(proofs, at, opener, length, state))
            moves.in[at] = gram_move_of_kind(proofs, at, form.kind);
    form.moves = gram_row_of(proofs, &moves);
    if (!form.moves)
        return false;
    gram_add_delimiter(proofs, form);
    proofs->proved_rules[winner] = true;
    return true;
}
