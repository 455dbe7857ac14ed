/* Tries every printable byte, and a few other characters, at the first places of an input that was just kept.
 *
 * A user's lexer may look for bytes that the language's grammar knows nothing of. Coverage shows when one more of them
 * is right, and this finds the next in about a thousand tries, where random edits take some fifty times as many.
 */
#ifndef GRAM_FUZZ_GUESSES_H
#define GRAM_FUZZ_GUESSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GUESS_BYTES = 32, GUESS_DEPTH = 64, GUESS_MEMORY = 1 << 16 };

typedef struct {
    uint8_t bytes[GUESS_BYTES];
    size_t size;
    size_t tries_left;
} GuessedInput;

/* A stack that forgets its bottom. Zeroed, it is empty. */
typedef struct {
    GuessedInput inputs[GUESS_DEPTH];
    size_t top;
    bool seen[GUESS_MEMORY];
} Guesses;

/* Takes an input of the engine's corpus. If its start is new, that goes on top. */
void guesses_notice(Guesses *guesses, const uint8_t *data, size_t size);

/* Writes the next guess and gives its size, or gives 0 if there is none. */
size_t guesses_next(Guesses *guesses, uint8_t *data, size_t capacity);

#endif
