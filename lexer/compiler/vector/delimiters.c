/* The forms of built-in comments and strings that the vector path can search for. */
#include <string.h>

#include "gram_escapes.h"
#include "vector/proofs.h"

static bool masks_can_pair(const GramProofs *proofs, const GramDelimiter *form) {
    uint8_t quote = (uint8_t)form->opener;
    return form->opener_length == 1 && form->closer_length == 1 && form->closer == quote &&
           form->kind != GRAM_UNPROVED && form->kind != GRAM_NO_TOKEN && form->kind != GRAM_TOKEN_COMMENT &&
           !gram_byte_set_has(&proofs->word, quote) && !gram_byte_set_has(&proofs->first, quote);
}

/* Keeps those of one first byte sorted. A caller whose forms can hide one another must see that all of them fit. */
void gram_add_delimiter(GramProofs *proofs, const GramDelimiter *form) {
    GramVectorTables *tables = proofs->tables;
    uint8_t first = (uint8_t)form->opener;
    if (tables->delimiter_count == GRAM_MAX_DELIMITERS)
        return;
    uint32_t at = tables->delimiter_count++;
    for (; at > tables->delimiters_before[first] && proofs->delimiters[at - 1].opener_length < form->opener_length;
         at--)
        proofs->delimiters[at] = proofs->delimiters[at - 1];
    proofs->delimiters[at] = *form;
    /* The search takes UTF-8 for granted, and counts only LFs as line ends. */
    proofs->delimiters[at].wide &=
        proofs->language->encoding == GRAM_ENCODING_UTF8 && !(proofs->language->line_ends & GRAM_ENDS_WIDE);

    if (form->kind == GRAM_NO_TOKEN || form->kind == GRAM_TOKEN_COMMENT)
        gram_byte_set_add(&tables->insignificant, first);
    if (form->opener_length == 1 && !gram_byte_set_has(&proofs->word, first))
        gram_byte_set_remove(&proofs->common, first);
    if (form->opener_length > 1 && first == '/') /* Few tokens but comments start like this. */
        tables->opener = first;
    if (masks_can_pair(proofs, form)) {
        GramDelimiter *pair = &proofs->delimiters[at];
        pair->is_pair = true;
        pair->paired = form->plain;
        gram_byte_set_remove(&pair->paired, '\n');
        gram_byte_set_remove(&pair->paired, '\r');
        gram_byte_set_add(&pair->paired, first);
        proofs->defaults[first] = (GramMeaning){.kind = form->kind, .flags = form->flags};
    }
}

static bool has_room_for(const GramProofs *proofs, size_t count) {
    return proofs->tables->delimiter_count + count <= GRAM_MAX_DELIMITERS;
}

/* An opener that is too long is cut short, and must stay unproved. */
static GramDelimiter unproved_form(const char *opener) {
    size_t length = strlen(opener);
    return (GramDelimiter){.opener = gram_pack_text(opener, length),
                           .opener_length = (uint8_t)(length < GRAM_KEY_SIZE ? length : GRAM_KEY_SIZE)};
}

static bool is_short_ascii(const char *marker) {
    size_t length = strlen(marker);
    return length < GRAM_KEY_SIZE && !(gram_pack_text(marker, length) & GRAM_EACH_BYTE(0x80)) && !strchr(marker, '\\');
}

/* LF, or the CR of a CRLF where that is one line end. */
static bool starts_line_end(const GramLanguage *language, uint8_t byte) {
    return byte == '\n' || (byte == '\r' && language->line_ends & GRAM_ENDS_CRLF);
}

/* Comments. */

static bool has_longer(const GramTextList *texts, const char *start) {
    size_t length = strlen(start);
    for (uint32_t i = 0; i < texts->count; i++)
        if (strncmp(gram_text(texts, i), start, length) == 0 && gram_text(texts, i)[length] != '\0')
            return true;
    return false;
}

/* Whether no other candidate can be longer. A line comment covers any symbol that starts with its opener. */
static bool comment_wins(const GramLanguage *language, const char *opener, const char *closer) {
    return !(language->starts[(uint8_t)*opener] & ~(GRAM_STARTS_COMMENT | GRAM_STARTS_SYMBOL)) &&
           !(*closer && has_longer(&language->symbols.texts, opener)) &&
           !(language->splices && has_longer(&language->comments.openers, opener));
}

