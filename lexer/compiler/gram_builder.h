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
    const char *key;
    uint32_t character; /* Not a text, since it may be NUL. */
} GramEscapeSpec;

typedef struct {
    const char *code; /* As in "unknown-escape". */
    GramSeverity severity;
} GramSeveritySpec;

/* The structs below have one member for each line of their list in gram_options.h. */
#define GRAM_SPEC_MEMBER(sort, ...) GRAM_SPEC_##sort(__VA_ARGS__)
#define GRAM_SPEC_FLAG(name, usual) bool name;
#define GRAM_SPEC_RANGE(name, ...) int64_t name;
#define GRAM_SPEC_CHOICE(name, usual, type, ...) type name;
#define GRAM_SPEC_INPUT(name, usual, type) type name;

typedef struct {
    GRAM_IDENTIFIER_OPTIONS(GRAM_SPEC_MEMBER)
} GramIdentifierSpec;

typedef struct {
    GRAM_NUMBER_OPTIONS(GRAM_SPEC_MEMBER)
} GramNumberSpec;

typedef struct {
    GRAM_STRING_OPTIONS(GRAM_SPEC_MEMBER)
} GramStringSpec;

typedef struct {
    GRAM_COMMENT_OPTIONS(GRAM_SPEC_MEMBER)
} GramCommentSpec;

typedef struct {
    GRAM_INDENT_OPTIONS(GRAM_SPEC_MEMBER)
} GramIndentSpec;

typedef struct {
    GRAM_RULE_OPTIONS(GRAM_SPEC_MEMBER)
} GramRuleSpec;

typedef struct {
    GRAM_MODE_OPTIONS(GRAM_SPEC_MEMBER)
} GramModeSpec;

/* A zeroed member leaves its scanner off, or at its default. */
typedef struct {
    GRAM_LANGUAGE_OPTIONS(GRAM_SPEC_MEMBER)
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
