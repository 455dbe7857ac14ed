/* The characters of names (section 3, 12.3). */
#include <string.h>

#include "gram_reader.h"
#include "passes.h"
#include "regex/tree.h"
#include "regex/unicode_data.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { BLOCK_SIZE = 1 << GRAM_SET_BLOCK_SHIFT, EMPTY_BLOCK = 0, FULL_BLOCK = 1, MAX_BLOCKS = 256 };

/* 3.4, for plane 0: those that start a name, and those that only continue one. */
static const GramRange c11_ranges[] = {
    {0xA8, 0xA8},     {0xAA, 0xAA},     {0xAD, 0xAD},     {0xAF, 0xAF},     {0xB2, 0xB5},     {0xB7, 0xBA},
    {0xBC, 0xBE},     {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x2FF},    {0x370, 0x167F},  {0x1681, 0x180D},
    {0x180F, 0x1DBF}, {0x1E00, 0x1FFF}, {0x200B, 0x200D}, {0x202A, 0x202E}, {0x203F, 0x2040}, {0x2054, 0x2054},
    {0x2060, 0x20CF}, {0x2100, 0x218F}, {0x2460, 0x24FF}, {0x2776, 0x2793}, {0x2C00, 0x2DFF}, {0x2E80, 0x2FFF},
    {0x3004, 0x3007}, {0x3021, 0x302F}, {0x3031, 0xD7FF}, {0xF900, 0xFD3D}, {0xFD40, 0xFDCF}, {0xFDF0, 0xFE1F},
    {0xFE30, 0xFE44}, {0xFE47, 0xFFFD}};
static const GramRange c11_combining_ranges[] = {{0x300, 0x36F}, {0x1DC0, 0x1DFF}, {0x20D0, 0x20FF}, {0xFE20, 0xFE2F}};

typedef struct {
    GramCompiler *compiler;
    uint8_t blocks[(GRAM_MAX_CODE_POINT + 1) / BLOCK_SIZE];
    uint64_t words[MAX_BLOCKS][GRAM_SET_BLOCK_WORDS];
    uint32_t index_count, block_count;
} SetBuilder;

static SetBuilder *new_set(GramCompiler *compiler) {
    SetBuilder *set = gram_scratch(compiler, 1, sizeof *set);
    memset(set->words[FULL_BLOCK], 0xFF, sizeof *set->words);
    set->compiler = compiler;
    set->block_count = FULL_BLOCK + 1;
    return set;
}

/* Adds the code points from `code` up to `end`, as far as one whole block or one word goes, and returns the next. */
static uint32_t add_some(SetBuilder *set, uint32_t code, uint32_t end) {
    uint8_t *block = &set->blocks[code / BLOCK_SIZE];
    if (code % BLOCK_SIZE == 0 && end - code >= BLOCK_SIZE) {
        *block = FULL_BLOCK;
        return code + BLOCK_SIZE;
    }
    if (*block == EMPTY_BLOCK) {
        if (set->block_count == MAX_BLOCKS)
            gram_too_large(
                set->compiler,
                "the characters of names are too scattered: they fill part of over %d blocks of %d code points",
                MAX_BLOCKS - 2, BLOCK_SIZE);
        *block = (uint8_t)set->block_count++;
    }
    uint32_t room = 64 - code % 64, count = end - code < room ? end - code : room;
    set->words[*block][code % BLOCK_SIZE / 64] |= UINT64_MAX >> (64 - count) << code % 64;
    return code + count;
}

/* Leaves out ASCII, which has its classes. */
static void add_ranges(SetBuilder *set, const GramRange *ranges, size_t count) {
    for (const GramRange *range = ranges; range < ranges + count; range++) {
        for (uint32_t code = range->first < 0x80 ? 0x80 : range->first; code <= range->last;)
            code = add_some(set, code, range->last + 1);
        if (range->last / BLOCK_SIZE >= set->index_count)
            set->index_count = range->last / BLOCK_SIZE + 1;
    }
}

static GramCodeSet keep_set(GramCompiler *compiler, SetBuilder *set) {
    GramCodeSet kept = {gram_keep_copy(compiler, set->blocks, set->index_count, sizeof *set->blocks),
                        gram_keep_copy(compiler, set->words, set->block_count, sizeof *set->words), set->index_count,
                        set->block_count * GRAM_SET_BLOCK_WORDS};
    gram_release(set);
    return kept;
}

static GramCodeSet set_of_ranges(GramCompiler *compiler, const GramRange *ranges, size_t count) {
    SetBuilder *set = new_set(compiler);
    add_ranges(set, ranges, count);
    return keep_set(compiler, set);
}

static GramCodeSet c11_set(GramCompiler *compiler, bool with_combining) {
    SetBuilder *set = new_set(compiler);
    add_ranges(set, c11_ranges, COUNT_OF(c11_ranges));
    if (with_combining)
        add_ranges(set, c11_combining_ranges, COUNT_OF(c11_combining_ranges));
    for (uint32_t plane = 1; plane <= 14; plane++)
        add_ranges(set, &(GramRange){plane << 16, plane << 16 | 0xFFFD}, 1);
    return keep_set(compiler, set);
}

