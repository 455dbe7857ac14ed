/* What one harness defines, for the front of either engine to call. */
#ifndef GRAM_FUZZ_HARNESS_H
#define GRAM_FUZZ_HARNESS_H

#include <stddef.h>
#include <stdint.h>

/* Runs once, with the job open, and before AFL++ forks. */
void harness_start(void);

void harness_run(const uint8_t *data, size_t size);

#endif
