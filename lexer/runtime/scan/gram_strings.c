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

/* Moves past what the backslash before `at` takes (7.4, 7.18). One byte of a unit will do: the others close nothing. */
static inline const uint8_t *skip_taken(GramReader *reader, const uint8_t *at, uint32_t flags) {
    const GramStringTables *strings = &reader->language->strings;
    const uint8_t *unit = gram_next_unit(reader, at);
    if (unit == reader->end)
        return at;
    if (flags & GRAM_FLAG_RAW ? *unit >= ' ' && *unit < 0x80 : gram_is_simple_escape(strings, *unit))
        return unit + 1;
    reader->irregular = true;
    const uint8_t *line_end = gram_line_end(reader, unit);
    if (line_end && !strings->escaped_newlines)
        return at;
    uint8_t key = line_end ? '\n' : *unit;
    at = line_end ? line_end : unit + 1;
    bool skips = !(flags & GRAM_FLAG_RAW) && key < 0x80 && strings->escapes[key] == GRAM_SKIP_ESCAPE;
    return skips ? gram_skip_escaped_space(reader, at) : at;
}

static inline bool is_character_quote(const GramLanguage *language, uint8_t quote) {
    return language->classes[quote] & GRAM_CLASS_CHARACTER_QUOTE;
}

static void go_on_in_string(const GramLexer *lexer, GramReader *reader, GramBookmark from);

/* Moves `at` through the closing quote. Returns false if the string ends without one (7.5, 7.13 to 7.15). */
static inline bool take_body(GramReader *reader, const uint8_t **at, uint8_t quote, uint32_t *flags) {
    const GramStringTables *strings = &reader->language->strings;
    bool spans_lines =
        *flags & GRAM_FLAG_TRIPLE || (strings->multiline && !is_character_quote(reader->language, quote));
    for (;;) {
        *at = gram_skip_body(reader, *at, quote, quote, spans_lines ? 0 : GRAM_STOP_CONTROL);
        gram_bookmark(reader, (GramBookmark){go_on_in_string, *at, quote, *flags});
        const uint8_t *unit = gram_next_unit(reader, *at);
        if (unit == reader->end)
            return false;
        if (*unit == quote) {
            *at = unit + 1;
            if (strings->doubled_quotes && gram_accept(reader, at, quote))
                *flags |= GRAM_FLAG_ESCAPED;
            else if (!(*flags & GRAM_FLAG_TRIPLE) || accept_two_more(reader, at, quote))
                return true;
        } else if (*unit == '\\' && !strings->no_backslash) {
            *flags |= *flags & GRAM_FLAG_RAW ? 0 : GRAM_FLAG_ESCAPED;
            *at = skip_taken(reader, unit + 1, *flags);
        } else if (!spans_lines && gram_ascii_line_end(reader, unit)) {
            return false;
        } else {
            *at = gram_pass_byte(reader, unit);
        }
    }
}

static void go_on_in_string(const GramLexer *lexer, GramReader *reader, GramBookmark from) {
    (void)lexer;
    take_body(reader, &from.at, (uint8_t)from.form, &from.state);
}

void gram_scan_string(GramReader *reader, const uint8_t *start, GramLexeme *best) {
    Opening opening = read_opening(reader, start);
    const uint8_t *at = opening.body;
    if (!at)
        return;
    uint32_t flags = opening.form & FORM_FLAGS;
    if (!take_body(reader, &at, opening.quote, &flags))
        gram_offer_error(best, at, GRAM_CODE_UNCLOSED_STRING);
    else if (is_character_quote(reader->language, opening.quote) && gram_next_unit(reader, opening.body) + 1 == at)
        gram_offer_error(best, at, GRAM_CODE_EMPTY_CHARACTER);
    else
        gram_offer(best, at, GRAM_TOKEN_STRING, flags, 0);
}

