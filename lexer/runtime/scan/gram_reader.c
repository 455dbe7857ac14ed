/* The parts of gram_reader.h that are too rare to inline. */
#include "gram_reader.h"

const uint8_t *gram_wide_line_end(const GramLanguage *language, const uint8_t *at, const uint8_t *end) {
    GramUnit unit = gram_read_unit(at, end);
    unsigned which = unit.code == 0x85     ? GRAM_ENDS_NEL
                     : unit.code == 0x2028 ? GRAM_ENDS_LS
                     : unit.code == 0x2029 ? GRAM_ENDS_PS
                                           : 0;
    return language->line_ends & which ? at + unit.length : NULL;
}

const uint8_t *gram_find_line_end(const GramReader *reader, const uint8_t *at, const uint8_t *limit) {
    for (; (at = gram_skip_text(at, limit, reader->end, '\n', '\r', GRAM_STOP_NON_ASCII)) < limit; at++)
        if (gram_line_end(reader, at))
            return at;
    return NULL;
}

const uint8_t *gram_splice_end(const GramLanguage *language, const uint8_t *at, const uint8_t *end) {
    if (at == end || *at++ != '\\')
        return NULL;
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\v' || *at == '\f'))
        at++;
    return gram_ascii_line_end(&(GramReader){.language = language, .end = end}, at);
}

const uint8_t *gram_skip_splices(const GramLanguage *language, const uint8_t *at, const uint8_t *end) {
    for (const uint8_t *after; (after = gram_splice_end(language, at, end)) != NULL;)
        at = after;
    return at;
}

GramDigits gram_take_digits(GramReader *reader, const uint8_t **at, unsigned radix, uint32_t limit) {
    GramDigits digits = {0, 0, false};
    for (const uint8_t *after = *at; digits.count < limit; *at = after) {
        unsigned digit = gram_digit_value(gram_take(reader, &after));
        if (digit >= radix)
            break;
        gram_add_digit(&digits, radix, digit);
    }
    return digits;
}
