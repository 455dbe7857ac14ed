/* The part of the source that a lexer may see. Internal to the lexer. */
#ifndef GRAM_WINDOW_H
#define GRAM_WINDOW_H

#include "gram_reader.h"

/* Whether what `reader` has read is not enough to decide the step. */
static inline bool gram_must_wait(const GramLexer *lexer, const GramReader *reader) {
    return reader->hit_end && lexer->window.is_open;
}

/* Pauses before the step that `reader` was for. */
void gram_pause(GramLexer *lexer, const GramReader *reader);

/* Lets the lexer see its source up to `limit`. */
void gram_set_window(GramLexer *lexer, uint32_t limit, bool is_open);

/* Tells a lexer that its text has been copied to `source`. */
void gram_move_text(GramLexer *lexer, const uint8_t *source);

/* Tells a lexer that has paused that its text is now `count` bytes nearer the start of its source. It must be done
 * with the bytes that this drops, which must still be there. */
void gram_drop_text(GramLexer *lexer, uint32_t count);

/* Whether a diagnostic that the lexer is reporting should span an opener that is no longer in its text (10.6). */
static inline bool gram_lacks_opener(const GramLexer *lexer, const GramDiagnostic *diagnostic) {
    return lexer->phase == GRAM_PHASE_ENDING && diagnostic->length == 0 &&
           (diagnostic->code == GRAM_CODE_UNCLOSED_BRACKET || diagnostic->code == GRAM_CODE_UNCLOSED_MODE);
}

/* What anchors see of the unit before `offset` (8.15). */
static inline GramBefore gram_before(const GramLexer *lexer, uint32_t offset) {
    if (offset == lexer->window.first)
        return (GramBefore)lexer->window.before_first;
    const uint8_t *end = lexer->source + offset;
    if (end[-1] < 0x80 || !(lexer->language->line_ends & GRAM_ENDS_WIDE))
        return gram_before_ascii(end[-1]);
    for (uint32_t length = 2; length <= 3 && length <= offset - lexer->window.first; length++)
        if (gram_wide_line_end(lexer->language, end - length, end) == end)
            return GRAM_BEFORE_LF;
    return GRAM_BEFORE_OTHER;
}

#endif
