/* The parts of gram_reader.h that are too rare to inline. */
#include "gram_reader.h"

const uint8_t *gram_splice_end(const uint8_t *at, const uint8_t *end) {
    if (at == end || *at++ != '\\')
        return NULL;
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\v' || *at == '\f'))
        at++;
    return gram_line_end(at, end);
}

const uint8_t *gram_skip_splices(const uint8_t *at, const uint8_t *end) {
    for (const uint8_t *after; (after = gram_splice_end(at, end)) != NULL;)
        at = after;
    return at;
}

GramDigits gram_take_digits(GramReader *reader, const uint8_t **at, unsigned radix, uint32_t limit) {
    GramDigits digits = {0, 0, false};
    for (const uint8_t *after = *at; digits.count < limit; digits.count++, *at = after) {
        unsigned digit = gram_digit_value(gram_take(reader, &after));
        if (digit >= radix)
            break;
        uint64_t value = (uint64_t)digits.value * radix + digit;
        digits.overflowed |= value > UINT32_MAX;
        digits.value = (uint32_t)value;
    }
    return digits;
}
