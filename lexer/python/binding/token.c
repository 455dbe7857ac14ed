/* Token and Diagnostic: what a Tokens sequence hands out. */
#include "binding.h"

#include <stdlib.h>
#include <string.h>
#include <structmember.h>

typedef struct {
    PyObject ob_base;
    Tokens *tokens;
    Py_ssize_t index;
    GramToken fields; /* Its `start` counts in the text of `tokens`. */
    GramPoint point;
} Token;

PyObject *token_new(Tokens *tokens, Py_ssize_t index) {
    Token *token = PyObject_New(Token, binding.token_type);
    if (token) {
        token->tokens = (Tokens *)Py_NewRef((PyObject *)tokens);
        token->index = index;
        token->fields = excerpt_token(&tokens->excerpt, (size_t)index, &token->point);
    }
    return (PyObject *)token;
}

static void token_dealloc(Token *token) {
    Py_DECREF(token->tokens);
    PyObject_Free(token);
    Py_DECREF(binding.token_type);
}

static const char *text_of(const Token *token) {
    return token->tokens->excerpt.text + token->fields.start;
}

static PyObject *token_kind(Token *token, void *Py_UNUSED(closure)) {
    return Py_XNewRef(PyTuple_GetItem(token->tokens->kinds, token->fields.kind));
}

static PyObject *token_text(Token *token, void *Py_UNUSED(closure)) {
    return PyUnicode_DecodeUTF8(text_of(token), token->fields.length, "replace");
}

static PyObject *token_end(Token *token, void *Py_UNUSED(closure)) {
    return PyLong_FromUnsignedLongLong(token->point.offset + token->fields.length);
}

static PyObject *location_at(Token *token, size_t count) {
    GramLocation location;
    return locate_in_tokens(token->tokens, token->fields.start + count, &location) ? location_new(location) : NULL;
}

static PyObject *token_location(Token *token, void *Py_UNUSED(closure)) {
    return location_at(token, 0);
}

static PyObject *token_end_location(Token *token, void *Py_UNUSED(closure)) {
    return location_at(token, token->fields.length);
}

/* `name` is that of a Location's field. */
static PyObject *token_end_field(Token *token, void *name) {
    PyObject *location = token_end_location(token, NULL);
    PyObject *field = location ? PyObject_GetAttrString(location, name) : NULL;
    Py_XDECREF(location);
    return field;
}

static PyObject *number_value(const char *spelling, uint32_t flags) {
    if (!(flags & GRAM_FLAG_FLOAT))
        return PyLong_FromString(spelling, NULL, 10);
    uint64_t bits = strtoull(spelling, NULL, 16);
    double real;
    memcpy(&real, &bits, sizeof real);
    return PyFloat_FromDouble(real);
}

static PyObject *string_value(PyObject *bytes, uint32_t flags) {
    if (!(flags & GRAM_FLAG_BYTES)) {
        PyObject *text = PyUnicode_FromEncodedObject(bytes, "utf-8", "surrogatepass");
        if (text || !PyErr_ExceptionMatches(PyExc_UnicodeDecodeError))
            return text;
        PyErr_Clear();
    }
    return Py_NewRef(bytes);
}

static PyObject *token_literal(Token *token, void *Py_UNUSED(closure)) {
    const Tokens *tokens = token->tokens;
    const GramToken *fields = &token->fields;
    GramLexer lexer;
    excerpt_lexer(&tokens->excerpt, &lexer);
    PyObject *record =
        tokens->literals ? Py_XNewRef(PyTuple_GetItem(tokens->literals, token->index)) : literal_record(&lexer, fields);
    if (!record || !PyBytes_Check(record))
        return record;
    bool is_number =
        fields->flags & GRAM_FLAG_RULE ? fields->flags & GRAM_FLAG_AS_NUMBER : fields->kind == GRAM_TOKEN_NUMBER;
    PyObject *value =
        is_number ? number_value(PyBytes_AsString(record), fields->flags) : string_value(record, fields->flags);
    Py_DECREF(record);
    return value;
}

static PyObject *token_compare(PyObject *left, PyObject *right, int operation) {
    if ((operation != Py_EQ && operation != Py_NE) || !Py_IS_TYPE(right, binding.token_type))
        return Py_NewRef(Py_NotImplemented);
    const Token *one = (Token *)left;
    const Token *other = (Token *)right;
    GramToken fields = one->fields;
    fields.start = other->fields.start;
    bool equal = memcmp(&fields, &other->fields, sizeof fields) == 0 &&
                 memcmp(&one->point, &other->point, sizeof one->point) == 0 &&
                 memcmp(text_of(one), text_of(other), one->fields.length) == 0;
    return PyBool_FromLong(equal == (operation == Py_EQ));
}

