/* The table compiler: builds a language from a description, at run time, with no Python.
 *
 * A description has the fields of a language file (docs/languages.md). Texts are UTF-8 and end at a NUL. Lists end at
 * a NULL, or at an entry whose first field is NULL; a NULL list is empty. Nothing is borrowed once a build returns.
 */
#ifndef GRAM_BUILDER_H
#define GRAM_BUILDER_H

#include "gram_lexer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef const char *const *GramTexts;

/* A list in place, for C: `.keywords = GRAM_TEXTS("fn", "let")`. */
#define GRAM_TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *first, *second;
} GramPair;

typedef struct {
    const char *name;
    GramTexts members;
} GramGroupSpec;

typedef struct {
    GramUnicodeNames unicode;
    const char *extra_start, *extra_continue;
    bool universal_names;
} GramIdentifierSpec;

typedef struct {
    bool binary, octal, hex, floats, hex_floats, leading_point, trailing_point, minus, preprocessing;
    const char *separator;
    GramLeadingZeros leading_zeros;
    GramTexts integer_suffixes, float_suffixes, imaginary_suffixes, may_touch;
} GramNumberSpec;

typedef struct {
    const char *key;
    uint32_t character; /* Not a text, since it may be NUL. */
} GramEscapeSpec;

typedef struct {
    GramTexts quotes, character_quotes;
    GramTexts prefixes, raw_prefixes, bytes_prefixes, narrow_prefixes;
    const GramEscapeSpec *escapes;
    bool triple, escaped_newlines, octal_escapes, named_escapes, control_characters;
    GramHexEscapes hex_escapes;
    const char *unicode_escapes;
    GramSurrogates surrogates;
    GramUnknownEscapes unknown_escapes;
} GramStringSpec;

typedef struct {
    GramTexts line;
    const GramPair *block; /* Opener and closer. */
    bool nested, keep;
} GramCommentSpec;

typedef struct {
    GramIndentMode mode;
    int64_t tab_width, max_depth;
    bool consistent_tabs;
    const GramPair *brackets;
    const char *continuation;
} GramIndentSpec;

typedef struct {
    const char *name;
    const char *token, *regex; /* Exactly one. */
    const char *until;
    bool has_priority;
    int64_t priority;
    bool ignore_case, skip, pop;
    const char *push;
    GramTexts modes;           /* NULL means "main". */
    GramCallback callback;     /* NULL for none. */
    const char *callback_name; /* The C function that an export calls. */
} GramRuleSpec;

typedef struct {
    const char *code; /* As in "unknown-escape". */
    GramSeverity severity;
} GramSeveritySpec;

/* A zeroed field leaves its scanner off, or at its default. */
typedef struct {
    const char *name;
    const char *whitespace;
    bool splices, forbid_nul, keywords_ignore_case;
    GramTexts keywords, symbols, skip;
    const GramGroupSpec *groups;
    const GramIdentifierSpec *identifiers;
    const GramNumberSpec *numbers;
    const GramStringSpec *strings;
    const GramCommentSpec *comments;
    const GramIndentSpec *indentation;
    GramDiagPolicy policy;
    const GramSeveritySpec *severities;
    const GramPair *patterns; /* Name and pattern. */
    const GramRuleSpec *rules;
} GramLanguageSpec;

/* The options of a language file's empty table, to start from. */
GramIdentifierSpec gram_default_identifiers(void);
GramNumberSpec gram_default_numbers(void);
GramStringSpec gram_default_strings(void);
GramIndentSpec gram_default_indentation(void);

typedef enum { GRAM_BUILD_REFUSED = 1, GRAM_BUILD_TOO_LARGE, GRAM_BUILD_NO_MEMORY } GramBuildFailure;

typedef struct {
    GramBuildFailure failure;
    char message[512]; /* UTF-8, with control characters spelled out. */
} GramBuildError;

/* Returns NULL and fills `error` if the language is refused. Any number of threads may share the result. */
const GramLanguage *gram_language_build(const GramLanguageSpec *spec, GramBuildError *error);
void gram_language_free(const GramLanguage *language);

/* The name of the nth rule that can never win, or NULL past the last. */
const char *gram_language_dead_rule(const GramLanguage *language, size_t n);

#ifdef __cplusplus
}
#endif
#endif
