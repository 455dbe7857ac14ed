/* Numbers (section 6).
 *
 * A suffix may look like more digits or like an exponent, so every place where a number could stop is offered in turn,
 * and the longest reading is kept. With the suffixes "f" and "ef", 0x1f is hex digits alone, and 1ef has a suffix.
 */
#include "gram_numeral.h"
#include "gram_scanners.h"

enum { RADIX_FLAGS = GRAM_FLAG_BINARY | GRAM_FLAG_OCTAL | GRAM_FLAG_HEX };

/* Takes one digit, and if `may_separate` a separator before it. */
GRAM_INLINE bool accept_digit(GramReader *reader, const uint8_t **at, unsigned radix, bool may_separate) {
    const uint8_t *after = *at;
    uint8_t byte = gram_take(reader, &after);
    if (may_separate && byte != 0 && byte == reader->language->numbers.separator)
        byte = gram_take(reader, &after);
    if (gram_digit_value(byte) >= radix)
        return false;
    *at = after;
    return true;
}

/* Takes digits with single separators among them, as in 1_000, or the _FF of 0x_FF (6.2). */
GRAM_INLINE bool accept_digits(GramReader *reader, const uint8_t **at, unsigned radix, bool after_prefix) {
    if (!accept_digit(reader, at, radix, after_prefix))
        return false;
    do {
        const uint8_t *end = *at;
        while (end < reader->end && gram_digit_value(*end) < radix)
            end++;
        *at = end;
    } while (accept_digit(reader, at, radix, true));
    return true;
}

/* Takes a point, unless it starts a range: where .. is a symbol, 1..2 is three tokens (6.7). */
GRAM_INLINE bool accept_point(GramReader *reader, const uint8_t **at) {
    const uint8_t *after = *at;
    if (!gram_accept(reader, &after, '.') || (reader->language->numbers.ranges && gram_peek(reader, after) == '.'))
        return false;
    *at = after;
    return true;
}

/* Takes `letter`, an optional sign and digits, as in e-7. */
GRAM_INLINE bool accept_exponent(GramReader *reader, const uint8_t **at, uint8_t letter, int64_t *exponent) {
    const uint8_t *digits = *at;
    if (gram_lower(gram_take(reader, &digits)) != letter)
        return false;
    bool negative = !gram_accept(reader, &digits, '+') && gram_accept(reader, &digits, '-');
    const uint8_t *end = digits;
    if (!accept_digits(reader, &end, 10, false))
        return false;
    *exponent = gram_exponent_value(digits, end, negative);
    *at = end;
    return true;
}

/* Takes the longest suffix of one of the `sorts`, and gives its sort or 0. */
GRAM_INLINE uint32_t take_suffix(GramReader *reader, const uint8_t **at, uint32_t sorts) {
    const GramTrie *trie = &reader->language->numbers.suffixes;
    uint32_t found = 0;
    const uint8_t *after = *at;
    for (uint32_t node = 0;;) {
        uint8_t byte = gram_take(reader, &after); /* Mostly no letter or digit, which spares the search of a node. */
        if (!(reader->language->classes[byte] & GRAM_CLASS_WORD) || (node = gram_trie_child(trie, node, byte)) == 0)
            return found;
        if (trie->nodes[node].value != GRAM_NONE && trie->nodes[node].value & sorts) {
            found = trie->nodes[node].value & sorts;
            *at = after;
        }
    }
}

/* Takes the longest suffix that a number with these flags can have, and gives the flags that this adds. */
GRAM_INLINE uint32_t take_number_suffix(GramReader *reader, const uint8_t **at, uint32_t flags) {
    uint32_t sorts = flags & GRAM_FLAG_FLOAT ? GRAM_SUFFIX_FLOAT : GRAM_SUFFIX_INTEGER;
    uint32_t sort = take_suffix(reader, at, flags & RADIX_FLAGS ? sorts : sorts | GRAM_SUFFIX_IMAGINARY);
    return (sort ? GRAM_FLAG_SUFFIXED : 0) | (sort & GRAM_SUFFIX_IMAGINARY ? GRAM_FLAG_IMAGINARY | GRAM_FLAG_FLOAT : 0);
}

