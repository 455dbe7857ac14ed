/* Stream: a GramStream with a buffer that grows. Each feed gives a Tokens with a copy of the text that is settled. */
#include "binding.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    PyObject ob_base;
    Tables *tables;
    PyObject *context;
    enum { STREAM_IDLE, STREAM_BUSY, STREAM_FAILED } state;
    Lexing lexing;
    GramLocation settled; /* The end of the text that has been handed out. */
    size_t held;          /* The bytes after that. */
    char *buffer;
    size_t capacity;
    ReportList unwritten; /* By write_json, since tokens that are still to come go first. */
    GramStream stream;
} Stream;

PyObject *tables_stream(PyObject *self, PyObject *context) {
    Stream *stream = (Stream *)PyType_GenericAlloc(binding.stream_type, 0);
    if (!stream)
        return NULL;
    stream->tables = (Tables *)Py_NewRef(self);
    stream->context = Py_NewRef(context);
    stream->settled = gram_first_location();
    gram_stream_init(&stream->stream, stream->tables->language, NULL, 0, lexing_sink(&stream->lexing));
    gram_lexer_set_context(&stream->stream.lexer, &stream->lexing);
    return (PyObject *)stream;
}

/* Any cycle through a stream has a mutable member that can break it. */
static int stream_traverse(Stream *stream, visitproc visit, void *arg) {
    Py_VISIT((PyObject *)stream->tables);
    Py_VISIT(stream->context);
    Py_VISIT(binding.stream_type);
    return 0;
}

static void stream_dealloc(Stream *stream) {
    PyObject_GC_UnTrack(stream);
    free(stream->buffer);
    free(stream->unwritten.items);
    Py_DECREF(stream->tables);
    Py_DECREF(stream->context);
    PyObject_GC_Del(stream);
    Py_DECREF(binding.stream_type);
}

static bool is_idle(const Stream *stream) {
    if (stream->state == STREAM_BUSY)
        PyErr_SetString(PyExc_RuntimeError, "the stream is in use, by another thread or around this callback");
    else if (stream->state == STREAM_FAILED)
        PyErr_SetString(PyExc_RuntimeError, "the stream has lost tokens to an exception, and cannot go on");
    return stream->state == STREAM_IDLE;
}

static void begin_lexing(Stream *stream) {
    stream->state = STREAM_BUSY;
    stream->lexing = lexing_of(stream->tables, stream->context, stream->held);
    stream->lexing.stream = &stream->stream;
}

/* Hands out the text up to where the lexer stands. */
static bool settle(Stream *stream, Tokens *tokens) {
    GramLocation start = stream->settled;
    uint64_t buffer_start = gram_stream_point(&stream->stream, &(GramToken){0}).offset;
    size_t skipped = (size_t)(start.offset - buffer_start);
    size_t length = (size_t)(gram_stream_point(&stream->stream, NULL).offset - start.offset);
    const char *text = stream->buffer ? stream->buffer + skipped : "";
    if (!tokens_set_source(tokens, PyBytes_FromStringAndSize(text, (Py_ssize_t)length)))
        return false;
    tokens->excerpt.start = start;
    tokens->excerpt.first_start = (uint32_t)skipped;
    tokens->end = stream->settled = gram_locate(stream->tables->language, start, text, stream->held, length);
    stream->held = stream->stream.lexer.phase == GRAM_PHASE_DONE ? 0 : stream->held - length;
    return true;
}

static PyObject *take_tokens(Stream *stream, size_t fed) {
    begin_lexing(stream);
    Tokens *tokens = tokens_new(stream->tables);
    if (tokens && !(tokens_scan(tokens, &stream->lexing, &stream->stream.lexer, fed) && settle(stream, tokens)))
        Py_CLEAR(tokens);
    stream->state = tokens ? STREAM_IDLE : STREAM_FAILED;
    return (PyObject *)tokens;
}

static GramStatus make_room(Stream *stream, size_t length) {
    void *room;
    size_t size;
    if (gram_stream_room(&stream->stream, &room, &size) == GRAM_STREAM_CLOSED)
        return GRAM_STREAM_CLOSED;
    if (length <= size)
        return GRAM_OK;
    size_t filled = stream->capacity - size;
    if (length > GRAM_MAX_SOURCE_LENGTH - filled)
        return length > GRAM_MAX_SOURCE_LENGTH ? GRAM_SOURCE_TOO_LARGE : GRAM_TOKEN_TOO_LONG;
    size_t capacity = (size_t)Py_MIN(2 * (uint64_t)filled + length + 1024, GRAM_MAX_SOURCE_LENGTH);
    char *buffer = malloc(capacity);
    if (!buffer)
        return GRAM_OUT_OF_MEMORY;
    gram_stream_move(&stream->stream, buffer, capacity);
    free(stream->buffer);
    stream->buffer = buffer;
    stream->capacity = capacity;
    return GRAM_OK;
}