/* The body of a closed string, or the content of a rule's match, read in pieces. */
typedef struct {
    GramReader reader; /* Ends where the body does. */
    const uint8_t *at; /* NULL if the token is no string after all. */
    const uint8_t *readable;
    uint32_t form;
    uint8_t doubled; /* The quote that stands twice for once, or else a backslash. */
} Body;

/* Narrows `body` from a string to what is between its quotes. */
static inline void drop_quotes(Body *body, uint32_t flags) {
    Opening opening = read_opening(&body->reader, body->at);
    body->at = opening.body;
    if (!opening.body)
        return;
    const uint8_t *end = body->reader.end;
    if (flags & GRAM_FLAG_SUFFIXED) { /* A suffix may hold a quote. */
        end = opening.body;
        take_body(&body->reader, &end, opening.quote, &flags);
    }
    /* Only splices can stand between the closing quotes. */
    for (int quotes = opening.form & GRAM_FLAG_TRIPLE ? 3 : 1; quotes > 0 && end > opening.body;)
        quotes -= *--end == opening.quote;
    body->reader.end = end;
    body->form = opening.form;
    body->doubled = body->reader.language->strings.doubled_quotes ? opening.quote : '\\';
}

static inline Body open_body(const GramLexer *lexer, const uint8_t *start, const uint8_t *end, uint32_t flags,
                             uint32_t value) {
    const GramStringTables *strings = &lexer->language->strings;
    Body body = {gram_reader(lexer), start, lexer->source + lexer->length, flags, '\\'};
    body.reader.end = end;
    if (!(flags & GRAM_FLAG_RULE)) {
        drop_quotes(&body, flags);
    } else if (gram_narrow_to_content(&body.at, &body.reader.end, value)) {
        body.reader.splices = false;
        body.form |= strings->on ? strings->prefixes.nodes[0].value & GRAM_FORM_NARROW : 0;
    } else {
        body.at = NULL;
    }
    return body;
}

static inline const uint8_t *skip_plain(const Body *body, unsigned stops) {
    return gram_skip_text(body->at, body->reader.end, body->readable, body->doubled, '\\', stops);
}

static bool at_escape(const Body *body) {
    return *body->at == '\\' && !(body->form & GRAM_FLAG_RAW) && !body->reader.language->strings.no_backslash;
}

/* Checking. The lexer's position follows behind, and catches up only where there is something to report. */

typedef struct {
    GramLexer *lexer;
    unsigned passed; /* By gram_advance. */
    bool escaped, malformed, unrepresentable;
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
    check->escaped = true;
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

static uint32_t flags_found(const Check *check) {
    if (check->malformed || check->passed & GRAM_PASSED_BAD_UNIT)
        return GRAM_FLAG_MALFORMED;
    return check->unrepresentable ? GRAM_FLAG_UNREPRESENTABLE : 0;
}

/* What is wrong around the content does not make the token MALFORMED (14.8). */
static uint32_t advance_over_content(GramLexer *lexer, const GramLexeme *match) {
    Check check = {.lexer = lexer};
    Body content = open_body(lexer, lexer->source + lexer->position.offset, match->end, match->flags, match->value);
    gram_advance(lexer, content.at);
    check_body(&check, content);
    check.passed |= gram_advance(lexer, content.reader.end);
    gram_advance(lexer, match->end);
    return flags_found(&check) | (check.escaped ? GRAM_FLAG_ESCAPED : 0);
}

uint32_t gram_advance_over_string(GramLexer *lexer, const GramLexeme *string) {
    if (string->flags & GRAM_FLAG_RULE)
        return advance_over_content(lexer, string);
    Check check = {.lexer = lexer};
    if (string->flags & (GRAM_FLAG_ESCAPED | GRAM_FLAG_BYTES) || !lexer->language->strings.control_characters)
        check_body(&check, open_body(lexer, lexer->source + lexer->position.offset, string->end, string->flags, 0));
    check.passed |= gram_advance(lexer, string->end);
    return flags_found(&check) | (check.passed & GRAM_PASSED_SPLICE ? GRAM_FLAG_SPLICED : 0);
}

/* Decoding. */

typedef struct {
    char *buffer;
    size_t capacity, length; /* The length goes on counting past the capacity. */
} Output;

static inline void put(Output *output, const void *bytes, size_t count) {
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
        if (output->length + sizeof bytes <= output->capacity)
            output->length += gram_write_utf8(escape.value, (uint8_t *)output->buffer + output->length);
        else
            put(output, bytes, gram_write_utf8(escape.value, bytes));
    } else if (escape.kind == GRAM_ESCAPE_UNKNOWN) {
        if (body->reader.language->strings.unknown_escapes == GRAM_UNKNOWN_KEEP)
            put(output, "\\", 1);
        put(output, escape.end - escape.value, escape.value);
    }
    return escape.end;
}

