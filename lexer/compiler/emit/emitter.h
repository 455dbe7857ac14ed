/* The vocabulary in which language.c lists a language's fields. Each macro takes a pointer to a struct and the name
 * of one member. A member that is zero is left out, since C fills it in. */
#ifndef GRAM_EMITTER_H
#define GRAM_EMITTER_H

#include "emit/emit.h"

typedef struct {
    FILE *const *parts;
    GramPart part;    /* Where arrays go now. */
    const char *name; /* Of the language. */
    char path[128];   /* The designator of the struct at hand, as in ".keywords.texts". */
    bool in_record;   /* The struct at hand is an element of an array. */
    int fields;       /* How many that element has had. */
} GramEmitter;

typedef struct {
    const char *name;
    size_t size;
    bool is_signed;
} GramIntegerType;

/* clang-format off */
#define GRAM_TYPE_CASE(type, is_signed) type: (GramIntegerType){#type, sizeof(type), is_signed}
#define GRAM_TYPE_OF(value) _Generic((value), \
    GRAM_TYPE_CASE(char, true), GRAM_TYPE_CASE(int8_t, true), GRAM_TYPE_CASE(bool, false), \
    GRAM_TYPE_CASE(uint8_t, false), GRAM_TYPE_CASE(uint16_t, false), \
    GRAM_TYPE_CASE(uint32_t, false), GRAM_TYPE_CASE(uint64_t, false))
/* clang-format on */

/* An unsigned integer or a bool. */
#define SCALAR(owner, member) gram_emit_scalar(out, #member, (owner)->member)

/* For a list of gram_options.h: the members that it gives to the struct at `tables`. */
#define OPTION(sort, name, ...) OPTION_##sort(name)
#define OPTION_FLAG(name) SCALAR(tables, name);
#define OPTION_RANGE(name) SCALAR(tables, name);
#define OPTION_CHOICE(name) SCALAR(tables, name);
#define OPTION_INPUT(name)

/* A signed integer. */
#define SIGNED(owner, member) gram_emit_signed(out, #member, (owner)->member)

/* An array of integers that lies within the struct. */
#define FIXED(owner, member)                                                                                           \
    gram_emit_fixed(out, #member, GRAM_TYPE_OF(*(owner)->member), (owner)->member, sizeof((owner)->member))

/* A pointer to `count` integers. */
#define ARRAY(owner, member, count)                                                                                    \
    gram_emit_array(out, #member, GRAM_TYPE_OF(*(owner)->member), (owner)->member, count)

/* A struct within the struct. `emit` lists its fields. */
#define NESTED(owner, member, emit) (gram_emit_enter(out, #member), emit(out, &(owner)->member), gram_emit_leave(out))

/* A pointer to `count` structs that hold no pointer. */
#define RECORDS(owner, member, count, type, emit)                                                                      \
    for (size_t i = 0; gram_emit_record(out, #member, #type, i, count); i++)                                           \
    emit(out, &(owner)->member[i])

void gram_emit_scalar(GramEmitter *out, const char *member, uint64_t value);
void gram_emit_signed(GramEmitter *out, const char *member, int value);
void gram_emit_fixed(GramEmitter *out, const char *member, GramIntegerType type, const void *items, size_t size);
void gram_emit_array(GramEmitter *out, const char *member, GramIntegerType type, const void *items, size_t count);
void gram_emit_enter(GramEmitter *out, const char *member);
void gram_emit_leave(GramEmitter *out);

/* Ends the record before `index`, and begins that one. Returns false past the last. */
bool gram_emit_record(GramEmitter *out, const char *member, const char *type, size_t index, size_t count);

/* Begins the definition of an array, and points the member at it. The caller writes the rest to the result. */
FILE *gram_emit_definition(GramEmitter *out, const char *member, const char *type, size_t count);

#endif
