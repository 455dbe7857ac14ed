/* Tables.automaton: the automaton of the rules as plain values, for drawing it. */
#include "binding.h"

#include "gram_rule_scan.h"

static PyObject *start_states(const GramRuleTables *tables) {
    PyObject *starts = PyDict_New();
    for (uint32_t mode = 0; starts && mode < tables->mode_count; mode++) {
        PyObject *start = PyLong_FromUnsignedLong(tables->modes[mode].start);
        if (!start || PyDict_SetItemString(starts, tables->texts + tables->modes[mode].name, start) < 0)
            Py_CLEAR(starts);
        Py_XDECREF(start);
    }
    return starts;
}

static PyObject *winners(const GramRuleTables *tables) {
    PyObject *rules = PyList_New(0);
    for (uint32_t state = 0; rules && state < tables->state_count; state++) {
        uint32_t rule = tables->states[state].rule;
        if (!append_new(rules, rule == GRAM_RULE_NONE ? Py_NewRef(Py_None) : PyLong_FromUnsignedLong(rule)))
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

static uint32_t class_of(const GramRuleTables *tables, uint32_t code) {
    uint8_t bytes[4];
    size_t at = 0;
    return gram_read_class(tables, bytes, gram_write_utf8(code, bytes), &at);
}

static PyObject *class_spans(const GramRuleTables *tables) {
    PyObject *spans = PyList_New(0);
    for (uint32_t first = 0, last = 0; spans && first <= GRAM_MAX_CODE_POINT; first = ++last) {
        uint32_t class_number = class_of(tables, first);
        while (last < GRAM_MAX_CODE_POINT && class_of(tables, last + 1) == class_number)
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
        class_spans(tables),
        PyBytes_FromStringAndSize((const char *)tables->next, size),
    };
    return tuple_of(parts, COUNT_OF(parts));
}