typedef struct {
    GramNumeral best;
    bool takes_suffixes;
} Search;

/* Keeps the reading whose suffix would start at `at`, if it is the longest yet or has a shorter suffix (6.11). */
GRAM_INLINE void offer(GramReader *reader, Search *search, GramNumeral reading, const uint8_t *at) {
    reading.suffix = at;
    if (search->takes_suffixes && reader->language->numbers.suffixes.first[gram_peek(reader, at)])
        reading.flags |= take_number_suffix(reader, &at, reading.flags);
    reading.end = at;
    if (at > search->best.end || (at == search->best.end && reading.suffix > search->best.suffix))
        search->best = reading;
}

/* 12, 1.5, .5, 1., 1e9 and 1.5e-3 */
static void offer_decimals(GramReader *reader, Search *search, const uint8_t *at) {
    const GramNumberTables *numbers = &reader->language->numbers;
    GramNumeral reading = {.digits = at};
    bool has_whole_part = accept_digits(reader, &at, 10, false);
    reading.digits_end = at;
    if (has_whole_part)
        offer(reader, search, reading, at);
    if (!numbers->floats || (!has_whole_part && !numbers->leading_point))
        return;

    reading.flags = GRAM_FLAG_FLOAT;
    if (accept_point(reader, &at)) {
        if (!accept_digits(reader, &at, 10, false) && !(has_whole_part && numbers->trailing_point))
            return;
        reading.digits_end = at;
        offer(reader, search, reading, at);
    } else if (!has_whole_part) {
        return;
    }
    if (accept_exponent(reader, &at, 'e', &reading.exponent))
        offer(reader, search, reading, at);
}

/* 0b11, 0o17 and 0x1F. `at` is after the radix prefix. */
static void offer_integers(GramReader *reader, Search *search, const uint8_t *at, unsigned radix, uint32_t flag) {
    GramNumeral reading = {.digits = at, .digits_end = at, .flags = flag};
    if (!accept_digits(reader, &reading.digits_end, radix, true))
        return;
    offer(reader, search, reading, reading.digits_end);

    /* A longer reading needs a suffix that starts among the hex digits and goes on after them. */
    if (radix == 16 && gram_is_letter(gram_peek(reader, reading.digits_end)))
        for (reading.digits_end = at; accept_digit(reader, &reading.digits_end, radix, true);)
            offer(reader, search, reading, reading.digits_end);
}

/* 0x1.8p3. `at` is after the "0x". */
static void offer_hex_float(GramReader *reader, Search *search, const uint8_t *at) {
    GramNumeral reading = {.digits = at, .flags = GRAM_FLAG_FLOAT | GRAM_FLAG_HEX};
    bool has_digit = accept_digits(reader, &at, 16, true);
    if (accept_point(reader, &at))
        has_digit |= accept_digits(reader, &at, 16, false);
    reading.digits_end = at;
    if (has_digit && accept_exponent(reader, &at, 'p', &reading.exponent))
        offer(reader, search, reading, at);
}

/* Takes "0" and the letter of a radix prefix that is on, and gives that letter or 0. */
static inline uint8_t take_radix_prefix(GramReader *reader, const uint8_t **at) {
    const GramNumberTables *numbers = &reader->language->numbers;
    const uint8_t *after = *at;
    if (!gram_accept(reader, &after, '0'))
        return 0;
    uint8_t letter = gram_lower(gram_take(reader, &after));
    if (!(letter == 'x' && (numbers->hex || numbers->hex_floats)) && !(letter == 'o' && numbers->octal) &&
        !(letter == 'b' && numbers->binary))
        return 0;
    *at = after;
    return letter;
}

