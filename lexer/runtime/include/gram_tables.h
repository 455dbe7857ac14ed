/* A compiled language. gram_builder.h and `gram export` fill these tables; the scanner only reads them. */
#ifndef GRAM_TABLES_H
#define GRAM_TABLES_H

#include "gram_diagnostics_lite.h"
#include "gram_options.h"
#include "gram_rule_tables.h"
#include "gram_table_types.h"
#include "gram_vector_tables.h"

/* The version of these tables, as major * 256 + minor. Only equal versions fit. A new option raises the minor by
 * itself. Any other change of layout needs a new major, which lexer/compiler/tables_test.py sees to. */
#define GRAM_ABI_MAJOR 2U
#define GRAM_ABI_VERSION (GRAM_ABI_MAJOR * 256 + GRAM_OPTION_COUNT)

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
    GRAM_STARTS_LINE_END = 0x40,
    GRAM_STARTS_BLANK = 0x80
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
    bool on;
    GRAM_IDENTIFIER_OPTIONS(GRAM_TABLE_MEMBER)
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
    GRAM_COMMENT_OPTIONS(GRAM_TABLE_MEMBER)
} GramCommentTables;

enum { GRAM_SUFFIX_INTEGER = 0x1, GRAM_SUFFIX_FLOAT = 0x2, GRAM_SUFFIX_IMAGINARY = 0x4, GRAM_SUFFIX_MAY_TOUCH = 0x8 };

typedef struct {
    bool on;
    GRAM_NUMBER_OPTIONS(GRAM_TABLE_MEMBER)
    bool ranges;       /* ".." is a symbol (6.7). */
    uint8_t separator; /* 0 for none. */
    GramTrie suffixes; /* Texts to sums of GRAM_SUFFIX_*. */
} GramNumberTables;

/* The form of a string: its GRAM_FLAG_PREFIXED, _RAW and _BYTES, and these. */
enum { GRAM_FORM_NARROW = 0x1000000, GRAM_FORM_LONG_PREFIX = 0x2000000 /* No character quote may follow. */ };

enum { GRAM_SKIP_ESCAPE = 0xFE, GRAM_NO_ESCAPE = 0xFF };

typedef struct {
    bool on;
    GRAM_STRING_OPTIONS(GRAM_TABLE_MEMBER)
    bool short_unicode_escapes, long_unicode_escapes; /* With a small and a capital U. */
    bool braced_u, braced_x, braced_o;
    uint8_t escapes[128]; /* What each key gives, or one of the two above. LF stands for any line end. */
    GramTrie prefixes;    /* Texts to forms. The empty one is always there. */
} GramStringTables;

typedef struct {
    bool on;
    GRAM_INDENT_OPTIONS(GRAM_TABLE_MEMBER)
    GramTextList continuation; /* One text, or none. */
} GramLayoutTables;

/* The *last tokens* are numbered: the kinds, the keywords, the symbols, and then the marks. No token follows EOF, so
 * its number stands for the start of the source. Those that no guard tells apart are of one class; the start's is 0. */
enum { GRAM_LAST_NOTHING = 0 };

typedef struct {
    uint32_t first_keyword, first_symbol, last_count, class_count;
    const uint16_t *classes;   /* [last_count], or NULL if there is just one class. */
    const bool *newline_after; /* [class_count], or NULL if that list is empty. */
} GramContextTables;

/* The line ends that a language can have (1.9). */
enum {
    GRAM_ENDS_LF = 0x1,
    GRAM_ENDS_CRLF = 0x2,
    GRAM_ENDS_CR = 0x4,
    GRAM_ENDS_NEL = 0x8, /* U+0085 */
    GRAM_ENDS_LS = 0x10, /* U+2028 */
    GRAM_ENDS_PS = 0x20, /* U+2029 */
    GRAM_ENDS_WIDE = GRAM_ENDS_NEL | GRAM_ENDS_LS | GRAM_ENDS_PS
};

typedef struct GramLanguage {
    uint32_t abi_version; /* First in every version. */
    uint32_t fingerprint; /* A hash of the language as it was described. A saved state carries it. */
    uint32_t trivia_kind;
    GRAM_LANGUAGE_OPTIONS(GRAM_TABLE_MEMBER)
    uint8_t line_ends;                   /* A sum of GRAM_ENDS_*. */
    uint8_t severities[GRAM_CODE_COUNT]; /* Each a GramSeverity. */
    uint8_t classes[256];                /* Sums of GRAM_CLASS_*. */
    uint8_t starts[256];                 /* Sums of GRAM_STARTS_*. */
    uint8_t routes[256];                 /* Each a GramRoute. */
    GramTrie wide_blanks;                /* The white space beyond ASCII. */
    GramNameTables names;
    GramKeywordTables keywords;
    GramGroupTables groups;
    GramSymbolTables symbols;
    GramCommentTables comments;
    GramNumberTables numbers;
    GramStringTables strings;
    GramLayoutTables layout;
    GramContextTables context;
    GramRuleTables rules;
    GramVectorTables vector;
} GramLanguage;

#endif
