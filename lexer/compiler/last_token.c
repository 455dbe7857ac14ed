/* Sorts all possible last tokens into the classes that a language's guards tell apart (13.1 to 13.4).
 *
 * With after = ["KEYWORD", "'if'", "')'"] there are four: the keyword if, every other keyword, the symbol ), and all
 * else. A lexer then remembers one small number. gram_tables.h says how the last tokens themselves are numbered.
 */
#include <string.h>

#include "context.h"
#include "gram_scanners.h"
#include "passes.h"
#include "regex/tree.h"

typedef struct {
    GramContext *context;
    GramContextTables *tables;
    uint32_t kind_count, mark_count, first_mark;
    uint32_t *named_by; /* By last token: the latest list that has an entry for it, counted from 1. */
    uint32_t list;
    GramWords examples; /* By class: one of its last tokens. */
} Work;

static void number_marks(Work *work) {
    GramContext *context = work->context;
    GramCompiler *compiler = context->compiler;
    for (uint32_t i = 0; i < context->rule_count; i++) {
        const GramRuleSpec *rule = &context->specs[i];
        if (!rule->mark)
            continue;
        if (!*rule->mark || rule->mark[gram_name_length(rule->mark)] ||
            gram_number_name(compiler, &context->kinds, rule->mark) < work->kind_count)
            gram_refuse(compiler, "rule %s: the mark %s must be a name, and not that of a kind (spec 12.15)",
                        gram_quote(compiler, rule->name), gram_quote(compiler, rule->mark));
        context->rules[i].mark = work->first_mark + gram_number_name(compiler, &context->marks, rule->mark);
    }
    work->mark_count = context->marks.count;
}

/* Notes that the list at hand names last token `first + index`, unless `index` is `count` or more. */
static bool note_named(Work *work, uint32_t first, uint32_t index, uint32_t count) {
    if (index < count)
        work->named_by[first + index] = work->list;
    return index < count;
}

/* ^ or 'return' or IDENT or a mark. Returns whether it names anything. */
static bool read_entry(Work *work, const char *entry) {
    GramCompiler *compiler = work->context->compiler;
    const GramLanguage *language = compiler->language;
    size_t length = strlen(entry);
    if (strcmp(entry, "^") == 0)
        return note_named(work, GRAM_LAST_NOTHING, 0, 1);
    if (length > 2 && entry[0] == '\'' && entry[length - 1] == '\'') {
        const uint8_t *start = (const uint8_t *)entry + 1, *end = start + length - 2;
        uint32_t id = gram_keyword_spelled(language, start, end), index = gram_symbol_spelled(language, start, end);
        bool is_keyword = note_named(work, work->tables->first_keyword, id, language->keywords.texts.count);
        return note_named(work, work->tables->first_symbol, index, language->symbols.texts.count) || is_keyword;
    }
    uint32_t kind = gram_number_name(compiler, &work->context->kinds, entry);
    if (kind == GRAM_TOKEN_EOF || kind == GRAM_TOKEN_COMMENT)
        return false;
    return note_named(work, 0, kind, work->kind_count) ||
           note_named(work, work->first_mark, gram_number_name(compiler, &work->context->marks, entry),
                      work->mark_count);
}

static void read_list(Work *work, const char *key, GramTexts entries) {
    GramCompiler *compiler = work->context->compiler;
    work->list++;
    for (; entries && *entries; entries++)
        if (!read_entry(work, *entries))
            gram_refuse(compiler,
                        "%s in `%s` names no last token; write a kind other than EOF and COMMENT, a mark, \"^\", or a "
                        "keyword or symbol in single quotes (spec 12.15)",
                        gram_quote(compiler, *entries), key);
}

/* The kind of a keyword or a symbol. Any other last token stands for itself. */
static uint32_t kind_of(const Work *work, uint32_t last) {
    if (last < work->tables->first_keyword || last >= work->first_mark)
        return last;
    return last < work->tables->first_symbol ? GRAM_TOKEN_KEYWORD : GRAM_TOKEN_SYMBOL;
}

static uint16_t new_class(Work *work, uint32_t example) {
    if (work->examples.count == UINT16_MAX)
        gram_too_large(work->context->compiler, "the language is too large: it names over %d last tokens", UINT16_MAX);
    gram_push(work->context->compiler, &work->examples, example);
    return (uint16_t)(work->examples.count - 1);
}

/* What some entry names has a class of its own. Other keywords and symbols go with their kind, and the rest together.
 */
static uint16_t *assign_classes(Work *work) {
    uint16_t *classes = gram_scratch(work->context->compiler, work->tables->last_count, sizeof *classes);
    uint32_t rest = GRAM_NONE;
    for (uint32_t last = 0; last < work->tables->last_count; last++) {
        if (work->named_by[last])
            classes[last] = new_class(work, last);
        else if (kind_of(work, last) != last)
            classes[last] = classes[kind_of(work, last)];
        else if (last != GRAM_TOKEN_COMMENT) /* No comment is ever the last token. */
            classes[last] = (uint16_t)(rest = rest == GRAM_NONE ? new_class(work, last) : rest);
    }
    return classes;
}

