/* Receives Clang's SanitizerCoverage calls, and turns a run of the C lexer into features for features.py. */
#include <stddef.h>
#include <stdint.h>

/* A feature is its sort, its place in the code, and which of eight things happened there. */
enum { BRANCH, BOUNDARY, COUNT };
enum { SORT_SHIFT = 28, MOST_PLACES = 1 << 16 };

/* A call to a comparison's hook takes at least this much code, so no two share a place. */
enum { BYTES_PER_PLACE = 16 };

static uint32_t hits[MOST_PLACES], edge_count;
static uint8_t boundaries[MOST_PLACES];

uint32_t gram_features[10 * MOST_PLACES];
uint64_t gram_work; /* Edges that were run, which stand for time but do not vary as it does. */

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-non-const-parameter): Clang fixes these prototypes. */
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop) {
    for (uint32_t *guard = start; guard < stop && *guard == 0; guard++)
        *guard = ++edge_count % MOST_PLACES;
}

void __sanitizer_cov_trace_pc_guard(uint32_t *guard) {
    hits[*guard]++;
    gram_work++;
}

/* Notes whether the left side is far below the right, one below, equal, one above or far above. */
static void compare(const void *caller, uint64_t left, uint64_t right) {
    size_t place = ((uintptr_t)caller - (uintptr_t)hits) / BYTES_PER_PLACE % MOST_PLACES;
    unsigned relation = left == right ? 2 : left < right ? left + 1 == right : 4 - (left - 1 == right);
    boundaries[place] |= 1U << relation;
}

#define COMPARISON(name, type)                                                                                         \
    void __sanitizer_cov_trace_##name(type left, type right) {                                                         \
        compare(__builtin_return_address(0), left, right);                                                             \
    }

COMPARISON(cmp1, uint8_t)
COMPARISON(cmp2, uint16_t)
COMPARISON(cmp4, uint32_t)
COMPARISON(cmp8, uint64_t)
COMPARISON(const_cmp1, uint8_t)
COMPARISON(const_cmp2, uint16_t)
COMPARISON(const_cmp4, uint32_t)
COMPARISON(const_cmp8, uint64_t)

/* Each case is an edge already. */
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
    (void)value;
    (void)cases;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-non-const-parameter) */

static uint32_t feature(uint32_t sort, uint32_t place, uint32_t event) {
    return sort << SORT_SHIFT | place << 3 | event;
}

/* Once, twice, a few times or many. */
static uint32_t bucket(uint32_t count) {
    return count <= 2 ? count : count < 16 ? 3 : 4;
}

/* Moves the features since the last call to gram_features, and returns how many there are. */
uint32_t gram_take_features(void) {
    uint32_t *out = gram_features;
    for (uint32_t place = 0; place < MOST_PLACES; place++) {
        if (hits[place]) {
            *out++ = feature(BRANCH, place, 0);
            *out++ = feature(COUNT, place, bucket(hits[place]));
            hits[place] = 0;
        }
        for (; boundaries[place]; boundaries[place] &= boundaries[place] - 1)
            *out++ = feature(BOUNDARY, place, (uint32_t)__builtin_ctz(boundaries[place]));
    }
    return (uint32_t)(out - gram_features);
}
