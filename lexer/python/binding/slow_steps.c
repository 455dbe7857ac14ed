/* For `gram explain`: what the vector path takes of a language, and the steps of a source that it leaves. */
#include "binding.h"

#include "gram_context.h"
#include "gram_rule_scan.h"
#include "gram_rules.h"
#include "gram_vector.h"

enum { BATCH = 256, RIVAL_REACH = 3 };

static const char *mode_name(const GramLanguage *language, uint32_t mode) {
    return language->rules.texts + language->rules.modes[mode].name;
}

PyObject *tables_fast_parts(PyObject *self, PyObject *Py_UNUSED(unused)) {
    const GramLanguage *language = ((Tables *)self)->language;
    const GramVectorTables *vector = &language->vector;
    PyObject *parts[] = {PyDict_New(), PyList_New(0)};
    for (size_t mode = 0; parts[0] && mode < language->rules.mode_count; mode++) {
        bool runs = vector->on && vector->situations[2 * mode] != GRAM_NO_SITUATION;
        if (PyDict_SetItemString(parts[0], mode_name(language, (uint32_t)mode), runs ? Py_True : Py_False) < 0)
            Py_CLEAR(parts[0]);
    }
    for (uint32_t rule = 0; parts[1] && rule < language->rules.rule_count; rule++) {
        if (!append_new(parts[1], PyBool_FromLong(vector->on && vector->proved_rules[rule])))
            Py_CLEAR(parts[1]);
    }
    return tuple_of(parts, COUNT_OF(parts));
}

/* Some rule that can win in `state`, or GRAM_RULE_NONE. */
static uint32_t rule_in(const GramRuleTables *rules, uint32_t state) {
    uint32_t rule = rules->states[state].rule;
    while (gram_is_decision(rules, rule)) {
        const uint16_t *answers = rules->decisions + (rule - rules->rule_count);
        rule = rules->decisions_at_end[rule - rules->rule_count];
        for (size_t row = 0; row < rules->class_count && rule == GRAM_RULE_NONE; row++)
            rule = answers[row * rules->decision_count];
    }
    return rule;
}

/* By state: the nearest rule that can win from it, or GRAM_RULE_NONE. The caller frees it. */
static uint16_t *rules_ahead(const GramRuleTables *rules) {
    uint16_t *ahead = PyMem_Calloc(rules->state_count + 1, sizeof *ahead);
    for (uint32_t state = 0; ahead && state < rules->state_count; state++)
        ahead[state] = (uint16_t)rule_in(rules, state);
    for (bool grows = ahead != NULL; grows;) {
        grows = false;
        for (uint32_t state = rules->state_count; state-- > 1;) {
            for (uint32_t row = 0; row < rules->class_count && ahead[state] == GRAM_RULE_NONE; row++) {
                ahead[state] = ahead[gram_rule_row(rules, row)[state]];
                grows |= ahead[state] != GRAM_RULE_NONE;
            }
        }
    }
    return ahead;
}

typedef struct {
    GramLexer lexer;
    uint16_t *ahead;
    const char *code; /* Of the step's first diagnostic, or "". */
    PyObject *tally;
    size_t matches;
} Survey;

static void note_code(const GramDiagnostic *diagnostic, void *context) {
    Survey *survey = context;
    if (!*survey->code)
        survey->code = gram_diag_code_name(diagnostic->code);
}

/* A rule that was still in the running some way into a built-in scanner's match, or GRAM_RULE_NONE. */
static uint32_t rival_of(const Survey *survey, GramPlace place, uint32_t length) {
    const GramLexer *lexer = &survey->lexer;
    uint32_t end = place.offset + (length < RIVAL_REACH ? length : RIVAL_REACH);
    while (place.offset < end && place.state != GRAM_DEAD_STATE)
        place = gram_step_rules(&lexer->language->rules, lexer->source, lexer->length, place);
    return place.state == GRAM_DEAD_STATE || length == 0 ? GRAM_RULE_NONE : survey->ahead[place.state];
}

