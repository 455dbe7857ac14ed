/* Gram's own C lexer, with the tables of `gram export`, as a library for `lib:`. It gives every field. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gram_adapter.h"
#include "gram_lexer.h"
#include "gram_lexer_codes.h"

enum { NUMBER_ROOM = 32 };

static void report(const GramDiagnostic *diagnostic, void *emit) {
    (*(GramEmit *)emit)(&(GramItem){
        .diagnostic = gram_diag_code_name(diagnostic->code),
        .severity = gram_diag_severity_name(diagnostic->severity),
        .start = diagnostic->start,
        .length = diagnostic->length,
        .has = GRAM_HAS_LINE | GRAM_HAS_COLUMN,
        .line = diagnostic->line,
        .column = diagnostic->column,
    });
}

/* As the JSON form has it: an integer in decimal, and a float as the hex digits of its bits. */
static size_t spell(GramNumber number, char *text) {
    uint64_t bits;
    memcpy(&bits, &number.real, sizeof bits);
    const char *sign = number.negative && number.magnitude ? "-" : "";
    return (size_t)(number.is_float ? snprintf(text, NUMBER_ROOM, "%016" PRIx64, bits)
                                    : snprintf(text, NUMBER_ROOM, "%s%" PRIu64, sign, number.magnitude));
}

static const char *literal_of(const GramLexer *lexer, const GramToken *token, char *room, size_t *length) {
    GramNumber number;
    if (gram_decode_number(lexer, token, &number) == GRAM_OK) {
        *length = spell(number, room);
        return room;
    }
    return gram_decode_string(lexer, token, room, token->length, length) == GRAM_OK ? room : NULL;
}

void gram_adapter_lex(const char *source, size_t length, GramEmit emit) {
    char *room = malloc(length + NUMBER_ROOM);
    if (!room)
        abort();
    GramLexer lexer;
    GramToken token;
    gram_lexer_init(&lexer, &gram_language, source, length, gram_diag_callback_sink(report, (void *)&emit));
    while (gram_lexer_next(&lexer, &token)) {
        GramItem item = {
            .kind = gram_kind_name(&gram_language, token.kind),
            .start = token.start,
            .length = token.length,
            .has = GRAM_HAS_LINE | GRAM_HAS_COLUMN | GRAM_HAS_FLAGS | GRAM_HAS_VALUE,
            .line = token.line,
            .column = token.column,
            .flags = token.flags,
            .value = token.value,
        };
        item.literal = literal_of(&lexer, &token, room, &item.literal_length);
        emit(&item);
    }
    free(room);
}
