/* Expands the table of options into data and defaults, and copies options into a language's tables. */
#include "options.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(sizeof(GramSeverity) == sizeof(int), "a choice is read as an int");

static const GramEscapeSpec usual_escapes[] = {{"a", '\a'}, {"b", '\b'}, {"f", '\f'}, {"n", '\n'},
                                               {"r", '\r'}, {"t", '\t'}, {"v", '\v'}, {"\\", '\\'},
                                               {"'", '\''}, {"\"", '"'}, {NULL, 0}};

static const GramRecordType text_record, pair_record, group_record, escape_record, severity_record;

/* clang-format off */
#define PLAIN(value_sort) &(const GramValueType){.sort = (value_sort)}
#define TABLE_OF(type) &(const GramValueType){.sort = GRAM_VALUE_TABLE, .record = &(type)}
#define LIST_OF(type) &(const GramValueType){.sort = GRAM_VALUE_LIST, .record = &(type)}
#define ONE_OF(...) &(const GramValueType){.sort = GRAM_VALUE_CHOICE, .choices = GRAM_TEXTS(__VA_ARGS__)}

/* What a member's C type stands for. A type that is missing here does not compile. */
#define TYPE_OF(member) _Generic(((SPEC *)NULL)->member, \
    const char *: PLAIN(GRAM_VALUE_TEXT), \
    bool: PLAIN(GRAM_VALUE_BOOL), \
    int64_t: PLAIN(GRAM_VALUE_INTEGER), \
    uint32_t: PLAIN(GRAM_VALUE_CHARACTER), \
    GramCallback: PLAIN(GRAM_VALUE_FUNCTION), \
    GramTexts: LIST_OF(text_record), \
    const GramPair *: LIST_OF(pair_record), \
    const GramGroupSpec *: LIST_OF(group_record), \
    const GramEscapeSpec *: LIST_OF(escape_record), \
    const GramSeveritySpec *: LIST_OF(severity_record), \
    const GramRuleSpec *: LIST_OF(gram_rule_options), \
    const GramModeSpec *: LIST_OF(gram_mode_options), \
    const GramIdentifierSpec *: TABLE_OF(gram_identifier_options), \
    const GramNumberSpec *: TABLE_OF(gram_number_options), \
    const GramStringSpec *: TABLE_OF(gram_string_options), \
    const GramCommentSpec *: TABLE_OF(gram_comment_options), \
    const GramIndentSpec *: TABLE_OF(gram_indent_options))

/* These describe the struct that SPEC names. Its options are copied to the one that TABLES names. */
#define MEMBER(name, ...) .key = #name, .offset = offsetof(SPEC, name), .type = __VA_ARGS__
#define COPIED(name) .is_copied = true, .table_offset = offsetof(TABLES, name)
#define FIELD(sort, ...) {FIELD_##sort(__VA_ARGS__)},
#define FIELD_FLAG(name, usual) MEMBER(name, TYPE_OF(name)), COPIED(name)
#define FIELD_RANGE(name, usual, low, high, where) \
    MEMBER(name, TYPE_OF(name)), COPIED(name), .least = (low), .most = (high), .clause = (where)
#define FIELD_CHOICE(name, usual, c_type, ...) MEMBER(name, ONE_OF(__VA_ARGS__)), COPIED(name)
#define FIELD_INPUT(name, usual, c_type) MEMBER(name, TYPE_OF(name))
#define FIRST(first, ...) first
#define DEFAULT(sort, name, ...) .name = FIRST(__VA_ARGS__, 0),
#define OPTIONS(key_prefix, LIST) {sizeof(SPEC), (const GramField[]){LIST(FIELD) {0}}, key_prefix, \
                                   &(const SPEC){LIST(DEFAULT)}}
#define TWO_FIELDS(one, other, other_type) {.size = sizeof(SPEC), \
    .fields = (const GramField[]){{MEMBER(one, TYPE_OF(one))}, {MEMBER(other, other_type)}, {0}}}

