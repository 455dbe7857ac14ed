/* Tables.automaton: the automaton of the rules as plain values, for drawing it. */
#include "binding.h"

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
    for (uint32_t state = 0; rules && state < tables->character_state_count; state++) {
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

PyObject *tables_automaton(PyObject *self, PyObject *Py_UNUSED(unused)) {
    const GramRuleTables *tables = &((Tables *)self)->language->rules;
    Py_ssize_t size = (Py_ssize_t)(sizeof *tables->next * tables->class_count * tables->state_count);
    PyObject *parts[] = {
        start_states(tables),
        winners(tables),
        rule_names(tables),
        PyBytes_FromStringAndSize((const char *)tables->byte_classes, sizeof tables->byte_classes),
        PyBytes_FromStringAndSize((const char *)tables->next, size),
    };
    return tuple_of(parts, COUNT_OF(parts));
}
