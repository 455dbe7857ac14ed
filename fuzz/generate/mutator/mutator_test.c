/* The mutator keeps within the room that it has, uses the grammar, and goes far only now and then. */
#define _GNU_SOURCE
#include "mutator.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Every root gives "<>", and the nest's opener and closer do too. */
enum { TEXT = 256 + 7, NEST = 256 + 12 };
static const uint32_t grammar[] = {
    6, TEXT,     TEXT, TEXT, TEXT, TEXT, NEST, /* The roots. */
    1, TEXT + 2, 2,    '<',  '>',              /* A choice of one sequence. */
    1, NEST + 2, 2,    TEXT, TEXT,
};

static void test_keeps_within_any_capacity(void) {
    Mutator mutator = {.grammar = grammar};
    for (size_t capacity = 1; capacity < 200; capacity++) {
        uint8_t *data = calloc(capacity, 1);
        size_t size = 0;
        for (int round = 0; round < 500; round++) {
            const uint8_t other[] = "..other";
            size = round % 8 ? mutate(&mutator, data, size, capacity)
                             : cross_over(&mutator, data, size, capacity, other, (size_t)round % sizeof other + 1);
            assert(size <= capacity);
        }
        free(data);
    }
}

static void test_most_children_are_short_and_hold_the_grammar(void) {
    enum { ROUNDS = 100000 };
    static uint8_t data[80000];
    Mutator mutator = {.grammar = grammar};
    size_t size = 0, with_text = 0, brief = 0, far = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size = mutate(&mutator, data, size, sizeof data);
        with_text += memmem(data, size, "<>", 2) != NULL;
        brief += size < 200;
        far += size > UINT16_MAX;
    }
    assert(with_text > ROUNDS / 2 && brief > ROUNDS * 9 / 10);
    assert(far > 0 && far < ROUNDS / 500);
}

int main(void) {
    test_keeps_within_any_capacity();
    test_most_children_are_short_and_hold_the_grammar();
    return 0;
}
