/* Streams the JSON form of a source's tokens and diagnostics, in memory that does not grow with their number. */
#ifndef GRAM_JSON_WRITER_H
#define GRAM_JSON_WRITER_H

#include "excerpt.h"

/* Takes the next piece of output. Returns false to end the writing. */
typedef bool (*JsonOutput)(const char *bytes, size_t length, void *context);

typedef enum { JSON_CLEAN, JSON_HAS_ERRORS, JSON_OUTPUT_FAILED, JSON_NO_MEMORY } JsonResult;

/* The language must have no callback bound, since the source is lexed twice. */
JsonResult write_json(const GramLanguage *language, const void *source, size_t length, JsonOutput output,
                      void *context);

/* Writes one part of a stream, with as many of the `*count` reports as go before any later token. Sets `*count` to
 * their number. */
JsonResult write_json_part(const Excerpt *part, const Report *reports, size_t *count, JsonOutput output, void *context);

enum { NUMBER_TEXT_SIZE = 32 };

/* Spells a number's literal (6.13, 6.14) with no terminator, and returns its end. */
char *spell_number(char *at, const GramNumber *number);

#endif
