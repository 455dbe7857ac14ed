/* Reads a flat description into a GramLanguageSpec. The tables below say where each key's value goes. */
#include "description.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { TEXT, TRUTH, INTEGER, CHARACTER, CHOICE, TABLE, LIST } Type;

typedef struct Shape Shape;

typedef struct {
    const char *key;
    size_t offset;
    Type type;
    const Shape *shape; /* Of a table, or of a list's items. */
    GramTexts choices;  /* In the order of their enum. */
    size_t given;       /* If not 0, the offset of a bool that says that the key was there. */
} Field;

struct Shape {
    size_t size;
    bool keyed; /* Otherwise every field comes, in order and without its key. */
    const Field *fields;
};

/* clang-format off */
#define SHAPE(keyed, ...) {sizeof(OWNER), keyed, (const Field[]){__VA_ARGS__, {0}}}
#define FIELD(member, ...) {#member, offsetof(OWNER, member), .type = __VA_ARGS__}
#define RENAMED(key, member, ...) {key, offsetof(OWNER, member), .type = __VA_ARGS__}
#define ONE_OF(...) CHOICE, .choices = GRAM_TEXTS(__VA_ARGS__)
#define TEXTS LIST, &text_shape
#define PAIRS LIST, &pair_shape

static const Shape text_shape = {sizeof(const char *), false, (const Field[]){{.key = "text", .type = TEXT}, {0}}};

#define OWNER GramPair
static const Shape pair_shape = SHAPE(false, FIELD(first, TEXT), FIELD(second, TEXT));
#undef OWNER

#define OWNER GramGroupSpec
static const Shape group_shape = SHAPE(false, FIELD(name, TEXT), FIELD(members, TEXTS));
#undef OWNER

#define OWNER GramEscapeSpec
static const Shape escape_shape = SHAPE(false, FIELD(key, TEXT), FIELD(character, CHARACTER));
#undef OWNER

#define OWNER GramSeveritySpec
static const Shape severity_shape = SHAPE(false,
    FIELD(code, TEXT), FIELD(severity, ONE_OF("debug", "info", "warn", "advice", "error", "fatal")));
#undef OWNER

#define OWNER GramIdentifierSpec
static const Shape identifiers_shape = SHAPE(true,
    FIELD(unicode, ONE_OF("none", "xid", "c11", "xid-14.0", "xid-15.0", "xid-15.1", "xid-16.0", "xid-17.0", "xid-18.0")),
    FIELD(extra_start, TEXT), FIELD(extra_continue, TEXT), FIELD(universal_names, TRUTH));
#undef OWNER

#define OWNER GramNumberSpec
static const Shape numbers_shape = SHAPE(true,
    FIELD(binary, TRUTH), FIELD(octal, TRUTH), FIELD(hex, TRUTH), FIELD(floats, TRUTH), FIELD(hex_floats, TRUTH),
    FIELD(leading_point, TRUTH), FIELD(trailing_point, TRUTH), FIELD(minus, TRUTH), FIELD(preprocessing, TRUTH),
    FIELD(separator, TEXT), FIELD(leading_zeros, ONE_OF("decimal", "octal", "zeros", "never")),
    FIELD(integer_suffixes, TEXTS), FIELD(float_suffixes, TEXTS), FIELD(imaginary_suffixes, TEXTS),
    FIELD(may_touch, TEXTS));
#undef OWNER

#define OWNER GramStringSpec
static const Shape strings_shape = SHAPE(true,
    FIELD(quotes, TEXTS), FIELD(character_quotes, TEXTS), FIELD(triple, TRUTH),
    FIELD(prefixes, TEXTS), FIELD(raw_prefixes, TEXTS), FIELD(bytes_prefixes, TEXTS), FIELD(narrow_prefixes, TEXTS),
    FIELD(escapes, LIST, &escape_shape), FIELD(escaped_newlines, TRUTH), FIELD(octal_escapes, TRUTH),
    FIELD(hex_escapes, ONE_OF("none", "two", "any")), FIELD(unicode_escapes, TEXT), FIELD(named_escapes, TRUTH),
    FIELD(surrogates, ONE_OF("error", "keep", "join")), FIELD(unknown_escapes, ONE_OF("error", "keep", "drop")),
    FIELD(control_characters, TRUTH));
#undef OWNER

#define OWNER GramCommentSpec
static const Shape comments_shape = SHAPE(true,
    FIELD(line, TEXTS), FIELD(block, PAIRS), FIELD(nested, TRUTH), FIELD(keep, TRUTH));
#undef OWNER

#define OWNER GramIndentSpec
static const Shape indentation_shape = SHAPE(true,
    FIELD(mode, ONE_OF("spaces", "tabs", "mixed")), FIELD(tab_width, INTEGER), FIELD(consistent_tabs, TRUTH),
    FIELD(max_depth, INTEGER), FIELD(brackets, PAIRS), FIELD(continuation, TEXT));
#undef OWNER

#define OWNER GramRuleSpec
static const Shape rule_shape = SHAPE(true,
    FIELD(name, TEXT), FIELD(token, TEXT), FIELD(regex, TEXT),
    FIELD(priority, INTEGER, .given = offsetof(OWNER, has_priority)),
    FIELD(ignore_case, TRUTH), FIELD(skip, TRUTH), FIELD(until, TEXT), RENAMED("callback", callback_name, TEXT),
    FIELD(modes, TEXTS), FIELD(push, TEXT), FIELD(pop, TRUTH));
#undef OWNER

