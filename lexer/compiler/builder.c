/* Building a language: runs the passes in order, and cleans up after one that gives up.
 *
 *     sources.c                                    encoding, line ends and white space
 *     names.c, keyword*.c, markers.c, literals.c   the built-in scanners (passes.h)
 *     rules.c                                      the rules: regex/ reads their patterns, dfa/ makes one DFA of them
 *     parts.c                                      suffixes and fences, which share that DFA
 *     modes.c, last_token.c                        which rules compete where (context.h)
 *     vector/                                      what the vector path may take (vector/proofs.h)
 *     options.c, memory.c, refusal.c, texts.c      what all of those share
 *
 * Before a build, description.c can read a language from bytes. After one, emit/ can write it as C.
 */
#include <stdlib.h>
#include <string.h>

#include "passes.h"
#include "rules.h"

GramDiagCode gram_code_named(const char *name) {
    int code = 0;
    while (code < GRAM_CODE_COUNT && strcmp(gram_diag_code_name((GramDiagCode)code), name) != 0)
        code++;
    return (GramDiagCode)code;
}

static GramDiagCode require_code(GramCompiler *compiler, const char *name) {
    GramDiagCode code = gram_code_named(name);
    if (code != GRAM_CODE_COUNT)
        return code;
    gram_refuse(compiler, "%s in diagnostics.severity is not a diagnostic code (spec 12.14)",
                gram_quote(compiler, name));
}

static void compile_diagnostics(GramCompiler *compiler) {
    const GramLanguageSpec *spec = compiler->spec;
    GramLanguage *language = compiler->language;
    for (int code = 0; code < GRAM_CODE_COUNT; code++)
        language->severities[code] = (uint8_t)gram_diag_default_severity((GramDiagCode)code);
    for (const GramSeveritySpec *entry = spec->severities; entry && entry->code; entry++)
        language->severities[require_code(compiler, entry->code)] =
            gram_require_choice(compiler, "diagnostics.", "severity", (int)entry->severity, GRAM_SEV_FATAL);
}

/* Whether a name could go on through the quote of a string that it is the prefix of. */
static bool has_quote_in_names(const GramLanguage *language) {
    for (int byte = 0; byte < 0x80; byte++)
        if (language->classes[byte] & GRAM_CLASS_QUOTE && language->classes[byte] & GRAM_CLASS_WORD)
            return true;
    return false;
}

static GramRoute route_of(const GramLanguage *language, uint8_t byte, bool quote_in_names) {
    if (gram_first_state(&language->rules, byte) != GRAM_DEAD_STATE || (byte == '\\' && language->splices))
        return GRAM_ROUTE_STEP;
    bool starts_name = language->classes[byte] & GRAM_CLASS_NAME_START;
    switch (language->starts[byte]) {
    case GRAM_STARTS_BLANK:
        return GRAM_ROUTE_BLANK;
    case GRAM_STARTS_LINE_END:
        if (language->context.newline_after || (byte == '\r' && !(language->line_ends & GRAM_ENDS_CR)))
            return GRAM_ROUTE_STEP;
        return GRAM_ROUTE_LINE_END;
    case GRAM_STARTS_NAME:
        return starts_name ? GRAM_ROUTE_NAME : GRAM_ROUTE_STEP;
    case GRAM_STARTS_NAME | GRAM_STARTS_STRING:
        return starts_name && !quote_in_names ? GRAM_ROUTE_NAME : GRAM_ROUTE_STEP;
    case GRAM_STARTS_SYMBOL:
        return GRAM_ROUTE_SYMBOL;
    case GRAM_STARTS_STRING:
        return language->rules.string_suffix ? GRAM_ROUTE_STEP : GRAM_ROUTE_STRING;
    case GRAM_STARTS_NUMBER:
        return GRAM_ROUTE_NUMBER;
    default:
        return GRAM_ROUTE_STEP;
    }
}

static void compile_routes(GramLanguage *language) {
    bool quote_in_names = has_quote_in_names(language);
    for (uint8_t byte = 0; byte < 0x80; byte++)
        language->routes[byte] = (uint8_t)route_of(language, byte, quote_in_names);
}

static void compile(GramCompiler *compiler) {
    GramLanguage *language = compiler->language;
    language->abi_version = GRAM_ABI_VERSION;
    language->fingerprint = gram_hash_options(GRAM_ABI_VERSION, &gram_language_options, compiler->spec);
    gram_copy_options(compiler, &gram_language_options, compiler->spec, language);
    compiler->is_covered = gram_options_are_covered(&gram_language_options, compiler->spec);
    compile_diagnostics(compiler);
    gram_compile_source(compiler);
    gram_compile_names(compiler);
    gram_compile_keywords(compiler);
    gram_compile_symbols(compiler);
    gram_compile_comments(compiler);
    language->comments.keep |= language->trivia;
    gram_compile_numbers(compiler);
    gram_compile_strings(compiler);
    gram_compile_whitespace(compiler);
    gram_compile_layout(compiler);
    gram_compile_rules(compiler);
    if (compiler->is_covered) {
        compile_routes(language);
        gram_compile_vector(compiler);
    }
}

/* A function of its own, because a jump may lose what changed in the frame that called setjmp. */
static bool try_to_compile(GramCompiler *compiler) {
    if (setjmp(compiler->escape) != 0)
        return false;
    compiler->built = calloc(1, sizeof *compiler->built);
    if (!compiler->built)
        gram_out_of_memory(compiler);
    compiler->language = &compiler->built->language;
    compile(compiler);
    return true;
}

const GramLanguage *gram_language_build(const GramLanguageSpec *spec, GramBuildError *error) {
    GramBuildError unread;
    GramCompiler compiler = {.spec = spec, .error = error ? error : &unread};
    bool compiled = try_to_compile(&compiler);
    gram_release_all(&compiler.scratch);
    if (compiled)
        return compiler.language;
    gram_language_free(compiler.language);
    return NULL;
}

void gram_language_free(const GramLanguage *language) {
    if (!language)
        return;
    GramBuilt *built = (GramBuilt *)language;
    gram_release_all(&built->blocks);
    free(built);
}