static GramDelimiter comment_form(const GramLanguage *language, const char *opener, const char *closer) {
    GramDelimiter form = unproved_form(opener);
    if (!is_short_ascii(opener) || !is_short_ascii(closer) || !comment_wins(language, opener, closer))
        return form;
    form.kind = language->comments.keep ? GRAM_TOKEN_COMMENT : GRAM_NO_TOKEN;
    form.closer_length = (uint8_t)strlen(closer);
    form.closer = gram_pack_text(closer, form.closer_length);
    form.nests = *closer && language->comments.nested;
    form.wide = true;
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++) {
        bool may_close = *closer ? byte == (uint8_t)closer[form.closer_length - 1] : starts_line_end(language, byte);
        if (may_close || (form.nests && byte == (uint8_t)*opener) || (byte == '\\' && language->splices) ||
            (*closer && gram_may_give_newline(language, byte)))
            continue;
        gram_byte_set_add(&form.plain, byte);
        if (byte > ' ' && !strchr(closer, byte)) /* So the backslash starts no splice, and hides no marker. */
            gram_byte_set_add(&form.escapes, byte);
    }
    return form;
}

void gram_prove_comments(GramProofs *proofs, uint8_t first) {
    const GramCommentTables *comments = &proofs->language->comments;
    if (!(proofs->language->starts[first] & GRAM_STARTS_COMMENT) || !has_room_for(proofs, comments->openers.count))
        return;
    for (uint32_t i = 0; i < comments->openers.count; i++) {
        const char *opener = gram_text(&comments->openers, i);
        if ((uint8_t)*opener == first) {
            GramDelimiter form = comment_form(proofs->language, opener, gram_text(&comments->closers, i));
            gram_add_delimiter(proofs, &form);
        }
    }
}

/* Strings. */

static GramDelimiter string_form(const GramLanguage *language, const char *opener, uint8_t quote, uint32_t flags) {
    const GramStringTables *strings = &language->strings;
    GramDelimiter form = unproved_form(opener);
    form.kind = GRAM_TOKEN_STRING;
    form.flags = (uint16_t)flags;
    form.escaped_flags = flags & GRAM_FLAG_RAW ? 0 : GRAM_FLAG_ESCAPED;
    form.closer_length = flags & GRAM_FLAG_TRIPLE ? 3 : 1;
    form.closer = flags & GRAM_FLAG_TRIPLE ? quote * UINT64_C(0x010101) : quote;
    form.wide = !(flags & GRAM_FLAG_BYTES);
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++) {
        bool is_allowed =
            starts_line_end(language, byte) ? flags & GRAM_FLAG_TRIPLE : byte >= ' ' || strings->control_characters;
        if (is_allowed && byte != quote && byte != '\\')
            gram_byte_set_add(&form.plain, byte);
        if (!strings->no_backslash && (flags & GRAM_FLAG_RAW ? byte >= ' ' : gram_is_simple_escape(strings, byte)))
            gram_byte_set_add(&form.escapes, byte);
    }
    return form;
}

/* Adds the forms of one prefix, which is the first `length` bytes of `opener`, and one quote. */
static void prove_quote(GramProofs *proofs, char *opener, size_t length, uint8_t quote, uint32_t flags) {
    const GramLanguage *language = proofs->language;
    bool is_character = language->classes[quote] & GRAM_CLASS_CHARACTER_QUOTE;
    if (language->starts[quote] != GRAM_STARTS_STRING || language->classes[quote] & GRAM_CLASS_WORD ||
        (is_character && flags & GRAM_FORM_LONG_PREFIX) || !has_room_for(proofs, 2))
        return;
    memset(opener + length, quote, 3);
    if (is_character || language->strings.triple) {
        opener[length + (is_character ? 2 : 3)] = '\0';
        GramDelimiter longer =
            is_character ? unproved_form(opener) : string_form(language, opener, quote, flags | GRAM_FLAG_TRIPLE);
        /* The masks take two quotes for an empty string. */
        if (length == 0 && !gram_enter_word(proofs, opener, 2, (GramMeaning){.kind = GRAM_UNPROVED}))
            return;
        gram_add_delimiter(proofs, &longer);
    }
    opener[length + 1] = '\0';
    GramDelimiter form = string_form(language, opener, quote, flags);
    gram_add_delimiter(proofs, &form);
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
    /* A splice could stand inside three quotes, and a quote that looks like the closer could be doubled. */
    if (candidates != GRAM_STARTS_STRING || (language->splices && language->strings.triple) ||
        language->strings.doubled_quotes)
        return;
    char opener[GRAM_KEY_SIZE + 1] = {(char)first};
    if (language->classes[first] & GRAM_CLASS_QUOTE)
        prove_quote(proofs, opener, 0, first, prefixes->nodes[0].value);
    else
        prove_prefixes(proofs, opener, 1, &prefixes->nodes[prefixes->first[first]]);
}
