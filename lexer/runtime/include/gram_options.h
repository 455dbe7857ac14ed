/* The table of options: every key of a language file (docs/languages.md), one to a line.
 *
 * From each line follow the option's member in gram_builder.h, its key in a description, and its default. From the
 * first three sorts of line also follow its check, its member in gram_tables.h and its place in an export:
 *
 *     X(FLAG, hex, true)                              name, default
 *     X(RANGE, tab_width, 8, 1, 64, "12.7")           name, default, least, most, the clause that refuses the rest
 *     X(CHOICE, mode, GRAM_A, GramMode, "a", "b")     name, default, enum, each value's name in the enum's order
 *     X(INPUT, separator, "_", const char *)          name, default, type; a pass of the compiler turns it into tables
 *
 * To add an option, put its line last in its list, and the same key and default in the Language model
 * (lexer/python/language.py). Zero must mean what Gram did without the option, since a C program may zero a struct;
 * so a key that is true by default is `no_KEY` here. A language that sets the option takes only whole steps until
 * lexer/compiler/vector/coverage.c lists it.
 */
#ifndef GRAM_OPTIONS_H
#define GRAM_OPTIONS_H

typedef enum {
    GRAM_UNICODE_NONE = 0,
    GRAM_UNICODE_XID,
    GRAM_UNICODE_C11,
    GRAM_UNICODE_XID_14_0,
    GRAM_UNICODE_XID_15_0,
    GRAM_UNICODE_XID_15_1,
    GRAM_UNICODE_XID_16_0,
    GRAM_UNICODE_XID_17_0,
    GRAM_UNICODE_XID_18_0
} GramUnicodeNames;
typedef enum { GRAM_ZEROS_DECIMAL = 0, GRAM_ZEROS_OCTAL, GRAM_ZEROS_ZEROS, GRAM_ZEROS_NEVER } GramLeadingZeros;
typedef enum { GRAM_HEX_NONE = 0, GRAM_HEX_TWO, GRAM_HEX_ANY } GramHexEscapes;
typedef enum { GRAM_SURROGATES_ERROR = 0, GRAM_SURROGATES_KEEP, GRAM_SURROGATES_JOIN } GramSurrogates;
typedef enum { GRAM_UNKNOWN_ERROR = 0, GRAM_UNKNOWN_KEEP, GRAM_UNKNOWN_DROP } GramUnknownEscapes;
typedef enum { GRAM_INDENT_SPACES = 0, GRAM_INDENT_TABS, GRAM_INDENT_MIXED } GramIndentMode;
typedef enum { GRAM_ENCODING_UTF8 = 0, GRAM_ENCODING_BYTES } GramEncoding;
typedef enum {
    GRAM_DECODE_NONE = 0,
    GRAM_DECODE_NUMBER,
    GRAM_DECODE_STRING,
    GRAM_DECODE_RAW,
    GRAM_DECODE_BYTES
} GramDecode;

enum { GRAM_MAX_INDENT_DEPTH = 255 };

/* clang-format off */
#define GRAM_IDENTIFIER_OPTIONS(X) \
    X(CHOICE, unicode, GRAM_UNICODE_XID, GramUnicodeNames, "none", "xid", "c11", \
      "xid-14.0", "xid-15.0", "xid-15.1", "xid-16.0", "xid-17.0", "xid-18.0") \
    X(INPUT, extra_start, "", const char *) \
    X(INPUT, extra_continue, "", const char *) \
    X(FLAG, universal_names, false) \
    X(FLAG, universal_braces, false) \
    X(FLAG, universal_ascii, false) \
    X(INPUT, unicode_start, NULL, const char *) \
    X(INPUT, unicode_continue, NULL, const char *)

