/* The forms of built-in comments and strings that the vector path can search for. */
#include <string.h>

#include "gram_escapes.h"
#include "vector/proofs.h"

enum { MAX_RIVALS = 8 };

static bool is_significant(const GramDelimiter *form) {
    return form->kind != GRAM_TOKEN_EOF && form->kind != GRAM_TOKEN_COMMENT;
}

/* Keeps those of one first byte sorted. */
void gram_add_delimiter(GramProofs *proofs, GramDelimiter form) {
    GramVectorTables *tables = proofs->tables;
    uint8_t first = (uint8_t)form.opener;
    if (tables->delimiter_count == GRAM_MAX_DELIMITERS)
        return;
    uint32_t at = tables->delimiter_count++;
    for (; at > tables->delimiters_before[first] && proofs->delimiters[at - 1].opener_length < form.opener_length; at--)
        proofs->delimiters[at] = proofs->delimiters[at - 1];
    proofs->delimiters[at] = form;

    if (form.moves && !is_significant(&form))
        gram_byte_set_add(&tables->insignificant, first);
    if (form.opener_length > 1 && first == '/') /* Few tokens but comments start like this. */
        tables->opener = first;
}

/* Pairs. */

/* The masks stop after a closing quote only at a word or a rare byte. */
static bool masks_see_sequels(const GramProofs *proofs, const GramDelimiter *form) {
    GramByteSet others = gram_byte_set_without(proofs->common, &proofs->word);
    GramByteSet rest = gram_byte_set_without(others, &form->sequels);
    return memcmp(&rest, &others, sizeof rest) == 0;
}

static void make_pair(GramProofs *proofs, GramDelimiter *form) {
    uint8_t quote = (uint8_t)form->opener;
    form->is_pair = true;
    form->paired = form->plain;
    gram_byte_set_remove(&form->paired, '\n');
    gram_byte_set_remove(&form->paired, '\r');
    gram_byte_set_add(&form->paired, quote);
    proofs->defaults[quote].meaning =
        (GramMeaning){.kind = form->kind, .flags = form->flags, .value = form->value, .moves = form->moves};
}

void gram_finish_delimiters(GramProofs *proofs, uint8_t first) {
    GramVectorTables *tables = proofs->tables;
    if (tables->delimiter_count == GRAM_MAX_DELIMITERS) /* One that is left out may have hidden another. */
        tables->delimiter_count = tables->delimiters_before[first];
    tables->delimiters_before[first + 1] = (uint8_t)tables->delimiter_count;

    const char quotes[] = {(char)first, (char)first, (char)first};
    bool can_pair = !gram_byte_set_has(&proofs->word, first);
    for (uint32_t i = tables->delimiters_before[first]; i < tables->delimiter_count && can_pair; i++) {
        GramDelimiter *form = &proofs->delimiters[i];
        if (form->opener_length > 1) { /* The masks would take """ or '' for an empty string. */
            can_pair = (uint8_t)(form->opener >> 8) == first;
            if (can_pair && form->opener != gram_pack_text(quotes, 3))
                gram_enter_word(proofs, quotes, 2, (GramMeaning){0});
        } else if (form->moves) {
            gram_byte_set_remove(&proofs->common, first);
            if (form->closer_length == 1 && form->closer == first && is_significant(form) &&
                masks_see_sequels(proofs, form))
                make_pair(proofs, form);
            can_pair = false;
        }
    }
}

/* Rules that compete. */

/* An opener that is too long is cut short. */
static GramDelimiter unproved_form(const char *opener) {
    size_t length = strlen(opener);
    return (GramDelimiter){.opener = gram_pack_text(opener, length),
                           .opener_length = (uint8_t)(length < GRAM_KEY_SIZE ? length : GRAM_KEY_SIZE)};
}

/* Whether the rules lose to the form from `state` on, unless one of the `rivals` that this adds follows its opener. So
 * Lua's -- is a line comment but for --[. */
static bool beats_rules(const GramProofs *proofs, const GramDelimiter *form, uint32_t state, GramByteSet *rivals) {
    const GramRuleTables *rules = &proofs->language->rules;
    for (uint32_t i = 0; i < form->opener_length; i++)
        if (gram_may_preempt(proofs, state = gram_rule_next(rules, state, (uint8_t)(form->opener >> 8 * i))))
            return false;
    if (state == GRAM_DEAD_STATE)
        return true;
    GramByteSet more = *rivals;
    size_t count = 0;
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++) {
        if (gram_rule_next(rules, state, byte) != GRAM_DEAD_STATE) {
            gram_byte_set_add(&more, byte);
            count++;
        }
    }
    if (count > MAX_RIVALS || form->opener_length == GRAM_KEY_SIZE || rules->states[state].rule != GRAM_RULE_NONE ||
        gram_rule_next(rules, state, GRAM_ASCII_COUNT) != GRAM_DEAD_STATE)
        return false;
    *rivals = more;
    return true;
}