/* `pattern` must be one class or class escape, such as [\p{L}\p{Nd}] or \p{ID_Start} (3.6). */
static GramCodeSet set_of_pattern(GramCompiler *compiler, const char *key, const char *pattern) {
    GramRuleSpec rule = {.name = key, .regex = pattern};
    GramBudget budget = {.compiler = compiler, .rules = &rule, .rule_count = 1, .shares = &(size_t){0}};
    GramPatterns patterns;
    gram_patterns_init(&patterns, &budget);
    const GramNode *sequence = NULL;
    if (pattern[0] == '[' || (pattern[0] == '\\' && pattern[1] && strchr("dDwWsSpP", pattern[1])))
        sequence = gram_read_pattern(&patterns).root->last;
    if (!sequence || sequence->previous || sequence->last->previous || sequence->last->kind != GRAM_NODE_SET)
        gram_refuse(compiler, "%s %s must be one class or class escape, such as \\p{L} (spec 12.17)", key,
                    gram_quote(compiler, pattern));
    GramSlice bounds = gram_interned(&patterns.sets.bounds, sequence->last->set);
    SetBuilder *set = new_set(compiler);
    for (size_t i = 0; i < bounds.count; i += 2)
        add_ranges(set, &(GramRange){bounds.items[i], bounds.items[i + 1] - 1}, 1);
    return keep_set(compiler, set);
}

/* What `unicode` adds to the start characters, or to the continue characters (3.3). */
static GramCodeSet set_of_choice(GramCompiler *compiler, GramUnicodeNames unicode, bool continues) {
    if (unicode == GRAM_UNICODE_NONE)
        return (GramCodeSet){0};
    if (unicode == GRAM_UNICODE_C11)
        return c11_set(compiler, continues);
    size_t version = unicode == GRAM_UNICODE_XID ? gram_unicode_xid_count - 1 : (size_t)unicode - GRAM_UNICODE_XID_14_0;
    const GramUnicodeXid *xid = &gram_unicode_xids[version];
    return continues ? set_of_ranges(compiler, xid->rest, xid->rest_count)
                     : set_of_ranges(compiler, xid->start, xid->start_count);
}

static void add_extras(GramCompiler *compiler, const char *option, const char *extras, uint8_t classes) {
    for (const char *at = extras; at && *at; at++) {
        if (!gram_is_punctuation((uint8_t)*at) || *at == '\\')
            gram_refuse(compiler,
                        "identifiers.%s %s may hold only ASCII punctuation other than a backslash (spec 12.3)", option,
                        gram_quote(compiler, extras));
        compiler->language->classes[(uint8_t)*at] |= classes;
    }
}

static void add_unicode(GramCompiler *compiler, const GramIdentifierSpec *spec) {
    GramLanguage *language = compiler->language;
    language->names.start = spec->unicode_start
                                ? set_of_pattern(compiler, "identifiers.unicode_start", spec->unicode_start)
                                : set_of_choice(compiler, spec->unicode, false);
    language->names.rest = spec->unicode_continue
                               ? set_of_pattern(compiler, "identifiers.unicode_continue", spec->unicode_continue)
                               : set_of_choice(compiler, spec->unicode, true);
    for (int byte = 0x80; byte <= UINT8_MAX && language->names.start.block_count > 0; byte++)
        language->starts[byte] |= GRAM_STARTS_NAME;
    if (spec->universal_names)
        language->starts['\\'] |= GRAM_STARTS_NAME;
}

void gram_compile_names(GramCompiler *compiler) {
    GramLanguage *language = compiler->language;
    const GramIdentifierSpec *spec = compiler->spec->identifiers;
    /* The tail of a number needs word characters even where there are no names. */
    for (uint8_t byte = 0; byte < 0x80; byte++) {
        bool starts = gram_is_letter(byte) || byte == '_';
        language->classes[byte] |= starts || gram_is_digit(byte) ? GRAM_CLASS_WORD : 0;
        language->classes[byte] |= starts && spec ? GRAM_CLASS_NAME_START : 0;
    }
    if (!spec)
        return;
    language->names.on = true;
    gram_copy_options(compiler, &gram_identifier_options, spec, &language->names);
    add_extras(compiler, "extra_start", spec->extra_start, GRAM_CLASS_NAME_START | GRAM_CLASS_WORD);
    add_extras(compiler, "extra_continue", spec->extra_continue, GRAM_CLASS_WORD);
    for (uint8_t byte = 0; byte < 0x80; byte++)
        language->starts[byte] |= language->classes[byte] & GRAM_CLASS_NAME_START ? GRAM_STARTS_NAME : 0;
    add_unicode(compiler, spec);
}
