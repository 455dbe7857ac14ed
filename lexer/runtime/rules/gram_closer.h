/* Where the match of a rule with `until` ends (11.4, 11.5, 14.2). Nothing here changes a lexer. */
#ifndef GRAM_CLOSER_H
#define GRAM_CLOSER_H

#include "gram_reader.h"

typedef struct {
    const uint8_t *start, *end;
} GramSpan;

static inline size_t gram_span_length(GramSpan span) {
    return (size_t)(span.end - span.start);
}

/* What the rule's named group matched, such as the ## of r##". Empty if it has none. */
GramSpan gram_fence_of(const GramLanguage *language, const GramRule *rule, GramSpan opener);

/* Each of these gives the first closer, which is `until` with `fence` put in; or NULLs if there is none. A closer that
 * must fill its line is given from that line's start. The fence has GRAM_MAX_FENCE bytes at most. */

GramSpan gram_find_closer(GramReader *reader, const GramRule *rule, GramSpan fence, GramSpan opener);
GramSpan gram_find_waiting_closer(const GramLexer *lexer, GramReader *reader); /* Of the first here-document. */

#endif
