/* Contestants that decode the literals which find_literals has found: Gram's decoders, and the C library. Each leaves
 * the sum of the values, or of the strings' lengths, in the digest. */
#include <stdlib.h>
#include <string.h>

#include "contest.h"

static GramLexer lexer;
static GramToken *tokens;
static size_t count;
static char *buffer;

void find_literals(const Workload *work) {
    size_t length = work->length;
    free(tokens);
    free(buffer);
    tokens = malloc((length + 1) * sizeof *tokens);
    buffer = malloc(length);
    if (!tokens || !buffer)
        abort();
    gram_lexer_init(&lexer, work->language, work->sources, length, gram_diag_null_sink());
    for (count = 0; gram_lexer_next(&lexer, &tokens[count]);)
        count += tokens[count].kind == GRAM_TOKEN_NUMBER || tokens[count].kind == GRAM_TOKEN_STRING;
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#define DECODER(name, statement)                                                                                       \
    void name(const GramLanguage *language, const uint8_t *source, size_t length, Consumer *consumer) {                \
        (void)language, (void)length;                                                                                  \
        for (const GramToken *token = tokens; token < tokens + count; token++) {                                       \
            const char *text = (const char *)source + token->start;                                                    \
            consumer->digest += (statement);                                                                           \
        }                                                                                                              \
    }

static uint64_t number_by_gram(const GramToken *token) {
    GramNumber number;
    if (gram_decode_number(&lexer, token, &number) != GRAM_OK)
        abort();
    return number.is_float ? bits_of(number.real) : number.magnitude;
}

static uint64_t string_by_gram(const GramToken *token) {
    size_t length;
    if (gram_decode_string(&lexer, token, buffer, token->length, &length) != GRAM_OK)
        abort();
    return length;
}

static uint64_t string_by_copy(const char *text, size_t length) {
    memcpy(buffer, text + 1, length - 2);
    __asm__ volatile("" ::: "memory");
    return length - 2;
}

DECODER(decode_numbers, number_by_gram(token))
DECODER(decode_strings, string_by_gram(token))
DECODER(call_strtod, bits_of(strtod(text, NULL)))
DECODER(call_strtoull, strtoull(text, NULL, 10))
DECODER(call_memcpy, string_by_copy(text, token->length))
