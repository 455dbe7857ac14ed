/* Location: a place in characters and UTF-16 units. They are counted when first asked for, once for all of a text. */
#include "binding.h"

#include "gram_utf8.h"

#include <stdlib.h>

enum { LANDMARK_SPACING = 128, LONGEST_TRAIL = 3 };

static PyStructSequence_Field location_fields[] = {
    {"offset", "In bytes."},
    {"line", "Counts from 1."},
    {"column", "Counts code points from 0."},
    {"character", "The index into the text as a str."},
    {"utf16_offset", "The index into the text as JavaScript holds it."},
    {"utf16_column", "Counts UTF-16 units from 0, as the Language Server Protocol does."},
    {0},
};

PyStructSequence_Desc location_description = {"gram._native.Location", "A place in a text, in several units.",
                                              location_fields, COUNT_OF(location_fields) - 1};

PyObject *location_new(GramLocation location) {
    uint64_t fields[] = {location.offset,    location.line,         location.column,
                         location.character, location.utf16_offset, location.utf16_column};
    PyObject *result = PyStructSequence_New(binding.location_type);
    for (size_t i = 0; result && i < COUNT_OF(fields); i++) {
        PyObject *field = PyLong_FromUnsignedLongLong(fields[i]);
        if (field)
            PyStructSequence_SetItem(result, (Py_ssize_t)i, field);
        else
            Py_CLEAR(result);
    }
    return result;
}

static GramLocation locate_from(const Excerpt *excerpt, GramLocation from, size_t count) {
    size_t skipped = (size_t)(from.offset - excerpt->start.offset);
    return gram_locate(excerpt->language, from, excerpt->text + skipped, excerpt->length - skipped, count - skipped);
}

/* A landmark is the location of every LANDMARK_SPACING bytes, or of the start of the unit that stands there. */
static GramLocation *set_landmarks(const Excerpt *excerpt) {
    const uint8_t *text = (const uint8_t *)excerpt->text;
    GramLocation *landmarks = malloc((excerpt->length / LANDMARK_SPACING + 1) * sizeof *landmarks);
    if (!landmarks)
        return NULL;
    landmarks[0] = excerpt->start;
    for (size_t i = 1, count = LANDMARK_SPACING; count <= excerpt->length; i++, count += LANDMARK_SPACING) {
        size_t back = 0;
        while (back <= LONGEST_TRAIL && gram_is_trail_byte(text[count - back])) /* Bytes end with a NUL. */
            back++;
        landmarks[i] = locate_from(excerpt, landmarks[i - 1], count - (back > LONGEST_TRAIL ? 0 : back));
    }
    return landmarks;
}

bool locate_in_tokens(Tokens *tokens, size_t count, GramLocation *location) {
    const Excerpt *excerpt = &tokens->excerpt;
    if (count == excerpt->length && tokens->end.line != 0) { /* Only what follows tells a CR here from a CRLF. */
        *location = tokens->end;
        return true;
    }
    if (!tokens->landmarks && !(tokens->landmarks = set_landmarks(excerpt))) {
        PyErr_NoMemory();
        return false;
    }
    *location = locate_from(excerpt, tokens->landmarks[count / LANDMARK_SPACING], count);
    return true;
}