/* Takes over `sort`. */
static bool add_to_tally(PyObject *tally, PyObject *sort, GramExtent step) {
    unsigned long long count = 0, bytes = 0;
    GramExtent first = step;
    PyObject *before = sort ? PyDict_GetItem(tally, sort) : NULL;
    bool ok = sort && (!before || PyArg_ParseTuple(before, "KKIII", &count, &bytes, &first.start.offset, &first.length,
                                                   &first.start.line));
    PyObject *after =
        ok ? Py_BuildValue("KKIII", count + 1, bytes + step.length, first.start.offset, first.length, first.start.line)
           : NULL;
    ok = after && PyDict_SetItem(tally, sort, after) == 0;
    Py_XDECREF(sort);
    Py_XDECREF(after);
    return ok;
}

static bool take_slow_step(Survey *survey) {
    GramLexer *lexer = &survey->lexer;
    const GramLanguage *language = lexer->language;
    GramExtent step = {lexer->position, 0};
    GramPlace start = {GRAM_DEAD_STATE, step.start.offset};
    GramRuleMatch match = {0, GRAM_RULE_NONE};
    uint32_t mode = lexer->modes.now.mode;
    bool is_counted = gram_between_steps(lexer);
    if (is_counted && language->rules.rule_count > 0 && start.offset < lexer->length) {
        GramReader reader = gram_reader(lexer);
        start.state = gram_start_state(lexer, gram_current_start(lexer), start.offset);
        match = gram_rule_match(lexer, &reader, gram_current_start(lexer), start.offset);
    }
    survey->code = "";
    GramToken token;
    bool gives_token = gram_step(lexer, &token);
    if (gives_token && lexer->phase == GRAM_PHASE_HOLDING) /* Layout comes first. */
        token = lexer->held;
    if (!is_counted || lexer->position.offset == lexer->length)
        return true;

    survey->matches++;
    step.length = lexer->position.offset - start.offset;
    bool has_won = match.length > 0 && (gives_token ? token.flags & GRAM_FLAG_RULE || match.length == step.length
                                                    : language->rules.rules[match.rule].skip);
    uint32_t rule = has_won ? match.rule : rival_of(survey, start, step.length);
    return add_to_tally(survey->tally,
                        Py_BuildValue("siNss", mode_name(language, mode), rule == GRAM_RULE_NONE ? -1 : (int)rule,
                                      PyBool_FromLong(has_won), gives_token ? gram_kind_name(language, token.kind) : "",
                                      survey->code),
                        step);
}

/* As gram_lexer_scan, but the scalar path gets no turn, so that what is counted is what the tables leave. */
static bool take_all_steps(Survey *survey) {
    GramLexer *lexer = &survey->lexer;
    if (lexer->vector.path == GRAM_PATH_SCALAR)
        gram_lexer_set_path(lexer, GRAM_PATH_PORTABLE);
    gram_lexer_set_policy(lexer, GRAM_DIAG_RECOVER);
    while (lexer->phase != GRAM_PHASE_DONE) {
        GramToken tokens[BATCH];
        size_t count = 0;
        lexer->vector.short_runs = 0;
        if (lexer->language->vector.on && gram_first_situation(lexer) != GRAM_NO_SITUATION)
            count = gram_take_fast_steps(lexer, tokens, BATCH);
        survey->matches += count;
        if (count < BATCH && (!take_slow_step(survey) || PyErr_CheckSignals() < 0))
            return false;
    }
    return true;
}

PyObject *tables_slow_steps(PyObject *self, PyObject *arguments) {
    const Tables *tables = (const Tables *)self;
    Py_buffer source;
    if (PyTuple_Size(tables->callbacks) > 0)
        return PyErr_Format(PyExc_ValueError, "slow_steps needs tables without callbacks");
    if (!PyArg_ParseTuple(arguments, "y*", &source))
        return NULL;
    Survey survey = {.ahead = rules_ahead(&tables->language->rules), .code = "", .tally = PyDict_New()};
    gram_lexer_init(&survey.lexer, tables->language, source.buf, (size_t)source.len,
                    gram_diag_callback_sink(note_code, &survey));
    bool ok = survey.tally && (survey.ahead || PyErr_NoMemory()) && take_all_steps(&survey);
    PyObject *result = ok ? Py_BuildValue("KO", (unsigned long long)survey.matches, survey.tally) : NULL;
    Py_XDECREF(survey.tally);
    PyMem_Free(survey.ahead);
    PyBuffer_Release(&source);
    return result;
}
