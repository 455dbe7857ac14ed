/* The mutator as the shared library that afl-fuzz loads. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/harness/job.h"
#include "mutator.h"

static Mutator mutator;
static Guesses guesses;

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    mutator = (Mutator){.grammar = job_file("grammar").bytes, .random = seed};
    mutator.guesses = job_file("guesses").bytes ? &guesses : NULL;
    if (!mutator.grammar)
        job_stop("the job has no grammar for the mutator");
    return &mutator;
}

size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **child, uint8_t *other, size_t other_size,
                       size_t capacity) {
    static uint8_t buffer[1 << 20]; /* AFL++'s own limit. */
    capacity = capacity < sizeof buffer ? capacity : sizeof buffer;
    size = size < capacity ? size : capacity;
    *child = memcpy(buffer, data, size);
    if (mutator.guesses) {
        guesses_notice(&guesses, other, other ? other_size : 0);
        guesses_notice(&guesses, data, size);
    }
    if (other && wants_crossover(state))
        return cross_over(state, buffer, size, capacity, other, other_size);
    return mutate(state, buffer, size, capacity);
}

void afl_custom_deinit(void *state) {
    (void)state;
}
