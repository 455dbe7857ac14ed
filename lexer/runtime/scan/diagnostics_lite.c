/* The names and messages of diagnostics, and the three sinks. */
#include "gram_diagnostics_lite.h"

#include <inttypes.h>
#include <stdio.h>

/* Arrays in place of pointers keep the table free of relocations. */
static const struct {
    char name[24];
    char message[64];
} codes[GRAM_CODE_COUNT] = {
    [GRAM_CODE_UNEXPECTED_CHARACTER] = {"unexpected-character", "no token starts with this character"},
    [GRAM_CODE_INVALID_UTF8] = {"invalid-utf8", "these bytes are not valid UTF-8"},
    [GRAM_CODE_NUL_BYTE] = {"nul-byte", "the source holds a NUL byte"},
    [GRAM_CODE_UNCLOSED_COMMENT] = {"unclosed-comment", "this comment is never closed"},
    [GRAM_CODE_MALFORMED_NUMBER] = {"malformed-number", "this is not a valid number"},
    [GRAM_CODE_UNCLOSED_STRING] = {"unclosed-string", "this string has no closing quote"},
    [GRAM_CODE_EMPTY_CHARACTER] = {"empty-character", "this character literal is empty"},
    [GRAM_CODE_BAD_ESCAPE] = {"bad-escape", "this is not a valid escape"},
    [GRAM_CODE_UNKNOWN_ESCAPE] = {"unknown-escape", "this escape has no meaning"},
    [GRAM_CODE_CONTROL_CHARACTER] = {"control-character", "a control character in a string must be escaped"},
    [GRAM_CODE_NON_ASCII_BYTE] = {"non-ascii-byte", "a bytes string can hold only ASCII characters"},
    [GRAM_CODE_WRONG_INDENT] = {"wrong-indent", "this line is indented with the wrong kind of white space"},
    [GRAM_CODE_BAD_DEDENT] = {"bad-dedent", "this indent matches no outer level"},
    [GRAM_CODE_INCONSISTENT_TABS] = {"inconsistent-tabs", "the meaning of this indent depends on the width of a tab"},
    [GRAM_CODE_UNMATCHED_BRACKET] = {"unmatched-bracket", "no bracket is open"},
    [GRAM_CODE_UNCLOSED_BRACKET] = {"unclosed-bracket", "the source ends inside a bracket"},
    [GRAM_CODE_DANGLING_CONTINUATION] = {"dangling-continuation", "the source ends after a line continuation"},
    [GRAM_CODE_UNCLOSED_DELIMITER] = {"unclosed-delimiter", "the closing delimiter is missing"},
    [GRAM_CODE_REJECTED_TOKEN] = {"rejected-token", "the rule's callback rejected this text"},
    [GRAM_CODE_UNMATCHED_POP] = {"unmatched-pop", "there is no mode to return to"},
    [GRAM_CODE_UNCLOSED_MODE] = {"unclosed-mode", "the source ends inside a mode"},
    [GRAM_CODE_TOO_DEEP] = {"too-deep", "this nests deeper than the limit"},
    [GRAM_CODE_SOURCE_TOO_LARGE] = {"source-too-large", "the source is over 4,294,967,294 bytes"},
};

const char *gram_diag_code_name(GramDiagCode code) {
    return (unsigned)code < GRAM_CODE_COUNT ? codes[code].name : "unknown";
}

const char *gram_diag_message(GramDiagCode code) {
    return (unsigned)code < GRAM_CODE_COUNT ? codes[code].message : "unknown";
}

const char *gram_diag_severity_name(GramSeverity severity) {
    static const char names[][8] = {"debug", "info", "warn", "advice", "error", "fatal"};
    return (unsigned)severity <= GRAM_SEV_FATAL ? names[severity] : "unknown";
}

GramSeverity gram_diag_default_severity(GramDiagCode code) {
    if (code == GRAM_CODE_TOO_DEEP || code == GRAM_CODE_SOURCE_TOO_LARGE)
        return GRAM_SEV_FATAL;
    return code == GRAM_CODE_UNKNOWN_ESCAPE ? GRAM_SEV_WARN : GRAM_SEV_ERROR;
}

GramDiagSink gram_diag_null_sink(void) {
    return (GramDiagSink){NULL, NULL};
}

GramDiagSink gram_diag_callback_sink(GramDiagCallback report, void *context) {
    return (GramDiagSink){report, context};
}

/* Appends one whole line, or nothing. */
static bool append_line(GramDiagArena *arena, const GramDiagnostic *diagnostic) {
    size_t room = arena->capacity - arena->length;
    if (room == 0)
        return false;
    char *line = arena->text + arena->length;
    int length = snprintf(line, room, "%" PRIu32 ":%" PRIu32 ": %s: %s [%s]\n", diagnostic->line, diagnostic->column,
                          gram_diag_severity_name(diagnostic->severity), gram_diag_message(diagnostic->code),
                          gram_diag_code_name(diagnostic->code));
    if (length < 0 || (size_t)length >= room) {
        *line = '\0';
        return false;
    }
    arena->length += (size_t)length;
    return true;
}

/* After one diagnostic is dropped so are the rest, so that the text has no gap. */
static void report_to_arena(const GramDiagnostic *diagnostic, void *context) {
    GramDiagArena *arena = context;
    if (arena->dropped == 0 && append_line(arena, diagnostic))
        arena->count++;
    else
        arena->dropped++;
}

GramDiagSink gram_diag_arena_sink(GramDiagArena *arena, char *buffer, size_t capacity) {
    *arena = (GramDiagArena){.text = buffer, .capacity = capacity};
    if (capacity > 0)
        buffer[0] = '\0';
    return gram_diag_callback_sink(report_to_arena, arena);
}