static void add_builtin_form(GramProofs *proofs, GramDelimiter form) {
    GramMoves moves = {0};
    GramByteSet rivals = {{0}};
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        bool wins = gram_has_builtins(proofs, at);
        if (proofs->language->rules.rule_count > 0) {
            GramFirstStates starts = gram_start_states(proofs, proofs->situations[at].start, true);
            for (uint32_t i = 0; i < starts.count; i++)
                wins = wins && beats_rules(proofs, &form, starts.states[i], &rivals);
        }
        if (wins)
            moves.in[at] = gram_move_of_kind(proofs, at, form.kind);
    }
    form.moves = gram_row_of(proofs, &moves);
    gram_add_delimiter(proofs, form);
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_byte_set_has(&rivals, byte))
            gram_add_delimiter(proofs, (GramDelimiter){.opener = form.opener | (uint64_t)byte << 8 * form.opener_length,
                                                       .opener_length = form.opener_length + 1});
}

/* LF, or the CR of a CRLF where that is one line end. */
static bool starts_line_end(const GramLanguage *language, uint8_t byte) {
    return byte == '\n' || (byte == '\r' && language->line_ends & GRAM_ENDS_CRLF);
}

/* Comments. */

static bool is_short_ascii(const char *marker) {
    size_t length = strlen(marker);
    return length < GRAM_KEY_SIZE && !(gram_pack_text(marker, length) & GRAM_EACH_BYTE(0x80)) && !strchr(marker, '\\');
}

bool gram_has_longer_text(const GramTextList *texts, const char *start, size_t length) {
    for (uint32_t i = 0; i < texts->count; i++)
        if (strncmp(gram_text(texts, i), start, length) == 0 && gram_text(texts, i)[length] != '\0')
            return true;
    return false;
}

/* Whether no other built-in candidate can be longer. A line comment covers any symbol that starts with its opener. */
static bool comment_wins(const GramLanguage *language, const char *opener, const char *closer) {
    unsigned rivals = language->starts[(uint8_t)*opener] & ~(GRAM_STARTS_COMMENT | GRAM_STARTS_SYMBOL);
    if (opener[1] != '\0' && opener[1] != '.' && !gram_is_digit((uint8_t)opener[1]) && !gram_is_digit((uint8_t)*opener))
        rivals &= ~GRAM_STARTS_NUMBER; /* -- starts no negative number. */
    return !rivals && !(*closer && gram_has_longer_text(&language->symbols.texts, opener, strlen(opener))) &&
           !(language->splices && gram_has_longer_text(&language->comments.openers, opener, strlen(opener)));
}

static void prove_comment(GramProofs *proofs, const char *opener, const char *closer) {
    const GramLanguage *language = proofs->language;
    GramDelimiter form = unproved_form(opener);
    if (!is_short_ascii(opener) || !is_short_ascii(closer) || !comment_wins(language, opener, closer)) {
        gram_add_delimiter(proofs, form);
        return;
    }
    form.kind = language->comments.keep ? GRAM_TOKEN_COMMENT : GRAM_TOKEN_EOF;
    form.closer_length = (uint8_t)strlen(closer);
    form.closer = gram_pack_text(closer, form.closer_length);
    form.nests = *closer && language->comments.nested;
    form.ends_lines = *closer && language->context.newline_after;
    form.wide = true;
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++) {
        bool may_close = *closer ? byte == (uint8_t)closer[form.closer_length - 1] : starts_line_end(language, byte);
        if (may_close || (form.nests && byte == (uint8_t)*opener) || (byte == '\\' && language->splices))
            continue;
        gram_byte_set_add(&form.plain, byte);
        if (byte > ' ' && !strchr(closer, byte)) /* So the backslash starts no splice, and hides no marker. */
            gram_byte_set_add(&form.escapes, byte);
    }
    add_builtin_form(proofs, form);
}

void gram_prove_comments(GramProofs *proofs, uint8_t first) {
    const GramCommentTables *comments = &proofs->language->comments;
    for (uint32_t i = 0; i < comments->openers.count && proofs->language->starts[first] & GRAM_STARTS_COMMENT; i++)
        if ((uint8_t)*gram_text(&comments->openers, i) == first)
            prove_comment(proofs, gram_text(&comments->openers, i), gram_text(&comments->closers, i));
}

/* Strings. */

/* Whether a backslash and `key` start an escape that is valid whatever follows. \377 and \199 fit a byte. */
static bool is_always_valid(const GramStringTables *strings, uint8_t key, uint32_t form) {
    if (key < ' ')
        return false;
    bool is_narrow = form & GRAM_FORM_NARROW;
    uint8_t last_octal = is_narrow ? '3' : '7', last_decimal = is_narrow ? '1' : '9';
    return form & GRAM_FLAG_RAW || gram_is_simple_escape(strings, key) ||
           (key >= '0' &&
            ((strings->octal_escapes && key <= last_octal) || (strings->decimal_escapes && key <= last_decimal)));
}

