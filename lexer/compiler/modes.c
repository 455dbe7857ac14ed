/* Checks and numbers the modes (12.16, 13.5 to 13.7), and lists the rules that compete in each situation.
 *
 * A *situation* is a mode, a class of last token, and whether the depth is 0. Those with the same rules share a start
 * of the DFA, so a guard costs a lexer one look-up and no test.
 */
#include <string.h>

#include "context.h"
#include "passes.h"
#include "regex/tree.h"

enum { MAX_MODES = 65535, MAX_WORK = 20000000 };

typedef struct {
    const GramModeSpec *spec; /* NULL if [modes] does not describe it. */
    uint32_t parent;          /* The mode that it inherits, or GRAM_NONE. */
    GramWords rules;          /* Its own. */
} Source;

typedef struct {
    GramContext *context;
    GramCompiler *compiler;
    GramRuleTables *tables;
    const char **names;
    size_t name_capacity;
    Source *sources;
    GramMode *modes;
} Work;

uint32_t gram_number_name(GramCompiler *compiler, GramInterner *names, const char *name) {
    return gram_intern_text(compiler, names, name, strlen(name));
}

void gram_spend_on_context(GramContext *context, size_t work) {
    if ((context->work += work) > MAX_WORK)
        gram_too_large(context->compiler,
                       "the language is too large: its modes, rules and last tokens have over %d combinations",
                       MAX_WORK);
}

static GramTexts modes_of(const GramRuleSpec *rule) {
    static const char *const main_alone[] = {"main", NULL};
    return rule->modes ? rule->modes : main_alone;
}

bool gram_is_in_main(const GramRuleSpec *rule) {
    for (GramTexts mode = modes_of(rule); *mode; mode++)
        if (strcmp(*mode, "main") == 0)
            return true;
    return false;
}

/* Numbering: main, then the modes of rules, then the other keys of [modes]. */

static uint32_t number_of(const Work *work, const char *name) {
    return gram_number_name(work->compiler, &work->context->modes, name);
}

static void add_mode(Work *work, const char *name) {
    uint32_t mode = number_of(work, name);
    if (mode == MAX_MODES)
        gram_too_large(work->compiler, "the language is too large: it has over %d modes", MAX_MODES);
    work->names =
        (const char **)gram_grow(work->compiler, (void *)work->names, &work->name_capacity, mode + 1, sizeof name);
    work->names[mode] = name;
}

static _Noreturn void refuse_mode(const Work *work, const char *name, const char *why) {
    gram_refuse(work->compiler, "mode %s: %s (spec 12.16)", gram_quote(work->compiler, name), why);
}

static void number_modes(Work *work) {
    const GramContext *context = work->context;
    add_mode(work, "main");
    for (uint32_t i = 0; i < context->rule_count; i++)
        for (GramTexts mode = modes_of(&context->specs[i]); *mode; mode++)
            add_mode(work, *mode);
    for (const GramModeSpec *spec = work->compiler->spec->modes; spec && spec->name; spec++) {
        if (!*spec->name || spec->name[gram_name_length(spec->name)])
            refuse_mode(work, spec->name, "its name must be an ASCII letter or _, then those and digits");
        add_mode(work, spec->name);
    }
    work->tables->mode_count = context->modes.count;
}

/* What each mode says of itself. */

static void read_rules(const Work *work) {
    const GramContext *context = work->context;
    for (uint32_t i = 0; i < context->rule_count; i++) {
        const GramRuleSpec *spec = &context->specs[i];
        for (GramTexts mode = modes_of(spec); *mode; mode++)
            gram_push(work->compiler, &work->sources[number_of(work, *mode)].rules, i);
        uint32_t pushed = spec->push ? number_of(work, spec->push) : GRAM_RULE_NONE;
        if (spec->push && pushed == work->tables->mode_count)
            gram_refuse(work->compiler,
                        "rule %s: it pushes the mode %s, which no rule belongs to and [modes] lacks (spec 12.8)",
                        gram_quote(work->compiler, spec->name), gram_quote(work->compiler, spec->push));
        context->rules[i].push = (uint16_t)pushed;
    }
}

static void read_spec(const Work *work, const GramModeSpec *spec) {
    uint32_t number = number_of(work, spec->name);
    Source *source = &work->sources[number];
    if (source->spec)
        refuse_mode(work, spec->name, "it is described twice");
    if (number == GRAM_MAIN_MODE && (spec->inherit || spec->otherwise))
        refuse_mode(work, spec->name, "it cannot have `inherit` or `otherwise`");
    source->spec = spec;
    if (spec->inherit && (source->parent = number_of(work, spec->inherit)) == work->tables->mode_count)
        refuse_mode(work, spec->name, "it inherits a mode that does not exist");
    if (!spec->otherwise)
        return;
    if (strcmp(spec->otherwise, "pop") != 0 && !gram_is_code_of_a_match(spec->otherwise))
        refuse_mode(work, spec->name, "`otherwise` must be \"pop\" or a diagnostic code other than source-too-large");
    work->modes[number].pops_otherwise = true;
    work->modes[number].otherwise_code = (uint8_t)gram_code_named(spec->otherwise);
}

