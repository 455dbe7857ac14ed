/* Finds delimited text in the rules' DFA: `until`, and patterns for a string or a comment. */
#include <string.h>

#include "gram_reader.h"
#include "vector/proofs.h"

enum { MIN_BODY_BYTES = 32 }; /* A state that loops on fewer is no body. */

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

/* A byte that ends the match from `state`, or 0. */
static uint8_t closing_byte(const GramRuleTables *rules, uint32_t state) {
    for (uint8_t byte = '!'; byte < GRAM_ASCII_COUNT; byte++) {
        uint32_t next = gram_rule_next(rules, state, byte);
        if (byte != '\\' && rules->states[next].rule != GRAM_RULE_NONE && is_final(rules, next))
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
    form->kind = gram_plain_kind(proofs, body);
    return form->kind != GRAM_UNPROVED;
}

/* As in "[^"]*" */
static bool ends_with_byte(const GramProofs *proofs, GramDelimiter *form, uint32_t body) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint8_t closer = closing_byte(rules, body);
    if (!closer)
        return false;
    form->closer = closer;
    form->closer_length = 1;
    form->kind = gram_plain_kind(proofs, gram_rule_next(rules, body, closer));
    return true;
}

/* As in a C comment, where the DFA waits in a second state after each star. */
static bool ends_with_two_bytes(const GramProofs *proofs, GramDelimiter *form, uint32_t body) {
    const GramRuleTables *rules = &proofs->language->rules;
    uint8_t star = '!';
    while (star < '~' && gram_rule_next(rules, body, star) == body)
        star++;
    uint32_t waiting = gram_rule_next(rules, body, star);
    uint8_t slash = closing_byte(rules, waiting);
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
    form->kind = gram_plain_kind(proofs, gram_rule_next(rules, waiting, slash));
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

static bool read_until(const GramRuleTables *rules, GramDelimiter *form, uint32_t state) {
    const GramRule *rule = &rules->rules[rules->states[state].rule];
    const char *closer = rules->texts + rule->closer;
    size_t length = strlen(closer);
    if (rule->has_fence || !rule->quiet || rule->kind >= GRAM_NO_TOKEN || length > GRAM_KEY_SIZE ||
        !is_final(rules, state))
        return false;
    uint8_t last = (uint8_t)closer[length - 1];
    if (last <= ' ' || last == '\\' || last >= GRAM_ASCII_COUNT)
        return false;
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++)
        if (byte != last)
            gram_byte_set_add(&form->plain, byte);
    form->wide = true;
    form->closer = gram_pack_text(closer, length);
    form->closer_length = (uint8_t)length;
    form->kind = rule->skip ? GRAM_NO_TOKEN : (uint16_t)rule->kind;
    return true;
}

bool gram_prove_rule_delimiter(GramProofs *proofs, const char *opener, size_t length, uint32_t state) {
    const GramRuleTables *rules = &proofs->language->rules;
    GramDelimiter form = {
        .opener = gram_pack_text(opener, length), .opener_length = (uint8_t)length, .flags = GRAM_FLAG_RULE};
    uint16_t rule = rules->states[state].rule;
    bool has_until = rule < rules->rule_count && rules->rules[rule].has_until;
    if (!(has_until ? read_until(rules, &form, state) : read_pattern(proofs, &form, state)))
        return false;
    gram_add_delimiter(proofs, &form);
    return true;
}
