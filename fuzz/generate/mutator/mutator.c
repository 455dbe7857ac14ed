/* The mutations. The grammar knows what the language's tokens look like; these know where lexers go wrong: at the
 * ends of the source, at limits and block boundaries, and one character away from a token. */
#include "mutator.h"

#include <ctype.h>
#include <string.h>

#include "draft.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    USUAL_LENGTH = 160, /* Time goes with length, so a source that is longer is mostly cut back. */
    BLOCK_SIZE = 64,
    FAR = 64 * 1024
};

typedef struct {
    size_t start, end;
} Span;

static size_t roll(Draft *draft, size_t bound) {
    return below(draft->mutator, bound);
}

/* A place between two bytes, and more often than its share the first or the last. */
static size_t any_place(Draft *draft) {
    size_t dice = roll(draft, 12);
    return dice == 0 ? 0 : dice == 1 ? draft->length : roll(draft, draft->length + 1);
}

/* A place that is likely to be between two tokens. */
static size_t any_boundary(Draft *draft) {
    size_t at = any_place(draft);
    while (at > 0 && at < draft->length && (isalnum(draft->bytes[at]) || (draft->bytes[at] & 0xC0) == 0x80))
        at++;
    return at;
}

static Span any_span(Draft *draft, size_t longest) {
    size_t start = roll(draft, draft->length), rest = draft->length - start;
    size_t length = 1 + roll(draft, 1 + roll(draft, longest));
    return (Span){start, start + (length < rest ? length : rest)};
}

/* A count that is small, or near one at which lexers change course. */
static size_t edge_count(Draft *draft) {
    static const size_t edges[] = {3, 3, 8, 8, 16, 16, 20, 32, 32, 64, 64, 100, 128, 256, 310};
    return edges[roll(draft, COUNT_OF(edges))] + roll(draft, 5) - 2;
}

static void start_afresh(Draft *draft) {
    draft->length = 0;
    size_t count = 1 + roll(draft, 14);
    if (roll(draft, 16) == 0) {
        insert(draft, 0, (const uint8_t *)"\xEF\xBB\xBF", 3);
        count--; /* A byte order mark may be all that there is. */
    }
    for (; count > 0; count--) {
        generate(draft, draft->length, TOKEN);
        if (count > 1)
            generate(draft, draft->length, GAP);
    }
}

static void start_lines(Draft *draft) {
    draft->length = 0;
    generate(draft, 0, LINES);
}

static void add_token(Draft *draft) {
    size_t at = generate(draft, any_boundary(draft), GAP);
    generate(draft, generate(draft, at, TOKEN), GAP);
}

static void add_lines(Draft *draft) {
    generate(draft, any_boundary(draft), LINES);
}

static void add_piece(Draft *draft) {
    generate(draft, any_place(draft), PIECE);
}

static void replace_span(Draft *draft) {
    Span span = any_span(draft, 4);
    erase(draft, span.start, span.end - span.start);
    generate(draft, span.start, roll(draft, 2) ? PIECE : TOKEN);
}

static void erase_span(Draft *draft) {
    Span span = any_span(draft, 8);
    erase(draft, span.start, span.end - span.start);
}

static void cut_end(Draft *draft) {
    size_t cut = roll(draft, 2) ? 1 + roll(draft, 3) : roll(draft, draft->length);
    draft->length -= cut < draft->length ? cut : draft->length;
}

static void keep_slice(Draft *draft) {
    erase(draft, 0, any_boundary(draft));
    size_t longest = roll(draft, USUAL_LENGTH);
    if (draft->length > longest)
        draft->length = longest;
}

/* One character off: the next byte up or down, or the other case. */
static void miss_narrowly(Draft *draft) {
    if (draft->length > 0) {
        uint8_t *byte = draft->bytes + roll(draft, draft->length);
        size_t dice = roll(draft, 3);
        *byte = (uint8_t)(dice == 0 ? *byte + 1 : dice == 1 ? *byte - 1 : *byte ^ 0x20);
    }
}

static void make_run(Draft *draft) {
    Span span = any_span(draft, 3);
    repeat(draft, span.start, span.end, (span.end - span.start) * (edge_count(draft) - 1));
}

static void nest(Draft *draft) {
    size_t start = any_boundary(draft), end = start + roll(draft, draft->length - start + 1);
    size_t depth = roll(draft, 8) ? 1 + roll(draft, 3) : edge_count(draft);
    enclose(draft, start, end, depth, roll(draft, 2) ? depth : depth + 1 - roll(draft, 3));
}

/* Each line is indented one step more than the last. */
static void build_stairs(Draft *draft) {
    size_t at = 0, steps = edge_count(draft);
    uint8_t blank = roll(draft, 4) ? ' ' : '\t';
    for (size_t step = 0; step < steps; step++) {
        size_t start = at;
        at = insert(draft, at, &blank, step > 0);
        at = insert(draft, repeat(draft, start, at, step - 1), (const uint8_t *)"x\n", 2);
    }
}

