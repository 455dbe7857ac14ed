/* The entry points that AFL++'s driver calls. After each input the counters are moved into AFL++'s map, which costs
 * less than a call at every branch. */
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>

#include "ending.h"
#include "feedback.h"

extern uint8_t *__afl_area_ptr;
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop);

#pragma weak __sanitizer_set_death_callback

static uint32_t first_slot;

/* The counters of a user's instrumented libraries, which are loaded after the map has its size. */
static Counters libraries[32];
static size_t library_count;

/* Every instrumented object calls these two as it is loaded. The linker's marks tell of the program's own. */
void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *stop) {
    const uint8_t *known = library_count ? libraries[library_count - 1].counters : feedback_counters(0).counters;
    if (start != known && library_count < sizeof libraries / sizeof *libraries)
        libraries[library_count++] = (Counters){start, (size_t)(stop - start)};
}

void __sanitizer_cov_pcs_init(const uintptr_t *start, const uintptr_t *stop) {
    (void)start;
    (void)stop;
}

/* AFL++ sizes its map by the guards that it has numbered, in order, before its own constructors run. */
__attribute__((constructor(2))) static void reserve_slots(void) {
    size_t count = 0;
    for (int set = 0; set < COUNTER_SETS; set++)
        count += feedback_counters(set).count;
    uint32_t *guards = calloc(count, sizeof *guards);
    __sanitizer_cov_trace_pc_guard_init(guards, guards + count);
    first_slot = guards[0];
    free(guards);
}

/* Libraries share the program's slots, from the last one down. */
static void fold_libraries(void) {
    Counters own = feedback_counters(0);
    size_t slot = 0;
    for (size_t i = 0; i < library_count; i++) {
        for (size_t j = 0; j < libraries[i].count; j++) {
            slot = (slot ? slot : own.count) - 1;
            own.counters[slot] += libraries[i].counters[j];
        }
        memset(libraries[i].counters, 0, libraries[i].count);
    }
}

static void move_counters(void) {
    fold_libraries();
    uint8_t *slots = __afl_area_ptr + first_slot;
    for (int set = 0; set < COUNTER_SETS; set++) {
        Counters from = feedback_counters(set);
        memcpy(slots, from.counters, from.count);
        slots += from.count;
    }
    feedback_forget();
}

/* AFL++ will see this crash, and tells crashes apart by their coverage. */
static void report_death(void) {
    move_counters();
    ending_end_input();
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    if (__sanitizer_set_death_callback)
        __sanitizer_set_death_callback(report_death);
    feedback_start();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    feedback_run(data, size);
    move_counters();
    return 0;
}