/* Finds the longest valid number at `at` (6.2 to 6.7). It has no `digits` if none starts there. */
static GramNumeral read_numeral(GramReader *reader, const uint8_t *at, bool takes_suffixes) {
    const GramNumberTables *numbers = &reader->language->numbers;
    bool negative = numbers->minus && gram_accept(reader, &at, '-');
    Search *search = &(Search){{.suffix = at, .end = at}, takes_suffixes};
    offer_decimals(reader, search, at);

    uint8_t letter = take_radix_prefix(reader, &at);
    if (letter == 'b')
        offer_integers(reader, search, at, 2, GRAM_FLAG_BINARY);
    if (letter == 'o')
        offer_integers(reader, search, at, 8, GRAM_FLAG_OCTAL);
    if (letter == 'x' && numbers->hex)
        offer_integers(reader, search, at, 16, GRAM_FLAG_HEX);
    if (letter == 'x' && numbers->hex_floats)
        offer_hex_float(reader, search, at);
    search->best.negative = negative;
    return search->best;
}

/* Where the number ends with its tail: the word characters that make 12abc one malformed number (6.8). A word of
 * `may_touch` is no tail, so that 1or is 1 and or; but 0or is a broken octal number (6.9). */
static const uint8_t *tail_end(GramReader *reader, const GramNumeral *numeral) {
    const uint8_t *tail = numeral->end;
    if (!gram_accept_word_character(reader, &tail))
        return numeral->end;

    const uint8_t *word = numeral->end, *prefix = numeral->digits;
    bool is_bare_prefix = !(numeral->flags & RADIX_FLAGS) && take_radix_prefix(reader, &prefix) && prefix == tail;
    if (!is_bare_prefix && take_suffix(reader, &word, GRAM_SUFFIX_MAY_TOUCH))
        return numeral->end;
    return gram_skip_word(reader, tail);
}

/* Where C's preprocessing number ends, such as 1.2.3 or 0xE+1 (6.10). All of the numeral is part of it. */
static const uint8_t *preprocessing_end(GramReader *reader, const GramNumeral *numeral) {
    uint8_t separator = reader->language->numbers.separator;
    const uint8_t *at = numeral->end;
    for (uint8_t last = at[-1];;) {
        const uint8_t *after = at;
        uint8_t next = gram_take(reader, &after);
        const uint8_t *word = after;
        bool is_sign = (next == '+' || next == '-') && (gram_lower(last) == 'e' || gram_lower(last) == 'p');
        if (is_sign || (separator && next == separator && gram_accept_word_character(reader, &word)))
            at = after;
        else if (!gram_accept_word_character(reader, &at) && !accept_point(reader, &at))
            return at;
        last = next; /* Of a universal name this is the backslash, so that it takes no sign. */
    }
}

/* Applies `leading_zeros` to a number such as 017 or 00 (6.11). Returns false if the number is malformed. */
static bool judge_leading_zeros(GramReader *reader, GramNumeral *numeral) {
    uint8_t rule = reader->language->numbers.leading_zeros;
    const uint8_t *at = numeral->digits;
    if (numeral->flags & RADIX_FLAGS || !gram_accept(reader, &at, '0') || !accept_digit(reader, &at, 10, true))
        return true;
    if (rule == GRAM_ZEROS_DECIMAL || rule == GRAM_ZEROS_NEVER || numeral->flags & GRAM_FLAG_FLOAT)
        return rule != GRAM_ZEROS_NEVER;

    at = numeral->digits;
    accept_digits(reader, &at, rule == GRAM_ZEROS_OCTAL ? 8 : 1, false);
    numeral->flags |= rule == GRAM_ZEROS_OCTAL ? GRAM_FLAG_OCTAL : 0;
    return at == numeral->digits_end;
}

/* Reads a malformed text once more, as a number and a suffix that no list has: 10_km, but not 0b12 or 1_km.5 (6.15). */
static bool accept_any_suffix(GramReader *reader, const uint8_t *start, const uint8_t *end, GramNumeral *numeral) {
    *numeral = read_numeral(reader, start, false);
    numeral->flags |= GRAM_FLAG_SUFFIXED;
    return !gram_is_digit(gram_peek(reader, numeral->end)) && gram_skip_word(reader, numeral->end) == end;
}

