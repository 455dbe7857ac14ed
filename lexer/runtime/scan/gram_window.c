/* Lexing a text whose end is not known yet. Streams, saved states and documents are all built on this.
 *
 * The lexer sees the source through a *window*. While that is *open*, a step whose matcher hits its end is not taken:
 *
 *     x = count|      x and = are given; "count" could become "counter", so the lexer *pauses* before it
 *     f(x)|           all four are given, since nothing starts with ) and goes on
 *
 * So what a lexer has given depends on nothing past the window, and no scanner has to say how far it looked.
 */
#include "gram_window.h"

#include "gram_vector.h"

/* A step that waits may read FREE_RESCAN bytes again at each attempt, and beyond that RESCANS times its text in all. */
enum { FREE_RESCAN = 1024, RESCANS = 16 };

/* Where the window ends. What more text could complete stays outside: the start of a unit, of a CRLF or of a splice.
 * A scanner then cannot mistake the end of the window for part of any of those. */

static const uint8_t *before_partial_unit(const uint8_t *start, const uint8_t *end) {
    const uint8_t *lead = end - 1;
    while (lead > start && end - lead < 3 && gram_is_trail_byte(*lead))
        lead--;
    GramUnit unit = gram_read_unit(lead, end);
    return *lead >= 0xC2 && *lead <= 0xF4 && unit.code == GRAM_ILL_FORMED && lead + unit.length == end ? lead : end;
}

/* Blanks may stand in a splice, any number of them. Those up to the last limit have been gone over already. */
static const uint8_t *before_partial_splice(const GramLexer *lexer, const uint8_t *end) {
    const uint8_t *hidden = lexer->source + lexer->length, *known = lexer->source + lexer->window.limit, *at = end;
    while (at > known && (at[-1] == ' ' || at[-1] == '\t' || at[-1] == '\v' || at[-1] == '\f'))
        at--;
    if (at > known)
        return at[-1] == '\\' ? at - 1 : end;
    return hidden < known && *hidden == '\\' && known[-1] != '\r' ? hidden : end;
}

static uint32_t length_within(const GramLexer *lexer, uint32_t limit) {
    if (limit == lexer->window.limit)
        return lexer->length;
    const GramLanguage *language = lexer->language;
    const uint8_t *end = lexer->source + limit;
    if (end[-1] >= 0x80 && language->encoding == GRAM_ENCODING_UTF8)
        return (uint32_t)(before_partial_unit(lexer->source + lexer->length, end) - lexer->source);
    end -= end[-1] == '\r' && language->line_ends & GRAM_ENDS_CRLF;
    return (uint32_t)((language->splices ? before_partial_splice(lexer, end) : end) - lexer->source);
}

/* Waiting. A token of n bytes that comes in n pieces must not be read n times. Mostly a bookmark tells, from the new
 * bytes alone, that it still goes on. Where there is none, as in a number of a million digits, attempts get rarer. */

void gram_pause(GramLexer *lexer, const GramReader *reader) {
    GramWindow *window = &lexer->window;
    if (window->stalled_at != lexer->position.offset)
        window->rescanned = 0;
    window->stalled_at = lexer->position.offset;
    window->bookmark = reader->bookmark;
    window->is_paused = true;
}

static void count_rescan(GramWindow *window, size_t length) {
    window->rescanned += length > FREE_RESCAN ? length - FREE_RESCAN : 0;
}

/* The last attempt saw the text up to `seen`. */
static bool still_waits(GramLexer *lexer, uint32_t seen) {
    GramWindow *window = &lexer->window;
    if (window->rescanned > (uint64_t)RESCANS * (lexer->length - lexer->position.offset))
        return true;
    if (window->bookmark.go_on) {
        GramReader reader = gram_reader(lexer);
        size_t from = (size_t)(window->bookmark.at - lexer->source);
        count_rescan(window, from < seen ? seen - from : 0);
        window->bookmark.go_on(lexer, &reader, window->bookmark);
        window->bookmark = reader.bookmark.go_on ? reader.bookmark : window->bookmark;
        if (reader.hit_end)
            return true;
    }
    count_rescan(window, seen - lexer->position.offset);
    return false;
}

void gram_set_window(GramLexer *lexer, uint32_t limit, bool is_open) {
    GramWindow *window = &lexer->window;
    if (limit < window->limit || !window->is_open) { /* What was learned from the text beyond is forgotten. */
        window->limit = lexer->length = lexer->position.offset;
        limit = limit > window->limit ? limit : window->limit;
        gram_clear_rule_cache(&lexer->rules);
        window->is_paused = false;
    }
    uint32_t seen = lexer->length;
    lexer->length = is_open ? length_within(lexer, limit) : limit;
    window->limit = limit;
    window->is_open = is_open;
    window->is_paused = window->is_paused && is_open && still_waits(lexer, seen);
    gram_vector_set_text(lexer);
}

void gram_move_text(GramLexer *lexer, const uint8_t *source) {
    lexer->source = source;
    lexer->window.bookmark.go_on = NULL;
    gram_vector_set_text(lexer);
}

static void move_back(GramPosition *position, uint32_t count) {
    position->offset -= count;
    position->origin -= count; /* This may wrap, and the column is still right. */
}

void gram_drop_text(GramLexer *lexer, uint32_t count) {
    GramWindow *window = &lexer->window;
    window->before_first = (uint8_t)gram_before(lexer, count);
    window->first = 0;
    window->limit -= count;
    window->stalled_at -= count;
    if (window->bookmark.go_on)
        window->bookmark.at -= count;
    lexer->length -= count;
    move_back(&lexer->position, count);
    move_back(&lexer->trivia.anchor, count);
    lexer->trivia.spelled -= count;
    lexer->trivia.searched -= count;
    lexer->open_bracket = lexer->open_mode = (GramExtent){lexer->position, 0};
    gram_clear_rule_cache(&lexer->rules);
}

void gram_lexer_pause_at(GramLexer *lexer, size_t offset) {
    uint32_t length = lexer->window.source_length;
    gram_set_window(lexer, offset < length ? (uint32_t)offset : length, offset <= length);
}
