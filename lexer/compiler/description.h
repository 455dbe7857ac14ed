/* Builds a language from its flat description, for callers that cannot fill a GramLanguageSpec: the Python binding
 * and the fuzzing harnesses.
 *
 * A description is a sequence of words, each ended by a NUL, that spell one table:
 *
 *     table   any number of (key, value), then an empty word
 *     value   one word for a text, a choice, a decimal integer or a bool (0 or 1); a table; or a list
 *     list    the number of items, then the items; an item of a map or a list of pairs is two values
 *
 * The keys are the names in gram_options.h. A key that is left out is zero.
 */
#ifndef GRAM_DESCRIPTION_H
#define GRAM_DESCRIPTION_H

#include "gram_builder.h"

/* As gram_language_build. `callback`, which may be NULL, is bound to every rule that names one. Any bytes are safe:
 * those that are no description are refused. */
const GramLanguage *gram_language_from_description(const void *bytes, size_t length, GramCallback callback,
                                                   GramBuildError *error);

#endif