/* Reads the number at `start`, and sets `end` unless none is there. Returns false if none is, or if it is malformed. */
static bool read_number(GramReader *reader, const uint8_t *start, GramNumeral *numeral, const uint8_t **end) {
    const GramNumberTables *numbers = &reader->language->numbers;
    *numeral = read_numeral(reader, start, true);
    if (!numeral->digits)
        return false;
    *end = numbers->preprocessing ? preprocessing_end(reader, numeral) : tail_end(reader, numeral);
    if (*end != numeral->end && !(numbers->any_suffix && accept_any_suffix(reader, start, *end, numeral)))
        return false;
    return judge_leading_zeros(reader, numeral);
}

/* Most numbers have no separator, splice or leading zero, and show by their length that they fit. These read such a
 * one, and leave room to look at two bytes after it. Each returns NULL for any other. */

GRAM_INLINE const uint8_t *usual_digits_end(const GramReader *reader, const uint8_t *at, bool hex) {
    const uint8_t *end = gram_skip_digits(at, reader->end, hex);
    return end > at && reader->end - end > 2 ? end : NULL;
}

/* `at` is after the e of a float with this many digits before its point. */
GRAM_INLINE const uint8_t *usual_exponent_end(const GramReader *reader, const uint8_t *at, ptrdiff_t whole_digits) {
    const uint8_t *digits = at + (*at == '+' || *at == '-'), *end = usual_digits_end(reader, digits, false);
    if (!end || *at == '-' || end - digits <= 2)
        return end;
    return whole_digits + gram_exponent_value(digits, end, false) <= GRAM_SAFE_DECADE ? end : NULL;
}

GRAM_INLINE const uint8_t *usual_decimal_end(const GramReader *reader, const uint8_t *start, uint32_t *flags) {
    static const char most[] = "18446744073709551615";
    const uint8_t *at = usual_digits_end(reader, start, false);
    if (!at || ((*start == '0') & (at - start > 1)))
        return NULL;
    ptrdiff_t whole_digits = at - start, most_digits = sizeof most - 1;
    if (whole_digits >= most_digits && (whole_digits > most_digits || memcmp(start, most, sizeof most - 1) > 0))
        return NULL;
    if (*at == '.' && reader->language->numbers.floats) {
        *flags = GRAM_FLAG_FLOAT;
        at = usual_digits_end(reader, at + 1, false);
    }
    if (at && gram_lower(*at) == 'e' && reader->language->numbers.floats) {
        *flags = GRAM_FLAG_FLOAT;
        at = usual_exponent_end(reader, at + 1, whole_digits);
    }
    return at;
}

GRAM_INLINE const uint8_t *usual_hex_end(const GramReader *reader, const uint8_t *start) {
    const uint8_t *end = usual_digits_end(reader, start, true);
    return end && end - start <= GRAM_SAFE_DIGITS ? end : NULL;
}

/* `at` is at the word character after the digits. Some could also start more digits, as in 0b1, 0x1p3 and 1_000. */
GRAM_INLINE const uint8_t *usual_suffix_end(GramReader *reader, const uint8_t *at, uint32_t *flags) {
    const GramNumberTables *numbers = &reader->language->numbers;
    uint8_t letter = gram_lower(*at);
    if (letter == 'b' || letter == 'o' || letter == 'x' || letter == 'p' || *at == numbers->separator || *at == '.')
        return NULL;
    if (numbers->any_suffix && numbers->suffixes.nodes[0].child_count == 0) {
        *flags |= GRAM_FLAG_SUFFIXED;
        at = gram_skip_word_bytes(at, reader->end, reader->language->classes, GRAM_CLASS_WORD);
    } else {
        *flags |= take_number_suffix(reader, &at, *flags);
    }
    return at < reader->end ? at : NULL;
}

