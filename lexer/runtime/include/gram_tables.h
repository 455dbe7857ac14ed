/* A compiled language. gram_builder.h and `gram export` fill these tables; the scanner only reads them. */
#ifndef GRAM_TABLES_H
#define GRAM_TABLES_H

#include "gram_diagnostics_lite.h"
#include "gram_rule_tables.h"
#include "gram_table_types.h"
#include "gram_vector_tables.h"

/* The layout of these tables, as major * 256 + minor. */
#define GRAM_ABI_VERSION 0x0100U

/* The choices of a language file, in the order that docs/languages.md gives them. */
typedef enum { GRAM_UNICODE_NONE = 0, GRAM_UNICODE_XID, GRAM_UNICODE_C11, GRAM_UNICODE_XID_14_0, GRAM_UNICODE_XID_15_0, GRAM_UNICODE_XID_15_1, GRAM_UNICODE_XID_16_0, GRAM_UNICODE_XID_17_0, GRAM_UNICODE_XID_18_0 } GramUnicodeNames;
typedef enum { GRAM_ZEROS_DECIMAL = 0, GRAM_ZEROS_OCTAL, GRAM_ZEROS_ZEROS, GRAM_ZEROS_NEVER } GramLeadingZeros;
typedef enum { GRAM_HEX_NONE = 0, GRAM_HEX_TWO, GRAM_HEX_ANY } GramHexEscapes;
typedef enum { GRAM_SURROGATES_ERROR = 0, GRAM_SURROGATES_KEEP, GRAM_SURROGATES_JOIN } GramSurrogates;
typedef enum { GRAM_UNKNOWN_ERROR = 0, GRAM_UNKNOWN_KEEP, GRAM_UNKNOWN_DROP } GramUnknownEscapes;
typedef enum { GRAM_INDENT_SPACES = 0, GRAM_INDENT_TABS, GRAM_INDENT_MIXED } GramIndentMode;

/* What a byte can be. NUL has no class, and a byte beyond ASCII at most the last. */
enum {
    GRAM_CLASS_NAME_START = 0x1,
    GRAM_CLASS_WORD = 0x2,  /* Continues a name, or the tail of a number (6.8). */
    GRAM_CLASS_BLANK = 0x4, /* White space other than a line end. */
    GRAM_CLASS_QUOTE = 0x8, /* Of either sort. */
    GRAM_CLASS_CHARACTER_QUOTE = 0x10,
    GRAM_CLASS_SECOND = 0x20 /* May be the second byte of a symbol, or start a splice. */
};

/* The built-in scanners that a first byte gives a chance, in the order that breaks ties (2.5). */
enum {
    GRAM_STARTS_COMMENT = 0x1,
    GRAM_STARTS_STRING = 0x2,
    GRAM_STARTS_NUMBER = 0x4,
    GRAM_STARTS_NAME = 0x8, /* Or a keyword, in a language without names. */
    GRAM_STARTS_CONTINUATION = 0x10,
    GRAM_STARTS_SYMBOL = 0x20,
    GRAM_STARTS_BLANK = 0x40,
    GRAM_STARTS_LINE_END = 0x80
};

/* The one candidate that a first byte has in mode main, where it is of a usual sort. */
typedef enum {
    GRAM_ROUTE_STEP = 0, /* Anything else: it takes a whole step to tell. */
    GRAM_ROUTE_BLANK,
    GRAM_ROUTE_LINE_END,
    GRAM_ROUTE_NAME, /* Or the prefix of a string, if a quote ends it. */
    GRAM_ROUTE_SYMBOL,
    GRAM_ROUTE_STRING,
    GRAM_ROUTE_NUMBER
} GramRoute;

typedef struct {
    bool on, universal_names;
    GramCodeSet start, rest; /* Beyond ASCII. */
} GramNameTables;

typedef struct {
    uint32_t from, to;
} GramFold;

