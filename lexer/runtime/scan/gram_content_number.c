/* The number in the content of a rule's match (14.7). Unlike a built-in one it has no options and no suffix, must fill
 * the content, and may have a _ or a ' anywhere, as in 1__0_ or 0_x1F. */
#include "gram_numeral.h"
#include "gram_scanners.h"

typedef struct {
    const uint8_t *at, *end;
} Content;

/* The next byte that is no separator, or NUL at the end. */
static uint8_t peek(Content *content) {
    while (content->at < content->end && (*content->at == '_' || *content->at == '\''))
        content->at++;
    return content->at < content->end ? *content->at : 0;
}

/* Takes `byte`, a letter in either case. */
static bool accept(Content *content, uint8_t byte) {
    uint8_t next = peek(content);
    bool is_next = (gram_is_letter(next) ? gram_lower(next) : next) == byte;
    content->at += is_next;
    return is_next;
}

static bool accept_digits(Content *content, unsigned radix) {
    bool has_digit = false;
    for (; gram_digit_value(peek(content)) < radix; content->at++)
        has_digit = true;
    return has_digit;
}

/* Takes a sign if there is one, and tells if that is a minus. */
static bool take_sign(Content *content) {
    return !accept(content, '+') && accept(content, '-');
}

/* Takes 0b, 0o or 0x and gives its flag, or else 0. */
static uint32_t take_radix_prefix(Content *content) {
    Content after = *content;
    if (!accept(&after, '0'))
        return 0;
    uint32_t flag = accept(&after, 'b')   ? GRAM_FLAG_BINARY
                    : accept(&after, 'o') ? GRAM_FLAG_OCTAL
                    : accept(&after, 'x') ? GRAM_FLAG_HEX
                                          : 0;
    if (flag)
        *content = after;
    return flag;
}

bool gram_read_content_numeral(const uint8_t *start, const uint8_t *end, GramNumeral *numeral) {
    Content content = {start, end};
    *numeral = (GramNumeral){.negative = take_sign(&content)};
    numeral->flags = take_radix_prefix(&content);
    unsigned radix = gram_radix_of(numeral->flags);

    numeral->digits = content.at;
    bool has_digit = accept_digits(&content, radix);
    if (radix >= 10 && accept(&content, '.')) {
        numeral->flags |= GRAM_FLAG_FLOAT;
        has_digit |= accept_digits(&content, radix);
    }
    numeral->digits_end = content.at;

    if (radix >= 10 && accept(&content, radix == 16 ? 'p' : 'e')) {
        numeral->flags |= GRAM_FLAG_FLOAT;
        bool negative = take_sign(&content);
        const uint8_t *digits = content.at;
        if (!accept_digits(&content, 10))
            return false;
        numeral->exponent = gram_exponent_value(digits, content.at, negative);
    }
    return has_digit && content.at == end;
}

bool gram_judge_content_number(const uint8_t *start, const uint8_t *end, uint32_t *flags) {
    GramNumeral numeral;
    if (!gram_read_content_numeral(start, end, &numeral))
        return false;
    *flags |= GRAM_FLAG_AS_NUMBER | numeral.flags | (gram_numeral_fits(&numeral) ? 0 : GRAM_FLAG_UNREPRESENTABLE);
    return true;
}
