/* A leak check after every input, on both engines: AFL++'s children never reach LeakSanitizer's check at exit. */
#ifndef GRAM_FUZZ_LEAKS_H
#define GRAM_FUZZ_LEAKS_H

#include <stddef.h>
#include <stdint.h>

/* Fails if `work` holds on to memory. It takes ASan to tell. */
void run_without_leaks(void (*work)(const uint8_t *data, size_t size), const uint8_t *data, size_t size);

#endif
