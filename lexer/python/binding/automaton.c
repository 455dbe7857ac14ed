/* Tables.automaton and Tables.starts: the automaton of the rules as plain values, to draw it and to prove it. */
#include "binding.h"

#include "gram_rule_scan.h"

static PyObject *states_of(const GramRuleTables *tables, size_t start) {
    const uint16_t *row = tables->start_states + (start * GRAM_BEFORE_COUNT);
    return Py_BuildValue("HHHHH", row[GRAM_BEFORE_OTHER], row[GRAM_BEFORE_WORD], row[GRAM_BEFORE_LF],
                         row[GRAM_BEFORE_CR], row[GRAM_BEFORE_NOTHING]);
}

/* Adds the start states of one mode. Where guards give it several starts, the later ones are "main, case 2" and so on.
 * `seen` says by start which mode had it last, counted from 1. */
static bool add_start_states(PyObject *starts, const GramRuleTables *tables, uint32_t mode, uint32_t *seen) {
    const char *name = tables->texts + tables->modes[mode].name;
    size_t count = tables->situation_count / tables->mode_count, cases = 0;
    bool ok = true;
    for (const uint16_t *start = tables->situations + (mode * count); ok && count-- > 0; start++) {
        if (seen[*start] == mode + 1)
            continue;
        seen[*start] = mode + 1;
        PyObject *key = ++cases == 1 ? PyUnicode_FromString(name) : PyUnicode_FromFormat("%s, case %zu", name, cases);
        PyObject *states = states_of(tables, *start);
        ok = key && states && PyDict_SetItem(starts, key, states) == 0;
        Py_XDECREF(key);
        Py_XDECREF(states);
    }
    return ok;
}

static PyObject *start_states(const GramRuleTables *tables) {
    uint32_t *seen = PyMem_Calloc(tables->start_count, sizeof *seen);
    if (!seen)
        return PyErr_NoMemory();
    PyObject *starts = PyDict_New();
    for (uint32_t mode = 0; starts && mode < tables->mode_count && tables->rule_count > 0; mode++) {
        if (!add_start_states(starts, tables, mode, seen))
            Py_CLEAR(starts);
    }
    PyMem_Free(seen);
    return starts;
}

static PyObject *rule_or_none(uint32_t rule) {
    return rule == GRAM_RULE_NONE ? Py_NewRef(Py_None) : PyLong_FromUnsignedLong(rule);
}

static PyObject *answers_of(const GramRuleTables *tables, size_t decision) {
    PyObject *answers = Py_BuildValue("[N]", rule_or_none(tables->decisions_at_end[decision]));
    for (size_t row = 0; answers && row < tables->class_count; row++) {
        if (!append_new(answers, rule_or_none(tables->decisions[row * tables->decision_count + decision])))
            Py_CLEAR(answers);
    }
    return answers;
}

static PyObject *decisions(const GramRuleTables *tables) {
    PyObject *all = PyList_New(0);
    for (size_t decision = 0; all && decision < tables->decision_count; decision++) {
        if (!append_new(all, answers_of(tables, decision)))
            Py_CLEAR(all);
    }
    return all;
}

static PyObject *winners(const GramRuleTables *tables) {
    PyObject *rules = PyList_New(0);
    for (uint32_t state = 0; rules && state < tables->state_count; state++) {
        if (!append_new(rules, rule_or_none(tables->states[state].rule)))
            Py_CLEAR(rules);
    }
    return rules;
}

static PyObject *rule_names(const GramRuleTables *tables) {
    PyObject *names = PyList_New(0);
    for (uint32_t rule = 0; names && rule < tables->rule_count; rule++) {
        if (!append_new(names, PyUnicode_FromString(tables->texts + tables->rules[rule].name)))
            Py_CLEAR(names);
    }
    return names;
}

#define MIXED UINT32_MAX

/* The class of all the code points under a node of the decoder, or MIXED. Equal branches are mostly one. */
static uint32_t class_under(const GramRuleTables *tables, uint32_t node) {
    while (node >= GRAM_FIRST_BRANCH) {
        const uint16_t *children = tables->branches + ((size_t)(node - GRAM_FIRST_BRANCH) * GRAM_BRANCH_SIZE);
        if (memcmp(children, children + 1, (GRAM_BRANCH_SIZE - 1) * sizeof *children) != 0)
            return MIXED;
        node = *children;
    }
    return node;
}

