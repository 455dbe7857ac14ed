/* The checks of streams and edits, on seeded languages. With an argument, each text is checked that many times. */
#include <stdlib.h>

#include "checks.h"
#include "made_up.h"

static MadeUp made_up;
static size_t text_index, round_number;

void fail_check(const char *key) {
    fprintf(stderr, "%s: language %zu, text %zu, round %zu\n", key, made_up.read - 1, text_index, round_number);
    abort();
}

void observe(const Trial *trial, const Output *output) {
    (void)trial;
    (void)output;
}

int main(int argc, char **argv) {
    static const uint32_t batches[] = {0, 3, 256};
    size_t rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    uint32_t dice = 0;
    for (made_up = made_up_open(); made_up_next(&made_up);) {
        for (text_index = 0; text_index < TEXTS_PER_LANGUAGE; text_index++) {
            const MadeUpText *text = &made_up.texts[text_index];
            for (round_number = 0; round_number < rounds; round_number++) {
                static const GramPath paths[] = {GRAM_PATH_SCALAR, GRAM_PATH_PORTABLE, GRAM_PATH_COUNT};
                Trial trial = {made_up.language, (const uint8_t *)text->bytes, text->length, batches[roll(&dice, 3)],
                               paths[roll(&dice, 3)]};
                check_stream(&trial, (Choices){dice, false});
                check_edits(&trial, (Choices){dice, false});
            }
        }
    }
    return 0;
}
