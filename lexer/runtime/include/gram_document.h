/* A text with its tokens, for an editor. An edit lexes again only what it must, and touches no later token.
 *
 * The tokens, literals and diagnostics are always those of one pass over the text. Offsets count bytes from its start.
 */
#ifndef GRAM_DOCUMENT_H
#define GRAM_DOCUMENT_H

#include "gram_lexer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A document gets all its memory from these, such as {realloc, free}. */
typedef struct {
    void *(*resize)(void *memory, size_t size);
    void (*release)(void *memory);
} GramAllocator;

typedef struct {
    /* For the caller to set. */
    void *context;     /* Handed to rule callbacks. */
    bool is_cancelled; /* A callback sets it to give up the edit that is under way. */

    size_t restart; /* During an edit, the offset from which a callback's `start` counts. */

    /* The rest is private. */
    const GramLanguage *language;
    GramAllocator allocator;
    struct GramSegment *root;
    uint32_t segment_size, segments_made;
    uint8_t path;
} GramDocument;

/* The tokens from index `first` on were replaced: `removed` of them, by `added` others. All later ones are the same
 * but for their start, line and column. */
typedef struct {
    size_t first, removed, added;
} GramChange;

/* Makes an empty document; an edit puts the text in. Call gram_document_free whether or not this succeeds. */
GramStatus gram_document_init(GramDocument *document, const GramLanguage *language, GramAllocator allocator);
void gram_document_free(GramDocument *document);

/* Replaces the bytes from `start` to `end`. `change` may be NULL. After a failure the document is unchanged:
 * GRAM_OUT_OF_RANGE, GRAM_SOURCE_TOO_LARGE, GRAM_OUT_OF_MEMORY or GRAM_CANCELLED. */
GramStatus gram_document_edit(GramDocument *document, size_t start, size_t end, const void *text, size_t length,
                              GramChange *change);

size_t gram_document_length(const GramDocument *document);
size_t gram_document_token_count(const GramDocument *document);

/* Each copies up to `capacity` items, from the one at `first` on, and returns their number. */
size_t gram_document_text(const GramDocument *document, size_t first, void *bytes, size_t capacity);
size_t gram_document_tokens(const GramDocument *document, size_t first, GramToken *tokens, size_t capacity);

/* Sends every diagnostic to `sink`, in order. */
void gram_document_report(const GramDocument *document, GramDiagSink sink);

/* As gram_decode_number and gram_decode_string, for a token of the document as it is now. */
GramStatus gram_document_number(const GramDocument *document, const GramToken *token, GramNumber *number);
GramStatus gram_document_string(const GramDocument *document, const GramToken *token, char *buffer, size_t capacity,
                                size_t *length);

/* The index of the first token that ends after `offset`, or else of EOF. */
size_t gram_document_token_at(const GramDocument *document, size_t offset);

/* From an offset to a location and back. A place past the end of the text, or of its line, stands for that end. */
GramLocation gram_document_locate(const GramDocument *document, size_t offset);
size_t gram_document_offset(const GramDocument *document, size_t line, size_t utf16_column);

#ifdef __cplusplus
}
#endif
#endif
