/* The two decoders: their statuses, their buffers, and floats at the edges of rounding. */
#include <float.h>
#include <locale.h>

#include "lexing.h"

#ifndef ROUNDS
#define ROUNDS 30000
#endif

static const GramLanguage *sample;
static GramLexer lexer;

static GramToken first_token(const char *source) {
    GramToken token;
    start(&lexer, sample, source);
    CHECK(gram_lexer_next(&lexer, &token) && token.length == strlen(source));
    return token;
}

static GramStatus decode_number(const char *source, GramNumber *number) {
    GramToken token = first_token(source);
    return gram_decode_number(&lexer, &token, number);
}

static GramStatus decode_string(const char *source, char *buffer, size_t capacity, size_t *length) {
    GramToken token = first_token(source);
    return gram_decode_string(&lexer, &token, buffer, capacity, length);
}

static double real_of(const char *source) {
    GramNumber number;
    CHECK(decode_number(source, &number) == GRAM_OK && number.is_float);
    return number.real;
}

static uint64_t random_bits(void) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return state ^ state >> 32;
}

static void test_integers(void) {
    GramNumber number;
    CHECK(decode_number("-18_446_744_073_709_551_615", &number) == GRAM_OK);
    CHECK(!number.is_float && number.negative && number.magnitude == UINT64_MAX);
    CHECK(decode_number("-0", &number) == GRAM_OK && !number.negative && number.magnitude == 0);
    CHECK(decode_number("18446744073709551616", &number) == GRAM_UNREPRESENTABLE);
    CHECK(decode_number("0x1_0000_0000_0000_0000", &number) == GRAM_UNREPRESENTABLE);
    CHECK(decode_number("1x", &number) == GRAM_NO_LITERAL);
    CHECK(decode_number("'1'", &number) == GRAM_NO_LITERAL);
}

static void test_floats_at_the_edges(void) {
    GramNumber number;
    CHECK(real_of("1.797693134862315807e308") == DBL_MAX);
    CHECK(decode_number("1.797693134862315808e308", &number) == GRAM_UNREPRESENTABLE);
    CHECK(decode_number("0x1.fffffffffffff8p1023", &number) == GRAM_UNREPRESENTABLE);
    CHECK(decode_number("1e99999999999999999999999", &number) == GRAM_UNREPRESENTABLE);
    CHECK(real_of("0e99999999999999999999999") == 0 && real_of("1e-99999999999999999999999") == 0);
    CHECK(real_of("2.4703282292062327e-324") == 0 && real_of("2.4703282292062328e-324") == DBL_TRUE_MIN);
    CHECK(real_of("0x1p-1075") == 0 && real_of("0x1.00000000000008p-1075") == DBL_TRUE_MIN);
    CHECK(real_of("0x1.00000000000008p0") == 1 && real_of("0x1.00000000000018p0") == 1 + 2 * DBL_EPSILON);
    CHECK(real_of("0x0.fffffffffffff8p-1022") == DBL_MIN);
}

static void test_a_far_digit_breaks_a_tie(void) {
    char source[2100];
    snprintf(source, sizeof source, "9007199254740993.%02000d", 0);
    CHECK(real_of(source) == 9007199254740992.0);
    snprintf(source, sizeof source, "9007199254740993.%02000d", 1);
    CHECK(real_of(source) == 9007199254740994.0);
    /* The most digits at the lowest power: this fills the decoder's limbs. */
    memset(source, '9', 2000);
    snprintf(source + 2000, 100, "e-2330");
    CHECK(real_of(source) == 0);
}

static void test_doubles_survive_a_round_trip(void) {
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = random_bits();
        double value;
        memcpy(&value, &bits, sizeof value);
        if ((bits >> 52 & 0x7FF) == 0x7FF)
            continue;
        char source[40];
        snprintf(source, sizeof source, i % 2 ? "%.16e" : "%a", value);
        CHECK(real_of(source) == value);
    }
}

/* The C library is the judge. Spaces follow every other text, so that its last digits are read as a word. */
static void check_against_strtod(char *text) {
    double expected = strtod(text, NULL);
    size_t length = strlen(text);
    memset(text + length, ' ', 8);
    text[length + random_bits() % 2 * 8] = '\0';
    GramToken token;
    GramNumber number;
    start(&lexer, sample, text);
    CHECK(gram_lexer_next(&lexer, &token) && token.length == length);
    CHECK(((token.flags & GRAM_FLAG_UNREPRESENTABLE) != 0) == (expected > DBL_MAX));
    CHECK(expected > DBL_MAX || (gram_decode_number(&lexer, &token, &number) == GRAM_OK && number.real == expected));
}

