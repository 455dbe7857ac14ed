/* Both engines read the same inline counters, so that every object file serves both. */
#include "feedback.h"

#include <string.h>

#include "ending.h"
#include "harness.h"
#include "job.h"

/* The linker marks the ends of the section that -fsanitize-coverage=inline-8bit-counters fills. */
extern uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];

/* One for each pair of neighbours in an output. libFuzzer finds them by the section's name. */
__attribute__((section("__libfuzzer_extra_counters"), aligned(8))) static uint8_t shapes[4096];

static bool guided;
static uint32_t previous;

Counters feedback_counters(int set) {
    if (set == 0)
        return (Counters){__start___sancov_cntrs, (uintptr_t)__stop___sancov_cntrs - (uintptr_t)__start___sancov_cntrs};
    return (Counters){shapes, sizeof shapes};
}

void feedback_forget(void) {
    for (int set = 0; set < COUNTER_SETS; set++)
        memset(feedback_counters(set).counters, 0, feedback_counters(set).count);
}

void feedback_start(void) {
    job_open();
    guided = job_file("guided").bytes;
    harness_start();
    ending_start();
    feedback_forget();
}

void feedback_run(const uint8_t *data, size_t size) {
    job_count_execution();
    previous = 0;
    ending_begin_input(data, size);
    harness_run(data, size);
    ending_end_input();
}

void feedback_observe(const char *name, uint32_t flags) {
    static uint32_t reached[1024]; /* Spares nearly every search of the job's list. */
    uint32_t hash = hash_bytes(name, strlen(name));
    if (reached[hash % COUNT_OF(reached)] != hash) {
        reached[hash % COUNT_OF(reached)] = hash;
        job_reach(name);
    }
    if (guided) {
        uint32_t shape = (hash + flags) * 0x9E3779B1U;
        shapes[((previous * 31 + shape) >> 16) % sizeof shapes] = 1;
        previous = shape;
    }
}
