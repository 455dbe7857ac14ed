/* How a document is stored. Internal to the lexer.
 *
 * It is cut into *segments* of about a kilobyte, between steps. Each has its text, its tokens and diagnostics, and the
 * lexer's state at its start. None knows where it stands: the segments are the nodes of a balanced tree (a treap), each
 * node sums up all below it, and the way down from the root adds up what lies before. So an edit moves no later token.
 */
#ifndef GRAM_SEGMENTS_H
#define GRAM_SEGMENTS_H

#include "gram_document.h"

/* What a segment can be looked up by. */
typedef enum {
    GRAM_BY_SEGMENTS,
    GRAM_BY_TOKENS,
    GRAM_BY_DIAGNOSTICS,
    GRAM_BY_BRACKETS, /* The segments that have an `openers[0]`, */
    GRAM_BY_MODES,    /* and an `openers[1]`. */
    GRAM_BY_BYTES,
    GRAM_BY_SEEN,
    GRAM_BY_PLACE /* As gram_place_key gives it. */
} GramKey;

#define GRAM_SEEN_THE_END (UINT64_C(1) << 40) /* Past any offset, with room to add to it. */

/* Of a run of segments, as if they were a whole text. */
typedef struct {
    GramLocation end;
    uint64_t seen; /* Their steps depend on no text from this offset on. It may lie past their own. */
    uint32_t counts[GRAM_BY_BYTES];
} GramSummary;

typedef struct GramSegment {
    struct GramSegment *left, *right;
    uint32_t priority;
    GramSummary total, own;

    /* Where it started in the pass that made it. Its tokens, diagnostics and openers still count as that pass did. */
    GramPoint start;
    GramExtent openers[2]; /* The outermost bracket and mode, if they open here and stay open. Else of length 0. */
    GramToken *tokens;
    GramDiagnostic *diagnostics;
    uint8_t *text, *state;
    uint32_t state_size;
} GramSegment;

#define GRAM_OPENER_IS_EARLIER UINT32_MAX /* As a diagnostic's length: it spans an opener of an earlier segment. */

typedef struct {
    const GramSegment *segment;
    GramSummary before;
} GramFound;

static inline uint64_t gram_place_key(uint64_t line, uint64_t utf16_column) {
    return line << 32 | utf16_column;
}

static inline uint32_t gram_count_of(const GramSegment *tree, GramKey key) {
    return tree ? tree->total.counts[key] : 0;
}

/* The first segment with which `key` gets above `number`, or else the last. The tree must not be empty. */
GramFound gram_find_segment(const GramSegment *tree, GramKey key, uint64_t number);

GramSegment *gram_join_segments(GramSegment *left, GramSegment *right);

/* Takes the first `count` segments off the tree, and gives them. */
GramSegment *gram_split_segments(GramSegment **tree, uint32_t count);

void gram_free_segments(GramSegment *tree, GramAllocator allocator);

/* Moves a place of the segment from where the segment was made to where it was found. */
void gram_shift(const GramFound *found, uint32_t *start, uint32_t *line, uint32_t *column);

/* As gram_document_tokens, for any tree. */
size_t gram_copy_tokens(const GramSegment *tree, size_t first, GramToken *tokens, size_t capacity);

#endif
