/* Escapes (7.6 to 7.10, 7.16 to 7.18). Checking a string and decoding it both read them here. */
#ifndef GRAM_ESCAPES_H
#define GRAM_ESCAPES_H

#include "gram_reader.h"

typedef enum {
    GRAM_ESCAPE_BYTE,
    GRAM_ESCAPE_CODE_POINT,
    GRAM_ESCAPE_DROPPED, /* A line end, or what one of `skip_escapes` took. */
    GRAM_ESCAPE_UNREPRESENTABLE,
    GRAM_ESCAPE_BAD,
    GRAM_ESCAPE_UNKNOWN /* The value is the length of the unit that it took, or 0. */
} GramEscapeKind;

typedef struct {
    const uint8_t *end;
    GramEscapeKind kind;
    uint32_t value;
} GramEscape;

static inline bool gram_may_be_braced(const GramStringTables *strings, uint8_t key) {
    return (key == 'u' && strings->braced_u) || (key == 'x' && strings->braced_x) || (key == 'o' && strings->braced_o);
}

/* Whether a backslash and `key` are sure to be a whole, good escape on one line, such as \n. */
static inline bool gram_is_simple_escape(const GramStringTables *strings, uint8_t key) {
    return key > ' ' && key < 0x80 && strings->escapes[key] < 0x80 && !gram_may_be_braced(strings, key);
}

/* The end of the white space that one of `skip_escapes` takes, as Lua's \z does (7.18). */
const uint8_t *gram_skip_escaped_space(GramReader *reader, const uint8_t *at);

/* Reads the escape after a backslash, in a string of this form. The reader ends where the body does. */
GramEscape gram_read_escape(GramReader *reader, const uint8_t *at, uint32_t form);

#endif
