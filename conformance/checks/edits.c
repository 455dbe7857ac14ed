/* A document against one whole pass, after each of several edits and after each is undone. The edits move pieces of the
 * source about, so a fuzzer that chooses the source chooses them too. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "gram_document.h"

enum { EDITS = 3, STRETCH = 16 * 1024, SAMPLES = 4 };

typedef struct {
    size_t start, end;
    const uint8_t *text;
    size_t length;
} Edit;

typedef struct {
    Trial trial; /* Its source is allocated. */
    Output output;
} Version;

static size_t allocations_left = SIZE_MAX;

static void *resize_for_a_while(void *memory, size_t size) {
    return allocations_left > 0 ? (allocations_left--, realloc(memory, size)) : NULL;
}

static Version edited(const Version *old, Edit edit) {
    Trial trial = old->trial;
    trial.length += edit.length - (edit.end - edit.start);
    uint8_t *source = allocate(trial.length);
    memcpy(source, old->trial.source, edit.start);
    memcpy(source + edit.start, edit.text, edit.length);
    memcpy(source + edit.start + edit.length, old->trial.source + edit.end, old->trial.length - edit.end);
    trial.source = source;
    return (Version){trial, lex(&trial, NULL)};
}

static void free_version(Version *version) {
    free((void *)version->trial.source);
    free_output(&version->output);
}

static void check_literal(const GramDocument *document, const GramLexer *whole, const GramToken *token) {
    Literal it = {.string = allocate(token->length)};
    it.number_status = gram_document_number(document, token, &it.number);
    it.string_status = gram_document_string(document, token, it.string, token->length, &it.length);
    REQUIRE(same_literal(it, literal_of(whole, token)), "a document gives another literal");
}

static void check_places(const GramDocument *document, const GramLexer *whole, const Trial *trial, const Output *output,
                         size_t index) {
    const GramToken *token = &output->tokens[index];
    size_t end = (size_t)token->start + token->length;
    GramLocation start = gram_document_locate(document, token->start), past = gram_document_locate(document, end);
    GramLocation counted = gram_locate(trial->language, gram_first_location(), trial->source, trial->length, end);
    GramPoint point = gram_token_end(whole, token);
    REQUIRE(start.offset == token->start && start.line == token->line && start.column == token->column &&
                past.line == point.line && past.column == point.column && memcmp(&past, &counted, sizeof past) == 0,
            "a wrong location");
    REQUIRE(token->length == 0 || gram_document_token_at(document, end - 1) == index, "a wrong token at an offset");
    /* Several offsets can have one place, as on either side of a byte order mark. */
    bool is_plain = token->length > 0 && trial->source[token->start] > ' ' && trial->source[token->start] < 0x80;
    REQUIRE(!is_plain || gram_document_offset(document, start.line, start.utf16_column) == token->start,
            "a wrong offset for a place");
}

static void check_document(const GramDocument *document, const Version *version, uint32_t *dice) {
    const Trial *trial = &version->trial;
    uint8_t *text = allocate(trial->length);
    REQUIRE(gram_document_length(document) == trial->length &&
                gram_document_text(document, 0, text, trial->length) == trial->length &&
                memcmp(text, trial->source, trial->length) == 0,
            "a document holds another text");
    free(text);

    size_t count = gram_document_token_count(document);
    Output held = {.tokens = allocate(count * sizeof *held.tokens)};
    held.token_count = gram_document_tokens(document, 0, held.tokens, count);
    gram_document_report(document, gram_diag_callback_sink(keep_diagnostic, &held));
    REQUIRE(same_tokens(&version->output, &held), "a document holds other tokens");
    REQUIRE(same_diagnostics(&version->output, &held), "a document holds other diagnostics");

    GramLexer whole;
    start_lexer(&whole, trial, gram_diag_null_sink());
    gram_lexer_next(&whole, &(GramToken){0}); /* Now it knows of a byte order mark. */
    for (int sample = 0; sample < SAMPLES; sample++) {
        size_t index = roll(dice, count);
        check_literal(document, &whole, &held.tokens[index]);
        check_places(document, &whole, trial, &held, index);
    }
    free_output(&held);
}

