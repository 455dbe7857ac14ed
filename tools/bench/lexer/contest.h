/* What every contestant does: lex a source into one reused array, and hand the array over each time it is full. */
#ifndef CONTEST_H
#define CONTEST_H

#include "gram_lexer.h"

enum { BATCH = 1024 };

typedef struct Consumer Consumer;
struct Consumer {
    GramToken tokens[BATCH];
    void (*take)(Consumer *consumer, size_t count);
    uint64_t digest;
};

/* NULs follow the source, for re2c's sentinel. Only Gram has a use for `language`. */
typedef void Contestant(const GramLanguage *language, const uint8_t *source, size_t length, Consumer *consumer);

/* `sources` are `count` texts of `length` bytes, each followed by a NUL. */
typedef struct {
    const GramLanguage *language;
    const uint8_t *sources;
    size_t length, count;
} Workload;

#endif