static PyObject *stream_feed(PyObject *self, PyObject *argument) {
    Stream *stream = (Stream *)self;
    Py_buffer data;
    if (PyObject_GetBuffer(argument, &data, PyBUF_SIMPLE) < 0)
        return NULL;
    size_t taken = 0;
    GramStatus status = is_idle(stream) ? make_room(stream, (size_t)data.len) : GRAM_CANCELLED;
    if (status == GRAM_OK)
        status = gram_stream_feed(&stream->stream, data.buf, (size_t)data.len, &taken);
    PyBuffer_Release(&data);
    if (status != GRAM_OK)
        return PyErr_Occurred() ? NULL : raise_status(status);
    stream->held += taken;
    return take_tokens(stream, taken);
}

static PyObject *stream_close(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    Stream *stream = (Stream *)self;
    if (!is_idle(stream))
        return NULL;
    gram_stream_close(&stream->stream);
    return take_tokens(stream, stream->held);
}

static PyObject *stream_verdict(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    Stream *stream = (Stream *)self;
    if (!is_idle(stream))
        return NULL;
    begin_lexing(stream);
    GramVerdict verdict = gram_stream_verdict(&stream->stream);
    stream->state = STREAM_IDLE;
    return lexing_succeeded(&stream->lexing) ? PyLong_FromLong(verdict) : NULL;
}

static PyObject *stream_save(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const Stream *stream = (Stream *)self;
    char state[GRAM_MAX_STATE_SIZE];
    size_t size;
    if (!is_idle(stream))
        return NULL;
    if (gram_lexer_save(&stream->stream.lexer, state, sizeof state, &size) != GRAM_OK)
        return Py_NewRef(Py_None);
    return PyBytes_FromStringAndSize(state, (Py_ssize_t)size);
}

static PyObject *stream_restore(PyObject *self, PyObject *arguments) {
    Stream *stream = (Stream *)self;
    const char *state;
    Py_ssize_t size;
    unsigned long long at[6];
    if (!PyArg_ParseTuple(arguments, "y#(KKKKKK)", &state, &size, at, at + 1, at + 2, at + 3, at + 4, at + 5) ||
        !is_idle(stream))
        return NULL;
    GramStatus status = gram_stream_restore(&stream->stream, state, (size_t)size, (GramPoint){at[0], at[1], at[2]});
    if (status != GRAM_OK)
        return raise_status(status);
    stream->settled = (GramLocation){at[0], at[1], at[2], at[3], at[4], at[5]};
    stream->held = 0;
    return Py_NewRef(Py_None);
}

static PyObject *stream_write_json(PyObject *self, PyObject *arguments) {
    Stream *stream = (Stream *)self;
    const Tokens *tokens;
    PyObject *write;
    if (!PyArg_ParseTuple(arguments, "O!O", binding.tokens_type, &tokens, &write) || !is_idle(stream))
        return NULL;
    ReportList *queue = &stream->unwritten;
    for (size_t i = 0; i < tokens->reports.count; i++) {
        if (!append_report(queue, tokens->reports.items[i]))
            return PyErr_NoMemory();
    }
    size_t written = queue->count;
    stream->state = STREAM_BUSY;
    JsonResult result = write_json_part(&tokens->excerpt, queue->items, &written, write_bytes, write);
    stream->state = STREAM_IDLE;
    queue->count -= written;
    if (written > 0)
        memmove(queue->items, queue->items + written, queue->count * sizeof *queue->items);
    return json_answer(result);
}

static PyObject *stream_location(Stream *stream, void *Py_UNUSED(closure)) {
    return location_new(stream->settled);
}

static PyGetSetDef attributes[] = {
    {"location", (getter)stream_location, NULL, "The end of the text that has been handed out.", NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"feed", stream_feed, METH_O, "Gives the tokens that these bytes settle."},
    {"close", stream_close, METH_NOARGS, "Gives the rest."},
    {"verdict", stream_verdict, METH_NOARGS, "A GramVerdict."},
    {"save", stream_save, METH_NOARGS, "The state at `location`, or None."},
    {"restore", stream_restore, METH_VARARGS, "Starts anew from a state, at a location."},
    {"write_json", stream_write_json, METH_VARARGS, "Writes the JSON form of a feed's tokens."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The C lexer's side of gram.Stream."},
    {Py_tp_getset, attributes},
    {Py_tp_methods, methods},
    SLOT(Py_tp_traverse, stream_traverse),
    SLOT(Py_tp_dealloc, stream_dealloc),
    {0},
};

PyType_Spec stream_spec = {"gram._native.Stream", sizeof(Stream), 0, SEALED_TYPE | Py_TPFLAGS_HAVE_GC, slots};
