/* Diagnostics: codes, severities, policies and sinks. Depends on nothing else in Gram, and never allocates. */
#ifndef GRAM_DIAGNOSTICS_LITE_H
#define GRAM_DIAGNOSTICS_LITE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    GRAM_SEV_DEBUG = 0,
    GRAM_SEV_INFO,
    GRAM_SEV_WARN,
    GRAM_SEV_ADVICE,
    GRAM_SEV_ERROR,
    GRAM_SEV_FATAL
} GramSeverity;

typedef enum { GRAM_DIAG_RECOVER = 0, GRAM_DIAG_STOP_ON_ERROR, GRAM_DIAG_STOP_ON_FATAL } GramDiagPolicy;

typedef enum {
    GRAM_CODE_UNEXPECTED_CHARACTER = 0,
    GRAM_CODE_INVALID_UTF8,
    GRAM_CODE_NUL_BYTE,
    GRAM_CODE_UNCLOSED_COMMENT,
    GRAM_CODE_MALFORMED_NUMBER,
    GRAM_CODE_UNCLOSED_STRING,
    GRAM_CODE_EMPTY_CHARACTER,
    GRAM_CODE_BAD_ESCAPE,
    GRAM_CODE_UNKNOWN_ESCAPE,
    GRAM_CODE_CONTROL_CHARACTER,
    GRAM_CODE_NON_ASCII_BYTE,
    GRAM_CODE_WRONG_INDENT,
    GRAM_CODE_BAD_DEDENT,
    GRAM_CODE_INCONSISTENT_TABS,
    GRAM_CODE_UNMATCHED_BRACKET,
    GRAM_CODE_UNCLOSED_BRACKET,
    GRAM_CODE_DANGLING_CONTINUATION,
    GRAM_CODE_UNCLOSED_DELIMITER,
    GRAM_CODE_REJECTED_TOKEN,
    GRAM_CODE_UNMATCHED_POP,
    GRAM_CODE_UNCLOSED_MODE,
    GRAM_CODE_TOO_DEEP,
    GRAM_CODE_SOURCE_TOO_LARGE,
    GRAM_CODE_COUNT
} GramDiagCode;

typedef struct {
    GramDiagCode code;
    GramSeverity severity;
    uint32_t start, length, line, column;
} GramDiagnostic;

typedef void (*GramDiagCallback)(const GramDiagnostic *diagnostic, void *context);

typedef struct {
    GramDiagCallback report; /* NULL drops every diagnostic. */
    void *context;
} GramDiagSink;

/* Formatted diagnostics in the caller's buffer: whole lines "LINE:COLUMN: SEVERITY: MESSAGE [CODE]", then a NUL. */
typedef struct {
    char *text;
    size_t capacity;
    size_t length;
    size_t count;   /* Lines in `text`. */
    size_t dropped; /* Diagnostics that did not fit. */
} GramDiagArena;

GramDiagSink gram_diag_null_sink(void);
GramDiagSink gram_diag_callback_sink(GramDiagCallback report, void *context);
GramDiagSink gram_diag_arena_sink(GramDiagArena *arena, char *buffer, size_t capacity);

const char *gram_diag_code_name(GramDiagCode code); /* "unclosed-string" */
const char *gram_diag_message(GramDiagCode code);
const char *gram_diag_severity_name(GramSeverity severity); /* "error" */
GramSeverity gram_diag_default_severity(GramDiagCode code);

#ifdef __cplusplus
}
#endif
#endif
