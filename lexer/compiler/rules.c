/* Compiles the rules of a language: numbers their kinds, fills each one's record, and has their DFA built. */
#include "rules.h"

#include <stdio.h>
#include <string.h>

#include "passes.h"

typedef struct {
    GramCompiler *compiler;
    GramRuleTables *tables;
    GramBudget budget;
    GramPatterns patterns;
    GramNfa nfa;
    GramParts parts;
    size_t capacity; /* For rules and parts. */
    GramContext context;
    GramWords kind_names; /* In `texts`. */
    GramRule *rules;
    char *texts;
    size_t text_size, text_capacity;
} Work;

static uint32_t add_text(Work *work, const char *text, size_t length) {
    if (length == 0 && work->text_size > 0)
        return 0;
    size_t offset = work->text_size;
    work->text_size += length + 1;
    work->texts = gram_grow(work->compiler, work->texts, &work->text_capacity, work->text_size, 1);
    memcpy(work->texts + offset, text, length);
    work->texts[offset + length] = '\0';
    return (uint32_t)offset;
}

static uint32_t add_whole_text(Work *work, const char *text) {
    return text != NULL ? add_text(work, text, strlen(text)) : 0;
}

/* The declared rules, and then one for each entry of `skip` (11.1). */
static void gather_rules(Work *work) {
    GramCompiler *compiler = work->compiler;
    const GramLanguageSpec *spec = compiler->spec;
    size_t declared = 0;
    while (spec->rules != NULL && spec->rules[declared].name != NULL)
        gram_check_rule(compiler, &spec->rules[declared++]);
    size_t count = declared + gram_count_texts(spec->skip);
    if (count > GRAM_MAX_RULES)
        gram_too_large(compiler, "the language is too large: it has over %d rules", GRAM_MAX_RULES);

    work->capacity = count + gram_most_parts(spec);
    GramRuleSpec *rules = work->parts.specs = gram_scratch(compiler, work->capacity, sizeof *rules);
    for (size_t i = 0; i < declared; i++) {
        rules[i] = spec->rules[i];
        rules[i].skip &= !(spec->trivia && strcmp(rules[i].name, "COMMENT") == 0); /* It is kept (2.9). */
    }
    for (size_t i = declared; i < count; i++) {
        char *name = gram_scratch(compiler, sizeof "skip[65535]", 1);
        snprintf(name, sizeof "skip[65535]", "skip[%u]", (unsigned)(uint16_t)(i - declared));
        rules[i] = (GramRuleSpec){.name = name, .regex = spec->skip[i - declared], .skip = true};
    }
    work->budget = (GramBudget){.compiler = compiler,
                                .rules = rules,
                                .rule_count = (uint32_t)count,
                                .shares = gram_scratch(compiler, work->capacity, sizeof(size_t))};
}

/* Kinds are numbered in order of first appearance, after the built-in ones (2.1). */
static uint32_t number_kind(Work *work, const char *name) {
    uint32_t kind = gram_number_name(work->compiler, &work->context.kinds, name);
    if (kind == GRAM_BUILTIN_KIND_COUNT + work->kind_names.count)
        gram_push(work->compiler, &work->kind_names, add_whole_text(work, name));
    return kind;
}

static void name_kinds(Work *work) {
    for (uint32_t kind = 0; kind < GRAM_BUILTIN_KIND_COUNT; kind++)
        number_kind(work, gram_kind_name(work->compiler->language, kind));
    for (uint32_t i = 0; i < work->budget.rule_count; i++) {
        const GramRuleSpec *spec = &work->budget.rules[i];
        work->rules[i].name = add_whole_text(work, spec->name);
        work->rules[i].kind = spec->skip ? GRAM_TOKEN_EOF : number_kind(work, spec->name);
        work->rules[i].body = spec->body ? number_kind(work, spec->body) : GRAM_TOKEN_EOF;
    }
    if (work->compiler->spec->trivia)
        work->compiler->language->trivia_kind = number_kind(work, "TRIVIA");
    const GramWords *names = &work->kind_names;
    work->tables->kind_count = (uint32_t)names->count;
    work->tables->kind_names = gram_keep_copy(work->compiler, names->items, names->count, sizeof *names->items);
}

