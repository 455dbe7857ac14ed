/* A trace function sees each instruction, since one line may hold a whole chain of comparisons. It counts where each
 * jump lands, in the program's own counters, which both engines already read. As in AFL++'s classic map, two branches
 * now and then share one. */
#include "embedded_python.h"

#include "python_coverage.h"

#include "feedback.h"

enum { ENTRY = -1, NO_JUMP = -2, RAISE = -3 };

static bool is_jump[256];
static Counters counters;
static PyObject *trace_opcodes; /* The name of a frame's switch. */

/* The function that is running. */
static struct {
    PyObject *bytecode;
    uint32_t hash;
    int jump; /* The offset of the instruction before this one, if that may have jumped. */
} current;

static void count_hash(uint32_t hash) {
    uint8_t *counter = &counters.counters[((uint64_t)hash * counters.count) >> 32];
    *counter += *counter < UINT8_MAX;
}

static void count(int from, int to) {
    count_hash(((current.hash + (uint32_t)from) * 0x9E3779B1U + (uint32_t)to) * 0x85EBCA6BU);
}

/* The hash comes from the name and the line, so that every process of a campaign agrees on it. */
static int enter(PyFrameObject *frame) {
    PyCodeObject *code = PyFrame_GetCode(frame);
    current.hash = (uint32_t)PyObject_Hash(code->co_name) + (uint32_t)code->co_firstlineno * 0x10001U;
    Py_XSETREF(current.bytecode, PyCode_GetCode(code));
    Py_DECREF(code);
    return current.bytecode ? 0 : -1;
}

static int trace(PyObject *unused, PyFrameObject *frame, int event, PyObject *argument) {
    (void)unused;
    (void)argument;
    if (event == PyTrace_LINE)
        return 0;
    if (event == PyTrace_RETURN) {
        Py_CLEAR(current.bytecode); /* The next event finds out who goes on. */
        current.jump = NO_JUMP;
        return 0;
    }
    if ((event == PyTrace_CALL || !current.bytecode) && enter(frame) != 0)
        return -1;
    if (event == PyTrace_CALL) {
        current.jump = ENTRY;
        return PyObject_SetAttr((PyObject *)frame, trace_opcodes, Py_True);
    }
    int offset = PyFrame_GetLasti(frame);
    if (event == PyTrace_EXCEPTION || current.jump != NO_JUMP)
        count(event == PyTrace_EXCEPTION ? RAISE : current.jump, offset);
    bool may_jump = offset >= 0 && is_jump[(uint8_t)PyBytes_AS_STRING(current.bytecode)[offset]];
    current.jump = may_jump ? offset : NO_JUMP;
    return 0;
}

static PyObject *set_tracing(PyObject *module, PyObject *on) {
    (void)module;
    Py_CLEAR(current.bytecode);
    current.jump = NO_JUMP;
    PyEval_SetTrace(on == Py_True ? trace : NULL, NULL);
    Py_RETURN_NONE;
}

/* What a `server:` says of its own branches goes into the same counters. */
static PyObject *count_features(PyObject *module, PyObject *arguments) {
    (void)module;
    unsigned server;
    PyObject *features;
    if (!PyArg_ParseTuple(arguments, "IS", &server, &features))
        return NULL;
    for (Py_ssize_t at = 0; at + 4 <= PyBytes_GET_SIZE(features); at += 4) {
        uint32_t feature;
        memcpy(&feature, PyBytes_AS_STRING(features) + at, sizeof feature);
        count_hash((feature + server) * 0x9E3779B1U);
    }
    Py_RETURN_NONE;
}

static bool learn_jumps(void) {
    PyObject *jumps = python_attribute("opcode", "hasjrel");
    for (Py_ssize_t i = 0; jumps && i < PyList_GET_SIZE(jumps); i++) {
        size_t opcode = PyLong_AsSize_t(PyList_GET_ITEM(jumps, i));
        if (opcode < sizeof is_jump) /* The others exist only inside the compiler. */
            is_jump[opcode] = true;
    }
    /* Python 3.11 reports a long jump at its prefix. */
    PyObject *prefix = jumps ? python_attribute("opcode", "EXTENDED_ARG") : NULL;
    if (prefix)
        is_jump[(uint8_t)PyLong_AsSize_t(prefix)] = true;
    return prefix;
}

static bool replace_method(PyObject *guidance, PyMethodDef *definition) {
    PyObject *function = PyCFunction_New(definition, NULL);
    return function && PyObject_SetAttrString(guidance, definition->ml_name, function) == 0;
}

bool python_coverage_start(void) {
    static PyMethodDef tracing = {"set_tracing", set_tracing, METH_O, NULL};
    static PyMethodDef counting = {"count_features", count_features, METH_VARARGS, NULL};
    counters = feedback_counters(0);
    trace_opcodes = PyUnicode_InternFromString("f_trace_opcodes");
    PyObject *guidance = python_attribute("gram.conformance.adapters.adapter", "Guidance");
    return guidance && trace_opcodes && learn_jumps() && replace_method(guidance, &tracing) &&
           replace_method(guidance, &counting) && PyObject_SetAttrString(guidance, "is_wanted", Py_True) == 0;
}
