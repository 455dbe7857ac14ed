/* Escapes (7.6 to 7.10). Each helper starts after the letter that chose it. */
#include "gram_escapes.h"

enum { HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00, SURROGATE_BITS = 10 };

static GramEscape bad_escape(const uint8_t *end) {
    return (GramEscape){end, GRAM_ESCAPE_BAD, 0};
}

/* \101 and \x41 */
static GramEscape numeric_escape(GramReader *reader, const uint8_t *at, uint32_t form, unsigned radix, uint32_t least,
                                 uint32_t most) {
    GramDigits digits = gram_take_digits(reader, &at, radix, most);
    if (digits.count < least)
        return bad_escape(at);
    if (form & GRAM_FLAG_BYTES)
        return (GramEscape){at, GRAM_ESCAPE_BYTE, digits.value & 0xFF};
    if (digits.overflowed)
        return bad_escape(at);
    if (form & GRAM_FORM_NARROW)
        return digits.value > 0xFF ? bad_escape(at) : (GramEscape){at, GRAM_ESCAPE_BYTE, digits.value};
    GramEscapeKind kind = digits.value > GRAM_MAX_CODE_POINT ? GRAM_ESCAPE_UNREPRESENTABLE : GRAM_ESCAPE_CODE_POINT;
    return (GramEscape){at, kind, digits.value};
}

static bool is_among(uint32_t code, uint32_t surrogates) {
    return code >> SURROGATE_BITS == surrogates >> SURROGATE_BITS;
}

/* A high surrogate, joined with the low one that follows it, if any does: \uD83D\uDE00 is U+1F600. */
static GramEscape joined_escape(GramReader *reader, const uint8_t *at, uint32_t high) {
    const uint8_t *after = at;
    uint32_t low = gram_accept_text(reader, &after, "\\u") ? gram_take_digits(reader, &after, 16, 4).value : 0;
    if (!is_among(low, LOW_SURROGATES))
        return (GramEscape){at, GRAM_ESCAPE_CODE_POINT, high};
    uint32_t code = 0x10000 + ((high - HIGH_SURROGATES) << SURROGATE_BITS) + (low - LOW_SURROGATES);
    return (GramEscape){after, GRAM_ESCAPE_CODE_POINT, code};
}

/* \u00e9 and \U0001F600 */
static GramEscape unicode_escape(GramReader *reader, const uint8_t *at, uint32_t length) {
    uint8_t surrogates = reader->language->strings.surrogates;
    GramDigits digits = gram_take_digits(reader, &at, 16, length);
    if (digits.count < length || digits.value > GRAM_MAX_CODE_POINT ||
        (surrogates == GRAM_SURROGATES_ERROR && gram_is_surrogate(digits.value)))
        return bad_escape(at);
    if (surrogates == GRAM_SURROGATES_JOIN && length == 4 && is_among(digits.value, HIGH_SURROGATES))
        return joined_escape(reader, at, digits.value);
    return (GramEscape){at, GRAM_ESCAPE_CODE_POINT, digits.value};
}

/* \N{EM DASH} */
static GramEscape named_escape(GramReader *reader, const uint8_t *at) {
    const uint8_t *after = at;
    if (!gram_accept(reader, &after, '{') || gram_peek(reader, after) == '}')
        return bad_escape(at);
    uint8_t byte;
    do
        byte = gram_take(reader, &after);
    while (gram_is_letter(byte) || gram_is_digit(byte) || byte == ' ' || byte == '-');
    return byte == '}' ? (GramEscape){after, GRAM_ESCAPE_UNREPRESENTABLE, 0} : bad_escape(at);
}

GramEscape gram_read_escape(GramReader *reader, const uint8_t *at, uint32_t form) {
    const GramStringTables *strings = &reader->language->strings;
    const uint8_t *unit = gram_next_unit(reader, at);
    const uint8_t *line_end = gram_ascii_line_end(reader, unit);
    if (line_end && strings->escaped_newlines)
        return (GramEscape){line_end, GRAM_ESCAPE_LINE_END, 0};
    if (line_end || unit == reader->end)
        return (GramEscape){at, GRAM_ESCAPE_UNKNOWN, 0};

    uint8_t key = *unit;
    if (key < 0x80 && strings->escapes[key] != GRAM_NO_ESCAPE)
        return (GramEscape){unit + 1, GRAM_ESCAPE_BYTE, strings->escapes[key]};
    if (strings->octal_escapes && gram_digit_value(key) < 8)
        return numeric_escape(reader, unit, form, 8, 1, 3);
    if (key == 'x' && strings->hex_escapes == GRAM_HEX_TWO)
        return numeric_escape(reader, unit + 1, form, 16, 2, 2);
    if (key == 'x' && strings->hex_escapes == GRAM_HEX_ANY)
        return numeric_escape(reader, unit + 1, form, 16, 1, UINT32_MAX);
    if (!(form & GRAM_FLAG_BYTES)) {
        if (key == 'u' && strings->short_unicode_escapes)
            return unicode_escape(reader, unit + 1, 4);
        if (key == 'U' && strings->long_unicode_escapes)
            return unicode_escape(reader, unit + 1, 8);
        if (key == 'N' && strings->named_escapes)
            return named_escape(reader, unit + 1);
    }
    uint32_t length = gram_source_unit(reader->language, unit, reader->end).length;
    return (GramEscape){unit + length, GRAM_ESCAPE_UNKNOWN, length};
}
