/* Gives the tokens that the masks have cut, as far as the tables know them. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_TOKENS_H
#define GRAM_VECTOR_TOKENS_H

#include "gram_vector_masks.h"

INLINE GramToken place_token(const Cursor *cursor, const Cuts *cuts, uint32_t start, uint32_t length) {
    return gram_token_at(moved(cursor->at, start, bits_below(cuts->line_ends, start)), 0, length);
}

INLINE void drop_first_cut(Cuts *cuts) {
    cuts->starts &= cuts->starts - 1;
    cuts->ends &= cuts->ends - 1;
}

/* The inner loop. Names, keywords, symbols, numbers and strings all take the same instructions, so that the only
 * branch that cannot be foreseen is the one that ends it. */
INLINE void give_known_tokens(Cursor *cursor, Cuts *cuts, const uint8_t *text, bool has_layout) {
    const GramVectorTables *tables = cursor->tables;
    int64_t brackets = cursor->lexer->layout.brackets;
    for (; cuts->ends && cursor->out < cursor->limit; drop_first_cut(cuts)) {
        uint32_t start = lowest_bit(cuts->starts), length = lowest_bit(cuts->ends) - start;
        uint64_t key = gram_load_word(text + start) | gram_key_padding[length];
        uint32_t entry = tables->slots[gram_vector_slot(tables, key)];
        if (entry == GRAM_CROWDED)
            break;
        const GramMeaning *meaning = &tables->meanings[tables->keys[entry] == key ? entry : key & 0x7F];
        if (meaning->kind == GRAM_UNPROVED || (has_layout && brackets + meaning->brackets < 0))
            break;
        brackets += meaning->brackets;

        GramToken token = place_token(cursor, cuts, start, length);
        token.kind = meaning->kind;
        token.flags = meaning->flags;
        token.value = meaning->value;
        *cursor->out++ = token;
    }
    if (has_layout)
        cursor->lexer->layout.brackets = (uint32_t)brackets;
}

/* Gives the first token if it is a name, where the inner loop could not tell it from a keyword. */
INLINE bool give_name(Cursor *cursor, Cuts *cuts, const uint8_t *text) {
    uint32_t start = lowest_bit(cuts->starts), length = lowest_bit(cuts->ends) - start;
    if (cursor->out == cursor->limit || !gram_byte_set_has(&cursor->tables->names, text[start]))
        return false;
    GramToken name = gram_look_up_name(cursor->lexer->language, text + start, length);
    GramToken token = place_token(cursor, cuts, start, length);
    token.kind = name.kind;
    token.value = name.value;
    *cursor->out++ = token;
    drop_first_cut(cuts);
    return true;
}

/* Gives the tokens of one block and moves past them. Returns whether another block can go on from there. */
INLINE bool take_block(Cursor *cursor, bool has_layout) {
    const uint8_t *text = window(cursor->lexer, cursor->at.offset);
    Cuts cuts = cut_block(cursor, text, has_layout);
    do
        give_known_tokens(cursor, &cuts, text, has_layout);
    while (cuts.ends && give_name(cursor, &cuts, text));

    uint32_t length = cuts.ends ? lowest_bit(cuts.starts) : cuts.length;
    cursor->at = moved(cursor->at, length, bits_below(cuts.line_ends, length));
    return !cuts.ends && !cuts.stopped && length > 0;
}

#endif
