/* Editing a document (gram_segments.h).
 *
 *     old    | ...... | ...... | ..XX.. | ...... | ...... |        XX is replaced
 *                     ^ restart                  ^ the states agree
 *     new             | ...... | ..YYYY...... |
 *
 * A *pass* restores the state of the first segment that has seen the edit, and lexes on through a window. Past the edit
 * it pauses where an old segment starts. If its state is that segment's, all that follows is still right.
 */
#include "gram_segments.h"
#include "gram_step.h"
#include "gram_window.h"

enum { USUAL_SEGMENT_SIZE = 1024, TOKEN_BATCH = 256, COMPARED_BATCH = 32 };

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Pile;

typedef struct {
    uint8_t bytes[GRAM_MAX_STATE_SIZE];
    size_t size;
} SavedState;

/* The lexer's offsets count from the restart. */
typedef struct {
    GramDocument *document;
    GramStatus status;

    size_t start, end; /* Of the edit, in the old text. */
    const uint8_t *inserted;
    size_t inserted_length;
    size_t restart, length; /* The length of the new text from the restart on. */

    GramLexer lexer;
    Pile text;
    GramFound old; /* The old segment at whose end the states may agree next. */
    GramSegment *made;

    /* The segment under way. */
    GramPoint segment_start;
    SavedState state;
    Pile tokens, diagnostics;
} Pass;

/* Gives room for `size` more bytes, or NULL once the pass has failed. */
static void *reserve(Pass *pass, Pile *pile, size_t size) {
    if (pass->status == GRAM_OK && (!pile->bytes || size > pile->capacity - pile->size)) {
        size_t capacity = pile->size + size + pile->capacity + 1;
        uint8_t *bytes = capacity > pile->capacity ? pass->document->allocator.resize(pile->bytes, capacity) : NULL;
        if (bytes)
            *pile = (Pile){bytes, pile->size, capacity};
        else
            pass->status = GRAM_OUT_OF_MEMORY;
    }
    return pass->status == GRAM_OK ? pile->bytes + pile->size : NULL;
}

static size_t least_of(uint64_t one, uint64_t other) {
    return (size_t)(one < other ? one : other);
}

/* The new text. It is put together only as far as the pass gets. */

static void load_text(Pass *pass, size_t length) {
    Pile *text = &pass->text;
    if (length < text->size || !reserve(pass, text, length - text->size))
        return;
    size_t start = pass->start - pass->restart, end = start + pass->inserted_length;
    while (text->size < length) {
        size_t at = text->size;
        size_t count = least_of(length, at < start ? start : at < end ? end : length) - at;
        if (at >= start && at < end)
            memcpy(text->bytes + at, pass->inserted + (at - start), count);
        else
            gram_document_text(pass->document, at < start ? pass->restart + at : pass->end + (at - end),
                               text->bytes + at, count);
        text->size += count;
    }
    if (pass->lexer.source != text->bytes)
        gram_move_text(&pass->lexer, text->bytes);
}

/* Where an old offset, from the edit's end on, lies for the lexer. */
static uint64_t new_offset(const Pass *pass, uint64_t old) {
    return old - pass->end + (pass->start - pass->restart) + pass->inserted_length;
}

/* Lexing. */

static void keep_diagnostic(const GramDiagnostic *diagnostic, void *context) {
    Pass *pass = context;
    GramDiagnostic *kept = reserve(pass, &pass->diagnostics, sizeof *kept);
    if (!kept)
        return;
    *kept = *diagnostic;
    if (gram_lacks_opener(&pass->lexer, diagnostic))
        kept->length = GRAM_OPENER_IS_EARLIER;
    pass->diagnostics.size += sizeof *kept;
}

static void lex_up_to(Pass *pass, size_t limit) {
    load_text(pass, limit);
    if (pass->status == GRAM_OK)
        gram_set_window(&pass->lexer, (uint32_t)limit, limit < pass->length);
    for (GramToken *room; (room = reserve(pass, &pass->tokens, TOKEN_BATCH * sizeof *room)) != NULL;) {
        size_t count = gram_lexer_scan(&pass->lexer, room, TOKEN_BATCH);
        pass->tokens.size += count * sizeof *room;
        if (pass->document->is_cancelled)
            pass->status = GRAM_CANCELLED;
        if (count < TOKEN_BATCH)
            return;
    }
}

