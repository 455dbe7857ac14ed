/* The last pass: works out which matches the vector path may take, one first byte at a time. */
#include <string.h>

#include "gram_scanners.h"
#include "passes.h"
#include "vector/proofs.h"

enum { SPACE_STARTS = GRAM_STARTS_BLANK | GRAM_STARTS_LINE_END };

/* The sets. */

static bool has_builtin_words(const GramLanguage *language) {
    return language->names.on || language->numbers.on || language->strings.on || language->keywords.texts.count > 0;
}

static void choose_sets(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        if (language->starts[byte] & SPACE_STARTS && !gram_may_give_newline(language, byte))
            gram_byte_set_add(&proofs->space, byte);
        if (language->classes[byte] & GRAM_CLASS_WORD)
            gram_byte_set_add(&proofs->word, byte);
    }
    if (language->rules.rule_count > 0) {
        gram_prove_rule_spaces(proofs);
        if (!has_builtin_words(language))
            proofs->word = gram_rule_word_bytes(proofs);
    }
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        bool is_space = gram_byte_set_has(&proofs->space, byte);
        bool is_rare = byte <= ' ' || byte == '\\' || language->classes[byte] & GRAM_CLASS_QUOTE;
        /* A line end that may give a NEWLINE is a token that is never proved. As a rare byte it would spoil a word. */
        if (is_space || !is_rare || gram_may_give_newline(language, byte))
            gram_byte_set_add(&proofs->common, byte);
        if (is_rare) /* A word then ends at a stop wherever a name could go on. */
            gram_byte_set_remove(&proofs->word, byte);
        if (gram_is_digit(byte) && gram_byte_set_has(&proofs->word, byte))
            gram_byte_set_add(&proofs->digit, byte);
    }
}

static void hold_text_together(GramProofs *proofs, const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; at[0] && at[1]; at++)
        gram_hold_together(proofs, at[0], at[1]);
}

static void hold_texts_together(GramProofs *proofs, const GramTextList *texts) {
    for (uint32_t i = 0; i < texts->count; i++)
        hold_text_together(proofs, gram_text(texts, i));
}

/* After this, a built-in match can reach past a cut only if it is a comment or a string. */
static void hold_markers_together(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    hold_texts_together(proofs, &language->symbols.texts);
    hold_texts_together(proofs, &language->comments.openers);
    if (!language->names.on) {
        hold_texts_together(proofs, &language->keywords.texts);
        hold_texts_together(proofs, &language->keywords.spellings);
    }
    if (language->numbers.on) {
        gram_byte_set_add(&proofs->numeric, '.');
        if (language->numbers.separator == '\'')
            gram_byte_set_add(&proofs->numeric, '\'');
    }
    if (language->numbers.on && language->numbers.minus) {
        gram_byte_set_add(&proofs->numeric, '-');
        if (language->starts['.'] & GRAM_STARTS_NUMBER)
            hold_text_together(proofs, "-.");
    }
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT && language->splices; byte++)
        if (gram_byte_set_has(&proofs->first, byte) || gram_byte_set_has(&proofs->numeric, byte))
            gram_hold_together(proofs, byte, '\\');
}

/* The built-in scanners. */

/* Enters a text with the token that the exact scanner makes of it, if that is all of it and of this kind. */
static void enter_as_scanned(GramProofs *proofs, const char *text, uint32_t kind) {
    size_t length = strlen(text);
    uint8_t first = (uint8_t)text[0];
    const GramLanguage *language = proofs->language;
    if (length > GRAM_KEY_SIZE || gram_pack_text(text, length) & GRAM_EACH_BYTE(0x80) ||
        language->starts[first] & GRAM_STARTS_CONTINUATION || gram_first_state(&language->rules, first))
        return;
    GramLexer lexer;
    GramToken match;
    gram_lexer_init(&lexer, language, text, length, gram_diag_null_sink());
    if (!gram_step(&lexer, &match) || match.length != length || match.kind != kind)
        return;
    int32_t brackets = kind == GRAM_TOKEN_SYMBOL && language->layout.on ? language->symbols.brackets[match.value] : 0;
    gram_enter_word(proofs, text, length, (GramMeaning){kind, 0, match.value, brackets});
}

static void enter_all_as_scanned(GramProofs *proofs, const GramTextList *texts, uint32_t kind) {
    for (uint32_t i = 0; i < texts->count; i++)
        enter_as_scanned(proofs, gram_text(texts, i), kind);
}