static const GramRecordType text_record = {
    .size = sizeof(const char *), .fields = (const GramField[]){{.key = "text", .type = PLAIN(GRAM_VALUE_TEXT)}, {0}}};

#define SPEC GramPair
static const GramRecordType pair_record = TWO_FIELDS(first, second, TYPE_OF(second));
#undef SPEC

#define SPEC GramGroupSpec
static const GramRecordType group_record = TWO_FIELDS(name, members, TYPE_OF(members));
#undef SPEC

#define SPEC GramEscapeSpec
static const GramRecordType escape_record = TWO_FIELDS(key, character, TYPE_OF(character));
#undef SPEC

#define SPEC GramSeveritySpec
static const GramRecordType severity_record =
    TWO_FIELDS(code, severity, ONE_OF("debug", "info", "warn", "advice", "error", "fatal"));
#undef SPEC

#define SPEC GramIdentifierSpec
#define TABLES GramNameTables
const GramRecordType gram_identifier_options = OPTIONS("identifiers.", GRAM_IDENTIFIER_OPTIONS);
#undef SPEC
#undef TABLES

#define SPEC GramNumberSpec
#define TABLES GramNumberTables
const GramRecordType gram_number_options = OPTIONS("numbers.", GRAM_NUMBER_OPTIONS);
#undef SPEC
#undef TABLES

#define SPEC GramStringSpec
#define TABLES GramStringTables
const GramRecordType gram_string_options = OPTIONS("strings.", GRAM_STRING_OPTIONS);
#undef SPEC
#undef TABLES

#define SPEC GramCommentSpec
#define TABLES GramCommentTables
const GramRecordType gram_comment_options = OPTIONS("comments.", GRAM_COMMENT_OPTIONS);
#undef SPEC
#undef TABLES

#define SPEC GramIndentSpec
#define TABLES GramLayoutTables
const GramRecordType gram_indent_options = OPTIONS("indentation.", GRAM_INDENT_OPTIONS);
#undef SPEC
#undef TABLES

#define SPEC GramRuleSpec
#define TABLES GramRule
const GramRecordType gram_rule_options = OPTIONS("rule.", GRAM_RULE_OPTIONS);
#undef SPEC
#undef TABLES

#define SPEC GramModeSpec
#define TABLES GramMode
const GramRecordType gram_mode_options = OPTIONS("modes.", GRAM_MODE_OPTIONS);
#undef SPEC
#undef TABLES

#define SPEC GramLanguageSpec
#define TABLES GramLanguage
const GramRecordType gram_language_options = OPTIONS("", GRAM_LANGUAGE_OPTIONS);
#undef SPEC
#undef TABLES
/* clang-format on */

GramIdentifierSpec gram_default_identifiers(void) {
    return *(const GramIdentifierSpec *)gram_identifier_options.defaults;
}

GramNumberSpec gram_default_numbers(void) {
    return *(const GramNumberSpec *)gram_number_options.defaults;
}

GramStringSpec gram_default_strings(void) {
    return *(const GramStringSpec *)gram_string_options.defaults;
}

GramIndentSpec gram_default_indentation(void) {
    return *(const GramIndentSpec *)gram_indent_options.defaults;
}

static const void *value_of(const GramField *field, const void *spec) {
    return (const char *)spec + field->offset;
}

/* Copying. */

uint8_t gram_require_choice(GramCompiler *compiler, const char *prefix, const char *key, int choice, int last) {
    if (choice < 0 || choice > last)
        gram_refuse(compiler, "%s%s cannot be %d", prefix, key, choice);
    return (uint8_t)choice;
}

static uint32_t require_range(GramCompiler *compiler, const char *prefix, const GramField *field, int64_t value) {
    if (value < field->least || value > field->most)
        gram_refuse(compiler, "%s%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64 " (spec %s)", prefix,
                    field->key, value, field->least, field->most, field->clause);
    return (uint32_t)value;
}

