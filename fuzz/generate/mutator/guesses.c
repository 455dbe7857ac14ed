/* The newest input goes first, since it is the one that got furthest. */
#include "guesses.h"

#include <string.h>

#include "mutator.h"

/* What one idea of a digit, a letter or a blank takes in, and another leaves out. */
static const char *const borderline[] = {"\t",     "\n",     "\v",     "\f",     "\r",     "\x1C",  "\xC2\x85",
                                         "\u00A0", "\u00B2", "\u00E9", "\u0300", "\u0660", "\u2028"};

enum { PLACES = 12, PRINTABLE = '~' - ' ' + 1, CHOICES = PRINTABLE + sizeof borderline / sizeof *borderline };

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
    *input = (GuessedInput){.size = size, .tries_left = CHOICES * (places < PLACES ? places : PLACES)};
    memcpy(input->bytes, data, size);
}

size_t guesses_next(Guesses *guesses, uint8_t *data, size_t capacity) {
    for (size_t depth = 0; depth < GUESS_DEPTH && !guesses->inputs[guesses->top].tries_left; depth++)
        guesses->top = (guesses->top + GUESS_DEPTH - 1) % GUESS_DEPTH;
    GuessedInput *input = &guesses->inputs[guesses->top];
    if (!input->tries_left)
        return 0;
    size_t try = --input->tries_left, at = HEADER_SIZE + try / CHOICES, choice = try % CHOICES;
    const char printable[] = {(char)(' ' + choice), '\0'};
    const char *text = choice < PRINTABLE ? printable : borderline[choice - PRINTABLE];
    size_t end = at + strlen(text), rest = at < input->size ? input->size - at - 1 : 0;
    if (end + rest > capacity)
        return 0;
    memcpy(data, input->bytes, at);
    memcpy(data + at, text, end - at);
    memcpy(data + end, input->bytes + input->size - rest, rest);
    return end + rest;
}
