/* Trivia (2.9): a filter that fills the gaps between tokens, so that no scanner and no fast path has to know of it.
 *
 *     x = 1; \n    y        the tokens are x, =, 1, ; and y
 *      ^ ^  ^^^---^         four gaps, and the last is cut in two after its line end
 */
#include "gram_trivia.h"

#include "gram_reader.h"
#include "gram_step.h"
#include "gram_vector.h"

/* It goes ahead only by fast steps, which report nothing and call nothing, so no caller can tell. */
static void fill_queue(GramLexer *lexer) {
    GramTriviaState *trivia = &lexer->trivia;
    size_t count = 0;
    while (count == 0 && !gram_is_halted(lexer))
        if ((count = gram_take_fast_steps(lexer, trivia->queue, GRAM_LOOKAHEAD)) == 0)
            count = gram_step_past_spaces(lexer, trivia->queue);
    trivia->given = 0;
    trivia->count = (uint8_t)count;
}

/* Where the gap must be cut first, up to `limit`; or 0. Brings the anchor up to the gap. */
static uint32_t find_cut(GramLexer *lexer, uint32_t limit) {
    GramTriviaState *trivia = &lexer->trivia;
    if (trivia->spelled < lexer->window.first) /* A byte order mark. */
        return lexer->window.first;
    trivia->anchor = gram_position_at(lexer, trivia->anchor, trivia->spelled);
    const GramReader reader = gram_reader(lexer);
    uint32_t from = trivia->searched > trivia->spelled ? trivia->searched : trivia->spelled;
    const uint8_t *line_end = gram_find_line_end(&reader, lexer->source + from, lexer->source + limit);
    uint32_t cut = line_end ? (uint32_t)(gram_line_end(&reader, line_end) - lexer->source) : 0;
    trivia->searched = cut == 0 || cut > limit ? limit : cut;
    return cut > limit ? 0 : cut; /* A token may start with the LF of a CRLF. */
}

/* The gap's piece up to `end`. The anchor must be on its line, with only ASCII between them. */
static GramToken take_piece(GramLexer *lexer, uint32_t end) {
    GramTriviaState *trivia = &lexer->trivia;
    trivia->anchor.offset = trivia->spelled;
    trivia->spelled = end;
    return gram_token_at(trivia->anchor, lexer->language->trivia_kind, end - trivia->anchor.offset);
}

static GramToken take_before(GramLexer *lexer, const GramToken *next) {
    GramTriviaState *trivia = &lexer->trivia;
    GramPosition start = gram_start_of_token(next);
    if (trivia->spelled == start.offset) {
        trivia->anchor = start;
        trivia->spelled += next->length;
        trivia->given++;
        return *next;
    }
    /* Most gaps are a space between two tokens, and their lines and columns alone show that. */
    bool is_plain = start.line == trivia->anchor.line && start.origin == trivia->anchor.origin;
    uint32_t cut = is_plain ? 0 : find_cut(lexer, start.offset);
    return take_piece(lexer, cut ? cut : start.offset);
}

size_t gram_scan_with_trivia(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    GramTriviaState *trivia = &lexer->trivia;
    size_t count = 0;
    for (uint32_t cut; count < capacity; count++) {
        if (trivia->given == trivia->count)
            fill_queue(lexer);
        if (trivia->given < trivia->count)
            tokens[count] = take_before(lexer, &trivia->queue[trivia->given]);
        else if (lexer->window.is_paused && (cut = find_cut(lexer, lexer->position.offset)) != 0)
            tokens[count] = take_piece(lexer, cut);
        else
            break;
    }
    return count;
}