/* gram_keywords.h explains the hash. */
typedef struct {
    GramTextList texts;     /* By id, as declared. */
    GramTextList spellings; /* By id, case folded. Empty unless case is ignored. */
    bool ignore_case;
    const GramFold *folds; /* Sorted. Empty unless case is ignored. */
    uint32_t fold_count;

    uint64_t multiplier;
    const uint32_t *displacements;
    const uint64_t *keys;              /* By slot; 0 in a free one. */
    const uint32_t *ids;               /* By slot. */
    uint32_t bucket_count, slot_count; /* Powers of two. */
    uint8_t bucket_shift, slot_shift;

    GramTrie bare; /* Spellings to ids. It stands in for the hash in a language without names (4.3). */
} GramKeywordTables;

typedef struct {
    GramTextList names;
    const uint32_t *matrix; /* Bit `group * keyword count + keyword`. */
    uint32_t word_count;
} GramGroupTables;

typedef struct {
    GramTextList texts;     /* By index. */
    const int8_t *brackets; /* By index: 1 opens a bracket, -1 closes one. */
    GramTrie trie;          /* Texts to indexes. */
} GramSymbolTables;

typedef struct {
    GramTextList openers, closers; /* By comment. A line comment has an empty closer. */
    GramTrie trie;                 /* Openers to comments. */
    bool nested, keep;
} GramCommentTables;

enum { GRAM_SUFFIX_INTEGER = 0x1, GRAM_SUFFIX_FLOAT = 0x2, GRAM_SUFFIX_IMAGINARY = 0x4, GRAM_SUFFIX_MAY_TOUCH = 0x8 };

typedef struct {
    bool on, binary, octal, hex, floats, hex_floats, leading_point, trailing_point, minus, preprocessing;
    bool ranges;           /* ".." is a symbol (6.7). */
    uint8_t separator;     /* 0 for none. */
    uint8_t leading_zeros; /* A GramLeadingZeros. */
    GramTrie suffixes;     /* Texts to sums of GRAM_SUFFIX_*. */
} GramNumberTables;

/* The form of a string: its GRAM_FLAG_PREFIXED, _RAW and _BYTES, and these. */
enum { GRAM_FORM_NARROW = 0x10000, GRAM_FORM_LONG_PREFIX = 0x20000 };

enum { GRAM_NO_ESCAPE = 0xFF };

typedef struct {
    bool on, triple, escaped_newlines, octal_escapes, named_escapes, control_characters;
    bool short_unicode_escapes, long_unicode_escapes; /* With a small and a capital U. */
    uint8_t hex_escapes, surrogates, unknown_escapes; /* Of the enums above. */
    uint8_t escapes[128];                             /* What each key gives, or GRAM_NO_ESCAPE. */
    GramTrie prefixes;                                /* Texts to forms. The empty one is always there. */
} GramStringTables;

typedef struct {
    bool on, consistent_tabs;
    uint8_t mode; /* A GramIndentMode. */
    uint8_t tab_width, max_depth;
    GramTextList continuation; /* One text, or none. */
} GramLayoutTables;

typedef struct GramLanguage {
    uint32_t abi_version; /* First in every version. */
    bool splices, forbid_nul;
    uint8_t policy;                      /* A GramDiagPolicy. */
    uint8_t severities[GRAM_CODE_COUNT]; /* Each a GramSeverity. */
    uint8_t classes[256];                /* Sums of GRAM_CLASS_*. */
    uint8_t starts[256];                 /* Sums of GRAM_STARTS_*. */
    uint8_t routes[256];                 /* Each a GramRoute. */
    GramNameTables names;
    GramKeywordTables keywords;
    GramGroupTables groups;
    GramSymbolTables symbols;
    GramCommentTables comments;
    GramNumberTables numbers;
    GramStringTables strings;
    GramLayoutTables layout;
    GramRuleTables rules;
    GramVectorTables vector;
} GramLanguage;

#endif