#define OWNER GramLanguageSpec
static const Shape language_shape = SHAPE(true,
    FIELD(name, TEXT), FIELD(whitespace, TEXT), FIELD(splices, TRUTH), FIELD(forbid_nul, TRUTH),
    FIELD(keywords, TEXTS), FIELD(keywords_ignore_case, TRUTH), FIELD(symbols, TEXTS), FIELD(skip, TEXTS),
    FIELD(groups, LIST, &group_shape),
    FIELD(identifiers, TABLE, &identifiers_shape),
    FIELD(numbers, TABLE, &numbers_shape),
    FIELD(strings, TABLE, &strings_shape),
    FIELD(comments, TABLE, &comments_shape),
    FIELD(indentation, TABLE, &indentation_shape),
    FIELD(policy, ONE_OF("recover", "stop-on-error", "stop-on-fatal")),
    RENAMED("severity", severities, LIST, &severity_shape),
    FIELD(patterns, PAIRS),
    RENAMED("rule", rules, LIST, &rule_shape));
#undef OWNER
/* clang-format on */

_Static_assert(sizeof(GramSeverity) == sizeof(int), "a choice is stored as an int");

typedef struct Block {
    struct Block *next;
    max_align_t items[];
} Block;

typedef struct {
    const char *at, *end;
    const char *key; /* The last one that was understood. */
    Block *blocks;
    bool out_of_memory;
} Reader;

/* Returns NULL if no whole word is left. */
static const char *read_word(Reader *reader) {
    const char *word = reader->at;
    const char *nul = word < reader->end ? memchr(word, '\0', (size_t)(reader->end - word)) : NULL;
    if (!nul)
        return NULL;
    reader->at = nul + 1;
    return word;
}

static bool read_integer(Reader *reader, int64_t least, int64_t most, int64_t *value) {
    const char *word = read_word(reader);
    if (!word)
        return false;
    char *rest;
    errno = 0;
    *value = strtoll(word, &rest, 10);
    return errno == 0 && rest > word && *rest == '\0' && *value >= least && *value <= most;
}

static bool read_choice(Reader *reader, GramTexts choices, void *place) {
    const char *word = read_word(reader);
    for (int choice = 0; word && choices[choice]; choice++) {
        if (strcmp(word, choices[choice]) == 0) {
            memcpy(place, &choice, sizeof choice);
            return true;
        }
    }
    return false;
}

static bool read_shape(Reader *reader, const Shape *shape, char *owner);

/* Points `place` at `count` new items, and a zeroed one that ends them. */
static bool read_items(Reader *reader, const Shape *shape, size_t count, void *place) {
    Block *block = calloc(1, sizeof *block + (count + 1) * shape->size);
    if (!block) {
        reader->out_of_memory = true;
        return false;
    }
    block->next = reader->blocks;
    reader->blocks = block;
    char *items = (char *)block->items;
    memcpy(place, (const void *)&items, sizeof items);
    for (size_t i = 0; i < count; i++) {
        if (!read_shape(reader, shape, items + i * shape->size))
            return false;
    }
    return true;
}

static bool read_field(Reader *reader, const Field *field, char *owner) {
    void *place = owner + field->offset;
    int64_t number = 0;
    bool sound = false;
    if (field->given)
        *(bool *)(owner + field->given) = true;
    switch (field->type) {
    case TEXT:
        return (*(const char **)place = read_word(reader)) != NULL;
    case TRUTH:
        sound = read_integer(reader, 0, 1, &number);
        *(bool *)place = number;
        break;
    case CHARACTER:
        sound = read_integer(reader, 0, UINT32_MAX, &number);
        *(uint32_t *)place = (uint32_t)number;
        break;
    case INTEGER:
        return read_integer(reader, INT64_MIN, INT64_MAX, place);
    case CHOICE:
        return read_choice(reader, field->choices, place);
    case TABLE:
        return read_items(reader, field->shape, 1, place);
    case LIST: /* Each item takes a byte at least, which bounds the count. */
        return read_integer(reader, 0, reader->end - reader->at, &number) &&
               read_items(reader, field->shape, (size_t)number, place);
    }
    return sound;
}

static bool read_table(Reader *reader, const Field *fields, char *owner) {
    const char *key;
    while ((key = read_word(reader)) && *key) {
        const Field *field = fields;
        while (field->key && (*field->key != *key || strcmp(field->key, key) != 0))
            field++;
        if (!field->key)
            return false;
        reader->key = field->key;
        if (!read_field(reader, field, owner))
            return false;
    }
    return key != NULL;
}

static bool read_shape(Reader *reader, const Shape *shape, char *owner) {
    if (shape->keyed)
        return read_table(reader, shape->fields, owner);
    for (const Field *field = shape->fields; field->key; field++) {
        if (!read_field(reader, field, owner))
            return false;
    }
    return true;
}

const GramLanguage *gram_language_from_description(const void *bytes, size_t length, GramCallback callback,
                                                   GramBuildError *error) {
    Reader reader = {.at = bytes, .end = (const char *)bytes + length, .key = "name"};
    GramLanguageSpec spec = {0};
    const GramLanguage *language = NULL;
    if (read_shape(&reader, &language_shape, (char *)&spec) && reader.at == reader.end) {
        for (GramRuleSpec *rule = (GramRuleSpec *)spec.rules; rule && rule->name; rule++)
            rule->callback = rule->callback_name ? callback : NULL;
        language = gram_language_build(&spec, error);
    } else {
        error->failure = reader.out_of_memory ? GRAM_BUILD_NO_MEMORY : GRAM_BUILD_REFUSED;
        snprintf(error->message, sizeof error->message, "the description cannot be read at the key \"%s\"", reader.key);
    }
    while (reader.blocks) {
        Block *next = reader.blocks->next;
        free(reader.blocks);
        reader.blocks = next;
    }
    return language;
}