/* Decodes the byte at `body->at`, and returns its end. With doubled quotes, '' gives one quote; but in a raw string a
 * quote that a backslash takes stands alone. */
static const uint8_t *put_byte(Output *output, Body *body) {
    const uint8_t *at = body->at + 1;
    put(output, body->at, 1);
    if (body->doubled == '\\')
        return at;
    if (*body->at == body->doubled)
        gram_accept(&body->reader, &at, body->doubled);
    else if (*body->at == '\\' && !body->reader.language->strings.no_backslash &&
             (gram_accept(&body->reader, &at, body->doubled) || gram_accept(&body->reader, &at, '\\')))
        put(output, at - 1, 1);
    return at;
}

/* Copies the text that stands for itself, and returns its end. A short piece is copied as a whole block, whose rest the
 * next piece overwrites: that is no more than two moves, where a call of memcpy would choose by the length. */
static inline const uint8_t *put_plain(Output *output, const Body *body) {
    enum { BLOCK = 32 };
    const uint8_t *end = gram_skip_text(body->at, body->reader.end, body->readable, body->doubled, '\r', 0);
    size_t count = (size_t)(end - body->at);
    if (count > BLOCK || body->readable - body->at < BLOCK || output->length + BLOCK > output->capacity) {
        put(output, body->at, count);
    } else {
        memcpy(output->buffer + output->length, body->at, BLOCK);
        output->length += count;
    }
    return end;
}

GRAM_NOT_INLINE GramStatus decode_any_string(const GramLexer *lexer, const GramToken *token, Output *output) {
    const uint8_t *start = lexer->source + token->start;
    Body body = open_body(lexer, start, start + token->length, token->flags, token->value);
    if (!body.at)
        return GRAM_NO_LITERAL;
    for (;;) {
        if (body.at < body.reader.end && *body.at != '\\')
            body.at = put_plain(output, &body);
        body.at = gram_next_unit(&body.reader, body.at);
        if (body.at == body.reader.end)
            return GRAM_OK;
        if (at_escape(&body)) {
            body.at = put_escape(output, &body);
        } else if (gram_ascii_line_end(&body.reader, body.at)) {
            put(output, "\n", 1);
            body.at = gram_ascii_line_end(&body.reader, body.at);
        } else {
            body.at = put_byte(output, &body);
        }
    }
}

GramStatus gram_decode_string(const GramLexer *lexer, const GramToken *token, char *buffer, size_t capacity,
                              size_t *length) {
    *length = 0;
    GramStatus status = gram_literal_status(lexer, token, GRAM_TOKEN_STRING);
    if (status != GRAM_OK)
        return status;
    Output output = {buffer, capacity, 0};
    /* With no flag there is no prefix, escape or splice, so the literal is what stands between the quotes. */
    if (token->flags == 0 && token->length >= 2 && !lexer->language->strings.multiline)
        put(&output, lexer->source + token->start + 1, token->length - 2);
    else
        status = decode_any_string(lexer, token, &output);
    *length = output.length;
    return output.length <= capacity ? status : GRAM_BUFFER_TOO_SMALL;
}