void gram_copy_options(GramCompiler *compiler, const GramRecordType *type, const void *spec, void *tables) {
    for (const GramField *field = type->fields; field->key; field++) {
        if (!field->is_copied)
            continue;
        const void *from = value_of(field, spec);
        void *to = (char *)tables + field->table_offset;
        if (field->type->sort == GRAM_VALUE_BOOL)
            *(bool *)to = *(const bool *)from;
        else if (field->type->sort == GRAM_VALUE_INTEGER)
            *(uint32_t *)to = require_range(compiler, type->prefix, field, *(const int64_t *)from);
        else
            *(uint8_t *)to = gram_require_choice(compiler, type->prefix, field->key, *(const int *)from,
                                                 (int)gram_count_texts(field->type->choices) - 1);
    }
}

/* Comparing. */

const void *gram_nth_record(const GramField *field, const void *spec, size_t n) {
    const char *records;
    memcpy((void *)&records, value_of(field, spec), sizeof records);
    if (!records || field->type->sort == GRAM_VALUE_TABLE)
        return n == 0 ? records : NULL;
    const void *record = records + n * field->type->record->size;
    return *(const char *const *)record ? record : NULL;
}

static bool values_equal(const GramField *field, const void *one, const void *other);

static bool records_equal(const GramField *list, const void *one, const void *other) {
    for (size_t n = 0;; n++) {
        const void *left = gram_nth_record(list, one, n), *right = gram_nth_record(list, other, n);
        if (!left || !right)
            return left == right;
        for (const GramField *field = list->type->record->fields; field->key; field++)
            if (!values_equal(field, left, right))
                return false;
    }
}

const char *gram_text_of(const GramField *field, const void *spec) {
    const char *text = *(const char *const *)value_of(field, spec);
    return text ? text : "";
}

static bool values_equal(const GramField *field, const void *one, const void *other) {
    const void *left = value_of(field, one), *right = value_of(field, other);
    switch (field->type->sort) {
    case GRAM_VALUE_TEXT:
        return strcmp(gram_text_of(field, one), gram_text_of(field, other)) == 0;
    case GRAM_VALUE_BOOL:
        return *(const bool *)left == *(const bool *)right;
    case GRAM_VALUE_INTEGER:
        return *(const int64_t *)left == *(const int64_t *)right;
    case GRAM_VALUE_CHARACTER:
    case GRAM_VALUE_CHOICE:
        return *(const unsigned *)left == *(const unsigned *)right;
    case GRAM_VALUE_FUNCTION:
        return *(const GramCallback *)left == *(const GramCallback *)right;
    default:
        return records_equal(field, one, other);
    }
}

bool gram_is_default(const GramRecordType *type, const GramField *field, const void *spec) {
    return values_equal(field, spec, type->defaults);
}

/* Hashing. */

static uint32_t mix(uint32_t hash, uint64_t value) {
    return (uint32_t)((hash ^ value) * UINT64_C(0x9E3779B97F4A7C15) >> 32) + hash + 1;
}

static uint32_t hash_value(uint32_t hash, const GramField *field, const void *spec) {
    const void *value = value_of(field, spec), *record;
    switch (field->type->sort) {
    case GRAM_VALUE_TEXT:
        for (const char *at = gram_text_of(field, spec); *at; at++)
            hash = mix(hash, (uint8_t)*at);
        return mix(hash, 0);
    case GRAM_VALUE_BOOL:
        return mix(hash, *(const bool *)value);
    case GRAM_VALUE_INTEGER:
        return mix(hash, (uint64_t) * (const int64_t *)value);
    case GRAM_VALUE_CHARACTER:
    case GRAM_VALUE_CHOICE:
        return mix(hash, *(const unsigned *)value);
    case GRAM_VALUE_FUNCTION:
        return hash;
    default:
        for (size_t n = 0; (record = gram_nth_record(field, spec, n)) != NULL; n++)
            hash = gram_hash_options(mix(hash, 1), field->type->record, record);
        return mix(hash, 0);
    }
}

uint32_t gram_hash_options(uint32_t hash, const GramRecordType *type, const void *spec) {
    for (const GramField *field = type->fields; field->key; field++)
        hash = hash_value(hash, field, spec);
    return hash;
}
