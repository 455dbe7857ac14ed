/* Strings (section 7): where one ends, what is wrong inside it, and its literal. */
#include <string.h>

#include "gram_escapes.h"
#include "gram_scanners.h"

enum { FORM_FLAGS = GRAM_FLAG_PREFIXED | GRAM_FLAG_TRIPLE | GRAM_FLAG_RAW | GRAM_FLAG_BYTES };

typedef struct {
    const uint8_t *body; /* NULL if no string starts here. */
    uint32_t form;
    uint8_t quote;
} Opening;

static inline bool accept_two_more(GramReader *reader, const uint8_t **at, uint8_t quote) {
    const uint8_t *after = *at;
    for (int i = 0; i < 2; i++)
        if (gram_take(reader, &after) != quote)
            return false;
    *at = after;
    return true;
}

/* Reads the prefix and the opening quote, as in " or u8" or rb""" (7.1 to 7.3). */
GRAM_INLINE Opening read_opening(GramReader *reader, const uint8_t *at) {
    const GramStringTables *strings = &reader->language->strings;
    uint32_t form = gram_take_longest(reader, &at, &strings->prefixes);
    if (form == GRAM_NONE)
        form = strings->prefixes.nodes[0].value;
    uint8_t quote = gram_take(reader, &at);
    uint8_t class = reader->language->classes[quote];
    if (!(class & GRAM_CLASS_QUOTE) || (class & GRAM_CLASS_CHARACTER_QUOTE && form & GRAM_FORM_LONG_PREFIX))
        return (Opening){NULL, 0, 0};
    if (strings->triple && !(class & GRAM_CLASS_CHARACTER_QUOTE) && accept_two_more(reader, &at, quote))
        form |= GRAM_FLAG_TRIPLE;
    return (Opening){at, form, quote};
}

/* Moves past what the backslash before `at` takes (7.4). One byte of a unit will do: the others close nothing. */
static inline const uint8_t *skip_taken(GramReader *reader, const uint8_t *at, uint32_t flags) {
    const GramStringTables *strings = &reader->language->strings;
    const uint8_t *unit = gram_next_unit(reader, at);
    if (unit == reader->end)
        return at;
    /* Only a key of `escapes` is sure to need no check. */
    reader->irregular |= !(flags & GRAM_FLAG_RAW) && (*unit >= 0x80 || strings->escapes[*unit] == GRAM_NO_ESCAPE);
    if (!gram_ascii_line_end(reader, unit))
        return gram_pass_byte(reader, unit);
    reader->irregular = true;
    return strings->escaped_newlines ? gram_ascii_line_end(reader, unit) : at;
}

/* Moves `at` through the closing quote. Returns false if the string ends without one (7.5). */
static inline bool take_body(GramReader *reader, const uint8_t **at, uint8_t quote, uint32_t *flags) {
    for (;;) {
        *at = gram_skip_body(reader, *at, quote, quote, *flags & GRAM_FLAG_TRIPLE ? 0 : GRAM_STOP_CONTROL);
        const uint8_t *unit = gram_next_unit(reader, *at);
        if (unit == reader->end)
            return false;
        if (*unit == quote) {
            *at = unit + 1;
            if (!(*flags & GRAM_FLAG_TRIPLE) || accept_two_more(reader, at, quote))
                return true;
        } else if (*unit == '\\') {
            *flags |= *flags & GRAM_FLAG_RAW ? 0 : GRAM_FLAG_ESCAPED;
            *at = skip_taken(reader, unit + 1, *flags);
        } else if (gram_ascii_line_end(reader, unit) && !(*flags & GRAM_FLAG_TRIPLE)) {
            return false;
        } else {
            *at = gram_pass_byte(reader, unit);
        }
    }
}

