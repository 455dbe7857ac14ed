/* The JSON form, written at the speed of the lexer.
 *
 * Two lexers read the source. The one ahead only reports diagnostics, and each diagnostic draws the tokens that go
 * before it from the one behind (10.5). So nothing waits in a queue, even when one token holds a million errors.
 * A stream cannot be read twice, so it is written a part at a time.
 */
#include "json_writer.h"

#include "gram_utf8.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_SIZE = 1 << 16,
    SLACK = 512, /* Past BUFFER_SIZE: room for all that is written between two calls of make_room. */
    BATCH = 512,
    EIGHT_DIGITS = 100000000,
    SHORT_KINDS = 256,
    SHORT_TEXT = 32
};

/* A kind's name that is short enough to copy in one move. Any other has length 0. */
typedef struct {
    char text[SHORT_TEXT];
    size_t length;
} ShortName;

typedef struct {
    JsonOutput output;
    void *context;
    const GramLanguage *language;
    JsonResult result;

    ShortName kinds[SHORT_KINDS];

    GramLexer behind; /* It has the text. */
    GramToken tokens[BATCH];
    size_t next, count; /* The tokens that are not written yet. */

    char *literal; /* Room for the longest string so far. */
    size_t literal_capacity;
    char *at;
    char buffer[BUFFER_SIZE + SLACK];
} Writer;

static bool has_failed(const Writer *writer) {
    return writer->result >= JSON_OUTPUT_FAILED;
}

static char *flush(Writer *writer, const char *end) {
    if (!has_failed(writer) && !writer->output(writer->buffer, (size_t)(end - writer->buffer), writer->context))
        writer->result = JSON_OUTPUT_FAILED;
    return writer->buffer;
}

/* Each function from here on writes at `at`, and returns where the next one goes on. */

static inline char *make_room(Writer *writer, char *at) {
    return at < writer->buffer + BUFFER_SIZE ? at : flush(writer, at);
}

#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

static char *put_hex(char *at, uint64_t value, int digits) {
    while (digits-- > 0)
        *at++ = "0123456789abcdef"[(value >> (4 * digits)) & 0xF];
    return at;
}

/* The eight digits of a value below 10^8, one to a byte and the first in the lowest. Each step splits every field of
 * the word in two at once, dividing by a multiplication and a shift. */
static inline uint64_t eight_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

/* Writes eight bytes, of which all but `skipped` count. */
static inline char *put_digits(char *at, uint64_t digits, int skipped) {
    uint64_t text = (digits | 0x3030303030303030) >> 8 * skipped;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    text = __builtin_bswap64(text);
#endif
    return (char *)memcpy(at, &text, 8) + 8 - skipped;
}

/* `value` is not 0. */
static char *put_long_decimal(char *at, uint64_t value) {
    uint64_t digits = eight_digits((uint32_t)(value % EIGHT_DIGITS));
    if (value >= EIGHT_DIGITS)
        return put_digits(put_long_decimal(at, value / EIGHT_DIGITS), digits, 0);
    return put_digits(at, digits, __builtin_ctzll(digits) / 8);
}

static inline char *put_decimal(char *at, uint64_t value) {
    if (value >= 100)
        return put_long_decimal(at, value);
    uint32_t tens = (uint32_t)value / 10;
    *at = (char)('0' + tens);
    at += tens > 0;
    *at = (char)('0' + (value - 10 * tens));
    return at + 1;
}

char *spell_number(char *at, const GramNumber *number) {
    if (number->is_float) {
        uint64_t bits;
        memcpy(&bits, &number->real, sizeof bits);
        return put_hex(at, bits, 16);
    }
    if (number->negative && number->magnitude != 0)
        *at++ = '-';
    return put_decimal(at, number->magnitude);
}

