/* The newest input goes first, since it is the one that got furthest. */
#include "guesses.h"

#include <string.h>

#include "mutator.h"

enum { PLACES = 12, PRINTABLE = '~' - ' ' + 1 };

void guesses_notice(Guesses *guesses, const uint8_t *data, size_t size) {
    if (size < HEADER_SIZE)
        return;
    size = size < GUESS_BYTES ? size : GUESS_BYTES;
    uint32_t hash = 0;
    for (size_t i = HEADER_SIZE; i < size; i++)
        hash = (hash + data[i] + 1) * 0x9E3779B1U;
    bool *seen = &guesses->seen[(hash >> 16) % GUESS_MEMORY];
    if (*seen)
        return;
    *seen = true;
    guesses->top = (guesses->top + 1) % GUESS_DEPTH;
    GuessedInput *input = &guesses->inputs[guesses->top];
    size_t places = size - HEADER_SIZE + 1; /* The last is past the end. */
    *input = (GuessedInput){.size = size, .tries_left = PRINTABLE * (places < PLACES ? places : PLACES)};
    memcpy(input->bytes, data, size);
}

size_t guesses_next(Guesses *guesses, uint8_t *data, size_t capacity) {
    for (size_t depth = 0; depth < GUESS_DEPTH && !guesses->inputs[guesses->top].tries_left; depth++)
        guesses->top = (guesses->top + GUESS_DEPTH - 1) % GUESS_DEPTH;
    GuessedInput *input = &guesses->inputs[guesses->top];
    if (!input->tries_left)
        return 0;
    size_t try = --input->tries_left, at = HEADER_SIZE + try / PRINTABLE;
    size_t size = at < input->size ? input->size : at + 1;
    if (size > capacity)
        return 0;
    memcpy(data, input->bytes, input->size);
    data[at] = (uint8_t)(' ' + try % PRINTABLE);
    return size;
}