/* Making a segment. */

/* Copies `size` bytes to `*free_part`, and moves that on. */
static void *place(uint8_t **free_part, const void *bytes, size_t size) {
    uint8_t *start = *free_part;
    if (size > 0)
        memcpy(start, bytes, size);
    *free_part += size;
    return start;
}

/* What the segment's text adds to a location. Only at the document's start is U+FEFF a byte order mark. */
static GramLocation measure(const Pass *pass, size_t start, size_t end) {
    GramLocation from = gram_first_location();
    from.offset = pass->restart + start;
    GramLocation to =
        gram_locate(pass->document->language, from, pass->text.bytes + start, pass->text.size - start, end - start);
    to.offset = end - start;
    return to;
}

/* Takes what opened in this segment, if it is still open. */
static GramExtent take_opener(GramExtent *opener, bool is_open) {
    GramExtent taken = {opener->start, is_open ? opener->length : 0};
    opener->length = 0;
    return taken;
}

static uint32_t next_priority(GramDocument *document) {
    uint64_t hash = ++document->segments_made * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32);
}

/* Ends the segment under way at `end`. `seen` is how far the lexer could look. */
static void cut_segment(Pass *pass, size_t end, uint64_t seen) {
    GramLexer *lexer = &pass->lexer;
    size_t start = (size_t)pass->segment_start.offset;
    size_t size = sizeof(GramSegment) + pass->tokens.size + pass->diagnostics.size + (end - start) + pass->state.size;
    GramSegment *segment = pass->document->allocator.resize(NULL, size);
    if (!segment) {
        pass->status = GRAM_OUT_OF_MEMORY;
        return;
    }
    uint8_t *free_part = (uint8_t *)(segment + 1);
    *segment = (GramSegment){.priority = next_priority(pass->document), .start = pass->segment_start};
    segment->tokens = place(&free_part, pass->tokens.bytes, pass->tokens.size);
    segment->diagnostics = place(&free_part, pass->diagnostics.bytes, pass->diagnostics.size);
    segment->text = place(&free_part, pass->text.bytes + start, end - start);
    segment->state = place(&free_part, pass->state.bytes, pass->state.size);
    segment->state_size = (uint32_t)pass->state.size;
    segment->openers[0] = take_opener(&lexer->open_bracket, lexer->layout.brackets > 0);
    segment->openers[1] = take_opener(&lexer->open_mode, lexer->modes.count > 0);
    segment->total = segment->own =
        (GramSummary){.end = measure(pass, start, end),
                      .seen = seen - start,
                      .counts = {[GRAM_BY_SEGMENTS] = 1,
                                 [GRAM_BY_TOKENS] = (uint32_t)(pass->tokens.size / sizeof(GramToken)),
                                 [GRAM_BY_DIAGNOSTICS] = (uint32_t)(pass->diagnostics.size / sizeof(GramDiagnostic)),
                                 [GRAM_BY_BRACKETS] = segment->openers[0].length > 0,
                                 [GRAM_BY_MODES] = segment->openers[1].length > 0}};
    pass->made = gram_join_segments(pass->made, segment);
    pass->segment_start = gram_lexer_point(lexer);
    pass->tokens.size = pass->diagnostics.size = 0;
}

/* Choosing where to pause. */

static uint32_t index_of(const GramFound *found) {
    return found->before.counts[GRAM_BY_SEGMENTS];
}

static bool has_old_boundary(const Pass *pass) {
    return index_of(&pass->old) + 1 < gram_count_of(pass->document->root, GRAM_BY_SEGMENTS);
}

static GramFound next_old_segment(const Pass *pass) {
    return gram_find_segment(pass->document->root, GRAM_BY_SEGMENTS, index_of(&pass->old) + 1);
}

static uint64_t old_boundary(const Pass *pass) {
    return new_offset(pass, pass->old.before.end.offset + pass->old.segment->own.end.offset);
}