void gram_scan_string(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    Opening opening = read_opening(reader, start);
    const uint8_t *at = opening.body;
    if (!at)
        return;
    uint32_t flags = opening.form & FORM_FLAGS;
    if (reader->language->classes[opening.quote] & GRAM_CLASS_CHARACTER_QUOTE &&
        gram_accept(reader, &at, opening.quote))
        gram_offer_error(best, at, GRAM_CODE_EMPTY_CHARACTER);
    else if (take_body(reader, &at, opening.quote, &flags))
        gram_offer(best, at, GRAM_TOKEN_STRING, flags, 0);
    else
        gram_offer_error(best, at, GRAM_CODE_UNCLOSED_STRING);
}

/* The body of a closed string, read in pieces. */
typedef struct {
    GramReader reader; /* Ends where the body does. */
    const uint8_t *at, *readable;
    uint32_t form;
} Body;

static Body open_body(const GramLexer *lexer, const uint8_t *start, const uint8_t *end) {
    Body body = {{lexer->language, end, false}, NULL, lexer->source + lexer->length, 0};
    Opening opening = read_opening(&body.reader, start);
    if (!opening.body)
        return body;
    /* Only splices can stand between the closing quotes. */
    for (int quotes = opening.form & GRAM_FLAG_TRIPLE ? 3 : 1; quotes > 0 && end > opening.body;)
        quotes -= *--end == opening.quote;
    body.reader.end = end;
    body.at = opening.body;
    body.form = opening.form;
    return body;
}

static inline const uint8_t *skip_plain(const Body *body, unsigned stops) {
    return gram_skip_text(body->at, body->reader.end, body->readable, '\\', '\\', stops);
}

static bool at_escape(const Body *body) {
    return *body->at == '\\' && !(body->form & GRAM_FLAG_RAW);
}

/* Checking. The lexer's position follows behind, and catches up only where there is something to report. */

typedef struct {
    GramLexer *lexer;
    unsigned passed; /* By gram_advance. */
    bool malformed, unrepresentable;
} Check;

static void report_span(Check *check, GramDiagCode code, const uint8_t *start, const uint8_t *end) {
    check->passed |= gram_advance(check->lexer, start);
    GramPosition position = check->lexer->position;
    if (*start == '\0')
        check->passed |= gram_advance(check->lexer, end); /* nul-byte has the lower code (10.2). */
    gram_report(check->lexer, code, position, (uint32_t)(end - start));
    check->malformed |= code != GRAM_CODE_UNKNOWN_ESCAPE;
}

/* Reports a unit that the string may not hold, such as a tab in JSON or an accent in b"" (7.11). Returns its end. */
static const uint8_t *check_unit(Check *check, const Body *body, const uint8_t *at) {
    GramUnit unit = gram_source_unit(body->reader.language, at, body->reader.end);
    if (unit.code < 0x20 && !gram_ascii_line_end(&body->reader, at) &&
        !body->reader.language->strings.control_characters)
        report_span(check, GRAM_CODE_CONTROL_CHARACTER, at, at + 1);
    else if (unit.code >= 0x80 && unit.code != GRAM_ILL_FORMED && body->form & GRAM_FLAG_BYTES)
        report_span(check, GRAM_CODE_NON_ASCII_BYTE, at, at + unit.length);
    return at + unit.length;
}

/* Checks the escape at `body->at`, and returns its end. */
static const uint8_t *check_escape(Check *check, Body *body) {
    GramEscape escape = gram_read_escape(&body->reader, body->at + 1, body->form);
    if (escape.kind == GRAM_ESCAPE_UNKNOWN) {
        bool is_bad = body->reader.language->strings.unknown_escapes == GRAM_UNKNOWN_ERROR;
        report_span(check, is_bad ? GRAM_CODE_BAD_ESCAPE : GRAM_CODE_UNKNOWN_ESCAPE, body->at, escape.end);
        if (escape.value > 0)
            check_unit(check, body, escape.end - escape.value);
    } else if (escape.kind == GRAM_ESCAPE_BAD) {
        report_span(check, GRAM_CODE_BAD_ESCAPE, body->at, escape.end);
    }
    check->unrepresentable |= escape.kind == GRAM_ESCAPE_UNREPRESENTABLE;
    return escape.end;
}

