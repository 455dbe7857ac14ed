/* Comments and strings: searches for the closer a block at a time. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_DELIMITED_H
#define GRAM_VECTOR_DELIMITED_H

#include "gram_vector_bodies.h"

typedef struct {
    const GramDelimiter *form;
    GramPosition at;
    uint32_t floor; /* The closer starts here at the earliest: after the opener, and after any escape. */
    uint32_t flags;
    uint64_t stops, feeds; /* What is left of the last block, from `at` on. */
} Search;

typedef enum { SEARCH_GOES_ON, SEARCH_FOUND, SEARCH_FAILED } SearchStatus;

/* The form with the longest opener at the cursor, if it holds in this situation; or NULL. */
INLINE const GramDelimiter *find_opener(const Cursor *cursor) {
    const GramVectorTables *tables = cursor->tables;
    const uint8_t *text = text_at(cursor);
    if (text[0] >= 0x80)
        return NULL;
    uint32_t longest = 0, left = cursor->lexer->length - cursor->at.offset;
    for (uint32_t i = tables->delimiters_before[text[0]]; i < tables->delimiters_before[text[0] + 1]; i++) {
        const GramDelimiter *form = &tables->delimiters[i];
        if (SELDOM(form->opener_length > left)) /* More text could complete it. */
            return NULL;
        if (!starts_with(text, form->opener, form->opener_length) || SELDOM(form->opener_length < longest))
            continue;
        if (USUALLY(gram_move_holds(move_here(cursor, form->moves))))
            return form;
        longest = form->opener_length;
    }
    return NULL;
}

/* Moves over fewer than 64 bytes that hold no LF. */
INLINE void pass_bytes(Search *search, uint32_t count) {
    search->at.offset += count;
    search->stops >>= count;
    search->feeds >>= count;
}

/* Takes the valid escapes and characters out of a block's stops. Returns the bytes that take no column. */
INLINE uint64_t pass_unusual_bytes(const GramLexer *lexer, Search *search, Block block, uint64_t backslashes) {
    const GramDelimiter *form = search->form;
    uint64_t escapes = backslashes ? valid_escapes(block, backslashes, form) : 0;
    uint64_t wide = form->wide ? bytes_from(block, 0x80) : 0, trails = 0;
    if (wide && lexer->language->encoding == GRAM_ENCODING_UTF8) {
        trails = wide & ~bytes_from(block, 0xC0);
        wide = valid_characters(block, trails);
        if (lexer->language->line_ends & GRAM_ENDS_WIDE)
            wide &= ~wide_line_ends(block);
    } else if (lexer->length - search->at.offset < GRAM_BLOCK_SIZE) {
        wide = bits_below(wide, lexer->length - search->at.offset); /* Not the padding. */
    }
    search->stops &= ~(escapes | wide);

    uint64_t passed = escapes & (search->stops - 1) & ~search->stops;
    if (passed) {
        search->flags |= form->escaped_flags;
        search->floor = search->at.offset + highest_bit(passed) + 1;
    }
    /* What lies past the next stop is looked at anew, if the search gets there. */
    search->stops |= (escapes | wide) & ~(search->stops ^ (search->stops - 1));
    return trails;
}

/* Moves to the next byte that needs a second look, and returns the text there. The padding ends it. */
INLINE const uint8_t *pass_body(const GramLexer *lexer, Search *search) {
    uint64_t trails = 0;
    while (!search->stops) {
        Block block = load_block(window(lexer, search->at.offset));
        search->feeds = bytes_equal(block, '\n');
        search->stops =
            ~mask_of(mark_bytes(block, &search->form->plain)) | lone_returns(bytes_equal(block, '\r'), search->feeds);
        uint64_t backslashes = bytes_equal(block, '\\') & search->stops;
        uint64_t first_stop = search->stops & (0 - search->stops);
        trails = first_stop & (backslashes | bytes_from(block, 0x80))
                     ? pass_unusual_bytes(lexer, search, block, backslashes)
                     : 0;
        if (!search->stops) {
            search->at = moved(search->at, GRAM_BLOCK_SIZE, search->feeds);
            search->at.origin += count_bits(on_last_line(trails, search->feeds));
        }
    }
    uint32_t count = lowest_bit(search->stops);
    search->at = moved(search->at, count, search->feeds);
    if (SELDOM(trails))
        search->at.origin += count_bits(on_last_line(bits_below(trails, count), bits_below(search->feeds, count)));
    search->stops >>= count;
    search->feeds >>= count;
    return window(lexer, search->at.offset);
}

