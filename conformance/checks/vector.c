/* Every vector path against the scalar one, with the source moved across block boundaries and up to a guard page. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "checks.h"

enum {
    MOST_PADDING = 130, /* Two blocks and a little. */
    STRETCH = 64 * 1024,
    GUARD_SIZE = 64 * 1024, /* A whole page on any system. */
    GUARDED_SIZE = 32 * GUARD_SIZE
};

static void compare_paths(Trial trial, bool is_observed) {
    trial.path = GRAM_PATH_SCALAR;
    Output expected = lex(&trial, NULL);
    if (is_observed)
        observe(&trial, &expected);
    while (++trial.path < GRAM_PATH_COUNT) {
        GramLexer probe;
        if (!start_lexer(&probe, &trial, gram_diag_null_sink()))
            continue;
        Output output = lex(&trial, NULL);
        REQUIRE(same_output(&expected, &output), "a vector path differs from the scalar one");
        free_output(&output);
    }
    free_output(&expected);
}

static void compare_in_place(Trial trial) {
    uint8_t *copy = memcpy(allocate(trial.length), trial.source, trial.length);
    trial.source = copy;
    compare_paths(trial, true);
    free(copy);
}

/* Writes `added` bytes and the source: a run of one of its bytes, or copies of it, or else padding in front. */
static void lay_out(uint8_t *moved, const Trial *trial, size_t added, uint32_t dice) {
    static const char *const paddings[] = {"\n", "a ", "       \n", "1,"}; /* Some move the batch boundaries too. */
    size_t at = 0;
    if (trial->length > 0 && dice % 4 == 0) {
        at = dice / 4 % trial->length;
        fill(moved + at, added, trial->source + at, 1);
    } else if (trial->length > 0 && dice % 4 == 1) {
        fill(moved, added, trial->source, trial->length);
    } else {
        const char *padding = paddings[dice / 4 % (sizeof paddings / sizeof *paddings)];
        fill(moved, added, (const uint8_t *)padding, strlen(padding));
    }
    memcpy(moved, trial->source, at);
    memcpy(moved + at + added, trial->source + at, trial->length - at);
}

/* Reading there faults, even in an instruction that no sanitizer checks. */
static uint8_t *guard_page(void) {
    static uint8_t *pages;
    if (!pages) {
        pages = mmap(NULL, GUARDED_SIZE + GUARD_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        REQUIRE(pages != MAP_FAILED && mprotect(pages + GUARDED_SIZE, GUARD_SIZE, PROT_NONE) == 0, "out of memory");
    }
    return pages + GUARDED_SIZE;
}

void check_vector(const Trial *trial, Choices choices) {
    compare_in_place(*trial);

    size_t added = choices.dice % MOST_PADDING + (choices.is_stretched ? STRETCH - MOST_PADDING / 2 : 0);
    Trial moved = *trial;
    moved.length += added;
    if (moved.length <= GUARDED_SIZE) {
        uint8_t *source = guard_page() - moved.length;
        lay_out(source, trial, added, choices.dice / MOST_PADDING);
        moved.source = source;
        compare_paths(moved, false);
    }
}
