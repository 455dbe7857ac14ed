/* Ending a build with a message that is safe to print. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "compiler.h"
#include "gram_utf8.h"

enum { MESSAGE_SIZE = sizeof(((GramBuildError *)NULL)->message), MAX_QUOTED = 80 };

/* What a terminal would act on: control characters, line separators and changes of direction. */
static bool is_unsafe(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Writes the unit at `at` as it is, or spelled out. Returns how many bytes of the text that took. */
static size_t spell_unit(const uint8_t *at, const uint8_t *end, char *spelled, size_t size) {
    GramUnit unit = gram_read_unit(at, end);
    if (unit.code == '\n' || unit.code == '\r' || unit.code == '\t')
        snprintf(spelled, size, "\\%c", unit.code == '\n' ? 'n' : unit.code == '\r' ? 'r' : 't');
    else if (unit.code == GRAM_ILL_FORMED || (unit.length == 1 && is_unsafe(unit.code)))
        snprintf(spelled, size, "\\x%02X", *at);
    else if (is_unsafe(unit.code))
        snprintf(spelled, size, "\\u%04X", (unsigned)unit.code);
    else
        snprintf(spelled, size, "%.*s", (int)unit.length, (const char *)at);
    return unit.code == GRAM_ILL_FORMED ? 1 : unit.length;
}

static _Noreturn void fail(GramCompiler *compiler, GramBuildFailure failure, const char *message) {
    const uint8_t *at = (const uint8_t *)message, *end = at + strlen(message);
    GramBuildError *error = compiler->error;
    *error = (GramBuildError){.failure = failure};
    for (size_t length = 0; at < end;) {
        char spelled[16];
        at += spell_unit(at, end, spelled, sizeof spelled);
        size_t added = strlen(spelled);
        if (length + added >= MESSAGE_SIZE)
            break;
        memcpy(error->message + length, spelled, added);
        length += added;
    }
    longjmp(compiler->escape, 1);
}

void gram_refuse(GramCompiler *compiler, const char *format, ...) {
    char message[2 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail(compiler, GRAM_BUILD_REFUSED, message);
}

void gram_too_large(GramCompiler *compiler, const char *format, ...) {
    char message[2 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail(compiler, GRAM_BUILD_TOO_LARGE, message);
}

void gram_out_of_memory(GramCompiler *compiler) {
    fail(compiler, GRAM_BUILD_NO_MEMORY, "out of memory");
}

const char *gram_quote(GramCompiler *compiler, const char *text) {
    const uint8_t *start = (const uint8_t *)text, *end = start + strlen(text), *cut = start;
    while (cut < end && cut - start < MAX_QUOTED)
        cut += gram_read_unit(cut, end).length;
    size_t size = (size_t)(cut - start) + sizeof "\"...\"";
    char *quoted = gram_scratch(compiler, size, 1);
    snprintf(quoted, size, "\"%.*s%s\"", (int)(cut - start), text, cut < end ? "..." : "");
    return quoted;
}
