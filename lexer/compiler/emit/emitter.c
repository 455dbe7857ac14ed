/* Spells integers, arrays and records as C initializers. */
#include "emit/emitter.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 96 }; /* One more number still fits in 120 columns. */

static int write_unsigned(FILE *file, uint64_t value) {
    return value <= INT32_MAX ? fprintf(file, "%" PRIu64, value) : fprintf(file, "0x%" PRIX64 "U", value);
}

static int write_item(FILE *file, GramIntegerType type, const void *items, size_t index) {
    if (strcmp(type.name, "char") == 0) /* It may be signed or not where the export is built. */
        return fprintf(file, "'\\x%02X'", ((const uint8_t *)items)[index]);
    if (type.is_signed)
        return fprintf(file, "%d", ((const int8_t *)items)[index]);
    return write_unsigned(file, type.size == 1   ? ((const uint8_t *)items)[index]
                                : type.size == 2 ? ((const uint16_t *)items)[index]
                                : type.size == 4 ? ((const uint32_t *)items)[index]
                                                 : ((const uint64_t *)items)[index]);
}

static void write_items(FILE *file, const char *indent, GramIntegerType type, const void *items, size_t count) {
    int column = LINE_WIDTH;
    for (size_t i = 0; i < count; i++) {
        column = column < LINE_WIDTH ? column + fprintf(file, " ") : fprintf(file, "\n%s", indent);
        column += write_item(file, type, items, i);
        column += fprintf(file, ",");
    }
}

/* Writes "member =" where the struct at hand is being initialized, and returns that file. */
static FILE *begin_member(GramEmitter *out, const char *member) {
    if (out->in_record) {
        fprintf(out->parts[out->part], "%s.%s = ", out->fields++ ? ", " : "", member);
        return out->parts[out->part];
    }
    fprintf(out->parts[GRAM_PART_INITIALIZER], "\n    %s.%s = ", out->path, member);
    return out->parts[GRAM_PART_INITIALIZER];
}

static void end_member(const GramEmitter *out) {
    if (!out->in_record)
        fputc(',', out->parts[GRAM_PART_INITIALIZER]);
}

static void write_array_name(const GramEmitter *out, FILE *file, const char *member) {
    fputs(out->name, file);
    for (const char *at = out->path; *at; at++)
        fputc(*at == '.' ? '_' : *at, file);
    fprintf(file, "_%s", member);
}

void gram_emit_scalar(GramEmitter *out, const char *member, uint64_t value) {
    if (value == 0)
        return;
    write_unsigned(begin_member(out, member), value);
    end_member(out);
}

void gram_emit_signed(GramEmitter *out, const char *member, int value) {
    if (value == 0)
        return;
    fprintf(begin_member(out, member), "%d", value);
    end_member(out);
}

void gram_emit_fixed(GramEmitter *out, const char *member, GramIntegerType type, const void *items, size_t size) {
    while (size > 0 && ((const uint8_t *)items)[size - 1] == 0)
        size--;
    if (size == 0 && (!out->in_record || out->fields > 0))
        return;
    size += size == 0; /* A record that starts with an array cannot be just {0}: gcc warns of missing braces. */
    FILE *file = begin_member(out, member);
    fputc('{', file);
    write_items(file, "        ", type, items, (size + type.size - 1) / type.size);
    fputs("\n    }", file);
    end_member(out);
}

FILE *gram_emit_definition(GramEmitter *out, const char *member, const char *type, size_t count) {
    write_array_name(out, begin_member(out, member), member);
    end_member(out);

    FILE *declarations = out->parts[GRAM_PART_DECLARATIONS];
    fprintf(declarations, "extern const %s ", type);
    write_array_name(out, declarations, member);
    fprintf(declarations, "[%zu];\n", count);

    FILE *file = out->parts[out->part];
    fprintf(file, "\nconst %s ", type);
    write_array_name(out, file, member);
    fprintf(file, "[%zu] = {", count);
    return file;
}

void gram_emit_array(GramEmitter *out, const char *member, GramIntegerType type, const void *items, size_t count) {
    if (!items || count == 0)
        return;
    FILE *file = gram_emit_definition(out, member, type.name, count);
    write_items(file, "    ", type, items, count);
    fputs("\n};\n", file);
}

bool gram_emit_record(GramEmitter *out, const char *member, const char *type, size_t index, size_t count) {
    if (count == 0)
        return false;
    FILE *file = out->parts[out->part];
    if (index == 0)
        gram_emit_definition(out, member, type, count);
    else
        fputs(out->fields ? "}," : "0},", file);
    out->fields = 0;
    out->in_record = index < count;
    fputs(out->in_record ? "\n    {" : "\n};\n", file);
    return out->in_record;
}

void gram_emit_enter(GramEmitter *out, const char *member) {
    size_t length = strlen(out->path);
    snprintf(out->path + length, sizeof out->path - length, ".%s", member);
}

void gram_emit_leave(GramEmitter *out) {
    *strrchr(out->path, '.') = '\0';
}
