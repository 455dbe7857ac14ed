/* A short cut through the usual steps: a first byte with one candidate, ASCII text, and nothing to report.
 *
 * It decides nothing that gram_step would decide otherwise, and keeps the position in registers.
 */
#include "gram_shortcut.h"

#include "gram_keywords.h"
#include "gram_layout.h"
#include "gram_scanners.h"

/* The name or keyword at `start`, if it is ASCII and nothing after it could be part of the match. */
static inline GramLexeme usual_name(const GramLanguage *language, const uint8_t *start, const uint8_t *source_end) {
    const uint8_t *end = gram_skip_class(start + 1, source_end, language->classes, GRAM_CLASS_WORD);
    if (source_end - end < 8 || *end >= 0x80 || *end == '\\' || language->classes[*end] & GRAM_CLASS_QUOTE)
        return gram_no_lexeme();

    uint64_t key = gram_first_key(gram_load_word(start), (size_t)(end - start));
    uint32_t id =
        gram_probe_keyword(&language->keywords, language->keywords.ignore_case ? gram_fold_ascii_word(key) : key);
    if (id == GRAM_LONG_KEYWORD)
        return gram_no_lexeme();
    bool is_keyword = id != GRAM_NONE;
    return gram_lexeme(end, GRAM_TOKEN_IDENT + is_keyword, 0, id + !is_keyword);
}

static inline GramLexeme usual_symbol(GramLexer *lexer, const uint8_t *start) {
    GramReader reader = gram_reader(lexer);
    GramLexeme symbol = gram_scan_symbol(&reader, start);
    return symbol.end && !reader.irregular && gram_count_bracket(lexer, symbol.value) ? symbol : gram_no_lexeme();
}

size_t gram_take_shortcut(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    const GramLanguage *language = lexer->language;
    if (!gram_between_steps(lexer) || lexer->rules.mode != GRAM_MAIN_MODE ||
        (language->layout.on && !lexer->layout.line_has_begun))
        return 0;

    const uint8_t *source = lexer->source, *end = source + lexer->length, *at = source + lexer->position.offset;
    uint32_t line = lexer->position.line, origin = lexer->position.origin;
    size_t count = 0;
    while (at < end && count < capacity) {
        uint8_t route = language->routes[*at];
        GramLexeme match = gram_no_lexeme();
        if (route == GRAM_ROUTE_NAME) {
            match = usual_name(language, at, end);
        } else if (route == GRAM_ROUTE_BLANK) {
            at++;
            continue;
        } else if (route == GRAM_ROUTE_SYMBOL) {
            match = usual_symbol(lexer, at);
        } else if (route == GRAM_ROUTE_LINE_FEED && !(language->layout.on && gram_layout_is_active(lexer))) {
            line++;
            origin = (uint32_t)(++at - source);
            continue;
        }
        if (!match.end)
            break;
        uint32_t offset = (uint32_t)(at - source);
        tokens[count++] =
            (GramToken){match.kind, 0, offset, (uint32_t)(match.end - at), line, offset - origin, match.value};
        at = match.end;
    }
    lexer->position = (GramPosition){(uint32_t)(at - source), line, origin};
    return count;
}
