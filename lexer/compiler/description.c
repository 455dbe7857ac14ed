/* Reads a flat description into a GramLanguageSpec, by the table of options. */
#include "description.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"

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

static bool read_record(Reader *reader, const GramRecordType *type, char *owner);

/* Points `place` at `count` new items, and a zeroed one that ends them. */
static bool read_items(Reader *reader, const GramRecordType *type, size_t count, void *place) {
    Block *block = calloc(1, sizeof *block + (count + 1) * type->size);
    if (!block) {
        reader->out_of_memory = true;
        return false;
    }
    block->next = reader->blocks;
    reader->blocks = block;
    char *items = (char *)block->items;
    memcpy(place, (const void *)&items, sizeof items);
    for (size_t i = 0; i < count; i++) {
        if (!read_record(reader, type, items + i * type->size))
            return false;
    }
    return true;
}

static bool read_field(Reader *reader, const GramField *field, char *owner) {
    void *place = owner + field->offset;
    int64_t number = 0;
    bool is_valid = false;
    switch (field->type->sort) {
    case GRAM_VALUE_TEXT:
        return (*(const char **)place = read_word(reader)) != NULL;
    case GRAM_VALUE_BOOL:
        is_valid = read_integer(reader, 0, 1, &number);
        *(bool *)place = number;
        break;
    case GRAM_VALUE_CHARACTER:
        is_valid = read_integer(reader, 0, UINT32_MAX, &number);
        *(uint32_t *)place = (uint32_t)number;
        break;
    case GRAM_VALUE_INTEGER:
        return read_integer(reader, INT64_MIN, INT64_MAX, place);
    case GRAM_VALUE_CHOICE:
        return read_choice(reader, field->type->choices, place);
    case GRAM_VALUE_FUNCTION: /* Bytes cannot hold one. */
        return false;
    case GRAM_VALUE_TABLE:
        return read_items(reader, field->type->record, 1, place);
    case GRAM_VALUE_LIST: /* Each item takes a byte at least, which bounds the count. */
        return read_integer(reader, 0, reader->end - reader->at, &number) &&
               read_items(reader, field->type->record, (size_t)number, place);
    }
    return is_valid;
}

static bool read_table(Reader *reader, const GramField *fields, char *owner) {
    const char *key;
    while ((key = read_word(reader)) && *key) {
        const GramField *field = fields;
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

static bool read_record(Reader *reader, const GramRecordType *type, char *owner) {
    if (type->defaults)
        return read_table(reader, type->fields, owner);
    for (const GramField *field = type->fields; field->key; field++) {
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
    if (read_record(&reader, &gram_language_options, (char *)&spec) && reader.at == reader.end) {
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
