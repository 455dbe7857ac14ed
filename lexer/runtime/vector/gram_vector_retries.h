/* Other ways to prove the token at which the inner loop left off. Each costs a wrong branch, but keeps the block. Part
 * of gram_vector_run.h. */
#ifndef GRAM_VECTOR_RETRIES_H
#define GRAM_VECTOR_RETRIES_H

#include "gram_rule_scan.h"
#include "gram_rules.h"
#include "gram_scanners.h"
#include "gram_vector_tokens.h"

/* A second look at the table. */

/* The meaning that holds here, for a word that is long or has several; or NULL. */
INLINE const GramMeaning *look_further(const Cursor *cursor, const uint8_t *text, uint64_t length) {
    const GramVectorTables *tables = cursor->tables;
    const GramWord *unlisted = &tables->words[text[0]];
    uint64_t key = gram_load_word(text) | gram_key_padding[length] | unlisted->ending, ending = 0;
    if (length > GRAM_KEY_SIZE && length <= 2 * GRAM_KEY_SIZE)
        ending = gram_load_word(text + length - GRAM_KEY_SIZE) | unlisted->ending;
    bool is_listed = false;
    for (const GramWord *word = word_at(tables->words, tables->slots[gram_vector_slot(tables, key)]); word->key == key;
         word++) {
        is_listed |= word->ending == ending;
        if (word->ending == ending && gram_move_holds(move_here(cursor, word->meaning.moves)))
            return &word->meaning;
    }
    return is_listed || !gram_move_holds(move_here(cursor, unlisted->meaning.moves)) ? NULL : &unlisted->meaning;
}

/* Whether the lexer can do what a token does with nothing to report, such as a pop when no mode is open. */
INLINE bool can_take(const GramLexer *lexer, const GramMeaning *meaning, const GramMove *move) {
    uint32_t open = lexer->modes.count;
    return (int64_t)lexer->layout.brackets + meaning->brackets >= 0 &&
           (move->effects & GRAM_POPS ? open > 0 : open < GRAM_MAX_MODE_DEPTH);
}

/* Returns whether the run can go on in the new situation. */
INLINE bool take_effects(Cursor *cursor, const GramMove *move, const GramToken *token) {
    GramLexer *lexer = cursor->lexer;
    if (move->effects & GRAM_COUNTS_DEPTH)
        gram_count_depth(lexer, token->value);
    if (move->effects & GRAM_POPS)
        gram_pop_mode(&lexer->modes);
    if (move->effects & GRAM_PUSHES) {
        if (lexer->modes.count == 0)
            lexer->open_mode = gram_extent_of(token);
        gram_push_mode(&lexer->modes, move->push);
    }
    lexer->last = move->last;
    return enter_situation(cursor);
}

INLINE bool give_word(Cursor *cursor, Cuts *cuts, const uint8_t *text) {
    Proposal it = propose(cuts);
    const GramMeaning *meaning = look_further(cursor, text + it.start, it.length);
    const GramMove *move = meaning ? move_here(cursor, meaning->moves) : NULL;
    if (!meaning || !can_take(cursor->lexer, meaning, move))
        return false;
    GramToken *token = cursor->out;
    give(token, meaning, cursor->at, cuts, it);
    cursor->out = token_at(token, move->size);
    cursor->lexer->layout.brackets += (uint32_t)meaning->brackets;
    cursor->situation = move->situation;
    if (move->effects && !take_effects(cursor, move, token))
        *cuts = (Cuts){.feeds = cuts->feeds, .length = (uint32_t)(it.start + it.length), .stopped = true};
    return true;
}

/* A second cut. */

/* Cuts symbols apart that the masks have joined for nothing, such as the = and - of `x=-1`. */
INLINE bool split_symbols(const Cursor *cursor, Cuts *cuts, const uint8_t *text) {
    Proposal it = propose(cuts);
    if (!gram_byte_set_has(&cursor->tables->symbols, text[it.start]))
        return false;
    for (uint64_t at = it.start + 1; at < it.start + it.length && !gram_is_digit(text[at]); at++) {
        if (!gram_byte_set_has(&cursor->tables->bonds[text[at - 1]], text[at])) {
            cuts->starts |= UINT64_C(1) << at;
            cuts->ends |= UINT64_C(1) << at;
            return true;
        }
    }
    return false;
}

/* The exact scanner's own functions. */

enum { NO_RULE = GRAM_RULE_NONE, UNKNOWN_RULE = GRAM_RULE_NONE + 1 };

/* The best rule at `offset`, as far as one block shows it. The length is 0 if there is no rule, or none is known. */
INLINE GramRuleMatch match_rules(const Cursor *cursor, uint32_t offset) {
    const GramLexer *lexer = cursor->lexer;
    const GramRuleTables *rules = &lexer->language->rules;
    if (rules->rule_count == 0)
        return (GramRuleMatch){0, NO_RULE};
    store_last_token(cursor);
    GramPlace start = {gram_start_state(lexer, gram_current_start(lexer), offset), offset};
    uint32_t limit = lexer->length - offset > GRAM_BLOCK_SIZE ? offset + GRAM_BLOCK_SIZE : lexer->length;
    GramScan scan = gram_scan_rules_to(rules, lexer->source, lexer->length, limit, (GramScan){start, start});
    uint32_t length = scan.matched.offset - offset, rule = length ? rules->states[scan.matched.state].rule : NO_RULE;
    if (scan.now.state != GRAM_DEAD_STATE || scan.now.offset == lexer->length || gram_is_decision(rules, rule))
        return (GramRuleMatch){0, UNKNOWN_RULE};
    return (GramRuleMatch){length, rule};
}