#define GRAM_NUMBER_OPTIONS(X) \
    X(FLAG, binary, true) \
    X(FLAG, octal, true) \
    X(FLAG, hex, true) \
    X(FLAG, floats, true) \
    X(FLAG, hex_floats, true) \
    X(FLAG, leading_point, true) \
    X(FLAG, trailing_point, true) \
    X(FLAG, minus, false) \
    X(FLAG, preprocessing, false) \
    X(INPUT, separator, "_", const char *) \
    X(CHOICE, leading_zeros, GRAM_ZEROS_DECIMAL, GramLeadingZeros, "decimal", "octal", "zeros", "never") \
    X(INPUT, integer_suffixes, NULL, GramTexts) \
    X(INPUT, float_suffixes, NULL, GramTexts) \
    X(INPUT, imaginary_suffixes, NULL, GramTexts) \
    X(INPUT, may_touch, NULL, GramTexts) \
    X(FLAG, any_suffix, false) \
    X(FLAG, keep_malformed, false)

#define GRAM_STRING_OPTIONS(X) \
    X(INPUT, quotes, GRAM_TEXTS("\"", "'"), GramTexts) \
    X(INPUT, character_quotes, NULL, GramTexts) \
    X(INPUT, prefixes, GRAM_TEXTS("L", "u", "U", "u8"), GramTexts) \
    X(INPUT, raw_prefixes, NULL, GramTexts) \
    X(INPUT, bytes_prefixes, NULL, GramTexts) \
    X(INPUT, narrow_prefixes, NULL, GramTexts) \
    X(INPUT, escapes, usual_escapes, const GramEscapeSpec *) \
    X(FLAG, triple, true) \
    X(FLAG, escaped_newlines, true) \
    X(FLAG, octal_escapes, true) \
    X(FLAG, named_escapes, false) \
    X(FLAG, control_characters, true) \
    X(CHOICE, hex_escapes, GRAM_HEX_TWO, GramHexEscapes, "none", "two", "any") \
    X(INPUT, unicode_escapes, "uU", const char *) \
    X(CHOICE, surrogates, GRAM_SURROGATES_ERROR, GramSurrogates, "error", "keep", "join") \
    X(CHOICE, unknown_escapes, GRAM_UNKNOWN_ERROR, GramUnknownEscapes, "error", "keep", "drop") \
    X(FLAG, long_character_prefixes, false) \
    X(FLAG, multiline, false) \
    X(FLAG, doubled_quotes, false) \
    X(FLAG, no_backslash, false) \
    X(FLAG, decimal_escapes, false) \
    X(INPUT, braced_escapes, "", const char *) \
    X(FLAG, braced_separator, false) \
    X(RANGE, braced_limit, 0x10FFFF, 0, INT32_MAX, "12.18") \
    X(INPUT, skip_escapes, "", const char *) \
    X(INPUT, suffix, NULL, const char *)

#define GRAM_COMMENT_OPTIONS(X) \
    X(INPUT, line, NULL, GramTexts) \
    X(INPUT, block, NULL, const GramPair *) /* Opener and closer. */ \
    X(FLAG, nested, false) \
    X(FLAG, keep, false) \
    X(FLAG, closed_by_end, false)

#define GRAM_INDENT_OPTIONS(X) \
    X(CHOICE, mode, GRAM_INDENT_SPACES, GramIndentMode, "spaces", "tabs", "mixed") \
    X(RANGE, tab_width, 8, 1, 64, "12.7") \
    X(RANGE, max_depth, GRAM_MAX_INDENT_DEPTH, 1, GRAM_MAX_INDENT_DEPTH, "12.7") \
    X(FLAG, consistent_tabs, false) \
    X(INPUT, brackets, NULL, const GramPair *) \
    X(INPUT, continuation, "", const char *)

