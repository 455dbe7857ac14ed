/* How a source is read: its encoding, line ends and white space (1.9, 1.10, 2.7, 12.3, 12.17). */
#include <string.h>

#include "gram_reader.h"
#include "passes.h"

/* With bytes, "é" in a language file could mean E9 or C3 A9. Only names that are never matched may hold it. */
static void require_ascii(GramCompiler *compiler, const GramRecordType *type, const void *spec, bool has_free_name) {
    for (const GramField *field = type->fields; field->key; field++) {
        const void *record;
        for (size_t n = 0; field->type->record && (record = gram_nth_record(field, spec, n)) != NULL; n++)
            require_ascii(compiler, field->type->record, record, strcmp(field->key, "groups") == 0);
        if (field->type->sort != GRAM_VALUE_TEXT || (has_free_name && strcmp(field->key, "name") == 0))
            continue;
        const char *text = gram_text_of(field, spec);
        for (const char *at = text; *at; at++)
            if ((uint8_t)*at >= 0x80)
                gram_refuse(
                    compiler,
                    "with encoding = \"bytes\", %s must be ASCII; a pattern writes a byte as \\xE9 (spec 12.17)",
                    gram_quote(compiler, text));
    }
}

static uint8_t line_end_named(GramCompiler *compiler, const char *text) {
    static const char texts[][4] = {"\n", "\r\n", "\r", "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"}; /* By bit. */
    for (size_t bit = 0; bit < sizeof texts / sizeof *texts; bit++)
        if (strcmp(text, texts[bit]) == 0)
            return (uint8_t)(1U << bit);
    gram_refuse(compiler, "%s in line_ends is none of LF, CRLF, CR, U+0085, U+2028 and U+2029 (spec 12.17)",
                gram_quote(compiler, text));
}

void gram_compile_source(GramCompiler *compiler) {
    const GramLanguageSpec *spec = compiler->spec;
    if (spec->encoding == GRAM_ENCODING_BYTES)
        require_ascii(compiler, &gram_language_options, spec, true);
    uint8_t ends = spec->line_ends ? 0 : GRAM_ENDS_LF | GRAM_ENDS_CRLF | GRAM_ENDS_CR;
    for (GramTexts text = spec->line_ends; text && *text; text++)
        ends |= line_end_named(compiler, *text);
    if (!(ends & GRAM_ENDS_LF))
        gram_refuse(compiler, "line_ends must hold \"\\n\" (spec 12.17)");
    if (ends & GRAM_ENDS_CR && !(ends & GRAM_ENDS_CRLF))
        gram_refuse(compiler, "line_ends holds \"\\r\", so it must hold \"\\r\\n\" too (spec 12.17)");
    if (ends & GRAM_ENDS_WIDE && (spec->splices || spec->indentation))
        gram_refuse(compiler, "a line end beyond ASCII cannot be used with splices or [indentation] (spec 12.17)");
    compiler->language->line_ends = ends;
}

static bool has_builtin_scanner(const GramLanguageSpec *spec) {
    return (spec->keywords && *spec->keywords) || (spec->symbols && *spec->symbols) ||
           (spec->groups && spec->groups->name) || spec->identifiers || spec->numbers || spec->strings ||
           spec->comments || spec->indentation;
}

static void make_line_ends_white(GramLanguage *language) {
    language->starts['\n'] |= GRAM_STARTS_LINE_END;
    language->starts['\r'] |= language->line_ends & GRAM_ENDS_CRLF ? GRAM_STARTS_LINE_END : 0;
    language->starts[0xC2] |= language->line_ends & GRAM_ENDS_NEL ? GRAM_STARTS_LINE_END : 0;
    language->starts[0xE2] |= language->line_ends & (GRAM_ENDS_LS | GRAM_ENDS_PS) ? GRAM_STARTS_LINE_END : 0;
}

void gram_compile_whitespace(GramCompiler *compiler) {
    GramLanguage *language = compiler->language;
    const char *whitespace = compiler->spec->whitespace;
    if (!whitespace)
        whitespace = has_builtin_scanner(compiler->spec) ? " \t\f\n" : "";
    const uint8_t *at = (const uint8_t *)whitespace, *end = at + strlen(whitespace);
    GramEntry *wide = gram_scratch(compiler, (size_t)(end - at) / 2, sizeof *wide);
    size_t wide_count = 0;
    for (GramUnit unit; at < end; at += unit.length) {
        unit = gram_read_unit(at, end);
        if ((unit.code > ' ' && unit.code < 0x80) || unit.code == GRAM_ILL_FORMED)
            gram_refuse(compiler,
                        "whitespace %s may hold no ASCII character above the space, and only UTF-8 (spec 12.3)",
                        gram_quote(compiler, whitespace));
        if (unit.code == '\n' || (unit.code == '\r' && language->line_ends & GRAM_ENDS_CR)) {
            make_line_ends_white(language);
            continue;
        }
        language->starts[*at] |= GRAM_STARTS_BLANK;
        if (unit.code < 0x80)
            language->classes[*at] |= GRAM_CLASS_BLANK;
        else
            wide[wide_count++].text = memcpy(gram_scratch(compiler, unit.length + 1, 1), at, unit.length);
    }
    gram_sort_entries(wide, wide_count);
    if (wide_count > 0)
        gram_build_trie(compiler, wide, wide_count, &language->wide_blanks);
}