static void test_random_digits_at_every_power(void) {
    for (int i = 0; i < ROUNDS; i++) {
        char text[80];
        int length = 1 + (int)(random_bits() % 30), point = (int)(random_bits() % (unsigned)(length + 1));
        for (int at = 0; at <= length; at++)
            text[at] = (char)(at == point ? '.' : '0' + random_bits() % 10);
        snprintf(text + length + 1, 16, "e%d", i % 720 - 380);
        check_against_strtod(text);
    }
}

/* A tie is exact in a long double that has 64 bits or more. Cut to fewer digits, it is just above or below. */
static void test_ties_cut_to_every_length(void) {
    for (int i = 0; i < ROUNDS; i++) {
        uint64_t bits = random_bits() % (UINT64_C(0x7FF) << 52) >> (i % 8 == 0 ? random_bits() % 64 : 0);
        uint64_t neighbours[] = {bits, bits + 1};
        double values[2];
        memcpy(values, neighbours, sizeof values);
        char text[840];
        snprintf(text, 830, "%.*Le", i % 100 == 0 ? 780 : 14 + i % 13,
                 values[0] + ((long double)values[1] - values[0]) / 2);
        check_against_strtod(text);
    }
}

static void test_integers_of_every_length(void) {
    for (int i = 0; i < 2000; i++) {
        uint64_t value = random_bits() >> i % 64;
        char text[40];
        GramToken token;
        GramNumber number;
        snprintf(text, sizeof text, "%0*llu%*s", i % 3 ? 0 : 25, (unsigned long long)value, i % 11, "");
        start(&lexer, sample, text);
        CHECK(gram_lexer_next(&lexer, &token) && gram_decode_number(&lexer, &token, &number) == GRAM_OK);
        CHECK(number.magnitude == value);
    }
}

static void test_a_locale_with_a_decimal_comma(void) {
    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "fr_FR.UTF-8")) {
        puts("skipped: no locale with a decimal comma is installed");
        return;
    }
    CHECK(real_of("1.5") == 1.5 && real_of("0x1.8p1") == 3);
    setlocale(LC_ALL, "C");
}

static void test_strings_in_buffers_of_every_size(void) {
    static const char source[] = "'''a\\0\\u20AC\r\n\\\nz'''", literal[] = "a\0\xE2\x82\xAC\nz";
    for (size_t capacity = 0; capacity < sizeof source; capacity++) {
        char *buffer = capacity > 0 ? malloc(capacity) : NULL;
        size_t length;
        GramStatus status = decode_string(source, buffer, capacity, &length);
        CHECK(length == sizeof literal - 1);
        CHECK(status == (capacity < length ? GRAM_BUFFER_TOO_SMALL : GRAM_OK));
        CHECK(capacity < length || memcmp(buffer, literal, sizeof literal - 1) == 0);
        free(buffer);
    }
}

static void test_strings_without_a_literal(void) {
    size_t length;
    CHECK(decode_string("''", NULL, 0, &length) == GRAM_OK && length == 0);
    CHECK(decode_string("'\\q'", NULL, 0, &length) == GRAM_NO_LITERAL);
    CHECK(decode_string("'open", NULL, 0, &length) == GRAM_NO_LITERAL);
    CHECK(decode_string("'\\N{DASH}'", NULL, 0, &length) == GRAM_UNREPRESENTABLE);
}

static void test_a_token_of_another_source_is_not_followed(void) {
    GramToken token = first_token("'a long string'");
    size_t length;
    start(&lexer, sample, "'a'");
    CHECK(gram_decode_string(&lexer, &token, NULL, 0, &length) == GRAM_NO_LITERAL);
}

int main(void) {
    sample = build_sample();
    test_integers();
    test_floats_at_the_edges();
    test_a_far_digit_breaks_a_tie();
    test_doubles_survive_a_round_trip();
    test_random_digits_at_every_power();
    test_ties_cut_to_every_length();
    test_integers_of_every_length();
    test_a_locale_with_a_decimal_comma();
    test_strings_in_buffers_of_every_size();
    test_strings_without_a_literal();
    test_a_token_of_another_source_is_not_followed();
    gram_language_free(sample);
    return 0;
}
