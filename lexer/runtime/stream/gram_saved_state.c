/* A lexer's state as bytes. Equal states give equal bytes, so that memcmp compares them, on any machine.
 *
 * All is in numbers of seven bits to a byte (LEB128). Parts that the language has no use for are left out:
 *
 *     fingerprint, phase, the unit before, the last token's class
 *     the number of modes on the stack; each frame's mode and depth, the current one last
 *     layout: brackets, flags, the line's widths if they are still to be judged, the number of levels, their widths
 *     here-documents: their number and whether they are due; each one's rule, fence length and fence
 */
#include "gram_step.h"
#include "gram_trivia.h"
#include "gram_window.h"

enum { LINE_HAS_BEGUN = 0x1, HAS_TAB = 0x2, HAS_SPACE = 0x4 };

/* Saving. */

typedef struct {
    uint8_t *bytes;
    size_t capacity, size; /* The size goes on counting past the capacity. */
} StateWriter;

static void put_number(StateWriter *out, uint64_t number) {
    do {
        if (out->size < out->capacity)
            out->bytes[out->size] = (uint8_t)(number & 0x7F) | (number > 0x7F ? 0x80 : 0);
        out->size++;
    } while (number >>= 7);
}

static void put_modes(StateWriter *out, const GramModeState *modes) {
    put_number(out, modes->count);
    for (uint32_t i = 0; i <= modes->count; i++) {
        GramFrame frame = i < modes->count ? modes->stack[i] : modes->now;
        put_number(out, frame.mode);
        put_number(out, frame.depth);
    }
}

static void put_layout(StateWriter *out, const GramLayoutState *layout) {
    put_number(out, layout->brackets);
    if (layout->line_has_begun) {
        put_number(out, LINE_HAS_BEGUN);
    } else {
        put_number(out, (layout->has_tab ? HAS_TAB : 0) | (layout->has_space ? HAS_SPACE : 0));
        put_number(out, layout->width);
        put_number(out, layout->plain_width);
    }
    put_number(out, layout->depth);
    for (uint32_t level = 1; level <= layout->depth; level++) {
        put_number(out, layout->widths[level]);
        put_number(out, layout->plain_widths[level]);
    }
}

static void put_waiting(StateWriter *out, const GramWaitingState *waiting) {
    put_number(out, 2U * waiting->count + waiting->is_due);
    const uint8_t *fence = waiting->fences;
    for (const GramWaitingCloser *closer = waiting->closers; closer < waiting->closers + waiting->count; closer++) {
        put_number(out, closer->rule);
        put_number(out, closer->fence_length);
        for (uint32_t i = 0; i < closer->fence_length; i++)
            put_number(out, *fence++);
    }
}

GramStatus gram_lexer_save(const GramLexer *lexer, void *state, size_t capacity, size_t *size) {
    const GramLanguage *language = lexer->language;
    *size = 0;
    if (!lexer->window.is_paused || gram_first_unspelled(lexer).offset != lexer->position.offset)
        return GRAM_NOT_PAUSED;
    StateWriter out = {state, capacity, 0};
    put_number(&out, language->fingerprint);
    put_number(&out, lexer->phase);
    put_number(&out, language->rules.looks_behind ? gram_before(lexer, lexer->position.offset) : GRAM_BEFORE_OTHER);
    put_number(&out, lexer->last);
    put_modes(&out, &lexer->modes);
    if (language->layout.on)
        put_layout(&out, &lexer->layout);
    else
        put_waiting(&out, &lexer->waiting);
    *size = out.size;
    return out.size <= capacity ? GRAM_OK : GRAM_BUFFER_TOO_SMALL;
}

/* Restoring. The bytes may come from anywhere, so all that the lexer relies on is checked. */

typedef struct {
    const uint8_t *bytes;
    size_t left;
    bool is_damaged;
} StateReader;

/* Gives 0 for a number that is missing or above `most`. */
static uint64_t take_number(StateReader *in, uint64_t most) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && in->left > 0; shift += 7) {
        uint8_t byte = *in->bytes++;
        in->left--;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80 && number <= most)
            return number;
        if (byte < 0x80)
            break;
    }
    in->is_damaged = true;
    return 0;
}

static uint32_t take_count(StateReader *in, uint32_t most) {
    return (uint32_t)take_number(in, most);
}