/* Makes IDENT the default of each name, where the table can hold the keywords that are the exceptions. */
static void prove_names(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    const GramTextList *keywords = &language->keywords.texts;
    bool by_table = !language->keywords.ignore_case && keywords->count < GRAM_MAX_VECTOR_WORDS;
    for (uint8_t first = 0; first < GRAM_ASCII_COUNT; first++) {
        if ((language->starts[first] & ~GRAM_STARTS_STRING) == GRAM_STARTS_NAME &&
            gram_byte_set_has(&proofs->word, first) && gram_rules_leave_words(proofs, first)) {
            gram_byte_set_add(&proofs->tables->names, first);
            proofs->defaults[first].kind = by_table ? GRAM_TOKEN_IDENT : GRAM_UNPROVED;
        }
    }
    for (uint32_t id = 0; id < keywords->count && by_table; id++) {
        const char *text = gram_text(keywords, id);
        size_t length = strlen(text);
        if (gram_byte_set_has(&proofs->tables->names, (uint8_t)text[0]) &&
            !(gram_pack_text(text, length) & GRAM_EACH_BYTE(0x80)))
            gram_enter_word(proofs, text, length, (GramMeaning){GRAM_TOKEN_KEYWORD, 0, id, 0});
    }
}

static void prove_numbers(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    for (int first = '1'; first <= '9'; first++)
        if (language->starts[first] == GRAM_STARTS_NUMBER && !gram_first_state(&language->rules, first))
            proofs->defaults[first].kind = GRAM_TOKEN_NUMBER;
    if (language->starts['0'] == GRAM_STARTS_NUMBER)
        enter_as_scanned(proofs, "0", GRAM_TOKEN_NUMBER);
}

static void prove_builtin_words(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    if (language->names.on)
        prove_names(proofs);
    else if (!language->keywords.ignore_case)
        enter_all_as_scanned(proofs, &language->keywords.texts, GRAM_TOKEN_KEYWORD);
    prove_numbers(proofs);
    enter_all_as_scanned(proofs, &language->symbols.texts, GRAM_TOKEN_SYMBOL);
}

/* One first byte. */

static void prove_first_byte(GramProofs *proofs, uint8_t first) {
    GramVectorTables *tables = proofs->tables;
    if (gram_byte_set_has(&proofs->space, first)) {
        gram_byte_set_add(&tables->insignificant, first);
    } else if (!gram_first_state(&proofs->language->rules, first)) {
        gram_prove_comments(proofs, first);
        gram_prove_strings(proofs, first);
    } else if (!proofs->language->starts[first] && first != '\0' && first != '\\') {
        gram_prove_rule_tokens(proofs, first);
    }
    tables->delimiters_before[first + 1] = (uint8_t)tables->delimiter_count;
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
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        for (unsigned role = role_of(proofs, byte), bit = 0; bit < GRAM_ROLE_BITS; bit++)
            if (role >> bit & 1)
                gram_byte_set_add(&proofs->tables->roles[bit], byte);
}

/* A run takes line ends and indents itself, so no rule may match them. */
static bool suits_layout(const GramProofs *proofs) {
    if (!(proofs->language->line_ends & GRAM_ENDS_CRLF))
        return false;
    for (const char *at = " \r\n"; *at; at++)
        if (!proofs->language->starts[(uint8_t)*at] || !gram_byte_set_has(&proofs->space, (uint8_t)*at))
            return false;
    return !gram_first_state(&proofs->language->rules, '\r') && !gram_first_state(&proofs->language->rules, '\n');
}

void gram_compile_vector(GramCompiler *compiler) {
    GramVectorTables *tables = &compiler->language->vector;
    GramProofs proofs = {.compiler = compiler, .language = compiler->language, .tables = tables};
    tables->on = true;
    choose_sets(&proofs);
    if (proofs.language->layout.on && !suits_layout(&proofs)) {
        *tables = (GramVectorTables){0};
        return;
    }

    hold_markers_together(&proofs);
    prove_builtin_words(&proofs);
    proofs.delimiters = gram_scratch(compiler, GRAM_MAX_DELIMITERS, sizeof *proofs.delimiters);
    for (uint8_t first = 0; first < GRAM_ASCII_COUNT; first++)
        prove_first_byte(&proofs, first);

    tables->delimiters = gram_keep_copy(compiler, proofs.delimiters, tables->delimiter_count, sizeof(GramDelimiter));
    write_roles(&proofs);
    gram_hash_words(&proofs);
}
