/* Seeded languages, from the familiar to the very odd, and texts made of their words. fuzz/generate/made_up.py writes
 * them, from the generator that the fuzzer has. The file is records, each after its length in 4 bytes, little-endian:
 * a language's description, and then its texts. */
#ifndef GRAM_MADE_UP_H
#define GRAM_MADE_UP_H

#include <stdio.h>

#include "gram_builder.h"

enum { TEXTS_PER_LANGUAGE = 12, LONGEST_TEXT = 700 };

typedef struct {
    char bytes[LONGEST_TEXT];
    size_t length;
} MadeUpText;

typedef struct {
    FILE *file;
    size_t read, accepted; /* Languages so far. The seed of this one is `read - 1`. */
    const GramLanguage *language;
    MadeUpText texts[TEXTS_PER_LANGUAGE];
} MadeUp;

/* Opens //lexer/testing:made_up_languages, from the folder in which Bazel runs a test. */
MadeUp made_up_open(void);

/* Frees the last language and builds the next that is accepted. At the end, closes the file and returns false. */
bool made_up_next(MadeUp *made_up);

#endif
