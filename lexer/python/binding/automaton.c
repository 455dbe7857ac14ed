/* Tables.automaton: the automaton of the rules as plain values, for drawing it. */
#include "binding.h"

#include "gram_rule_scan.h"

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
        const uint16_t *row = tables->start_states + ((size_t)*start * GRAM_BEFORE_COUNT);
        PyObject *key = ++cases == 1 ? PyUnicode_FromString(name) : PyUnicode_FromFormat("%s, case %zu", name, cases);
        PyObject *states = Py_BuildValue("HHHHH", row[GRAM_BEFORE_OTHER], row[GRAM_BEFORE_WORD], row[GRAM_BEFORE_LF],
                                         row[GRAM_BEFORE_CR], row[GRAM_BEFORE_NOTHING]);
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

static uint32_t class_of(const GramLanguage *language, uint32_t code) {
    const GramRuleTables *tables = &language->rules;
    if (language->encoding == GRAM_ENCODING_BYTES)
        return code <= UINT8_MAX ? tables->leads[code] : GRAM_DEAD_CLASS;
    uint8_t bytes[4];
    size_t at = 0;
    return gram_read_class(tables, bytes, gram_write_utf8(code, bytes), &at);
}

static PyObject *class_spans(const GramLanguage *language) {
    PyObject *spans = PyList_New(0);
    for (uint32_t first = 0, last = 0; spans && first <= GRAM_MAX_CODE_POINT; first = ++last) {
        uint32_t class_number = class_of(language, first);
        while (last < GRAM_MAX_CODE_POINT && class_of(language, last + 1) == class_number)
            last++;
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