static void check_body(Check *check, Body body) {
    for (;;) {
        body.at = skip_plain(&body, body.form & GRAM_FLAG_BYTES ? GRAM_STOP_IRREGULAR : GRAM_STOP_CONTROL);
        body.at = gram_next_unit(&body.reader, body.at);
        if (body.at == body.reader.end)
            return;
        body.at = at_escape(&body) ? check_escape(check, &body) : check_unit(check, &body, body.at);
    }
}

uint32_t gram_advance_over_string(GramLexer *lexer, const GramLexeme *string) {
    Check check = {lexer, 0, false, false};
    if (string->flags & (GRAM_FLAG_ESCAPED | GRAM_FLAG_BYTES) || !lexer->language->strings.control_characters)
        check_body(&check, open_body(lexer, lexer->source + lexer->position.offset, string->end));
    check.passed |= gram_advance(lexer, string->end);

    uint32_t flags = check.passed & GRAM_PASSED_SPLICE ? GRAM_FLAG_SPLICED : 0;
    if (check.malformed || check.passed & GRAM_PASSED_BAD_UNIT)
        return flags | GRAM_FLAG_MALFORMED;
    return check.unrepresentable ? flags | GRAM_FLAG_UNREPRESENTABLE : flags;
}

/* Decoding. */

typedef struct {
    char *buffer;
    size_t capacity, length; /* The length goes on counting past the capacity. */
} Output;

static void put(Output *output, const void *bytes, size_t count) {
    if (count > 0 && output->length + count <= output->capacity)
        memcpy(output->buffer + output->length, bytes, count);
    output->length += count;
}

/* Decodes the escape at `body->at`, and returns its end. */
static const uint8_t *put_escape(Output *output, Body *body) {
    GramEscape escape = gram_read_escape(&body->reader, body->at + 1, body->form);
    uint8_t bytes[4] = {(uint8_t)escape.value};
    if (escape.kind == GRAM_ESCAPE_BYTE) {
        put(output, bytes, 1);
    } else if (escape.kind == GRAM_ESCAPE_CODE_POINT) {
        put(output, bytes, gram_write_utf8(escape.value, bytes));
    } else if (escape.kind == GRAM_ESCAPE_UNKNOWN) {
        if (body->reader.language->strings.unknown_escapes == GRAM_UNKNOWN_KEEP)
            put(output, "\\", 1);
        put(output, escape.end - escape.value, escape.value);
    }
    return escape.end;
}

static void put_body(Output *output, Body body) {
    for (;;) {
        const uint8_t *text_end = skip_plain(&body, GRAM_STOP_CONTROL);
        put(output, body.at, (size_t)(text_end - body.at));
        body.at = gram_next_unit(&body.reader, text_end);
        if (body.at == body.reader.end)
            return;
        if (at_escape(&body)) {
            body.at = put_escape(output, &body);
        } else if (gram_ascii_line_end(&body.reader, body.at)) {
            put(output, "\n", 1);
            body.at = gram_ascii_line_end(&body.reader, body.at);
        } else {
            put(output, body.at++, 1);
        }
    }
}

GramStatus gram_decode_string(const GramLexer *lexer, const GramToken *token, char *buffer, size_t capacity,
                              size_t *length) {
    *length = 0;
    GramStatus status = gram_literal_status(lexer, token, GRAM_TOKEN_STRING);
    if (status != GRAM_OK)
        return status;
    const uint8_t *start = lexer->source + token->start;
    Body body = open_body(lexer, start, start + token->length);
    if (!body.at)
        return GRAM_NO_LITERAL;
    Output output = {buffer, capacity, 0};
    put_body(&output, body);
    *length = output.length;
    return output.length <= capacity ? GRAM_OK : GRAM_BUFFER_TOO_SMALL;
}