static void take_modes(StateReader *in, const GramRuleTables *tables, GramModeState *modes) {
    modes->count = take_count(in, GRAM_MAX_MODE_DEPTH);
    for (uint32_t i = 0; i <= modes->count; i++) {
        GramFrame *frame = i < modes->count ? &modes->stack[i] : &modes->now;
        frame->mode = take_count(in, i == 0 ? GRAM_MAIN_MODE : tables->mode_count - 1);
        frame->depth = take_count(in, UINT32_MAX);
    }
}

static void take_layout(StateReader *in, const GramLayoutTables *options, GramLayoutState *layout) {
    layout->brackets = take_count(in, UINT32_MAX);
    uint32_t flags = take_count(in, HAS_TAB | HAS_SPACE);
    layout->line_has_begun = flags & LINE_HAS_BEGUN;
    layout->has_tab = flags & HAS_TAB;
    layout->has_space = flags & HAS_SPACE;
    layout->width = layout->line_has_begun ? 0 : take_number(in, UINT64_MAX);
    layout->plain_width = layout->line_has_begun ? 0 : take_number(in, UINT64_MAX);
    layout->depth = take_count(in, options->max_depth);
    for (uint32_t level = 1; level <= layout->depth; level++) {
        layout->widths[level] = take_number(in, UINT64_MAX);
        layout->plain_widths[level] = take_number(in, UINT64_MAX);
        in->is_damaged |= layout->widths[level] <= (level > 1 ? layout->widths[level - 1] : 0);
    }
}

static void take_waiting(StateReader *in, const GramRuleTables *tables, GramWaitingState *waiting) {
    uint32_t number = take_count(in, 2 * GRAM_MAX_WAITING + 1);
    waiting->count = (uint8_t)(number / 2);
    waiting->is_due = number % 2;
    waiting->fence_size = 0;
    in->is_damaged |= waiting->is_due && waiting->count == 0;
    for (GramWaitingCloser *closer = waiting->closers; closer < waiting->closers + waiting->count; closer++) {
        closer->rule = (uint16_t)take_count(in, UINT16_MAX);
        in->is_damaged |= closer->rule >= tables->rule_count || tables->rules[closer->rule].body == GRAM_TOKEN_EOF;
        closer->fence_length = (uint16_t)take_count(in, GRAM_MAX_FENCE - waiting->fence_size);
        for (uint32_t i = 0; i < closer->fence_length; i++)
            waiting->fences[waiting->fence_size++] = (uint8_t)take_count(in, UINT8_MAX);
    }
}

/* Only writes to `lexer`. */
static GramStatus take_state(StateReader in, const GramLanguage *language, GramLexer *lexer) {
    if (take_count(&in, UINT32_MAX) != language->fingerprint && !in.is_damaged)
        return GRAM_OTHER_LANGUAGE;
    lexer->phase = (uint8_t)take_count(&in, language->layout.on ? GRAM_PHASE_INDENT : GRAM_PHASE_STARTING);
    lexer->window.before_first = (uint8_t)take_count(&in, GRAM_BEFORE_COUNT - 1);
    lexer->last = take_count(&in, language->context.classes ? language->context.class_count - 1 : 0);
    take_modes(&in, &language->rules, &lexer->modes);
    if (language->layout.on)
        take_layout(&in, &language->layout, &lexer->layout);
    else
        take_waiting(&in, &language->rules, &lexer->waiting);
    return in.is_damaged || in.left > 0 ? GRAM_DAMAGED_STATE : GRAM_OK;
}

GramStatus gram_lexer_restore(GramLexer *lexer, const void *state, size_t size, GramPoint point) {
    if (point.offset > lexer->window.source_length)
        return GRAM_OUT_OF_RANGE;
    const StateReader in = {state, size, false};
    GramLexer rehearsal;
    GramStatus status = take_state(in, lexer->language, &rehearsal);
    if (status != GRAM_OK)
        return status;
    GramPath path = (GramPath)lexer->vector.path;
    uint32_t offset = (uint32_t)point.offset;
    gram_start_at(lexer, (GramPosition){offset, (uint32_t)point.line, offset - (uint32_t)point.column});
    gram_lexer_set_path(lexer, path);
    return take_state(in, lexer->language, lexer);
}