/* The window with which the old pass paused at the next boundary. One that would leave a tiny segment is passed by. */
static size_t old_limit(Pass *pass) {
    uint64_t least = pass->segment_start.offset + pass->document->segment_size / 4 + 1;
    while (has_old_boundary(pass) && (old_boundary(pass) < least || old_boundary(pass) < pass->lexer.position.offset))
        pass->old = next_old_segment(pass);
    if (!has_old_boundary(pass))
        return pass->length;
    return least_of(new_offset(pass, pass->old.before.end.offset + pass->old.segment->own.seen), pass->length);
}

/* A pause of the pass's own comes after a line end if one is near, since that cuts few tokens and no trivia. */
static size_t own_limit(Pass *pass) {
    size_t size = pass->document->segment_size, limit = pass->lexer.window.limit + size;
    load_text(pass, limit + size);
    const uint8_t *feed = pass->status == GRAM_OK ? memchr(pass->text.bytes + limit, '\n', size) : NULL;
    return feed ? (size_t)(feed + 1 - pass->text.bytes) : limit;
}

/* Goes on to the next pause, and returns whether the pass is over. `pass->old` is then the last segment it replaces. */
static bool take_stretch(Pass *pass) {
    GramLexer *lexer = &pass->lexer;
    size_t size = pass->document->segment_size, limit = old_limit(pass);
    bool meets_old = limit <= lexer->window.limit + 2 * (uint64_t)size;
    lex_up_to(pass, !meets_old ? own_limit(pass) : limit > lexer->window.limit ? limit : lexer->window.limit);
    if (lexer->phase == GRAM_PHASE_DONE) /* The policy may have stopped it early. */
        load_text(pass, pass->length);
    if (pass->status != GRAM_OK)
        return true;
    if (lexer->phase == GRAM_PHASE_DONE) {
        cut_segment(pass, pass->length, GRAM_SEEN_THE_END);
        if (pass->document->root)
            pass->old = gram_find_segment(pass->document->root, GRAM_BY_SEGMENTS, UINT64_MAX);
        return true;
    }

    SavedState state;
    uint32_t offset = lexer->position.offset;
    bool is_saved = gram_lexer_save(lexer, state.bytes, sizeof state.bytes, &state.size) == GRAM_OK, agrees = false;
    if (meets_old) {
        GramFound next = next_old_segment(pass);
        agrees = is_saved && offset == old_boundary(pass) && state.size == next.segment->state_size &&
                 memcmp(state.bytes, next.segment->state, state.size) == 0;
        pass->old = agrees ? pass->old : next;
    }
    if (agrees || (is_saved && offset - pass->segment_start.offset > size / 2)) {
        cut_segment(pass, offset, lexer->window.limit);
        memcpy(pass->state.bytes, state.bytes, pass->state.size = state.size);
    }
    return agrees || pass->status != GRAM_OK;
}

/* Returns the first segment that the pass replaces. */
static GramFound start_pass(Pass *pass) {
    GramDocument *document = pass->document;
    GramFound first = {0};
    pass->old = first;
    pass->status = GRAM_OK;
    pass->text = pass->tokens = pass->diagnostics = (Pile){0};
    pass->made = NULL;
    pass->segment_start = (GramPoint){0, 1, 0};
    pass->state.size = 0;
    gram_lexer_init(&pass->lexer, document->language, NULL, 0, gram_diag_callback_sink(keep_diagnostic, pass));
    gram_lexer_set_context(&pass->lexer, document->context);
    gram_lexer_set_path(&pass->lexer, (GramPath)document->path);
    if (document->root) {
        first = gram_find_segment(document->root, GRAM_BY_SEEN, pass->start);
        pass->old = pass->end > 0 ? gram_find_segment(document->root, GRAM_BY_BYTES, pass->end - 1) : first;
        memcpy(pass->state.bytes, first.segment->state, pass->state.size = first.segment->state_size);
    }
    if (index_of(&pass->old) < index_of(&first))
        pass->old = first;
    if (index_of(&first) > 0) /* The very first has no state. */
        gram_lexer_restore(&pass->lexer, pass->state.bytes, pass->state.size, pass->segment_start);
    gram_set_window(&pass->lexer, 0, true);
    pass->restart = document->restart = (size_t)first.before.end.offset;
    pass->length = (size_t)new_offset(pass, gram_document_length(document));
    return first;
}

