/* Checks the rules of a language (12.7 to 12.12), names their kinds and modes, and has their automaton built. */
#include "rules.h"

#include <stdio.h>
#include <string.h>

#include "dfa/dfa.h"
#include "gram_rule_scan.h"
#include "gram_utf8.h"
#include "options.h"

enum { MAX_PRIORITY = 1000000, MAX_RULES = 65535, MAX_MODES = 65535 };

typedef struct {
    GramCompiler *compiler;
    GramRuleTables *tables;
    GramBudget budget;
    GramPatterns patterns;
    GramNfa nfa;
    GramInterner kinds, modes; /* By name. */
    GramWords mode_names;      /* In `texts`. */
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

static uint32_t number_of(Work *work, GramInterner *names, const char *name) {
    return gram_intern_text(work->compiler, names, name, strlen(name));
}

static GramTexts modes_of(const GramRuleSpec *rule) {
    static const char *const main_alone[] = {"main", NULL};
    return rule->modes != NULL ? rule->modes : main_alone;
}

/* The rules as written (12.8). */

static _Noreturn void refuse_rule(GramCompiler *compiler, const GramRuleSpec *rule, const char *why) {
    gram_refuse(compiler, "rule %s: %s", gram_quote(compiler, rule->name), why);
}

static void require_name(GramCompiler *compiler, const GramRuleSpec *rule, const char *key, const char *text) {
    if (*text == '\0' || text[gram_name_length(text)] != '\0')
        gram_refuse(compiler, "rule %s: the %s %s must be an ASCII letter or _, then those and digits",
                    gram_quote(compiler, rule->name), key, gram_quote(compiler, text));
}

static void check_until(GramCompiler *compiler, const GramRuleSpec *rule) {
    const uint8_t *at = (const uint8_t *)rule->until, *end = at + strlen(rule->until);
    if (at == end || end - at > GRAM_MAX_UNTIL)
        refuse_rule(compiler, rule, "`until` must be 1 to 255 bytes long");
    while (at < end) {
        GramUnit unit = gram_read_unit(at, end);
        if (unit.code == GRAM_ILL_FORMED)
            refuse_rule(compiler, rule, "`until` is not valid UTF-8");
        at += unit.length;
    }
}

static void check_rule(GramCompiler *compiler, const GramRuleSpec *rule) {
    require_name(compiler, rule, "name", rule->name);
    if (strcmp(rule->name, "EOF") == 0 || strcmp(rule->name, "ERROR") == 0)
        refuse_rule(compiler, rule, "only the lexer itself gives EOF and ERROR; choose another name");
    if ((rule->token == NULL) == (rule->regex == NULL))
        refuse_rule(compiler, rule, "it needs exactly one of `token` and `regex`");
    if (rule->has_priority && (rule->priority < 0 || rule->priority > MAX_PRIORITY))
        refuse_rule(compiler, rule, "`priority` must be from 0 to 1000000");
    if (modes_of(rule)[0] == NULL)
        refuse_rule(compiler, rule, "`modes` is empty");
    for (GramTexts mode = modes_of(rule); *mode != NULL; mode++)
        require_name(compiler, rule, "mode", *mode);
    if (rule->callback_name != NULL)
        require_name(compiler, rule, "callback", rule->callback_name);
    if (rule->until != NULL)
        check_until(compiler, rule);
}

/* The declared rules, and then one for each entry of `skip` (11.1). */
static GramBudget gather_rules(GramCompiler *compiler) {
    const GramLanguageSpec *spec = compiler->spec;
    size_t declared = 0;
    while (spec->rules != NULL && spec->rules[declared].name != NULL)
        check_rule(compiler, &spec->rules[declared++]);
    size_t count = declared + gram_count_texts(spec->skip);
    if (count > MAX_RULES)
        gram_too_large(compiler, "the language is too large: it has over %d rules", MAX_RULES);

    GramRuleSpec *rules = gram_scratch(compiler, count, sizeof *rules);
    for (size_t i = 0; i < declared; i++)
        rules[i] = spec->rules[i];
    for (size_t i = declared; i < count; i++) {
        char *name = gram_scratch(compiler, sizeof "skip[65535]", 1);
        snprintf(name, sizeof "skip[65535]", "skip[%u]", (unsigned)(uint16_t)(i - declared));
        rules[i] = (GramRuleSpec){.name = name, .regex = spec->skip[i - declared], .skip = true};
    }
    return (GramBudget){.compiler = compiler,
                        .rules = rules,
                        .rule_count = (uint32_t)count,
                        .shares = gram_scratch(compiler, count, sizeof(size_t))};
}

/* Kinds and modes, numbered in order of first appearance. */

static void name_kinds(Work *work) {
    for (uint32_t kind = 0; kind < GRAM_BUILTIN_KIND_COUNT; kind++)
        number_of(work, &work->kinds, gram_kind_name(work->compiler->language, kind));
    GramWords names = {0};
    for (uint32_t i = 0; i < work->budget.rule_count; i++) {
        const GramRuleSpec *spec = &work->budget.rules[i];
        GramRule *rule = &work->rules[i];
        rule->name = add_whole_text(work, spec->name);
        if (spec->skip)
            continue;
        rule->kind = number_of(work, &work->kinds, spec->name);
        if (rule->kind == GRAM_BUILTIN_KIND_COUNT + names.count)
            gram_push(work->compiler, &names, rule->name);
    }
    work->tables->kind_count = (uint32_t)names.count;
    work->tables->kind_names = gram_keep_copy(work->compiler, names.items, names.count, sizeof *names.items);
}

static void add_mode(Work *work, const char *name) {
    if (number_of(work, &work->modes, name) == work->mode_names.count)
        gram_push(work->compiler, &work->mode_names, add_whole_text(work, name));
    if (work->modes.count > MAX_MODES)
        gram_too_large(work->compiler, "the language is too large: it has over %d modes", MAX_MODES);
}

static void name_modes(Work *work) {
    add_mode(work, "main");
    for (uint32_t i = 0; i < work->budget.rule_count; i++)
        for (GramTexts mode = modes_of(&work->budget.rules[i]); *mode != NULL; mode++)
            add_mode(work, *mode);
    work->nfa.start_count = work->modes.count;
    work->nfa.starts = gram_scratch(work->compiler, work->modes.count, sizeof(GramWords));
}

/* Each rule on its own. */

static void set_closer(Work *work, GramRule *rule, const char *until, const GramPattern *pattern) {
    rule->has_until = true;
    rule->has_fence = pattern->fence != NULL;
    rule->closer = add_text(work, until, rule->has_fence ? (size_t)(pattern->fence - until) : strlen(until));
    rule->closer_tail = rule->has_fence ? add_whole_text(work, strchr(pattern->fence, '}') + 1) : 0;
    rule->fence_before = pattern->fence_before;
    rule->fence_after = pattern->fence_after;
}

static uint16_t pushed_mode(Work *work, const GramRuleSpec *spec) {
    if (spec->push == NULL)
        return GRAM_RULE_NONE;
    uint32_t mode = number_of(work, &work->modes, spec->push);
    if (mode == work->nfa.start_count)
        gram_refuse(work->compiler, "rule %s: it pushes the mode %s, which no rule belongs to",
                    gram_quote(work->compiler, spec->name), gram_quote(work->compiler, spec->push));
    return (uint16_t)mode;
}

static void add_rule(Work *work, uint32_t index) {
    const GramRuleSpec *spec = &work->budget.rules[index];
    work->budget.rule = index;
    GramPattern pattern = gram_read_pattern(&work->patterns);
    if (pattern.root->score == 0)
        refuse_rule(work->compiler, spec, "it matches the empty text");

    GramRule *rule = &work->rules[index];
    gram_copy_options(work->compiler, &gram_rule_options, spec, rule);
    rule->push = pushed_mode(work, spec);
    rule->callback_name = add_whole_text(work, spec->callback_name);
    rule->plain = work->compiler->is_covered && !spec->pop && !spec->push && !spec->until && !spec->callback &&
                  !spec->callback_name;
    if (spec->until != NULL)
        set_closer(work, rule, spec->until, &pattern);

    work->nfa.priorities[index] = spec->has_priority ? (uint32_t)spec->priority : pattern.root->score;
    uint32_t entry = gram_add_to_nfa(&work->nfa, pattern.root);
    for (GramTexts mode = modes_of(spec); *mode != NULL; mode++)
        gram_push(work->compiler, &work->nfa.starts[number_of(work, &work->modes, *mode)], entry);
}

/* All the rules together. */

static void build_automaton(Work *work) {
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

    GramMode *modes = gram_keep(work->compiler, work->modes.count, sizeof *modes);
    for (uint32_t mode = 0; mode < work->modes.count; mode++)
        modes[mode] = (GramMode){.name = work->mode_names.items[mode]};
    tables->modes = modes;
    tables->mode_count = work->modes.count;
}

/* A rule that a decision can give. */
static uint32_t some_rule_of(const GramRuleTables *tables, uint32_t rule) {
    while (gram_is_decision(tables, rule)) {
        size_t decision = rule - tables->rule_count;
        rule = tables->decisions_at_end[decision];
        for (size_t row = 0; rule == GRAM_RULE_NONE; row++)
            rule = tables->decisions[row * tables->decision_count + decision];
    }
    return rule;
}

/* A rule of `main` whose pattern matches all of `text` in some context (8.17), or NULL. */
static const GramRuleSpec *rule_that_matches(const Work *work, const char *text) {
    const GramRuleTables *tables = work->tables;
    for (size_t before = 0; before < (tables->looks_behind ? GRAM_BEFORE_COUNT : 1); before++) {
        GramPlace place = {tables->start_states[(size_t)GRAM_MAIN_MODE * GRAM_BEFORE_COUNT + before], 0};
        for (size_t length = strlen(text); place.offset < length;)
            place = gram_step_rules(tables, (const uint8_t *)text, length, place);
        if (tables->states[place.state].rule != GRAM_RULE_NONE)
            return &work->budget.rules[some_rule_of(tables, tables->states[place.state].rule)];
    }
    return NULL;
}

/* A rule beats a built-in scanner at equal length, which must not cost a keyword (12.11) or the layout (12.7). */
static void check_shadows(const Work *work) {
    GramCompiler *compiler = work->compiler;
    const GramTextList *keywords = &compiler->language->keywords.texts;
    for (uint32_t id = 0; id < keywords->count; id++) {
        const GramRuleSpec *rule = rule_that_matches(work, gram_text(keywords, id));
        if (rule != NULL)
            gram_refuse(compiler, "rule %s would shadow the keyword %s; make that a `token` rule, or use [identifiers]",
                        gram_quote(compiler, rule->name), gram_quote(compiler, gram_text(keywords, id)));
    }
    const GramRuleSpec *rule = rule_that_matches(work, "\n");
    if (rule != NULL && compiler->spec->indentation != NULL)
        refuse_rule(compiler, rule, "it matches a line end, which [indentation] needs to see");
}

static void note_winner(const Work *work, uint32_t rule) {
    if (rule < work->tables->rule_count)
        work->rules[rule].dead = false;
}

static void find_dead_rules(const Work *work) {
    const GramRuleTables *tables = work->tables;
    for (uint32_t rule = 0; rule < tables->rule_count; rule++)
        work->rules[rule].dead = true;
    for (uint32_t state = 0; state < tables->state_count; state++)
        note_winner(work, tables->states[state].rule);
    for (size_t i = 0; i < (size_t)tables->class_count * tables->decision_count; i++)
        note_winner(work, tables->decisions[i]);
    for (size_t i = 0; i < tables->decision_count; i++)
        note_winner(work, tables->decisions_at_end[i]);
}

void gram_compile_rules(GramCompiler *compiler) {
    GramRuleTables *tables = &compiler->language->rules;
    Work work = {.compiler = compiler, .tables = tables, .budget = gather_rules(compiler)};
    uint32_t count = work.budget.rule_count;
    if (count == 0)
        return;
    work.rules = gram_keep(compiler, count, sizeof *work.rules);
    work.nfa = (GramNfa){.budget = &work.budget, .priorities = gram_scratch_words(compiler, count)};
    gram_patterns_init(&work.patterns, &work.budget);
    add_text(&work, "", 0);
    name_kinds(&work);
    name_modes(&work);

    GramCallback *callbacks = gram_keep(compiler, count, sizeof *callbacks);
    for (uint32_t i = 0; i < count; i++) {
        add_rule(&work, i);
        callbacks[i] = work.budget.rules[i].callback;
    }
    tables->rule_count = count;
    tables->rules = work.rules;
    tables->callbacks = callbacks;
    tables->text_size = (uint32_t)work.text_size;
    tables->texts = gram_keep_copy(compiler, work.texts, work.text_size, 1);

    build_automaton(&work);
    check_shadows(&work);
    find_dead_rules(&work);
}

const char *gram_language_dead_rule(const GramLanguage *language, size_t n) {
    const GramRuleTables *tables = &language->rules;
    for (uint32_t rule = 0; rule < tables->rule_count; rule++)
        if (tables->rules[rule].dead && n-- == 0)
            return tables->texts + tables->rules[rule].name;
    return NULL;
}
