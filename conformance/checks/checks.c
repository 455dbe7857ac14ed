/* Runs a check, and finds a leak by the number of bytes that ASan's allocator has handed out. LeakSanitizer would not
 * do: it looks at exit, which AFL++'s children never reach, and it would see all that Python keeps. */
#include "checks.h"

#include <sanitizer/allocator_interface.h>
#include <string.h>

#include "description.h"

#pragma weak __sanitizer_get_current_allocated_bytes

/* Another thread, or the C library's first use of something, may take memory once. A leak does so every time. */
enum { ATTEMPTS = 3 };

static const Check checks[] = {
    {"consistency", check_consistency, 8192, true},
    {"vector", check_vector, 4096, true},
    {"stream", check_stream, 4096, true},
    {"edits", check_edits, 4096, true},
    {"regex", check_regex, 0, false},
};

const Check *find_check(const char *name) {
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        if (strcmp(checks[i].name, name) == 0)
            return &checks[i];
    }
    return NULL;
}

Choices choices_for(const Check *check, const Trial *trial) {
    uint32_t dice = 2166136261U ^ trial->batch; /* FNV-1a */
    for (size_t i = 0; i < trial->length; i++)
        dice = (dice ^ trial->source[i]) * 16777619U;
    dice ^= dice >> 15;
    /* The hash decides, so that the children of a stretched input are short again. */
    uint32_t rarity = check->inputs_per_stretched_one;
    return (Choices){dice, rarity > 0 && (dice >> 16) % rarity == 0};
}

static size_t bytes_in_use(void) {
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes() : 0;
}

void run_check(const Check *check, const Trial *trial, Choices choices) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        size_t before = bytes_in_use();
        check->run(trial, choices);
        if (bytes_in_use() <= before)
            return;
    }
    fail_check("memory leak");
}

static void build_and_free(const Trial *description, Choices choices) {
    (void)choices;
    GramBuildError error;
    gram_language_free(gram_language_from_description(description->source, description->length, NULL, &error));
}

void check_building(const void *description, size_t size) {
    run_check(&(Check){.run = build_and_free}, &(Trial){.source = description, .length = size}, (Choices){0});
}
