/* Comments and strings: searches for the closer a block at a time. Part of gram_vector_run.h. */
#ifndef GRAM_VECTOR_DELIMITED_H
#define GRAM_VECTOR_DELIMITED_H

#include "gram_utf8.h"
#include "gram_vector_cursor.h"

typedef struct {
    const GramDelimiter *form;
    GramPosition at;
    uint32_t floor; /* The closer starts here at the earliest: after the opener, and after any escape. */
    uint32_t flags;
    uint64_t stops, feeds; /* What is left of the last block, from `at` on. */
} Search;

typedef enum { SEARCH_GOES_ON, SEARCH_FOUND, SEARCH_FAILED } SearchStatus;

INLINE const GramDelimiter *find_opener(const Cursor *cursor) {
    const GramVectorTables *tables = cursor->tables;
    const uint8_t *text = text_at(cursor);
    if (text[0] >= 0x80)
        return NULL;
    for (uint32_t i = tables->delimiters_before[text[0]]; i < tables->delimiters_before[text[0] + 1]; i++)
        if (starts_with(text, tables->delimiters[i].opener, tables->delimiters[i].opener_length))
            return &tables->delimiters[i];
    return NULL;
}

/* Moves over fewer than 64 bytes that hold no LF. */
INLINE void pass_bytes(Search *search, uint32_t count) {
    search->at.offset += count;
    search->stops >>= count;
    search->feeds >>= count;
}

/* Moves to the next byte that is not plain, and returns the text there. The padding ends it. */
INLINE const uint8_t *pass_plain_bytes(const GramLexer *lexer, Search *search) {
    while (!search->stops) {
        Block block = load_block(window(lexer, search->at.offset));
        search->feeds = bytes_equal(block, '\n');
        search->stops =
            ~mask_of(mark_bytes(block, &search->form->plain)) | lone_returns(bytes_equal(block, '\r'), search->feeds);
        if (!search->stops)
            search->at = moved(search->at, GRAM_BLOCK_SIZE, search->feeds);
    }
    uint32_t count = lowest_bit(search->stops);
    search->at = moved(search->at, count, search->feeds);
    search->stops >>= count;
    search->feeds >>= count;
    return window(lexer, search->at.offset);
}

INLINE SearchStatus pass_wide_characters(const GramLexer *lexer, Search *search) {
    const uint8_t *at = lexer->source + search->at.offset, *end = lexer->source + lexer->length;
    if (!search->form->wide || at == end)
        return SEARCH_FAILED;
    do {
        GramUnit unit = gram_read_unit(at, end);
        if (unit.code == GRAM_ILL_FORMED)
            return SEARCH_FAILED;
        at += unit.length;
        pass_bytes(search, unit.length);
        search->at.origin += unit.length - 1;
    } while (at < end && *at >= 0x80);
    return SEARCH_GOES_ON;
}

INLINE SearchStatus pass_escape(Search *search, const uint8_t *text) {
    if (!gram_byte_set_has(&search->form->escapes, text[1]))
        return SEARCH_FAILED;
    search->flags |= search->form->escaped_flags;
    pass_bytes(search, 2);
    search->floor = search->at.offset;
    return SEARCH_GOES_ON;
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
    const uint8_t *text = pass_plain_bytes(lexer, search);
    if (text[0] >= 0x80)
        return pass_wide_characters(lexer, search);
    if (text[0] == '\\')
        return pass_escape(search, text);
    /* A CRLF that the end of a block has split is one line end after all. */
    if (text[0] == '\r' && gram_byte_set_has(&search->form->plain, '\r')) {
        pass_bytes(search, 1);
        return text[1] == '\n' ? SEARCH_GOES_ON : SEARCH_FAILED;
    }
    if (search->form->closer_length > 0)
        return pass_marker(lexer, search, text);
    /* A lone CR ends no line in some languages. */
    return text[0] == '\n' || (text[0] == '\r' && text[1] == '\n') ? SEARCH_FOUND : SEARCH_FAILED;
}

/* Takes the comment or string at the cursor, if it is of a proved form and has nothing unusual in it. There must be
 * room for a token. */
INLINE bool take_delimited(Cursor *cursor, const GramDelimiter *form) {
    GramVectorState *state = &cursor->lexer->vector;
    /* No text is searched in vain twice, so that time stays linear. */
    if (!form || form->kind == GRAM_UNPROVED || cursor->at.offset < state->searched)
        return false;
    Search search = {form, cursor->at, cursor->at.offset + form->opener_length, form->flags, 0, 0};
    search.at.offset = search.floor;
    SearchStatus status;
    do
        status = search_on(cursor->lexer, &search);
    while (status == SEARCH_GOES_ON);
    if (status == SEARCH_FAILED) {
        state->searched = search.at.offset;
        return false;
    }

    if (form->kind != GRAM_NO_TOKEN)
        write_token(cursor->out++, cursor->at, form->kind, search.flags, search.at.offset - cursor->at.offset);
    if (form->is_pair) {
        state->quote = (uint8_t)form->opener;
        state->quoted = form->paired;
    }
    cursor->at = search.at;
    return true;
}

#endif