/* Whether a token is as it was, with the same text, at `start`. */
static bool is_kept(const Version *old, const GramToken *was, const Version *now, const GramToken *is, size_t start) {
    return is->start == start && is->kind == was->kind && is->flags == was->flags && is->length == was->length &&
           is->value == was->value &&
           memcmp(now->trial.source + start, old->trial.source + was->start, is->length) == 0;
}

static void check_change(const Version *old, const Version *now, GramChange change) {
    size_t old_count = old->output.token_count, count = now->output.token_count;
    REQUIRE(change.first + change.removed <= old_count && count == old_count - change.removed + change.added,
            "a change miscounts");
    const GramToken *was = old->output.tokens, *is = now->output.tokens;
    for (size_t i = 0; i < change.first; i++)
        REQUIRE(is_kept(old, &was[i], now, &is[i], was[i].start), "a change leaves a token out");
    for (size_t i = 1; i <= old_count - change.first - change.removed; i++) {
        size_t start = was[old_count - i].start + now->trial.length - old->trial.length;
        REQUIRE(is_kept(old, &was[old_count - i], now, &is[count - i], start), "a change leaves a token out");
    }
}

/* At times memory runs out first, which must change nothing. */
static void check_edit(GramDocument *document, const Version *old, Edit edit, const Version *now, uint32_t *dice) {
    GramChange change;
    allocations_left = roll(dice, 8) == 0 ? roll(dice, 8) : SIZE_MAX;
    GramStatus status = gram_document_edit(document, edit.start, edit.end, edit.text, edit.length, &change);
    allocations_left = SIZE_MAX;
    if (status == GRAM_OUT_OF_MEMORY) {
        check_document(document, old, dice);
        status = gram_document_edit(document, edit.start, edit.end, edit.text, edit.length, &change);
    }
    REQUIRE(status == GRAM_OK, "an edit fails");
    check_document(document, now, dice);
    check_change(old, now, change);
}

/* Mostly a keystroke's worth. */
static size_t some_of(size_t most, uint32_t *dice) {
    return roll(dice, 1 + (most > 2 && roll(dice, 4) > 0 ? 2 : most));
}

static void edit_and_undo(GramDocument *document, const Version *old, const Trial *origin, int left, uint32_t *dice) {
    size_t start = roll(dice, old->trial.length + 1), end = start + some_of(old->trial.length - start, dice);
    size_t from = roll(dice, origin->length + 1);
    Edit edit = {start, end, origin->source + from, some_of(origin->length - from, dice)};
    Version now = edited(old, edit);
    check_edit(document, old, edit, &now, dice);
    if (left > 1)
        edit_and_undo(document, &now, origin, left - 1, dice);
    check_edit(document, &now, (Edit){start, start + edit.length, old->trial.source + start, end - start}, old, dice);
    free_version(&now);
}

void check_edits(const Trial *trial, Choices choices) {
    uint32_t dice = choices.dice;
    Version first = {.trial = copy_trial(trial, choices.is_stretched ? STRETCH : 0)};
    first.output = lex(&first.trial, NULL);
    observe(&first.trial, &first.output);

    GramDocument document;
    REQUIRE(gram_document_init(&document, trial->language, (GramAllocator){resize_for_a_while, free}) == GRAM_OK,
            "init fails");
    document.path = (uint8_t)trial->path;
    if (!choices.is_stretched) /* A short source must have many segments too. */
        document.segment_size = 1 + roll(&dice, 2 + first.trial.length / 4);
    REQUIRE(gram_document_edit(&document, 0, 0, first.trial.source, first.trial.length, NULL) == GRAM_OK,
            "an edit fails");
    check_document(&document, &first, &dice);
    edit_and_undo(&document, &first, &first.trial, EDITS, &dice);
    gram_document_free(&document);
    free_version(&first);
}
