/* Passes over a source of any size that keep nothing of it: for the command line. */
#include "binding.h"

enum { BATCH = 2048 };

/* Reads the arguments (source, other). The caller releases `source`. */
static bool parse(const Tables *tables, PyObject *arguments, Py_buffer *source, PyObject **other) {
    if (PyTuple_Size(tables->callbacks) > 0) {
        PyErr_SetString(PyExc_ValueError, "tables with callbacks cannot make this pass");
        return false;
    }
    return PyArg_ParseTuple(arguments, "y*O", source, other);
}

/* Calls `function` with `argument`, which may be NULL after a failure, and takes that over. */
static bool hand_over(PyObject *function, PyObject *argument) {
    PyObject *result = argument ? PyObject_CallFunctionObjArgs(function, argument, NULL) : NULL;
    Py_XDECREF(argument);
    Py_XDECREF(result);
    return result && PyErr_CheckSignals() == 0;
}

PyObject *tables_batches(PyObject *self, PyObject *arguments) {
    const Tables *tables = (Tables *)self;
    Py_buffer source;
    PyObject *consume;
    if (!parse(tables, arguments, &source, &consume))
        return NULL;
    GramLexer lexer;
    GramToken tokens[BATCH];
    size_t count;
    bool ok = true;
    gram_lexer_init(&lexer, tables->language, source.buf, (size_t)source.len, gram_diag_null_sink());
    while (ok && (count = gram_lexer_scan(&lexer, tokens, BATCH)) > 0) {
        PyObject *records = PyList_New(0);
        if (records && !append_token_records(records, tables->kinds, &lexer, tokens, count))
            Py_CLEAR(records);
        ok = hand_over(consume, records);
    }
    PyBuffer_Release(&source);
    return ok ? Py_NewRef(Py_None) : NULL;
}

typedef struct {
    PyObject *first; /* NULL after a failure. */
    size_t limit, total, errors;
} Survey;

/* Errors have a quota of their own, so that no number of warnings can hide them. */
static void tally(const GramDiagnostic *diagnostic, void *context) {
    Survey *survey = context;
    bool is_error = diagnostic->severity >= GRAM_SEV_ERROR;
    size_t like_it = is_error ? survey->errors : survey->total - survey->errors;
    Report report = report_of(diagnostic);
    survey->total++;
    survey->errors += is_error;
    if (like_it < survey->limit && survey->first && !append_new(survey->first, diagnostic_record(&report)))
        Py_CLEAR(survey->first);
}

PyObject *tables_survey(PyObject *self, PyObject *arguments) {
    const Tables *tables = (Tables *)self;
    Py_buffer source;
    PyObject *limit;
    if (!parse(tables, arguments, &source, &limit))
        return NULL;
    Survey survey = {.limit = PyLong_AsSize_t(limit)};
    survey.first = PyErr_Occurred() ? NULL : PyList_New(0);
    GramLexer lexer;
    GramToken tokens[BATCH];
    gram_lexer_init(&lexer, tables->language, source.buf, (size_t)source.len, gram_diag_callback_sink(tally, &survey));
    while (survey.first && gram_lexer_scan(&lexer, tokens, BATCH) > 0) {
        if (survey.first && PyErr_CheckSignals() < 0)
            Py_CLEAR(survey.first);
    }
    PyBuffer_Release(&source);
    if (!survey.first)
        return NULL;
    return Py_BuildValue("Nnn", survey.first, (Py_ssize_t)survey.total, (Py_ssize_t)survey.errors);
}

bool write_bytes(const char *bytes, size_t length, void *write) {
    return hand_over(write, PyBytes_FromStringAndSize(bytes, (Py_ssize_t)length));
}

PyObject *json_answer(JsonResult result) {
    if (result == JSON_NO_MEMORY)
        return PyErr_NoMemory();
    return result == JSON_OUTPUT_FAILED ? NULL : PyBool_FromLong(result == JSON_HAS_ERRORS);
}

PyObject *tables_write_json(PyObject *self, PyObject *arguments) {
    const Tables *tables = (Tables *)self;
    Py_buffer source;
    PyObject *write;
    if (!parse(tables, arguments, &source, &write))
        return NULL;
    JsonResult result = write_json(tables->language, source.buf, (size_t)source.len, write_bytes, write);
    PyBuffer_Release(&source);
    return json_answer(result);
}