#define GRAM_RULE_OPTIONS(X) \
    X(INPUT, name, NULL, const char *) \
    X(INPUT, token, NULL, const char *) /* Exactly one of this and `regex`. */ \
    X(INPUT, regex, NULL, const char *) \
    X(INPUT, until, NULL, const char *) \
    X(INPUT, has_priority, false, bool) \
    X(INPUT, priority, 0, int64_t) \
    X(INPUT, ignore_case, false, bool) \
    X(FLAG, skip, false) \
    X(FLAG, pop, false) \
    X(INPUT, push, NULL, const char *) \
    X(INPUT, modes, GRAM_TEXTS("main"), GramTexts) /* NULL means the same. */ \
    X(INPUT, callback, NULL, GramCallback) \
    X(INPUT, callback_name, NULL, const char *) /* The C function that an export calls. */ \
    X(FLAG, preempt, false) \
    X(INPUT, error, NULL, const char *) \
    X(INPUT, after, NULL, GramTexts) \
    X(INPUT, not_after, NULL, GramTexts) \
    X(INPUT, at_depth_zero, false, bool) \
    X(INPUT, mark, NULL, const char *) \
    X(INPUT, suffix, NULL, const char *) \
    X(FLAG, until_line, false) \
    X(INPUT, until_indent, "", const char *) \
    X(INPUT, body, NULL, const char *) \
    X(CHOICE, decode, GRAM_DECODE_NONE, GramDecode, "none", "number", "string", "raw", "bytes") \
    X(RANGE, trim_start, 0, 0, 255, "12.21") /* These two are `trim`. */ \
    X(RANGE, trim_end, 0, 0, 255, "12.21")

#define GRAM_MODE_OPTIONS(X) \
    X(INPUT, name, NULL, const char *) \
    X(INPUT, inherit, NULL, const char *) \
    X(INPUT, brackets, NULL, const GramPair *) \
    X(INPUT, otherwise, NULL, const char *)

#define GRAM_LANGUAGE_OPTIONS(X) \
    X(INPUT, name, NULL, const char *) \
    X(INPUT, whitespace, NULL, const char *) \
    X(FLAG, splices, false) \
    X(FLAG, forbid_nul, false) \
    X(INPUT, keywords_ignore_case, false, bool) \
    X(INPUT, keywords, NULL, GramTexts) \
    X(INPUT, symbols, NULL, GramTexts) \
    X(INPUT, skip, NULL, GramTexts) \
    X(INPUT, groups, NULL, const GramGroupSpec *) \
    X(INPUT, identifiers, NULL, const GramIdentifierSpec *) \
    X(INPUT, numbers, NULL, const GramNumberSpec *) \
    X(INPUT, strings, NULL, const GramStringSpec *) \
    X(INPUT, comments, NULL, const GramCommentSpec *) \
    X(INPUT, indentation, NULL, const GramIndentSpec *) \
    X(CHOICE, policy, GRAM_DIAG_RECOVER, GramDiagPolicy, "recover", "stop-on-error", "stop-on-fatal") \
    X(INPUT, severities, NULL, const GramSeveritySpec *) \
    X(INPUT, patterns, NULL, const GramPair *) /* Name and pattern. */ \
    X(INPUT, rules, NULL, const GramRuleSpec *) \
    X(CHOICE, encoding, GRAM_ENCODING_UTF8, GramEncoding, "utf-8", "bytes") \
    X(INPUT, line_ends, GRAM_TEXTS("\n", "\r\n", "\r"), GramTexts) /* NULL means the same. */ \
    X(INPUT, newline_after, NULL, GramTexts) \
    X(INPUT, modes, NULL, const GramModeSpec *) \
    X(FLAG, trivia, false)

#define GRAM_ALL_OPTIONS(X) \
    GRAM_IDENTIFIER_OPTIONS(X) GRAM_NUMBER_OPTIONS(X) GRAM_STRING_OPTIONS(X) GRAM_COMMENT_OPTIONS(X) \
    GRAM_INDENT_OPTIONS(X) GRAM_RULE_OPTIONS(X) GRAM_MODE_OPTIONS(X) GRAM_LANGUAGE_OPTIONS(X)
/* clang-format on */

#define GRAM_PLUS_ONE(...) +1 /* NOLINT(bugprone-macro-parentheses): one term of a sum. */
#define GRAM_OPTION_COUNT (0 GRAM_ALL_OPTIONS(GRAM_PLUS_ONE))

/* An option's member in a language's tables. */
#define GRAM_TABLE_MEMBER(sort, name, ...) GRAM_TABLE_##sort(name)
#define GRAM_TABLE_FLAG(name) bool name;
#define GRAM_TABLE_RANGE(name) uint32_t name;
#define GRAM_TABLE_CHOICE(name) uint8_t name;
#define GRAM_TABLE_INPUT(name)

#endif
