/* The table of options (gram_options.h) as data, for the code that treats all options alike. */
#ifndef GRAM_COMPILER_OPTIONS_H
#define GRAM_COMPILER_OPTIONS_H

#include "compiler.h"

typedef enum {
    GRAM_VALUE_TEXT,      /* const char * */
    GRAM_VALUE_BOOL,      /* bool */
    GRAM_VALUE_INTEGER,   /* int64_t */
    GRAM_VALUE_CHARACTER, /* uint32_t */
    GRAM_VALUE_CHOICE,    /* An enum. */
    GRAM_VALUE_FUNCTION,  /* GramCallback */
    GRAM_VALUE_TABLE,     /* Points at one record, or is NULL. */
    GRAM_VALUE_LIST       /* Points at records, up to one whose first field is NULL; or is NULL. */
} GramValueSort;

typedef struct GramRecordType GramRecordType;

typedef struct {
    GramValueSort sort;
    const GramRecordType *record; /* Of a table, or of a list's items. */
    GramTexts choices;            /* In the order of their enum. */
} GramValueType;

typedef struct {
    const char *key;
    size_t offset;
    const GramValueType *type;
    bool is_copied; /* It has a member in the tables, at `table_offset`. */
    size_t table_offset;
    int64_t least, most; /* Of an integer that is copied, */
    const char *clause;  /* and where the specification says so. */
} GramField;

/* One of the structs of gram_builder.h. */
struct GramRecordType {
    size_t size;
    const GramField *fields; /* Up to one with no key. */
    const char *prefix;      /* Before a key in a message, as in "numbers.". */
    const void *defaults;    /* NULL if its fields are no options, as those of a GramPair. */
};

extern const GramRecordType gram_identifier_options, gram_number_options, gram_string_options, gram_comment_options,
    gram_indent_options, gram_rule_options, gram_mode_options, gram_language_options;

/* Checks the options of `spec` that have a member in `tables`, and copies them there. */
void gram_copy_options(GramCompiler *compiler, const GramRecordType *type, const void *spec, void *tables);

/* A NULL text counts as "", and a NULL list as an empty one. */
bool gram_is_default(const GramRecordType *type, const GramField *field, const void *spec);

/* Mixes every option of `spec` into `hash`, but for the functions of callbacks. It is the same on every machine. */
uint32_t gram_hash_options(uint32_t hash, const GramRecordType *type, const void *spec);

/* The value of a field that is a text, with "" for NULL. */
const char *gram_text_of(const GramField *field, const void *spec);

/* The record that a table points at, or the nth of a list whose earlier ones are there. NULL if there is none. */
const void *gram_nth_record(const GramField *field, const void *spec, size_t n);

/* Refuses a value that is none of its enum's, of which `last` is the highest. */
uint8_t gram_require_choice(GramCompiler *compiler, const char *prefix, const char *key, int choice, int last);

#endif
