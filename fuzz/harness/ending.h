/* Has the engine see each way in which a lexer can end the process. Left alone, AFL++ takes exit() for the normal end
 * of a run, and neither engine can tell which input was running when the process vanished. */
#ifndef GRAM_FUZZ_ENDING_H
#define GRAM_FUZZ_ENDING_H

#include <stddef.h>
#include <stdint.h>

void ending_start(void);

/* These stand around each input. */
void ending_begin_input(const uint8_t *data, size_t size);
void ending_end_input(void);

#endif
