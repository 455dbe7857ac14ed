/* Where the masks cut (gram_vector_masks.h). A proof may rely on what cannot follow a token. That only ever grows, so
 * no later join undoes one. */
#include <string.h>

#include "gram_reader.h"
#include "vector/proofs.h"

static GramByteSet every_byte(void) {
    GramByteSet all;
    memset(&all, 0xFF, sizeof all);
    return all;
}

/* A word that starts with a digit is proposed only if it is all digits, and nothing numeric follows. */
static GramEdge edge_of_word(const GramProofs *proofs, uint8_t first) {
    GramByteSet followers = gram_byte_set_without(proofs->common, &proofs->word);
    if (gram_byte_set_has(&proofs->digit, first))
        return (GramEdge){proofs->digit, gram_byte_set_without(followers, &proofs->numeric), false};
    return (GramEdge){proofs->word, followers, false};
}

static GramEdge edge_of_space(const GramProofs *proofs, uint8_t last) {
    const GramSpacing *spacing = &proofs->tables->spacing;
    GramEdge edge = {.wide_follows = !spacing->is_joined};
    if (last == '\r') { /* Without its LF it is a stop. */
        gram_byte_set_add(&edge.inside, '\n');
        return (GramEdge){.inside = edge.inside};
    }
    uint64_t blanks = last == '\n' ? spacing->blank_after_end : spacing->blank_after_blank;
    uint64_t ends = last == '\n' ? spacing->end_after_end : spacing->end_after_blank;
    for (uint8_t byte = 1; byte < GRAM_ASCII_COUNT; byte++)
        if (gram_byte_set_has(&proofs->space, byte) && (gram_is_cr_or_lf(byte) ? ends : blanks))
            gram_byte_set_add(&edge.inside, byte);
    edge.followers = gram_byte_set_without(every_byte(), &edge.inside);
    return edge;
}

GramEdge gram_edge_after(const GramProofs *proofs, uint8_t first, uint8_t last) {
    if (gram_byte_set_has(&proofs->word, first))
        return edge_of_word(proofs, first);
    if (gram_byte_set_has(&proofs->space, first))
        return edge_of_space(proofs, last);
    GramByteSet followers = gram_byte_set_without(every_byte(), &proofs->bonds[last]);
    if (gram_byte_set_has(&proofs->numeric, last))
        followers = gram_byte_set_without(followers, &proofs->digit);
    return (GramEdge){.followers = followers, .wide_follows = true};
}

void gram_hold_together(GramProofs *proofs, uint8_t before, uint8_t after) {
    bool after_is_word = after >= GRAM_ASCII_COUNT || gram_byte_set_has(&proofs->word, after);
    if (before >= GRAM_ASCII_COUNT) /* The table proves no token that holds it. */
        return;
    if (gram_byte_set_has(&proofs->word, before)) {
        if (!after_is_word)
            gram_byte_set_remove(&proofs->common, after);
    } else if (after_is_word || gram_byte_set_has(&proofs->space, after)) {
        gram_byte_set_remove(&proofs->common, before);
    } else if (gram_byte_set_has(&proofs->common, before)) {
        gram_byte_set_add(&proofs->first, before);
        gram_byte_set_add(&proofs->second, after);
        gram_byte_set_add(&proofs->bonds[before], after);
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

void gram_hold_markers_together(GramProofs *proofs) {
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