static Py_hash_t token_hash(Token *token) {
    return (Py_hash_t)(token->point.offset & INT32_MAX);
}

static PyObject *token_repr(Token *token) {
    PyObject *kind = token_kind(token, NULL);
    PyObject *text = kind ? token_text(token, NULL) : NULL;
    PyObject *shown =
        text ? PyUnicode_FromFormat("<%S %R at %llu:%llu>", kind, text, (unsigned long long)token->point.line,
                                    (unsigned long long)token->point.column)
             : NULL;
    Py_XDECREF(kind);
    Py_XDECREF(text);
    return shown;
}

static PyGetSetDef attributes[] = {
    {"kind", (getter)token_kind, NULL, "The name of the token's kind.", NULL},
    {"text", (getter)token_text, NULL, "The token as the source spells it.", NULL},
    {"literal", (getter)token_literal, NULL, "The value of a number or string, or None.", NULL},
    {"end", (getter)token_end, NULL, "The offset just past the token, in bytes.", NULL},
    {"end_line", (getter)token_end_field, NULL, "The line of `end`.", "line"},
    {"end_column", (getter)token_end_field, NULL, "The column of `end`.", "column"},
    {"location", (getter)token_location, NULL, "The start, also in characters and UTF-16 units.", NULL},
    {"end_location", (getter)token_end_location, NULL, "The end, also in characters and UTF-16 units.", NULL},
    {0},
};

static PyMemberDef members[] = {
    {"kind_id", T_UINT, offsetof(Token, fields.kind), READONLY, "The number of the token's kind."},
    {"flags", T_UINT, offsetof(Token, fields.flags), READONLY, "A sum of gram.Flag."},
    {"start", T_ULONGLONG, offsetof(Token, point.offset), READONLY, "The offset in bytes."},
    {"length", T_UINT, offsetof(Token, fields.length), READONLY, "The length in bytes."},
    {"line", T_ULONGLONG, offsetof(Token, point.line), READONLY, "Counts from 1."},
    {"column", T_ULONGLONG, offsetof(Token, point.column), READONLY, "Counts code points from 0."},
    {"value", T_UINT, offsetof(Token, fields.value), READONLY, "A keyword's id, a symbol's index or a payload."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "One token. Two are equal when their fields and their texts are."},
    {Py_tp_getset, attributes},
    {Py_tp_members, members},
    SLOT(Py_tp_dealloc, token_dealloc),
    SLOT(Py_tp_richcompare, token_compare),
    SLOT(Py_tp_hash, token_hash),
    SLOT(Py_tp_repr, token_repr),
    {0},
};

PyType_Spec token_spec = {"gram._native.Token", sizeof(Token), 0, SEALED_TYPE, slots};

static PyStructSequence_Field diagnostic_fields[] = {
    {"code", "As in 'unclosed-string'."},     {"start", "The offset in bytes."},
    {"length", "The length in bytes."},       {"line", "Counts from 1."},
    {"column", "Counts code points from 0."}, {"severity", "As in 'error'."},
    {"message", "A sentence for the user."},  {0},
};

PyStructSequence_Desc diagnostic_description = {"gram._native.Diagnostic", "A DiagnosticRecord and its message.",
                                                diagnostic_fields, COUNT_OF(diagnostic_fields) - 1};

static PyObject *diagnostic_new(const Report *report) {
    PyObject *record = diagnostic_record(report);
    PyObject *result = record ? PyStructSequence_New(binding.diagnostic_type) : NULL;
    if (result) {
        Py_ssize_t size = PyTuple_Size(record);
        for (Py_ssize_t i = 0; i < size; i++) {
            PyStructSequence_SetItem(result, i, Py_NewRef(PyTuple_GetItem(record, i)));
        }
        PyStructSequence_SetItem(result, size, Py_NewRef(binding.messages[report->code]));
    }
    Py_XDECREF(record);
    return result;
}

PyObject *diagnostics_new(const ReportList *reports) {
    PyObject *all = PyTuple_New((Py_ssize_t)reports->count);
    for (size_t i = 0; all && i < reports->count; i++) {
        PyObject *diagnostic = diagnostic_new(&reports->items[i]);
        if (!diagnostic || PyTuple_SetItem(all, (Py_ssize_t)i, diagnostic) < 0)
            Py_CLEAR(all);
    }
    return all;
}