static uint8_t hex_escapes_of(const GramStringTables *strings, uint32_t form) {
    unsigned sorts = strings->hex_escapes == GRAM_HEX_TWO   ? GRAM_BYTE_ESCAPES
                     : strings->hex_escapes == GRAM_HEX_ANY ? GRAM_GREEDY_ESCAPES
                                                            : 0;
    if (strings->short_unicode_escapes && !(form & GRAM_FLAG_BYTES))
        sorts |= GRAM_UNICODE_ESCAPES | (strings->surrogates != GRAM_SURROGATES_ERROR ? GRAM_SURROGATE_ESCAPES : 0);
    return (uint8_t)sorts;
}

static GramDelimiter string_form(const GramProofs *proofs, const char *opener, uint8_t quote, uint32_t flags) {
    const GramLanguage *language = proofs->language;
    const GramStringTables *strings = &language->strings;
    GramDelimiter form = unproved_form(opener);
    form.kind = GRAM_TOKEN_STRING;
    form.flags = (uint16_t)flags;
    form.escaped_flags = flags & GRAM_FLAG_RAW ? 0 : GRAM_FLAG_ESCAPED;
    form.hex_escapes = hex_escapes_of(strings, flags);
    form.closer_length = flags & GRAM_FLAG_TRIPLE ? 3 : 1;
    form.closer = flags & GRAM_FLAG_TRIPLE ? quote * UINT64_C(0x010101) : quote;
    form.wide = !(flags & GRAM_FLAG_BYTES);
    form.has_sequels = strings->doubled_quotes || language->rules.string_suffix;
    if (language->rules.string_suffix)
        form.sequels = gram_suffix_starts(proofs, language->rules.string_suffix);
    if (strings->doubled_quotes)
        gram_byte_set_add(&form.sequels, quote);
    if (strings->doubled_quotes && language->splices)
        gram_byte_set_add(&form.sequels, '\\');

    /* A splice is seen only by its line end, so with splices that is never plain. */
    bool is_multiline = strings->multiline && !(language->classes[quote] & GRAM_CLASS_CHARACTER_QUOTE);
    bool has_lines = (flags & GRAM_FLAG_TRIPLE || is_multiline) && !language->splices;
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++) {
        bool is_allowed = starts_line_end(language, byte) ? has_lines : byte >= ' ' || strings->control_characters;
        if (is_allowed && byte != quote && (byte != '\\' || strings->no_backslash))
            gram_byte_set_add(&form.plain, byte);
        if (is_always_valid(strings, byte, flags))
            gram_byte_set_add(&form.escapes, byte);
    }
    return form;
}

/* Adds the forms of one prefix, which is the first `length` bytes of `opener`, and one quote. */
static void prove_quote(GramProofs *proofs, char *opener, size_t length, uint8_t quote, uint32_t flags) {
    const GramLanguage *language = proofs->language;
    bool is_character = language->classes[quote] & GRAM_CLASS_CHARACTER_QUOTE;
    if (language->starts[quote] != GRAM_STARTS_STRING || language->classes[quote] & GRAM_CLASS_WORD ||
        (is_character && flags & GRAM_FORM_LONG_PREFIX))
        return;
    memset(opener + length, quote, 3);
    opener[length + (is_character ? 2 : 3)] = '\0';
    if (is_character)
        gram_add_delimiter(proofs, unproved_form(opener));
    else if (language->strings.triple)
        add_builtin_form(proofs, string_form(proofs, opener, quote, flags | GRAM_FLAG_TRIPLE));
    opener[length + 1] = '\0';
    add_builtin_form(proofs, string_form(proofs, opener, quote, flags));
}

/* Goes through the prefixes that start with the first `length` bytes of `opener`, which lead to `node`. */
static void prove_prefixes(GramProofs *proofs, char *opener, size_t length, const GramTrieNode *node) {
    const GramLanguage *language = proofs->language;
    for (uint8_t quote = 0; quote < GRAM_ASCII_COUNT && node->value != GRAM_NONE; quote++)
        if (language->classes[quote] & GRAM_CLASS_QUOTE)
            prove_quote(proofs, opener, length, quote, node->value);
    for (uint32_t i = 0; i < node->child_count && length + 3 < GRAM_KEY_SIZE; i++) {
        const GramTrieNode *child = &language->strings.prefixes.nodes[node->children + i];
        opener[length] = (char)child->byte;
        prove_prefixes(proofs, opener, length + 1, child);
    }
}

void gram_prove_strings(GramProofs *proofs, uint8_t first) {
    const GramLanguage *language = proofs->language;
    const GramTrie *prefixes = &language->strings.prefixes;
    unsigned candidates = language->starts[first] & ~(language->names.on ? GRAM_STARTS_NAME : 0);
    /* A splice could stand inside three quotes. */
    if (candidates != GRAM_STARTS_STRING || (language->splices && language->strings.triple))
        return;
    char opener[GRAM_KEY_SIZE + 1] = {(char)first};
    if (language->classes[first] & GRAM_CLASS_QUOTE)
        prove_quote(proofs, opener, 0, first, prefixes->nodes[0].value);
    else
        prove_prefixes(proofs, opener, 1, &prefixes->nodes[prefixes->first[first]]);
}
