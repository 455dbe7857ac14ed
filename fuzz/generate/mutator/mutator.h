/* Mutations that know the language, for inputs that are a header and a source. Both engines use them. */
#ifndef GRAM_FUZZ_MUTATOR_H
#define GRAM_FUZZ_MUTATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "guesses.h"

enum { HEADER_SIZE = 2 };

typedef struct {
    const uint32_t *grammar; /* As fuzz/generate/grammar.py writes it. */
    uint64_t random;
    Guesses *guesses; /* Only for a user's lexers. */
    /* The engine's own mutations, if it lends them. AFL++ runs its own in a stage apart. */
    size_t (*engine_mutate)(uint8_t *data, size_t size, size_t capacity);
} Mutator;

/* Each changes `data` in place and gives its new size, which is at most `capacity`. */
size_t mutate(Mutator *mutator, uint8_t *data, size_t size, size_t capacity);
size_t cross_over(Mutator *mutator, uint8_t *data, size_t size, size_t capacity, const uint8_t *other,
                  size_t other_size);

bool wants_crossover(Mutator *mutator);

#endif
