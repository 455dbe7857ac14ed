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

unsigned gram_advance(GramLexer *lexer, const uint8_t *end) {
    const GramReader reader = gram_reader(lexer);
    const uint8_t *source = lexer->source, *source_end = reader.end;
    uint32_t line = lexer->position.line, origin = lexer->position.origin;
    unsigned passed = 0;
    for (const uint8_t *at = source + lexer->position.offset; at < end;) {
        if (*at < 0x80 && (at = gram_skip_text(at, end, source_end, '\\', '\\', GRAM_STOP_IRREGULAR)) == end)
            break;
        uint32_t offset = (uint32_t)(at - source);
        GramUnit unit = gram_source_unit(lexer->language, at, source_end);
        if (unit.code == GRAM_ILL_FORMED || (unit.code == 0 && lexer->language->forbid_nul)) {
            GramDiagCode code = unit.code == 0 ? GRAM_CODE_NUL_BYTE : GRAM_CODE_INVALID_UTF8;
            gram_report(lexer, code, (GramPosition){offset, line, origin}, unit.length);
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
    lexer->position = (GramPosition){(uint32_t)(end - source), line, origin};
    return passed;
}