/* Telling what changed. The trees of old and new segments both count from the restart. */

static bool is_unchanged(const Pass *pass, const GramToken *old, const GramToken *made, bool is_after) {
    bool is_in_place =
        is_after
            ? pass->restart + old->start >= pass->end && made->start == new_offset(pass, pass->restart + old->start)
            : pass->restart + old->start + old->length <= pass->start && made->start == old->start &&
                  made->line == old->line && made->column == old->column;
    return is_in_place && made->kind == old->kind && made->flags == old->flags && made->length == old->length &&
           made->value == old->value;
}

/* How many tokens, up to `most`, the two trees share at their starts, or else at their ends. */
static size_t count_unchanged(const Pass *pass, const GramSegment *stale, size_t most, bool from_end) {
    GramToken old[COMPARED_BATCH], made[COMPARED_BATCH];
    for (size_t count = 0; count < most;) {
        size_t batch = least_of(COMPARED_BATCH, most - count), back = count + batch;
        gram_copy_tokens(stale, from_end ? gram_count_of(stale, GRAM_BY_TOKENS) - back : count, old, batch);
        gram_copy_tokens(pass->made, from_end ? gram_count_of(pass->made, GRAM_BY_TOKENS) - back : count, made, batch);
        for (size_t i = 0; i < batch; i++, count++)
            if (!is_unchanged(pass, &old[from_end ? batch - 1 - i : i], &made[from_end ? batch - 1 - i : i], from_end))
                return count;
    }
    return most;
}

static GramChange change_of(const Pass *pass, const GramSegment *stale, size_t first) {
    size_t removed = gram_count_of(stale, GRAM_BY_TOKENS), added = gram_count_of(pass->made, GRAM_BY_TOKENS);
    size_t before = count_unchanged(pass, stale, least_of(removed, added), false);
    size_t after = count_unchanged(pass, stale, least_of(removed, added) - before, true);
    return (GramChange){first + before, removed - before - after, added - before - after};
}

static void put_in_place(Pass *pass, const GramFound *first, GramChange *change) {
    GramDocument *document = pass->document;
    uint32_t stale_count = document->root ? index_of(&pass->old) + 1 - index_of(first) : 0;
    GramSegment *before = gram_split_segments(&document->root, index_of(first));
    GramSegment *stale = gram_split_segments(&document->root, stale_count);
    if (change)
        *change = change_of(pass, stale, first->before.counts[GRAM_BY_TOKENS]);
    document->root = gram_join_segments(gram_join_segments(before, pass->made), document->root);
    gram_free_segments(stale, document->allocator);
}

GramStatus gram_document_edit(GramDocument *document, size_t start, size_t end, const void *text, size_t length,
                              GramChange *change) {
    size_t old_length = gram_document_length(document);
    if (document->language->abi_version != GRAM_ABI_VERSION)
        return GRAM_ABI_MISMATCH;
    if (start > end || end > old_length)
        return GRAM_OUT_OF_RANGE;
    if (length > GRAM_MAX_SOURCE_LENGTH - (old_length - (end - start)))
        return GRAM_SOURCE_TOO_LARGE;

    Pass pass; /* It is large, so it is not zeroed. */
    pass.document = document;
    pass.start = start;
    pass.end = end;
    pass.inserted = text;
    pass.inserted_length = length;
    document->is_cancelled = false;
    const GramFound first = start_pass(&pass);
    while (!take_stretch(&pass)) {
    }
    if (pass.status == GRAM_OK)
        put_in_place(&pass, &first, change);
    else
        gram_free_segments(pass.made, document->allocator);
    document->allocator.release(pass.text.bytes);
    document->allocator.release(pass.tokens.bytes);
    document->allocator.release(pass.diagnostics.bytes);
    return pass.status;
}

GramStatus gram_document_init(GramDocument *document, const GramLanguage *language, GramAllocator allocator) {
    *document = (GramDocument){
        .language = language, .allocator = allocator, .segment_size = USUAL_SEGMENT_SIZE, .path = GRAM_PATH_COUNT};
    return gram_document_edit(document, 0, 0, NULL, 0, NULL);
}

void gram_document_free(GramDocument *document) {
    gram_free_segments(document->root, document->allocator);
    document->root = NULL;
}