/* The class of `code`. Sets `last` to the end of a block of code points that have the same. */
static uint32_t class_of(const GramLanguage *language, uint32_t code, uint32_t *last) {
    const GramRuleTables *tables = &language->rules;
    if (language->encoding == GRAM_ENCODING_BYTES) {
        *last = code <= UINT8_MAX ? code : GRAM_MAX_CODE_POINT;
        return code <= UINT8_MAX ? tables->leads[code] : GRAM_DEAD_CLASS;
    }
    uint8_t bytes[4] = {0};
    uint32_t length = gram_write_utf8(code, bytes), node = tables->leads[bytes[0]], read = 1;
    for (; read < length && class_under(tables, node) == MIXED; read++)
        node = tables->branches[((node - GRAM_FIRST_BRANCH) * GRAM_BRANCH_SIZE) + (bytes[read] % GRAM_BRANCH_SIZE)];
    *last = code | ((1U << 6 * (length - read)) - 1);
    *last = *last < GRAM_MAX_CODE_POINT ? *last : GRAM_MAX_CODE_POINT;
    return class_under(tables, node);
}

static PyObject *class_spans(const GramLanguage *language) {
    PyObject *spans = PyList_New(0);
    for (uint32_t first = 0, last = 0, further; spans && first <= GRAM_MAX_CODE_POINT; first = last + 1) {
        uint32_t class_number = class_of(language, first, &last);
        while (last < GRAM_MAX_CODE_POINT && class_of(language, last + 1, &further) == class_number)
            last = further;
        if (class_number != GRAM_DEAD_CLASS && !append_new(spans, Py_BuildValue("III", first, last, class_number)))
            Py_CLEAR(spans);
    }
    return spans;
}

PyObject *tables_automaton(PyObject *self, PyObject *Py_UNUSED(unused)) {
    const GramRuleTables *tables = &((Tables *)self)->language->rules;
    Py_ssize_t size = (Py_ssize_t)(sizeof *tables->next * tables->class_count * tables->state_count);
    PyObject *parts[] = {
        start_states(tables),
        winners(tables),
        rule_names(tables),
        class_spans(((Tables *)self)->language),
        PyBytes_FromStringAndSize((const char *)tables->next, size),
        decisions(tables),
    };
    return tuple_of(parts, COUNT_OF(parts));
}

static PyObject *situations_by_mode(const GramRuleTables *tables) {
    PyObject *modes = PyDict_New();
    size_t count = tables->situation_count / tables->mode_count;
    for (size_t mode = 0; modes && mode < tables->mode_count; mode++) {
        PyObject *situations = PyList_New(0);
        for (size_t i = 0; situations && i < count; i++) {
            if (!append_new(situations, states_of(tables, tables->situations[(mode * count) + i])))
                Py_CLEAR(situations);
        }
        if (!situations || PyDict_SetItemString(modes, tables->texts + tables->modes[mode].name, situations) != 0)
            Py_CLEAR(modes);
        Py_XDECREF(situations);
    }
    return modes;
}

static PyObject *last_token_classes(const GramContextTables *context) {
    PyObject *classes = PyList_New(0);
    for (uint32_t last = 0; classes && context->classes && last < context->last_count; last++) {
        if (!append_new(classes, PyLong_FromUnsignedLong(context->classes[last])))
            Py_CLEAR(classes);
    }
    return classes;
}

static PyObject *marks_and_suffixes(const GramRuleTables *tables) {
    PyObject *all = PyList_New(0);
    for (const GramRule *rule = tables->rules; all && rule < tables->rules + tables->rule_count; rule++) {
        if (!append_new(all, Py_BuildValue("IN", rule->mark, states_of(tables, rule->suffix))))
            Py_CLEAR(all);
    }
    return all;
}

PyObject *tables_starts(PyObject *self, PyObject *Py_UNUSED(unused)) {
    const GramLanguage *language = ((Tables *)self)->language;
    const GramRuleTables *tables = &language->rules;
    if (tables->rule_count == 0)
        return PyErr_Format(PyExc_ValueError, "the language has no automaton");
    PyObject *parts[] = {
        situations_by_mode(tables),
        last_token_classes(&language->context),
        PyLong_FromUnsignedLong(language->context.first_keyword),
        PyLong_FromUnsignedLong(language->context.first_symbol),
        marks_and_suffixes(tables),
        states_of(tables, tables->string_suffix),
    };
    return tuple_of(parts, COUNT_OF(parts));
}
