/* Escapes (7.6 to 7.10, 7.16 to 7.18). Each helper starts after the letter that chose it. */
#include "gram_escapes.h"

enum { HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00, SURROGATE_BITS = 10 };

static GramEscape bad_escape(const uint8_t *end) {
    return (GramEscape){end, GRAM_ESCAPE_BAD, 0};
}

/* As gram_take_digits, but at once where all `count` hex digits stand in a row. `count` is 8 at most. */
GRAM_INLINE GramDigits take_hex_digits(GramReader *reader, const uint8_t **at, uint32_t count) {
    if ((size_t)(reader->end - *at) < count)
        return gram_take_digits(reader, at, 16, count);
    uint32_t value = 0, all = 0;
    for (uint32_t i = 0; i < count; i++) {
        value = value << 4 | gram_digit_value((*at)[i]);
        all |= gram_digit_value((*at)[i]);
    }
    if (all >= 16)
        return gram_take_digits(reader, at, 16, count);
    *at += count;
    return (GramDigits){value, count, false};
}

/* What the digits of a numeric escape give (7.7). */
static GramEscape numeric_value(const uint8_t *at, uint32_t form, GramDigits digits) {
    if (form & GRAM_FLAG_BYTES)
        return (GramEscape){at, GRAM_ESCAPE_BYTE, digits.value & 0xFF};
    if (digits.overflowed)
        return bad_escape(at);
    if (form & GRAM_FORM_NARROW)
        return digits.value > 0xFF ? bad_escape(at) : (GramEscape){at, GRAM_ESCAPE_BYTE, digits.value};
    GramEscapeKind kind = digits.value > GRAM_MAX_CODE_POINT ? GRAM_ESCAPE_UNREPRESENTABLE : GRAM_ESCAPE_CODE_POINT;
    return (GramEscape){at, kind, digits.value};
}

/* \101 and \x41 */
static GramEscape numeric_escape(GramReader *reader, const uint8_t *at, uint32_t form, unsigned radix, uint32_t least,
                                 uint32_t most) {
    GramDigits digits = gram_take_digits(reader, &at, radix, most);
    return digits.count < least ? bad_escape(at) : numeric_value(at, form, digits);
}

/* Takes digits as in 1F600, or with `braced_separator` 1_F6__00_. */
static GramDigits take_braced_digits(GramReader *reader, const uint8_t **at, unsigned radix) {
    GramDigits digits = {0, 0, false};
    for (const uint8_t *after = *at;; *at = after) {
        uint8_t byte = gram_take(reader, &after);
        if (gram_digit_value(byte) < radix)
            gram_add_digit(&digits, radix, gram_digit_value(byte));
        else if (byte != '_' || digits.count == 0 || !reader->language->strings.braced_separator)
            return digits;
    }
}

/* \u{1F600}, \x{41} and \o{101}. `at` is after the brace. */
static GramEscape braced_escape(GramReader *reader, const uint8_t *at, uint32_t form, uint8_t letter) {
    const GramStringTables *strings = &reader->language->strings;
    GramDigits digits = take_braced_digits(reader, &at, letter == 'o' ? 8 : 16);
    if (digits.count == 0 || !gram_accept(reader, &at, '}'))
        return bad_escape(at);
    if (letter != 'u')
        return numeric_value(at, form, digits);
    if (digits.value > strings->braced_limit ||
        (strings->surrogates == GRAM_SURROGATES_ERROR && gram_is_surrogate(digits.value)))
        return bad_escape(at);
    return numeric_value(at, 0, digits);
}

static bool is_among(uint32_t code, uint32_t surrogates) {
    return code >> SURROGATE_BITS == surrogates >> SURROGATE_BITS;
}

/* A high surrogate, joined with the low one that follows it, if any does: \uD83D\uDE00 is U+1F600. */
static GramEscape joined_escape(GramReader *reader, const uint8_t *at, uint32_t high) {
    const uint8_t *after = at;
    uint32_t low = gram_accept_text(reader, &after, "\\u") ? take_hex_digits(reader, &after, 4).value : 0;
    if (!is_among(low, LOW_SURROGATES))
        return (GramEscape){at, GRAM_ESCAPE_CODE_POINT, high};
    uint32_t code = 0x10000 + ((high - HIGH_SURROGATES) << SURROGATE_BITS) + (low - LOW_SURROGATES);
    return (GramEscape){after, GRAM_ESCAPE_CODE_POINT, code};
}

/* \u00e9 and \U0001F600 */
GRAM_INLINE GramEscape unicode_escape(GramReader *reader, const uint8_t *at, uint32_t length) {
    uint8_t surrogates = reader->language->strings.surrogates;
    GramDigits digits = take_hex_digits(reader, &at, length);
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

const uint8_t *gram_skip_escaped_space(GramReader *reader, const uint8_t *at) {
    for (const uint8_t *after = at;; at = after) {
        uint8_t byte = gram_take(reader, &after);
        if (byte != ' ' && (byte < '\t' || byte > '\r'))
            return at;
    }
}

/* A key of `escapes` or a character of `skip_escapes`; or else a line end, which gives nothing. */
static GramEscape listed_escape(GramReader *reader, const uint8_t *at, uint8_t entry) {
    if (entry < 0x80)
        return (GramEscape){at, GRAM_ESCAPE_BYTE, entry};
    return (GramEscape){entry == GRAM_SKIP_ESCAPE ? gram_skip_escaped_space(reader, at) : at, GRAM_ESCAPE_DROPPED, 0};
}

GramEscape gram_read_escape(GramReader *reader, const uint8_t *at, uint32_t form) {
    const GramStringTables *strings = &reader->language->strings;
    const uint8_t *unit = gram_next_unit(reader, at);
    if (strings->escaped_newlines && gram_line_end(reader, unit))
        return listed_escape(reader, gram_line_end(reader, unit), strings->escapes['\n']);
    if (unit == reader->end || gram_ascii_line_end(reader, unit))
        return (GramEscape){at, GRAM_ESCAPE_UNKNOWN, 0};

    uint8_t key = *unit;
    const uint8_t *after = unit + 1;
    if (gram_may_be_braced(strings, key) && !(key == 'u' && form & GRAM_FLAG_BYTES) && gram_accept(reader, &after, '{'))
        return braced_escape(reader, after, form, key);
    if (key < 0x80 && strings->escapes[key] != GRAM_NO_ESCAPE)
        return listed_escape(reader, unit + 1, strings->escapes[key]);
    if (strings->octal_escapes && gram_digit_value(key) < 8)
        return numeric_escape(reader, unit, form, 8, 1, 3);
    if (strings->decimal_escapes && gram_is_digit(key))
        return numeric_escape(reader, unit, form, 10, 1, 3);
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
