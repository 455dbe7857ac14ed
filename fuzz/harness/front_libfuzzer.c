/* libFuzzer's entry points. */
#include <string.h>

#include "feedback.h"
#include "fuzz/generate/mutator/mutator.h"
#include "job.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* As `Job.start_sweep` writes it. */
typedef struct {
    uint32_t done; /* Bytes of `inputs`. */
    uint8_t inputs[];
} Sweep;

static Mutator mutator;
static Guesses guesses;
static Sweep *sweep;
static size_t sweep_size;

static bool is_sweeping(void) {
    return sweep && sizeof *sweep + sweep->done < sweep_size;
}

static size_t next_of_sweep(uint8_t *data, size_t capacity) {
    uint32_t length;
    memcpy(&length, sweep->inputs + sweep->done, sizeof length);
    size_t size = length < capacity ? length : capacity;
    memcpy(data, sweep->inputs + sweep->done + sizeof length, size);
    sweep->done += sizeof length + length;
    return size;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    feedback_start();
    mutator = (Mutator){.grammar = job_file("grammar").bytes, .engine_mutate = LLVMFuzzerMutate};
    mutator.guesses = job_file("guesses").bytes ? &guesses : NULL;
    sweep = job_shared_file("sweep", &sweep_size);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    feedback_run(data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    if (is_sweeping())
        return next_of_sweep(data, capacity);
    if (!mutator.grammar)
        return LLVMFuzzerMutate(data, size, capacity);
    mutator.random = seed;
    return mutate(&mutator, data, size, capacity);
}

/* libFuzzer calls this for half of its inputs, and on 0 tries again. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *child, size_t capacity, unsigned seed) {
    mutator.random = seed;
    if (mutator.guesses)
        guesses_notice(&guesses, other, other_size);
    if (!mutator.grammar || is_sweeping() || size > capacity || !wants_crossover(&mutator))
        return 0;
    return cross_over(&mutator, memcpy(child, data, size), size, capacity, other, other_size);
}
