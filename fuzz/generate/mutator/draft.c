/* Edits a source in place, and draws texts from the grammar. */
#include "draft.h"

#include <string.h>

/* A node of the grammar is a count and then its items. An item is a byte, or FIRST_NODE plus the index of a node. A
 * choice's items are sequences, and a sequence's are bytes and choices. */
enum { FIRST_NODE = 256, DEEPEST = 200, LONGEST_TEXT = 1024 };

typedef struct {
    uint8_t bytes[LONGEST_TEXT];
    size_t length;
    unsigned fuel; /* A pattern may repeat what can be empty. */
} Text;

size_t below(Mutator *mutator, size_t bound) {
    uint64_t mixed = mutator->random += 0x9E3779B97F4A7C15U; /* SplitMix64 */
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return (size_t)((mixed >> 32) * bound >> 32);
}

void erase(Draft *draft, size_t at, size_t length) {
    memmove(draft->bytes + at, draft->bytes + at + length, draft->length - at - length);
    draft->length -= length;
}

/* Gives how many bytes it made room for. */
static size_t open_gap(Draft *draft, size_t at, size_t length) {
    if (length > draft->capacity - draft->length)
        length = draft->capacity - draft->length;
    memmove(draft->bytes + at + length, draft->bytes + at, draft->length - at);
    draft->length += length;
    return length;
}

size_t insert(Draft *draft, size_t at, const uint8_t *text, size_t length) {
    length = open_gap(draft, at, length);
    memcpy(draft->bytes + at, text, length);
    return at + length;
}

size_t repeat(Draft *draft, size_t start, size_t end, size_t added) {
    added = start < end ? open_gap(draft, end, added) : 0;
    for (size_t i = 0; i < added; i++)
        draft->bytes[end + i] = draft->bytes[start + i];
    return end + added;
}

static const uint32_t *choose(Mutator *mutator, uint32_t item) {
    const uint32_t *choice = mutator->grammar + (item - FIRST_NODE);
    return mutator->grammar + (choice[1 + below(mutator, choice[0])] - FIRST_NODE);
}

static void spell(Mutator *mutator, uint32_t item, Text *text, unsigned depth) {
    if (item < FIRST_NODE) {
        if (text->length < LONGEST_TEXT)
            text->bytes[text->length++] = (uint8_t)item;
    } else if (depth < DEEPEST && text->fuel > 0) {
        text->fuel--;
        const uint32_t *sequence = choose(mutator, item);
        for (uint32_t i = 1; i <= sequence[0]; i++)
            spell(mutator, sequence[i], text, depth + 1);
    }
}

static size_t insert_item(Draft *draft, size_t at, uint32_t item) {
    Text text;
    text.length = 0;
    text.fuel = 4 * LONGEST_TEXT;
    spell(draft->mutator, item, &text, 0);
    return insert(draft, at, text.bytes, text.length);
}

size_t generate(Draft *draft, size_t at, Root root) {
    return insert_item(draft, at, draft->mutator->grammar[1 + root]);
}

static void insert_copies(Draft *draft, size_t at, uint32_t item, size_t count) {
    if (count > 0) {
        size_t end = insert_item(draft, at, item);
        repeat(draft, at, end, (end - at) * (count - 1));
    }
}

void enclose(Draft *draft, size_t start, size_t end, size_t depth, size_t closed) {
    const uint32_t *pair = choose(draft->mutator, draft->mutator->grammar[1 + NEST]);
    insert_copies(draft, end, pair[2], closed);
    insert_copies(draft, start, pair[1], depth);
}
