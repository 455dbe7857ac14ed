/* A source under mutation, and the few edits that every mutation is made of. An edit that does not fit is cut short. */
#ifndef GRAM_FUZZ_DRAFT_H
#define GRAM_FUZZ_DRAFT_H

#include "mutator.h"

typedef struct {
    Mutator *mutator;
    uint8_t *bytes;
    size_t length, capacity;
} Draft;

/* Where the grammar starts; `Vocabulary.roots` gives them in this order. Only a learned one has ALONE, which is a whole
 * short source. */
typedef enum { TOKEN, PIECE, GAP, LINES, FILLER, NEST, ALONE } Root;

/* A random number below `bound`, or 0 if that is 0. */
size_t below(Mutator *mutator, size_t bound);

void erase(Draft *draft, size_t at, size_t length);

/* These give the offset just past what they put in. `text` lies outside the draft. */
size_t insert(Draft *draft, size_t at, const uint8_t *text, size_t length);
size_t generate(Draft *draft, size_t at, Root root);

/* Adds `added` bytes after the text from `start` to `end`, by repeating it. */
size_t repeat(Draft *draft, size_t start, size_t end, size_t added);

/* Puts `depth` openers of one sort at `start`, and `closed` of its closers at `end`. */
void enclose(Draft *draft, size_t start, size_t end, size_t depth, size_t closed);

#endif
