/* What an engine learns from an input: the branches that it took, and the shape of its output. */
#ifndef GRAM_FUZZ_FEEDBACK_H
#define GRAM_FUZZ_FEEDBACK_H

#include <stddef.h>
#include <stdint.h>

/* An input this long is worth running now and then, but too slow to keep and mutate. */
enum { LONG_INPUT = 16384 };

typedef struct {
    uint8_t *counters;
    size_t count;
} Counters;

/* Every instrumented branch of the program, and then the shapes of outputs. */
enum { COUNTER_SETS = 2 };
Counters feedback_counters(int set);

/* Opens the job and starts the harness. */
void feedback_start(void);

/* Runs the harness on one input, and leaves its feedback in the counters. */
void feedback_run(const uint8_t *data, size_t size);

/* Notes the next token of the output, by its kind and flags, or the next diagnostic, by its code. */
void feedback_observe(const char *name, uint32_t flags);

/* Forgets what this input has reached, so that the engine has no reason to keep it. */
void feedback_forget(void);

#endif