static void compile_context(Work *work) {
    gram_classify_last_tokens(&work->context);
    GramMode *modes;
    GramTexts names = gram_compile_modes(&work->context, &modes);
    for (uint32_t mode = 0; mode < work->tables->mode_count; mode++)
        modes[mode].name = add_whole_text(work, names[mode]);
}

/* Each rule on its own. */

/* `placeholder` is the fence's {name} in `until`, or NULL. */
static void set_closer(Work *work, GramRule *rule, const char *until, const char *placeholder) {
    rule->has_until = true;
    rule->has_fence = placeholder != NULL;
    rule->closer = add_text(work, until, placeholder ? (size_t)(placeholder - until) : strlen(until));
    rule->closer_tail = placeholder ? add_whole_text(work, strchr(placeholder, '}') + 1) : 0;
}

/* With no keywords, the value of a rule named KEYWORD is 0 like any other's; and so for symbols (11.12). */
static uint8_t value_kind_of(const GramLanguage *language, const GramRuleSpec *spec) {
    if (strcmp(spec->name, "KEYWORD") == 0 && language->keywords.texts.count > 0)
        return GRAM_TOKEN_KEYWORD;
    return strcmp(spec->name, "SYMBOL") == 0 && language->symbols.texts.count > 0 ? GRAM_TOKEN_SYMBOL : GRAM_TOKEN_EOF;
}

static bool is_quiet(const GramRuleSpec *spec, const GramRule *rule) {
    return !spec->pop && !spec->push && !spec->callback && !spec->callback_name && !spec->mark && !spec->error &&
           !spec->body && !spec->until_line && !spec->suffix && spec->decode == GRAM_DECODE_NONE &&
           rule->value_kind == GRAM_TOKEN_EOF;
}

static void add_rule(Work *work, uint32_t index) {
    const GramRuleSpec *spec = &work->budget.rules[index];
    work->budget.rule = index;
    GramPattern pattern = gram_read_pattern(&work->patterns);
    if (pattern.root->score == 0)
        gram_refuse_rule(work->compiler, spec, "it matches the empty text (spec 12.8)");

    GramRule *rule = &work->rules[index];
    gram_copy_options(work->compiler, &gram_rule_options, spec, rule);
    rule->callback_name = add_whole_text(work, spec->callback_name);
    rule->error = (uint8_t)(spec->error ? gram_code_named(spec->error) : GRAM_CODE_COUNT);
    rule->value_kind = value_kind_of(work->compiler->language, spec);
    rule->indents_spaces = spec->until_indent && strchr(spec->until_indent, ' ');
    rule->indents_tabs = spec->until_indent && strchr(spec->until_indent, '\t');
    rule->quiet = work->compiler->is_covered && is_quiet(spec, rule);
    rule->plain = rule->quiet && !spec->until;
    if (spec->until != NULL)
        set_closer(work, rule, spec->until, pattern.fence.placeholder);

    work->nfa.priorities[index] = spec->has_priority ? (uint32_t)spec->priority : pattern.root->score;
    work->parts.entries[index] = gram_add_to_nfa(&work->nfa, pattern.root);
    if (rule->has_fence)
        gram_add_fence(&work->parts, index, &pattern.fence);
    if (spec->suffix)
        rule->suffix = gram_add_suffix(&work->parts, spec->name, spec->suffix, spec->ignore_case);
}

/* All the rules together. */

static void add_starts(Work *work) {
    const GramInterner *starts = &work->context.starts;
    work->nfa.start_count = starts->count;
    work->nfa.starts = gram_scratch(work->compiler, starts->count, sizeof *work->nfa.starts);
    for (uint32_t start = 0; start < starts->count; start++) {
        GramSlice rules = gram_interned(starts, start);
        for (size_t i = 0; i < rules.count; i++)
            gram_push(work->compiler, &work->nfa.starts[start], work->parts.entries[rules.items[i]]);
    }
}