/* Adds `count` bytes at `at` that make few tokens: more of the byte there, or a filler. */
static void widen(Draft *draft, size_t at, size_t count) {
    if (at > 0 && isalnum(draft->bytes[at - 1]) && roll(draft, 2)) {
        repeat(draft, at - 1, at, count);
    } else if (count > 0) {
        size_t end = generate(draft, at, FILLER);
        repeat(draft, at, end, count - 1);
    }
}

/* Moves some place to a boundary of the vector path's blocks, or just before it. */
static void pad_to_block(Draft *draft) {
    size_t place = any_place(draft), block = BLOCK_SIZE >> roll(draft, 3);
    size_t count = block - (place + roll(draft, 4)) % block + BLOCK_SIZE * roll(draft, 2);
    widen(draft, roll(draft, 2) ? 0 : roll(draft, place + 1), count);
    if (roll(draft, 2)) /* A vector path may leave the last bytes to the scalar one. */
        widen(draft, draft->length, BLOCK_SIZE + roll(draft, BLOCK_SIZE));
}

/* Takes an offset, a length, a line or a column past 16 bits. */
static void go_far(Draft *draft) {
    if (draft->capacity - draft->length > FAR + BLOCK_SIZE)
        widen(draft, roll(draft, 2) ? 0 : any_place(draft), FAR - 8 + roll(draft, BLOCK_SIZE));
}

static const struct {
    void (*apply)(Draft *draft);
    unsigned weight;
} mutations[] = {
    {start_afresh, 7000}, {start_lines, 1200}, {add_token, 1000},   {add_lines, 200},   {add_piece, 1800},
    {replace_span, 1000}, {erase_span, 600},   {cut_end, 600},      {keep_slice, 400},  {miss_narrowly, 600},
    {make_run, 200},      {nest, 200},         {pad_to_block, 700}, {build_stairs, 40}, {go_far, 6},
};

static void apply_any(Draft *draft) {
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(mutations); i++)
        total += mutations[i].weight;
    size_t i = 0;
    for (size_t dice = roll(draft, total); dice >= mutations[i].weight; i++)
        dice -= mutations[i].weight;
    mutations[i].apply(draft);
}

/* Gives the source of an input, with a header made if it lacks one. `capacity` has room for that. */
static Draft open_draft(Mutator *mutator, uint8_t *data, size_t size, size_t capacity) {
    for (; size < HEADER_SIZE; size++)
        data[size] = 0;
    Draft draft = {mutator, data + HEADER_SIZE, size - HEADER_SIZE, capacity - HEADER_SIZE};
    if (draft.length > 4 * USUAL_LENGTH || (draft.length > USUAL_LENGTH && roll(&draft, 2)))
        keep_slice(&draft);
    return draft;
}

size_t mutate(Mutator *mutator, uint8_t *data, size_t size, size_t capacity) {
    if (capacity < HEADER_SIZE)
        return size;
    size_t guess = mutator->guesses && below(mutator, 3) == 0 ? guesses_next(mutator->guesses, data, capacity) : 0;
    if (guess)
        return guess;
    Draft draft = open_draft(mutator, data, size, capacity);
    if (below(mutator, 4) == 0)
        data[below(mutator, HEADER_SIZE)] = (uint8_t)below(mutator, 256);
    if (mutator->engine_mutate && draft.capacity > 0 && below(mutator, mutator->guesses ? 4 : 8) == 0) {
        size_t room = draft.length + BLOCK_SIZE; /* Or the engine would fill all of the capacity. */
        draft.length = mutator->engine_mutate(draft.bytes, draft.length, room < draft.capacity ? room : draft.capacity);
    } else if (mutator->grammar[0] > ALONE && below(mutator, 2) == 0) {
        draft.length = 0;
        generate(&draft, 0, ALONE);
    } else {
        do
            apply_any(&draft);
        while (below(mutator, 4) == 0);
    }
    return HEADER_SIZE + draft.length;
}

size_t cross_over(Mutator *mutator, uint8_t *data, size_t size, size_t capacity, const uint8_t *other,
                  size_t other_size) {
    if (capacity < HEADER_SIZE || other_size <= HEADER_SIZE)
        return mutate(mutator, data, size, capacity);
    Draft draft = open_draft(mutator, data, size, capacity);
    Draft donor = {mutator, (uint8_t *)other + HEADER_SIZE, other_size - HEADER_SIZE, 0}; /* It is only read. */
    size_t start = any_boundary(&donor), length = donor.length - start;
    if (length > USUAL_LENGTH || below(mutator, 2))
        length = below(mutator, length < USUAL_LENGTH ? length + 1 : USUAL_LENGTH);
    size_t end = insert(&draft, any_boundary(&draft), donor.bytes + start, length);
    return HEADER_SIZE + (below(mutator, 2) ? draft.length : end);
}

bool wants_crossover(Mutator *mutator) {
    return below(mutator, 12) == 0;
}
