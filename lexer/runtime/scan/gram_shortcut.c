/* A short cut through the usual steps: a first byte with one candidate, ASCII text, and nothing to report.
 *
 * It calls the same scanners as gram_step, without comparing candidates and without the second look at the match.
 */
#include "gram_shortcut.h"

#include "gram_keywords.h"
#include "gram_layout.h"
#include "gram_scanners.h"

/* Offers the name at `start`, if it is ASCII and nothing after it could be part of the match. */
GRAM_INLINE void scan_usual_name(const GramReader *reader, const uint8_t *start, GramLexeme *best) {
    const GramLanguage *language = reader->language;
    const uint8_t *end = gram_skip_word_bytes(start, reader->end, language->classes, GRAM_CLASS_WORD);
    if (reader->end - end < 8 || !gram_surely_ends_word(*end) || language->classes[*end] & GRAM_CLASS_QUOTE)
        return;
    uint32_t id = gram_probe_ascii_word(&language->keywords, start, (size_t)(end - start));
    if (id != GRAM_LONG_KEYWORD)
        gram_offer_name(best, end, id);
}

/* Offers the symbol at `start`, if it is ASCII and is no unmatched bracket. */
GRAM_INLINE void scan_usual_symbol(GramLexer *lexer, GramReader reader, const uint8_t *start, GramLexeme *best) {
    /* No symbol is longer. Asking the reader afterwards would cost this loop a tenth of its speed. */
    bool may_hit_end = reader.end - start <= UINT8_MAX && lexer->window.is_open;
    gram_scan_symbol(&reader, start, best);
    if (best->end == start || reader.irregular || may_hit_end ||
        (reader.language->layout.on && !gram_count_bracket(lexer, best->value)))
        best->end = start;
}

/* Offers the string or number at `start`, if there is nothing to report or count in it. */
GRAM_INLINE void scan_usual_literal(GramReader reader, const uint8_t *start, uint8_t route, GramLexeme *best) {
    GramLexeme literal = gram_no_lexeme(start);
    if (route == GRAM_ROUTE_STRING)
        gram_scan_string(&reader, start, &literal);
    else
        gram_scan_number(&reader, start, &literal);
    if (!reader.irregular && !reader.hit_end && literal.code == GRAM_NO_CODE)
        gram_offer(best, literal.end, literal.kind, literal.flags, 0);
}

size_t gram_take_shortcut(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    const GramLanguage *language = lexer->language;
    if (!gram_between_steps(lexer) || lexer->modes.now.mode != GRAM_MAIN_MODE ||
        (language->layout.on && !lexer->layout.line_has_begun))
        return 0;

    const GramReader reader = gram_reader(lexer);
    const uint8_t *source = lexer->source, *at = source + lexer->position.offset;
    GramToken *token = tokens, *tokens_end = tokens + capacity;
    while (at < reader.end && token < tokens_end) {
        uint8_t route = language->routes[*at];
        GramLexeme match = gram_no_lexeme(at);
        if (route == GRAM_ROUTE_BLANK) {
            at++;
            continue;
        }
        if (route == GRAM_ROUTE_NAME) {
            scan_usual_name(&reader, at, &match);
        } else if (route == GRAM_ROUTE_SYMBOL) {
            scan_usual_symbol(lexer, reader, at, &match);
        } else if (route == GRAM_ROUTE_LINE_END && !(language->layout.on && gram_layout_is_active(lexer))) {
            at = gram_ascii_line_end(&reader, at);
            lexer->position.line++;
            lexer->position.origin = (uint32_t)(at - source);
            at = language->routes[' '] == GRAM_ROUTE_BLANK ? gram_skip_spaces(at, reader.end) : at;
            continue;
        } else if (route == GRAM_ROUTE_STRING || route == GRAM_ROUTE_NUMBER) {
            scan_usual_literal(reader, at, route, &match);
        }
        if (match.end == at)
            break;
        uint32_t offset = (uint32_t)(at - source), length = (uint32_t)(match.end - at);
        *token++ =
            (GramToken){match.kind, match.flags, offset, length, lexer->position.line, offset - lexer->position.origin,
                        match.value};
        at = match.end;
    }
    lexer->position.offset = (uint32_t)(at - source);
    return (size_t)(token - tokens);
}