/* The mode's own rules and those that it inherits, in order and each once. Notes whether main is among the modes. */
static GramWords inherit(const Work *work, uint32_t mode) {
    GramWords rules = {0};
    for (uint32_t from = mode, hops = 0; from != GRAM_NONE; from = work->sources[from].parent) {
        if (hops++ == work->tables->mode_count)
            refuse_mode(work, work->names[from], "`inherit` leads back to it");
        const GramWords *own = &work->sources[from].rules;
        gram_spend_on_context(work->context, own->count + 1);
        for (size_t i = 0; i < own->count; i++)
            gram_push(work->compiler, &rules, own->items[i]);
        work->modes[mode].has_builtins = from == GRAM_MAIN_MODE;
    }
    gram_sort_words(rules.items, rules.count);
    size_t kept = 0;
    for (size_t i = 0; i < rules.count; i++)
        if (kept == 0 || rules.items[i] != rules.items[kept - 1])
            rules.items[kept++] = rules.items[i];
    rules.count = kept;
    return rules;
}

static const GramPair *brackets_of(const Source *source) {
    return source->spec && gram_count_pairs(source->spec->brackets) > 0 ? source->spec->brackets : NULL;
}

/* Gives each mode that has brackets a row of the table. The others share row 0, which holds none. */
static void compile_brackets(const Work *work) {
    size_t symbol_count = work->compiler->language->symbols.texts.count, row_count = 1;
    for (uint32_t mode = 0; mode < work->tables->mode_count; mode++)
        row_count += brackets_of(&work->sources[mode]) != NULL;
    if (row_count == 1)
        return;
    gram_spend_on_context(work->context, row_count * symbol_count);
    int8_t *brackets = gram_keep(work->compiler, row_count * symbol_count, sizeof *brackets);
    for (uint32_t mode = 0, row = 1; mode < work->tables->mode_count; mode++) {
        if (!brackets_of(&work->sources[mode]))
            continue;
        if (!work->modes[mode].has_builtins)
            refuse_mode(work, work->names[mode], "`brackets` are symbols, so it must inherit main");
        work->modes[mode].brackets = (uint32_t)(row++ * symbol_count);
        gram_mark_brackets(work->compiler, brackets_of(&work->sources[mode]), brackets + work->modes[mode].brackets,
                           "12.16");
    }
    work->tables->brackets = brackets;
    work->tables->bracket_count = (uint32_t)(row_count * symbol_count);
}

/* Situations. */

uint16_t gram_start_of(GramContext *context, GramSlice rules) {
    uint32_t start = gram_intern(context->compiler, &context->starts, rules);
    if (start == UINT16_MAX)
        gram_too_large(context->compiler, "the language is too large: over %d sets of rules compete", UINT16_MAX);
    return (uint16_t)start;
}

static uint16_t start_of(const Work *work, const GramWords *rules, uint32_t last, bool is_deep) {
    GramContext *context = work->context;
    GramWords competing = {0};
    for (size_t i = 0; i < rules->count; i++) {
        uint32_t rule = rules->items[i];
        if ((!context->guards[rule] || context->guards[rule][last]) && !(is_deep && context->specs[rule].at_depth_zero))
            gram_push(work->compiler, &competing, rule);
    }
    uint16_t start = gram_start_of(context, gram_slice(&competing));
    gram_release(competing.items);
    return start;
}

static void compile_situations(const Work *work) {
    GramRuleTables *tables = work->tables;
    size_t class_count = work->compiler->language->context.class_count;
    gram_spend_on_context(work->context, 2 * class_count * tables->mode_count);
    tables->situation_count = (uint32_t)(2 * class_count * tables->mode_count);
    uint16_t *situation = gram_keep(work->compiler, tables->situation_count, sizeof *situation);
    tables->situations = situation;
    for (uint32_t mode = 0; mode < tables->mode_count; mode++) {
        GramWords rules = inherit(work, mode);
        gram_spend_on_context(work->context, class_count * rules.count);
        bool has_brackets = brackets_of(&work->sources[mode]) != NULL;
        for (uint32_t last = 0; last < class_count; last++, situation += 2) {
            situation[0] = start_of(work, &rules, last, false);
            situation[1] = has_brackets ? start_of(work, &rules, last, true) : situation[0];
        }
        gram_release(rules.items);
        if (mode == GRAM_MAIN_MODE)
            tables->main_start_count = work->context->starts.count;
    }
}

GramTexts gram_compile_modes(GramContext *context, GramMode **modes) {
    GramCompiler *compiler = context->compiler;
    Work work = {.context = context, .compiler = compiler, .tables = &compiler->language->rules};
    number_modes(&work);
    work.sources = gram_scratch(compiler, work.tables->mode_count, sizeof *work.sources);
    work.tables->modes = *modes = work.modes = gram_keep(compiler, work.tables->mode_count, sizeof *work.modes);
    for (uint32_t mode = 0; mode < work.tables->mode_count; mode++)
        work.sources[mode].parent = GRAM_NONE;
    read_rules(&work);
    for (const GramModeSpec *spec = compiler->spec->modes; spec && spec->name; spec++)
        read_spec(&work, spec);
    compile_situations(&work);
    compile_brackets(&work);
    return work.names;
}