/* The output is printable ASCII, which is safe on a terminal and the same bytes as a corpus holds. */
static char *put_character(char *at, uint32_t code) {
    static const char letters[128] = {
        ['"'] = '"', ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    if (code < sizeof letters && letters[code]) {
        *at++ = '\\';
        *at++ = letters[code];
        return at;
    }
    if (code > 0xFFFF) {
        at = put_hex(PUT(at, "\\u"), 0xD800 + ((code - 0x10000) >> 10), 4);
        code = 0xDC00 + (code & 0x3FF);
    }
    return put_hex(PUT(at, "\\u"), code, 4);
}

static inline bool is_plain(uint8_t byte) {
    return byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\';
}

/* `text` is well-formed. */
static char *put_escaped(Writer *writer, char *at, const uint8_t *text, const uint8_t *end) {
    while (text < end) {
        at = make_room(writer, at);
        if (is_plain(*text)) {
            *at++ = (char)*text++;
        } else {
            GramUnit unit = gram_read_unit(text, end);
            at = put_character(at, unit.code);
            text += unit.length;
        }
    }
    return at;
}

static char *put_name(Writer *writer, char *at, const char *name) {
    return put_escaped(writer, at, (const uint8_t *)name, (const uint8_t *)name + strlen(name));
}

static inline bool is_well_formed(const uint8_t *text, const uint8_t *end) {
    while (text < end) {
        GramUnit unit = gram_read_unit(text, end);
        if (unit.code == GRAM_ILL_FORMED)
            return false;
        text += unit.length;
    }
    return true;
}

/* Ends a key that has been begun, with `_hex` if the text is not UTF-8, and writes the text as its value. */
static char *put_any_text(Writer *writer, char *at, const uint8_t *text, size_t length) {
    const uint8_t *end = text + length;
    if (is_well_formed(text, end))
        return PUT(put_escaped(writer, PUT(at, "\": \""), text, end), "\"");
    at = PUT(at, "_hex\": \"");
    while (text < end)
        at = put_hex(make_room(writer, at), *text++, 2);
    return PUT(at, "\"");
}

/* As put_any_text, but quicker on the usual text, which is short and needs no escape. */
static inline char *put_text(Writer *writer, char *at, const uint8_t *text, size_t length) {
    char *copy = PUT(at, "\": \"");
    size_t copied = 0;
    for (; copied < length && copied < SHORT_TEXT && is_plain(text[copied]); copied++)
        copy[copied] = (char)text[copied];
    return copied == length ? PUT(copy + length, "\"") : put_any_text(writer, at, text, length);
}

static char *put_string_literal(Writer *writer, char *at, const GramToken *token) {
    if (token->length > writer->literal_capacity) {
        free(writer->literal);
        writer->literal = malloc(token->length);
        writer->literal_capacity = writer->literal ? token->length : 0;
    }
    size_t length;
    if (!writer->literal)
        writer->result = JSON_NO_MEMORY;
    else if (gram_decode_string(&writer->behind, token, writer->literal, token->length, &length) == GRAM_OK)
        at = put_text(writer, PUT(at, ", \"literal"), (const uint8_t *)writer->literal, length);
    return at;
}

static inline char *put_span(char *at, GramPoint point, uint32_t length) {
    at = put_decimal(PUT(at, "\", \"start\": "), point.offset);
    at = put_decimal(PUT(at, ", \"length\": "), length);
    at = put_decimal(PUT(at, ", \"line\": "), point.line);
    return put_decimal(PUT(at, ", \"column\": "), point.column);
}

static inline char *put_kind(Writer *writer, char *at, uint32_t kind) {
    if (kind >= SHORT_KINDS || writer->kinds[kind].length == 0)
        return put_name(writer, at, gram_kind_name(writer->language, kind));
    return (char *)memcpy(at, writer->kinds[kind].text, SHORT_TEXT) + writer->kinds[kind].length;
}

static char *put_token(Writer *writer, char *at, const GramToken *token, GramPoint point) {
    at = put_kind(writer, PUT(at, "{\"kind\": \""), token->kind);
    at = put_span(at, point, token->length);
    at = put_decimal(PUT(at, ", \"flags\": "), token->flags);
    at = put_decimal(PUT(at, ", \"value\": "), token->value);
    at = put_text(writer, PUT(at, ", \"text"), writer->behind.source + token->start, token->length);
    GramNumber number;
    bool is_number = token->kind == GRAM_TOKEN_NUMBER || token->flags & GRAM_FLAG_AS_NUMBER;
    if (token->flags & GRAM_FLAG_RULE ? token->flags & GRAM_FLAG_AS_STRING : token->kind == GRAM_TOKEN_STRING)
        at = put_string_literal(writer, at, token);
    else if (is_number && gram_decode_number(&writer->behind, token, &number) == GRAM_OK)
        at = PUT(spell_number(PUT(at, ", \"literal\": \""), &number), "\"");
    return make_room(writer, PUT(at, "}\n"));
}

static char *put_report(Writer *writer, char *at, const Report *report) {
    if (report->severity >= GRAM_SEV_ERROR && !has_failed(writer))
        writer->result = JSON_HAS_ERRORS;
    at = put_name(writer, PUT(at, "{\"diagnostic\": \""), gram_diag_code_name(report->code));
    at = put_name(writer, PUT(at, "\", \"severity\": \""), gram_diag_severity_name(report->severity));
    at = put_span(at, report->at, report->length);
    at = put_name(writer, PUT(at, ", \"message\": \""), gram_diag_message(report->code));
    return make_room(writer, PUT(at, "\"}\n"));
}

/* The report follows the tokens that start up to here, but for EOF (10.5). */
static uint64_t place_of(const Report *report) {
    bool is_last = report->code == GRAM_CODE_UNCLOSED_BRACKET || report->code == GRAM_CODE_UNCLOSED_MODE;
    return is_last ? UINT64_MAX : report->at.offset;
}

/* Writes the tokens that start up to `offset`. */
static void write_tokens(Writer *writer, uint64_t offset, bool with_eof) {
    while (!has_failed(writer)) {
        if (writer->next == writer->count) {
            writer->next = 0;
            writer->count = gram_lexer_scan(&writer->behind, writer->tokens, BATCH);
        }
        const GramToken *token = &writer->tokens[writer->next];
        if (writer->count == 0 || token->start > offset || (token->kind == GRAM_TOKEN_EOF && !with_eof))
            return;
        writer->at = put_token(writer, writer->at, token, point_of(token));
        writer->next++;
    }
}

static void write_diagnostic(const GramDiagnostic *diagnostic, void *context) {
    Writer *writer = context;
    Report report = report_of(diagnostic);
    write_tokens(writer, place_of(&report), false);
    writer->at = put_report(writer, writer->at, &report);
}

static void note_short_kinds(Writer *writer) {
    const char *name;
    for (uint32_t kind = 0; kind < SHORT_KINDS && (name = gram_kind_name(writer->language, kind)); kind++) {
        size_t length = strlen(name);
        if (length <= SHORT_TEXT) {
            memcpy(writer->kinds[kind].text, name, length);
            writer->kinds[kind].length = length;
        }
    }
}

static Writer *open_writer(const GramLanguage *language, const void *text, size_t length, JsonOutput output,
                           void *context) {
    Writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return NULL;
    writer->output = output;
    writer->context = context;
    writer->language = language;
    writer->at = writer->buffer;
    note_short_kinds(writer);
    gram_lexer_init(&writer->behind, language, text, length, gram_diag_null_sink());
    return writer;
}

static JsonResult close_writer(Writer *writer) {
    flush(writer, writer->at);
    JsonResult result = writer->result;
    free(writer->literal);
    free(writer);
    return result;
}

JsonResult write_json(const GramLanguage *language, const void *source, size_t length, JsonOutput output,
                      void *context) {
    Writer *writer = open_writer(language, source, length, output, context);
    if (!writer)
        return JSON_NO_MEMORY;
    GramLexer ahead;
    GramToken seen[BATCH];
    size_t count;
    gram_lexer_init(&ahead, language, source, length, gram_diag_callback_sink(write_diagnostic, writer));
    /* A diagnostic that is yet to come goes no earlier than the last token seen, so output can keep up. */
    while (!has_failed(writer) && (count = gram_lexer_scan(&ahead, seen, BATCH)) > 0)
        write_tokens(writer, seen[count - 1].start, false);
    write_tokens(writer, UINT64_MAX, true);
    return close_writer(writer);
}

JsonResult write_json_part(const Excerpt *part, const Report *reports, size_t *count, JsonOutput output,
                           void *context) {
    size_t written = 0, waiting = *count;
    *count = 0;
    Writer *writer = open_writer(part->language, part->text, part->length, output, context);
    if (!writer)
        return JSON_NO_MEMORY;
    for (size_t i = 0; i < part->count && !has_failed(writer); i++) {
        GramPoint point;
        GramToken token = excerpt_token(part, i, &point);
        while (written < waiting && (place_of(&reports[written]) < point.offset || token.kind == GRAM_TOKEN_EOF))
            writer->at = put_report(writer, writer->at, &reports[written++]);
        writer->at = put_token(writer, writer->at, &token, point);
    }
    while (written < waiting && place_of(&reports[written]) < part->start.offset + part->length)
        writer->at = put_report(writer, writer->at, &reports[written++]);
    *count = written;
    return close_writer(writer);
}