/* A match that is just the proposed word, such as that of `[a-z]+`, which takes some words whole and others not. */
INLINE bool give_match(Cursor *cursor, Cuts *cuts, const GramRule *rule) {
    if (!rule->plain || rule->skip || rule->kind == GRAM_TOKEN_COMMENT)
        return false;
    give(cursor->out++, &(GramMeaning){.kind = rule->kind, .flags = GRAM_FLAG_RULE}, cursor->at, cuts, propose(cuts));
    follow_token(cursor, rule->kind, 0);
    return true;
}

/* Drops the cuts within a token that ends at `end`. If the masks were wrong about that, the block ends there. */
INLINE void cut_at(Cuts *cuts, uint64_t ends, uint64_t start, uint64_t end) {
    if (SELDOM(end >= GRAM_BLOCK_SIZE || !(ends >> end & 1))) {
        *cuts = (Cuts){.feeds = bits_below(cuts->feeds, start), .length = (uint32_t)end};
        return;
    }
    uint64_t rest = UINT64_MAX << end;
    cuts->starts &= rest;
    cuts->ends &= rest << 1;
    cuts->unusual &= rest;
}

INLINE bool give_number(Cursor *cursor, Cuts *cuts) {
    Proposal it = {.start = lowest_bit(cuts->starts)};
    const uint8_t *start = cursor->lexer->source + cursor->at.offset + it.start;
    GramReader reader = gram_reader(cursor->lexer);
    GramLexeme number = gram_no_lexeme(start);
    gram_scan_number(&reader, start, &number);
    if (number.kind != GRAM_TOKEN_NUMBER || number.code != GRAM_NO_CODE || reader.irregular || reader.hit_end)
        return false;
    uint64_t ends = cuts->ends;
    it.length = (uint64_t)(number.end - start);
    give(cursor->out++, &(GramMeaning){.kind = GRAM_TOKEN_NUMBER, .flags = number.flags}, cursor->at, cuts, it);
    follow_token(cursor, GRAM_TOKEN_NUMBER, 0);
    cut_at(cuts, ends, it.start, it.start + it.length);
    return true;
}

/* Makes the block start `count` bytes later. */
INLINE void shift_block(Cursor *cursor, Cuts *cuts, uint32_t count) {
    cursor->at = moved(cursor->at, count, cuts->feeds);
    cuts->starts >>= count;
    cuts->ends >>= count;
    cuts->unusual >>= count;
    cuts->fractions >>= count;
    cuts->feeds >>= count;
    cuts->length -= count;
}

/* A name such as `größe`, or one that the table has no room for. */
INLINE bool give_name(Cursor *cursor, Cuts *cuts, const uint8_t *text) {
    Proposal it = propose(cuts);
    const uint8_t *start = cursor->lexer->source + cursor->at.offset + it.start;
    GramReader reader = gram_reader(cursor->lexer);
    GramLexeme name = gram_no_lexeme(start);
    gram_scan_name(&reader, start, &name);
    if (name.end != start + it.length || reader.hit_end)
        return false;
    if (reader.language->line_ends & GRAM_ENDS_WIDE && gram_find_line_end(&reader, start, name.end))
        return false; /* A name may hold U+2028, where that ends a line too. */
    give(cursor->out++, &(GramMeaning){.kind = name.kind, .value = name.value}, cursor->at, cuts, it);
    follow_token(cursor, name.kind, name.value);

    /* Columns are counted from the block's start as if all were ASCII, so the block must start after the name. */
    Block block = load_block(text);
    uint64_t trails = bits_below(bytes_from(block, 0x80) & ~bytes_from(block, 0xC0), it.start + it.length);
    shift_block(cursor, cuts, (uint32_t)(it.start + it.length));
    cursor->at.origin += reader.language->encoding == GRAM_ENCODING_UTF8 ? count_bits(trails) : 0;
    return true;
}

/* Settles a word or a number between its scanner and the rules. */
INLINE bool give_scanned(Cursor *cursor, Cuts *cuts, const uint8_t *text, bool is_unusual) {
    Proposal it = propose(cuts);
    uint8_t scanner = cursor->tables->scanners[text[it.start]];
    if (!scanner || !gram_mode_has_builtins(cursor->lexer))
        return false;
    GramRuleMatch match = match_rules(cursor, cursor->at.offset + (uint32_t)it.start);
    if (match.rule != NO_RULE) {
        const GramRule *rules = cursor->lexer->language->rules.rules;
        if (match.rule == UNKNOWN_RULE || scanner != GRAM_STARTS_NAME || match.length > it.length)
            return false;
        if (match.length == it.length)
            return !is_unusual && give_match(cursor, cuts, &rules[match.rule]);
        if (rules[match.rule].preempt)
            return false;
    }
    return scanner == GRAM_STARTS_NUMBER ? give_number(cursor, cuts) : give_name(cursor, cuts, text);
}

INLINE bool retry(Cursor *cursor, Cuts *cuts, const uint8_t *text) {
    uint32_t end = lowest_bit(cuts->ends);
    bool is_unusual = bits_below(cuts->unusual, end) != 0 || cuts->fractions >> end & 1;
    if ((!is_unusual && give_word(cursor, cuts, text)) || give_scanned(cursor, cuts, text, is_unusual))
        return true;
    /* One more token must fit. */
    return room(cursor) > count_bits(cuts->ends) && split_symbols(cursor, cuts, text);
}

#endif
