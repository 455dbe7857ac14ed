/* The last pass: works out which matches the vector path may take. proofs.h has a map of its parts. */
#include <string.h>

#include "gram_reader.h"
#include "passes.h"
#include "vector/proofs.h"

static bool has_builtin_words(const GramLanguage *language) {
    return language->names.on || language->numbers.on || language->strings.on || language->keywords.texts.count > 0;
}

static void choose_sets(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (language->classes[byte] & GRAM_CLASS_WORD)
            gram_byte_set_add(&proofs->word, byte);
    if (language->rules.rule_count > 0 && !has_builtin_words(language))
        proofs->word = gram_rule_word_bytes(proofs);
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        bool is_rare = byte <= ' ' || byte == 0x7F || byte == '\\' || language->classes[byte] & GRAM_CLASS_QUOTE;
        if (!is_rare || gram_byte_set_has(&proofs->space, byte))
            gram_byte_set_add(&proofs->common, byte);
        if (is_rare) /* A word then ends at a stop wherever a name could go on. */
            gram_byte_set_remove(&proofs->word, byte);
        if (gram_is_digit(byte) && gram_byte_set_has(&proofs->word, byte))
            gram_byte_set_add(&proofs->digit, byte);
    }
}

/* Whether a rule such as `\bif` starts differently after a word. */
static bool heeds_word_boundaries(const GramRuleTables *rules) {
    for (size_t start = 0; start < rules->start_count; start++) {
        const uint16_t *states = rules->start_states + start * GRAM_BEFORE_COUNT;
        if (states[GRAM_BEFORE_WORD] != states[GRAM_BEFORE_OTHER])
            return true;
    }
    return false;
}

/* Whether the masks never cut within what `\w+` matches. */
static bool keeps_words_whole(const GramProofs *proofs) {
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_before_ascii(byte) == GRAM_BEFORE_WORD && !gram_byte_set_has(&proofs->word, byte))
            return false;
    return true;
}

static bool has_symbol_with_digit(const GramTextList *symbols, uint8_t first) {
    for (uint32_t i = 0; i < symbols->count; i++)
        if ((uint8_t)*gram_text(symbols, i) == first && strpbrk(gram_text(symbols, i), "0123456789"))
            return true;
    return false;
}

/* A string is no rival to a name, since the masks propose no word that a quote follows. Nor is one blank. A symbol is
 * none to a number such as .5, unless it holds a digit. */
static uint8_t scanner_of(const GramProofs *proofs, uint8_t first) {
    const GramLanguage *language = proofs->language;
    unsigned starts = language->starts[first];
    if (language->names.on &&
        (starts & ~(GRAM_STARTS_STRING | GRAM_STARTS_BLANK | GRAM_STARTS_LINE_END)) == GRAM_STARTS_NAME)
        return first >= GRAM_ASCII_COUNT || gram_byte_set_has(&proofs->word, first) ? GRAM_STARTS_NAME : 0;
    bool is_number = (starts & ~GRAM_STARTS_SYMBOL) == GRAM_STARTS_NUMBER;
    return is_number && !has_symbol_with_digit(&language->symbols.texts, first) ? GRAM_STARTS_NUMBER : 0;
}

static unsigned role_of(const GramProofs *proofs, uint8_t byte) {
    unsigned second = gram_byte_set_has(&proofs->second, byte) ? GRAM_ROLE_SECOND : 0;
    if (gram_byte_set_has(&proofs->space, byte))
        return byte == '\n' ? GRAM_ROLE_FEED : byte == '\r' ? GRAM_ROLE_RETURN : GRAM_ROLE_BLANK;
    if (gram_byte_set_has(&proofs->word, byte))
        return gram_byte_set_has(&proofs->digit, byte) ? GRAM_ROLE_DIGIT : GRAM_ROLE_LETTER;
    if (!gram_byte_set_has(&proofs->common, byte))
        return GRAM_ROLE_RARE | second;
    if (gram_byte_set_has(&proofs->numeric, byte))
        return GRAM_ROLE_NUMERIC;
    return GRAM_ROLE_SYMBOL | second | (gram_byte_set_has(&proofs->first, byte) ? GRAM_ROLE_FIRST : 0);
}

static void write_roles(const GramProofs *proofs) {
    GramVectorTables *tables = proofs->tables;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        unsigned role = role_of(proofs, byte);
        for (unsigned bit = 0; bit < GRAM_ROLE_BITS; bit++)
            if (role >> bit & 1)
                gram_byte_set_add(&tables->roles[bit], byte);
        if (role >= GRAM_ROLE_NUMERIC && role < GRAM_ROLE_LETTER)
            gram_byte_set_add(&tables->symbols, byte);
        if (gram_byte_set_has(&proofs->space, byte))
            gram_byte_set_add(&tables->insignificant, byte);
    }
    tables->bonds = gram_keep_copy(proofs->compiler, proofs->bonds, GRAM_ASCII_COUNT, sizeof *proofs->bonds);
}

static void prove(GramProofs *proofs) {
    GramVectorTables *tables = proofs->tables;
    choose_sets(proofs);
    tables->starts_at_words = heeds_word_boundaries(&proofs->language->rules) && keeps_words_whole(proofs);
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++)
        tables->scanners[byte] = scanner_of(proofs, (uint8_t)byte);
    gram_row_of(proofs, &(GramMoves){0});
    gram_prepare_verdicts(proofs);
    gram_hold_markers_together(proofs);
    gram_hold_rules_together(proofs);

    proofs->delimiters = gram_scratch(proofs->compiler, GRAM_MAX_DELIMITERS, sizeof *proofs->delimiters);
    for (uint8_t first = 0; first < GRAM_ASCII_COUNT; first++) {
        gram_prove_comments(proofs, first);
        gram_prove_strings(proofs, first);
        gram_walk_rules(proofs, first);
        gram_finish_delimiters(proofs, first);
    }
    tables->delimiters =
        gram_keep_copy(proofs->compiler, proofs->delimiters, tables->delimiter_count, sizeof(GramDelimiter));

    gram_prove_meanings(proofs);
    gram_hash_words(proofs);
    gram_keep_situations(proofs);
    write_roles(proofs);
    tables->on = true;
}

void gram_compile_vector(GramCompiler *compiler) {
    GramLanguage *language = compiler->language;
    GramProofs *proofs = gram_scratch(compiler, 1, sizeof *proofs);
    proofs->compiler = compiler;
    proofs->language = language;
    proofs->tables = &language->vector;
    proofs->situation_end = 1;
    proofs->inert = *language;
    proofs->inert.rules.callbacks =
        (const GramCallback *)gram_scratch(compiler, language->rules.rule_count, sizeof(GramCallback));
    proofs->tables->rule_count = language->rules.rule_count;
    proofs->tables->proved_rules = proofs->proved_rules = gram_keep(compiler, language->rules.rule_count, sizeof(bool));
    gram_prove_spacing(proofs);
    if (proofs->situation_end > 1)
        prove(proofs);
}