/* The search stops at the closer's last byte and looks back, since a comment holds fewer slashes than stars. */
INLINE SearchStatus pass_marker(const GramLexer *lexer, Search *search, const uint8_t *text) {
    const GramDelimiter *form = search->form;
    pass_bytes(search, 1);
    uint32_t end = search->at.offset, length = form->closer_length;
    if (end - search->floor >= length && starts_with(window(lexer, end - length), form->closer, length))
        return SEARCH_FOUND;
    if (form->nests && text[0] == (uint8_t)form->opener)
        return starts_with(text, form->opener, form->opener_length) ? SEARCH_FAILED : SEARCH_GOES_ON;
    return text[0] == form->closer >> (8 * length - 8) ? SEARCH_GOES_ON : SEARCH_FAILED;
}

INLINE SearchStatus search_on(const GramLexer *lexer, Search *search) {
    uint32_t from = search->at.offset;
    bool is_new_block = !search->stops;
    const uint8_t *text = pass_body(lexer, search);
    /* An escape or a character that the end of a block has split is whole in a block that starts with it. */
    if (SELDOM(text[0] >= 0x80 || text[0] == '\\')) {
        search->stops = 0;
        return is_new_block && search->at.offset == from ? SEARCH_FAILED : SEARCH_GOES_ON;
    }
    /* So is a CRLF one line end after all. */
    if (SELDOM(text[0] == '\r') && gram_byte_set_has(&search->form->plain, '\r')) {
        pass_bytes(search, 1);
        return text[1] == '\n' ? SEARCH_GOES_ON : SEARCH_FAILED;
    }
    if (search->form->closer_length > 0)
        return pass_marker(lexer, search, text);
    /* A lone CR ends no line in some languages. */
    return text[0] == '\n' || (text[0] == '\r' && text[1] == '\n') ? SEARCH_FOUND : SEARCH_FAILED;
}

/* Whether the match is no more than the search has found: it has no suffix, and gives no NEWLINE. */
INLINE bool is_whole_match(const Cursor *cursor, const Search *search) {
    const GramDelimiter *form = search->form;
    uint8_t next = *window(cursor->lexer, search->at.offset);
    if (SELDOM(form->has_sequels && (next >= 0x80 || gram_byte_set_has(&form->sequels, next))))
        return false;
    return USUALLY(!form->ends_lines) || search->at.line == cursor->at.line || !is_newline_due(cursor);
}

/* Takes the comment or string at the cursor, if it is of a proved form and has nothing unusual in it. There must be
 * room for a token. */
INLINE bool take_delimited(Cursor *cursor, const GramDelimiter *form) {
    GramVectorState *state = &cursor->lexer->vector;
    /* No text is searched in vain twice, so that time stays linear. */
    if (!form || cursor->at.offset < state->searched)
        return false;
    Search search = {form, cursor->at, cursor->at.offset + form->opener_length, form->flags, 0, 0};
    search.at.offset = search.floor;
    SearchStatus status;
    do
        status = search_on(cursor->lexer, &search);
    while (status == SEARCH_GOES_ON);
    if (status == SEARCH_FAILED || !is_whole_match(cursor, &search)) {
        state->searched = search.at.offset;
        return false;
    }

    const GramMove *move = move_here(cursor, form->moves);
    write_token(cursor->out, cursor->at, form->kind, search.flags, search.at.offset - cursor->at.offset);
    cursor->out->value = form->value;
    cursor->out += move->size != 0;
    cursor->situation = move->situation;
    if (form->is_pair) {
        state->quote = (uint8_t)form->opener;
        state->quoted = form->paired;
    }
    cursor->at = search.at;
    return true;
}

#endif
