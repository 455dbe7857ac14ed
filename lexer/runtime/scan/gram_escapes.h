/* Escapes (7.6 to 7.10). Checking a string and decoding it both read them here. */
#ifndef GRAM_ESCAPES_H
#define GRAM_ESCAPES_H

#include "gram_reader.h"

typedef enum {
    GRAM_ESCAPE_BYTE,
    GRAM_ESCAPE_CODE_POINT,
    GRAM_ESCAPE_LINE_END, /* Gives nothing. */
    GRAM_ESCAPE_UNREPRESENTABLE,
    GRAM_ESCAPE_BAD,
    GRAM_ESCAPE_UNKNOWN /* The value is the length of the unit that it took, or 0. */
} GramEscapeKind;

typedef struct {
    const uint8_t *end;
    GramEscapeKind kind;
    uint32_t value;
} GramEscape;

/* Reads the escape after a backslash, in a string of this form. The reader ends where the body does. */
GramEscape gram_read_escape(GramReader *reader, const uint8_t *at, uint32_t form);

#endif
