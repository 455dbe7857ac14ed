/* Reading a document. gram_edit.c changes one. */
#include "gram_reader.h"
#include "gram_segments.h"

size_t gram_document_length(const GramDocument *document) {
    return document->root ? (size_t)document->root->total.end.offset : 0;
}

size_t gram_document_token_count(const GramDocument *document) {
    return gram_count_of(document->root, GRAM_BY_TOKENS);
}

size_t gram_document_text(const GramDocument *document, size_t first, void *bytes, size_t capacity) {
    size_t count = 0;
    while (count < capacity && first + count < gram_document_length(document)) {
        const GramFound found = gram_find_segment(document->root, GRAM_BY_BYTES, first + count);
        size_t skipped = first + count - (size_t)found.before.end.offset;
        size_t length = (size_t)found.segment->own.end.offset - skipped;
        length = length < capacity - count ? length : capacity - count;
        memcpy((uint8_t *)bytes + count, found.segment->text + skipped, length);
        count += length;
    }
    return count;
}

size_t gram_document_tokens(const GramDocument *document, size_t first, GramToken *tokens, size_t capacity) {
    return gram_copy_tokens(document->root, first, tokens, capacity);
}

/* Gives `diagnostic` the span of the last opener of its sort. */
static void span_opener(const GramDocument *document, GramDiagnostic *diagnostic) {
    GramKey key = diagnostic->code == GRAM_CODE_UNCLOSED_BRACKET ? GRAM_BY_BRACKETS : GRAM_BY_MODES;
    const GramFound found = gram_find_segment(document->root, key, gram_count_of(document->root, key) - 1);
    GramExtent opener = found.segment->openers[key - GRAM_BY_BRACKETS];
    diagnostic->start = opener.start.offset;
    diagnostic->length = opener.length;
    diagnostic->line = opener.start.line;
    diagnostic->column = opener.start.offset - opener.start.origin;
    gram_shift(&found, &diagnostic->start, &diagnostic->line, &diagnostic->column);
}

void gram_document_report(const GramDocument *document, GramDiagSink sink) {
    for (uint32_t count = 0; sink.report && count < gram_count_of(document->root, GRAM_BY_DIAGNOSTICS);) {
        const GramFound found = gram_find_segment(document->root, GRAM_BY_DIAGNOSTICS, count);
        for (uint32_t i = 0; i < found.segment->own.counts[GRAM_BY_DIAGNOSTICS]; i++, count++) {
            GramDiagnostic diagnostic = found.segment->diagnostics[i];
            if (diagnostic.length == GRAM_OPENER_IS_EARLIER)
                span_opener(document, &diagnostic);
            else
                gram_shift(&found, &diagnostic.start, &diagnostic.line, &diagnostic.column);
            sink.report(&diagnostic, sink.context);
        }
    }
}

/* Literals. */

/* Starts `lexer` on the segment that holds `token`, and gives the token as it stands there. */
static GramToken open_token(const GramDocument *document, GramToken token, GramLexer *lexer) {
    const GramFound found = gram_find_segment(document->root, GRAM_BY_BYTES, token.start);
    size_t length = (size_t)found.segment->own.end.offset;
    gram_lexer_init(lexer, document->language, found.segment->text, length, gram_diag_null_sink());
    token.start -= (uint32_t)found.before.end.offset;
    return token;
}

GramStatus gram_document_number(const GramDocument *document, const GramToken *token, GramNumber *number) {
    GramLexer lexer;
    GramToken local = open_token(document, *token, &lexer);
    return gram_decode_number(&lexer, &local, number);
}

GramStatus gram_document_string(const GramDocument *document, const GramToken *token, char *buffer, size_t capacity,
                                size_t *length) {
    GramLexer lexer;
    GramToken local = open_token(document, *token, &lexer);
    return gram_decode_string(&lexer, &local, buffer, capacity, length);
}

/* Places. */

size_t gram_document_token_at(const GramDocument *document, size_t offset) {
    const GramFound found = gram_find_segment(document->root, GRAM_BY_BYTES, offset);
    size_t index = found.before.counts[GRAM_BY_TOKENS];
    for (GramToken token; gram_copy_tokens(document->root, index, &token, 1) && token.kind != GRAM_TOKEN_EOF; index++)
        if ((size_t)token.start + token.length > offset)
            break;
    return index;
}

static GramLocation locate_in(const GramDocument *document, const GramFound *found, size_t count) {
    const GramSegment *segment = found->segment;
    return gram_locate(document->language, found->before.end, segment->text, (size_t)segment->own.end.offset, count);
}

GramLocation gram_document_locate(const GramDocument *document, size_t offset) {
    if (offset >= gram_document_length(document))
        return document->root->total.end;
    const GramFound found = gram_find_segment(document->root, GRAM_BY_BYTES, offset);
    return locate_in(document, &found, offset - (size_t)found.before.end.offset);
}

/* Whether `offset` lies inside a character or a CRLF. */
static bool is_inside(const GramDocument *document, size_t offset) {
    uint8_t pair[2];
    if (offset == 0 || gram_document_text(document, offset - 1, pair, 2) < 2)
        return false;
    if (pair[0] == '\r' && pair[1] == '\n')
        return document->language->line_ends & GRAM_ENDS_CRLF;
    return pair[0] >= 0x80 && gram_is_trail_byte(pair[1]);
}

size_t gram_document_offset(const GramDocument *document, size_t line, size_t utf16_column) {
    uint64_t key =
        gram_place_key(line < UINT32_MAX ? line : UINT32_MAX, utf16_column < UINT32_MAX ? utf16_column : UINT32_MAX);
    const GramFound found = gram_find_segment(document->root, GRAM_BY_PLACE, key);
    size_t low = 0, high = (size_t)found.segment->own.end.offset; /* The last offset that is not past the place. */
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        GramLocation at = locate_in(document, &found, middle);
        if (gram_place_key(at.line, at.utf16_column) <= key)
            low = middle;
        else
            high = middle - 1;
    }
    size_t offset = (size_t)found.before.end.offset + low;
    while (is_inside(document, offset))
        offset--;
    return offset;
}