/* By class: whether an entry names it. */
static bool *classes_named(Work *work, const char *key, GramTexts entries) {
    gram_spend_on_context(work->context, work->examples.count);
    bool *named = gram_scratch(work->context->compiler, work->examples.count, sizeof *named);
    read_list(work, key, entries);
    for (size_t i = 0; i < work->examples.count; i++) {
        uint32_t last = work->examples.items[i];
        named[i] = work->named_by[last] == work->list || work->named_by[kind_of(work, last)] == work->list;
    }
    return named;
}

static bool *guard_of(Work *work, const GramRuleSpec *rule) {
    bool has_after = gram_count_texts(rule->after) > 0;
    if (!has_after && gram_count_texts(rule->not_after) == 0)
        return NULL;
    bool *holds = classes_named(work, "after", rule->after),
         *barred = classes_named(work, "not_after", rule->not_after);
    for (size_t i = 0; i < work->examples.count; i++)
        holds[i] = (holds[i] || !has_after) && !barred[i];
    gram_release(barred);
    return holds;
}

static bool *read_newline_after(Work *work) {
    GramCompiler *compiler = work->context->compiler;
    const GramLanguage *language = compiler->language;
    if (gram_count_texts(compiler->spec->newline_after) == 0)
        return NULL;
    if (language->splices || language->layout.on)
        gram_refuse(compiler, "newline_after cannot be used with splices or [indentation] (spec 12.15)");
    if (!(language->starts['\n'] & GRAM_STARTS_LINE_END))
        gram_refuse(compiler, "newline_after needs a line end in whitespace (spec 12.15)");
    return classes_named(work, "newline_after", compiler->spec->newline_after);
}

/* Merges the classes that every list treats alike, such as the dozen after which Go inserts a semicolon. A class is
 * numbered no higher than before, so each list is rewritten in place. */
static uint32_t merge_classes(Work *work, uint16_t *classes, bool **lists, size_t list_count) {
    GramCompiler *compiler = work->context->compiler;
    GramInterner merged = {0};
    uint32_t *numbers = gram_scratch_words(compiler, work->examples.count);
    GramWords naming = {0};
    for (size_t old = 0; old < work->examples.count; old++) {
        naming.count = 0;
        for (uint32_t list = 0; list < list_count; list++)
            if (lists[list][old])
                gram_push(compiler, &naming, list);
        numbers[old] = gram_intern(compiler, &merged, gram_slice(&naming));
        for (uint32_t list = 0; list < list_count; list++)
            lists[list][numbers[old]] = lists[list][old];
    }
    for (uint32_t last = 0; last < work->tables->last_count; last++)
        classes[last] = (uint16_t)numbers[classes[last]];
    return merged.count;
}

void gram_classify_last_tokens(GramContext *context) {
    GramCompiler *compiler = context->compiler;
    GramContextTables *tables = &compiler->language->context;
    Work work = {.context = context, .tables = tables, .kind_count = context->kinds.count};
    tables->first_keyword = work.kind_count;
    tables->first_symbol = tables->first_keyword + compiler->language->keywords.texts.count;
    work.first_mark = tables->first_symbol + compiler->language->symbols.texts.count;
    number_marks(&work);
    tables->last_count = work.first_mark + work.mark_count;

    work.named_by = gram_scratch_words(compiler, tables->last_count);
    read_list(&work, "newline_after", compiler->spec->newline_after);
    for (uint32_t i = 0; i < context->rule_count; i++) {
        read_list(&work, "after", context->specs[i].after);
        read_list(&work, "not_after", context->specs[i].not_after);
    }
    uint16_t *classes = assign_classes(&work);
    bool *newline_after = read_newline_after(&work);
    context->guards = (bool **)gram_scratch(compiler, context->rule_count, sizeof *context->guards);
    bool **lists = (bool **)gram_scratch(compiler, context->rule_count + 1, sizeof *lists);
    size_t list_count = 0;
    if (newline_after)
        lists[list_count++] = newline_after;
    for (uint32_t i = 0; i < context->rule_count; i++)
        if ((context->guards[i] = guard_of(&work, &context->specs[i])) != NULL)
            lists[list_count++] = context->guards[i];

    tables->class_count = merge_classes(&work, classes, lists, list_count);
    if (tables->class_count > 1)
        tables->classes = gram_keep_copy(compiler, classes, tables->last_count, sizeof *classes);
    if (newline_after)
        tables->newline_after = gram_keep_copy(compiler, newline_after, tables->class_count, sizeof *newline_after);
}
