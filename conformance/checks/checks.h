/* Checks of the C lexer that need no reference. A harness of the same name fuzzes each, and a case that names one as
 * its `check` replays it. */
#ifndef GRAM_CHECKS_H
#define GRAM_CHECKS_H

#include "lexing.h"

/* What a check chooses for itself, such as the size of a short buffer. */
typedef struct {
    uint32_t dice;
    bool is_stretched; /* It repeats or pads the source to past 64 KiB. */
} Choices;

typedef struct {
    const char *name;
    void (*run)(const Trial *trial, Choices choices);
    uint32_t inputs_per_stretched_one; /* Or 0, if it never stretches. */
    bool needs_language;               /* Otherwise the source is a pattern. */
} Check;

/* Gives NULL if there is no such check. */
const Check *find_check(const char *name);

/* The choices that a harness makes for a trial. The trial alone decides them, so a replay can make them again. */
Choices choices_for(const Check *check, const Trial *trial);

/* Also fails if the lexer holds on to memory. It takes ASan to tell. */
void run_check(const Check *check, const Trial *trial, Choices choices);

/* Fails if building the language from its description, and freeing it, holds on to memory. */
void check_building(const void *description, size_t size);

void check_consistency(const Trial *trial, Choices choices);
void check_vector(const Trial *trial, Choices choices);
void check_stream(const Trial *trial, Choices choices);
void check_edits(const Trial *trial, Choices choices);
void check_regex(const Trial *trial, Choices choices);

#endif