/* Whether nothing could make the number that ends at `at` longer, or malformed. A sign could, after 0xE. */
GRAM_INLINE bool surely_ends_number(const GramLanguage *language, const uint8_t *at) {
    if (!gram_surely_ends_word(*at) || language->classes[*at] & GRAM_CLASS_WORD || *at == '.' ||
        *at == language->numbers.separator)
        return false;
    return (*at != '+' && *at != '-') || (gram_lower(at[-1]) != 'e' && gram_lower(at[-1]) != 'p');
}

/* Sets all of `numeral` but its exponent, which stays among its digits. */
GRAM_INLINE bool read_usual_number(GramReader *reader, const uint8_t *start, GramNumeral *numeral) {
    const GramLanguage *language = reader->language;
    const uint8_t *at = start + (*start == '-');
    bool is_hex = language->numbers.hex && reader->end - at > 2 && at[1] == 'x' && at[0] == '0';
    *numeral =
        (GramNumeral){.digits = is_hex ? at + 2 : at, .flags = is_hex ? GRAM_FLAG_HEX : 0, .negative = *start == '-'};
    at = is_hex ? usual_hex_end(reader, at + 2) : usual_decimal_end(reader, at, &numeral->flags);
    numeral->digits_end = numeral->suffix = at;
    if (at && language->classes[*at] & GRAM_CLASS_WORD)
        at = usual_suffix_end(reader, at, &numeral->flags);
    numeral->end = at;
    return at && surely_ends_number(language, at);
}

GRAM_NOT_INLINE void offer_any_number(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    GramNumeral numeral;
    const uint8_t *end = start;
    if (read_number(reader, start, &numeral, &end))
        gram_offer(best, end, GRAM_TOKEN_NUMBER,
                   numeral.flags | (gram_numeral_fits(&numeral) ? 0 : GRAM_FLAG_UNREPRESENTABLE), 0);
    else if (!reader->language->numbers.keep_malformed)
        gram_offer_error(best, end, GRAM_CODE_MALFORMED_NUMBER);
    else if (end > best->end)
        *best = (GramLexeme){end, GRAM_TOKEN_NUMBER, GRAM_FLAG_MALFORMED, 0, GRAM_CODE_MALFORMED_NUMBER};
}

void gram_scan_number(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    GramNumeral numeral;
    if (read_usual_number(reader, start, &numeral))
        gram_offer(best, numeral.end, GRAM_TOKEN_NUMBER, numeral.flags, 0);
    else
        offer_any_number(reader, start, best);
}

static inline GramStatus status_of(bool fits) {
    return fits ? GRAM_OK : GRAM_UNREPRESENTABLE;
}

/* Reads the token again, to find its digits. */
GRAM_NOT_INLINE GramStatus decode_any_number(const GramLexer *lexer, const GramToken *token, GramNumber *number) {
    GramReader reader = gram_reader(lexer);
    const uint8_t *start = lexer->source + token->start, *end = start + token->length;
    GramNumeral numeral;
    if (token->flags & GRAM_FLAG_RULE) {
        if (!gram_narrow_to_content(&start, &end, token->value) || !gram_read_content_numeral(start, end, &numeral))
            return GRAM_NO_LITERAL;
    } else if (!read_usual_number(&reader, start, &numeral)) {
        if (!read_number(&reader, start, &numeral, &end))
            return GRAM_NO_LITERAL;
    } else if (!(numeral.flags & GRAM_FLAG_HEX)) {
        return status_of(
            gram_bare_decimal_value(start, numeral.suffix, reader.end, numeral.flags & GRAM_FLAG_FLOAT, number));
    }
    return status_of(gram_numeral_value(&numeral, reader.end, number));
}

GramStatus gram_decode_number(const GramLexer *lexer, const GramToken *token, GramNumber *number) {
    GramStatus status = gram_literal_status(lexer, token, GRAM_TOKEN_NUMBER);
    if (status != GRAM_OK)
        return status;
    if (token->flags & ~(uint32_t)GRAM_FLAG_FLOAT || token->length == 0)
        return decode_any_number(lexer, token, number);
    const uint8_t *start = lexer->source + token->start, *readable = lexer->source + lexer->length;
    return status_of(gram_bare_decimal_value(start, start + token->length, readable, token->flags, number));
}