static void build_dfa(Work *work) {
    GramRuleTables *tables = work->tables;
    GramAlphabet alphabet = gram_find_alphabet(&work->nfa, &work->patterns.sets);
    GramDfa dfa = gram_determinize(&work->nfa, &alphabet);
    if (work->nfa.has_assertions)
        gram_trim(work->compiler, &dfa);
    gram_minimize(work->compiler, &dfa);
    tables->watched_count = gram_watch_states(work->compiler, &dfa);
    if (tables->watched_count > GRAM_MAX_WATCHED_STATES)
        gram_blame(&work->budget, GRAM_MAX_WATCHED_STATES, "states from which a scan can go any distance and fail");
    gram_fill_transitions(work->compiler, &dfa, &alphabet, tables);
    gram_fill_states(work->compiler, &dfa, &alphabet, tables);
    gram_check_shadows(&work->nfa, &alphabet, &dfa, work->parts.entries);
    gram_check_fences(&work->parts, &alphabet, &dfa);
}

static void note_winner(const Work *work, uint32_t rule) {
    if (rule < work->tables->rule_count)
        work->rules[rule].dead = false;
}

static void find_dead_rules(const Work *work) {
    const GramRuleTables *tables = work->tables;
    for (uint32_t rule = 0; rule < work->context.rule_count; rule++)
        work->rules[rule].dead = true;
    for (uint32_t state = 0; state < tables->state_count; state++)
        note_winner(work, tables->states[state].rule);
    for (size_t i = 0; i < (size_t)tables->class_count * tables->decision_count; i++)
        note_winner(work, tables->decisions[i]);
    for (size_t i = 0; i < tables->decision_count; i++)
        note_winner(work, tables->decisions_at_end[i]);
}

static void compile_patterns(Work *work) {
    GramCompiler *compiler = work->compiler;
    work->nfa = (GramNfa){.budget = &work->budget, .priorities = gram_scratch_words(compiler, work->capacity)};
    work->parts.entries = gram_scratch_words(compiler, work->capacity);
    work->parts.follows = gram_scratch_words(compiler, work->capacity);
    gram_patterns_init(&work->patterns, &work->budget);
    GramCallback *callbacks = gram_keep(compiler, work->capacity, sizeof *callbacks);
    for (uint32_t i = 0; i < work->context.rule_count; i++) {
        add_rule(work, i);
        callbacks[i] = work->budget.rules[i].callback;
    }
    const GramStringSpec *strings = compiler->spec->strings;
    if (strings && strings->suffix)
        work->tables->string_suffix = gram_add_suffix(&work->parts, "strings", strings->suffix, false);
    work->tables->rule_count = work->budget.rule_count;
    work->tables->rules = work->rules;
    work->tables->callbacks = callbacks;
    add_starts(work);
    build_dfa(work);
    find_dead_rules(work);
}

void gram_compile_rules(GramCompiler *compiler) {
    GramRuleTables *tables = &compiler->language->rules;
    Work work = {.compiler = compiler,
                 .tables = tables,
                 .parts = {.context = &work.context, .patterns = &work.patterns, .nfa = &work.nfa}};
    gather_rules(&work);
    work.rules = gram_keep(compiler, work.capacity, sizeof *work.rules);
    work.context = (GramContext){
        .compiler = compiler, .specs = work.budget.rules, .rules = work.rules, .rule_count = work.budget.rule_count};
    add_text(&work, "", 0);
    name_kinds(&work);
    compile_context(&work);
    if (work.capacity > 0)
        compile_patterns(&work);
    tables->text_size = (uint32_t)work.text_size;
    tables->texts = gram_keep_copy(compiler, work.texts, work.text_size, 1);
}

const char *gram_language_dead_rule(const GramLanguage *language, size_t n) {
    const GramRuleTables *tables = &language->rules;
    for (uint32_t rule = 0; rule < tables->rule_count; rule++)
        if (tables->rules[rule].dead && n-- == 0)
            return tables->texts + tables->rules[rule].name;
    return NULL;
}
