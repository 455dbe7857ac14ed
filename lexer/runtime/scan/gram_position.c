/* Keeping count of lines and columns (1.5), and reporting from there (section 10). */
#include "gram_reader.h"
#include "gram_step.h"

static bool policy_stops_at(uint8_t policy, GramSeverity severity) {
    if (policy == GRAM_DIAG_RECOVER)
        return false;
    return severity >= (policy == GRAM_DIAG_STOP_ON_ERROR ? GRAM_SEV_ERROR : GRAM_SEV_FATAL);
}

void gram_report(GramLexer *lexer, GramDiagCode code, GramPosition at, uint32_t length) {
    if (lexer->stopped)
        return;
    GramSeverity severity = (GramSeverity)lexer->severities[code];
    if (lexer->sink.report) {
        GramDiagnostic diagnostic = {code, severity, at.offset, length, at.line, at.offset - at.origin};
        lexer->sink.report(&diagnostic, lexer->sink.context);
    }
    lexer->stopped = policy_stops_at(lexer->policy, severity);
}

/* Reports to `reporter`, unless that is NULL. */
GRAM_INLINE unsigned walk(const GramLexer *lexer, GramLexer *reporter, GramPosition *position, const uint8_t *end) {
    const GramReader reader = gram_reader(lexer);
    const uint8_t *source = lexer->source, *source_end = reader.end;
    uint32_t line = position->line, origin = position->origin;
    unsigned passed = 0;
    for (const uint8_t *at = source + position->offset; at < end;) {
        if (*at < 0x80 && (at = gram_skip_text(at, end, source_end, '\\', '\\', GRAM_STOP_IRREGULAR)) == end)
            break;
        uint32_t offset = (uint32_t)(at - source);
        GramUnit unit = gram_source_unit(lexer->language, at, source_end);
        if (unit.code == GRAM_ILL_FORMED || (unit.code == 0 && lexer->language->forbid_nul)) {
            GramDiagCode code = unit.code == 0 ? GRAM_CODE_NUL_BYTE : GRAM_CODE_INVALID_UTF8;
            if (reporter)
                gram_report(reporter, code, (GramPosition){offset, line, origin}, unit.length);
            passed |= GRAM_PASSED_BAD_UNIT;
        } else if (gram_line_end(&reader, at) == at + unit.length) { /* The CR of a CRLF is only a column. */
            line++;
            origin = offset + 1;
        } else if (unit.code == '\\' && lexer->language->splices && gram_splice_end(lexer->language, at, end)) {
            passed |= GRAM_PASSED_SPLICE;
        }
        origin += unit.length - 1;
        at += unit.length;
    }
    *position = (GramPosition){(uint32_t)(end - source), line, origin};
    return passed;
}

unsigned gram_advance(GramLexer *lexer, const uint8_t *end) {
    return walk(lexer, lexer, &lexer->position, end);
}

GramPosition gram_position_at(const GramLexer *lexer, GramPosition from, uint32_t offset) {
    if (from.offset < lexer->window.first) /* A byte order mark takes no column. */
        from = (GramPosition){lexer->window.first, from.line, from.origin + (lexer->window.first - from.offset)};
    walk(lexer, NULL, &from, lexer->source + offset);
    return from;
}

GramPoint gram_lexer_point(const GramLexer *lexer) {
    return gram_point_of(lexer->position);
}

GramPoint gram_token_end(const GramLexer *lexer, const GramToken *token) {
    return gram_point_of(gram_position_at(lexer, gram_start_of_token(token), token->start + token->length));
}
