/* Units (1.2): reading and writing UTF-8. */
#ifndef GRAM_UTF8_H
#define GRAM_UTF8_H

#include <stdbool.h>
#include <stdint.h>

enum { GRAM_MAX_CODE_POINT = 0x10FFFF, GRAM_ILL_FORMED = 0x110000 };

typedef struct {
    uint32_t code; /* Or GRAM_ILL_FORMED. */
    uint32_t length;
} GramUnit;

static inline bool gram_is_trail_byte(uint8_t byte) {
    return (byte & 0xC0) == 0x80;
}

static inline bool gram_is_surrogate(uint32_t code) {
    return code >= 0xD800 && code <= 0xDFFF;
}

/* Reads the unit at `at`, which is before `end`. */
static inline GramUnit gram_read_unit(const uint8_t *at, const uint8_t *end) {
    uint32_t lead = at[0];
    if (lead < 0x80)
        return (GramUnit){lead, 1};
    if (lead < 0xC2 || lead > 0xF4 || end - at < 2 || !gram_is_trail_byte(at[1]))
        return (GramUnit){GRAM_ILL_FORMED, 1};

    /* Two bytes are enough to tell overlong forms, surrogates and what lies past U+10FFFF. */
    uint32_t code = (lead & 0x1F) << 6 | (at[1] & 0x3F);
    if (lead < 0xE0)
        return (GramUnit){code, 2};
    if (lead < 0xF0 ? code < 0x20 || gram_is_surrogate(code << 6) : code < 0x410 || code > 0x50F)
        return (GramUnit){GRAM_ILL_FORMED, 1};
    if (end - at < 3 || !gram_is_trail_byte(at[2]))
        return (GramUnit){GRAM_ILL_FORMED, 2};

    code = (code & 0x3FF) << 6 | (at[2] & 0x3F);
    if (lead < 0xF0)
        return (GramUnit){code, 3};
    if (end - at < 4 || !gram_is_trail_byte(at[3]))
        return (GramUnit){GRAM_ILL_FORMED, 3};
    return (GramUnit){code << 6 | (at[3] & 0x3F), 4};
}

/* Writes up to four bytes and returns their number. A surrogate takes its three-byte form. */
static inline uint32_t gram_write_utf8(uint32_t code, uint8_t *bytes) {
    static const uint8_t leads[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    uint32_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (uint32_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (uint8_t)(0x80 | (code & 0x3F));
    bytes[0] = (uint8_t)(leads[length] | code);
    return length;
}

#endif
