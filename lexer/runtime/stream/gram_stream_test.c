/* What streams and documents refuse, and callbacks in them. conformance/checks compares them with a whole pass. */
#include "gram_document.h"
#include "gram_stream.h"
#include "lexing.h"

static GramStatus feed(GramStream *stream, const char *text, size_t expected) {
    size_t taken;
    GramStatus status = gram_stream_feed(stream, text, strlen(text), &taken);
    CHECK(taken == expected);
    return status;
}

static void test_a_token_longer_than_the_buffer(const GramLanguage *language) {
    GramStream stream;
    char small[8], large[32];
    gram_stream_init(&stream, language, small, sizeof small, gram_diag_null_sink());
    CHECK(feed(&stream, "a a_long_name b", 8) == GRAM_OK);
    CHECK(feed(&stream, "_name b", 0) == GRAM_NOT_PAUSED);
    CHECK_TEXT(rest_of(&stream.lexer), "IDENT(a)");
    CHECK(feed(&stream, "_name b", 2) == GRAM_OK);
    CHECK_TEXT(rest_of(&stream.lexer), "");
    CHECK(feed(&stream, "ame b", 0) == GRAM_TOKEN_TOO_LONG);

    CHECK(gram_stream_move(&stream, large, 7) == GRAM_BUFFER_TOO_SMALL);
    CHECK(gram_stream_move(&stream, large, sizeof large) == GRAM_OK);
    CHECK(gram_stream_wrote(&stream, sizeof large) == GRAM_OUT_OF_RANGE);
    CHECK(feed(&stream, "ame b", 5) == GRAM_OK);
    CHECK_TEXT(rest_of(&stream.lexer), "IDENT(a_long_name)");
    gram_stream_close(&stream);
    CHECK(feed(&stream, "c", 0) == GRAM_STREAM_CLOSED);
    CHECK_TEXT(rest_of(&stream.lexer), "IDENT(b) NEWLINE() EOF()");
}

static void test_saving_and_restoring(const GramLanguage *language, const GramLanguage *other) {
    GramLexer lexer;
    uint8_t state[64];
    size_t size;
    start(&lexer, language, "a\n  b\n  c");
    gram_lexer_pause_at(&lexer, 7);
    CHECK(gram_lexer_save(&lexer, state, sizeof state, &size) == GRAM_NOT_PAUSED);
    CHECK_TEXT(rest_of(&lexer), "IDENT(a) NEWLINE(\n) INDENT() IDENT(b) NEWLINE(\n)");
    CHECK(gram_lexer_save(&lexer, state, 2, &size) == GRAM_BUFFER_TOO_SMALL && size > 2);
    CHECK(gram_lexer_save(&lexer, state, size, &size) == GRAM_OK && gram_lexer_point(&lexer).offset == 7);

    start(&lexer, other, "1:x");
    CHECK(gram_lexer_restore(&lexer, state, size, (GramPoint){0, 1, 0}) == GRAM_OTHER_LANGUAGE);
    CHECK_TEXT(rest_of(&lexer), "BLOB(1:x) EOF()");
    start(&lexer, language, "(( d");
    CHECK(gram_lexer_restore(&lexer, state, size, (GramPoint){5, 1, 0}) == GRAM_OUT_OF_RANGE);
    CHECK(gram_lexer_restore(&lexer, state, size - 1, (GramPoint){2, 1, 0}) == GRAM_DAMAGED_STATE);
    CHECK(gram_lexer_restore(&lexer, state, size, (GramPoint){2, 1, 0}) == GRAM_OK);
    CHECK_TEXT(rest_of(&lexer), "IDENT(d) NEWLINE() DEDENT() EOF()"); /* One space was saved, and one is here. */
}

static int calls;

/* As in docs/c-api.md, where it knows nothing of streams. */
static GramAction take_blob(GramMatch *match, void *context) {
    (void)context;
    calls++;
    match->length += (uint32_t)(match->text[0] - '0');
    return match->length <= match->available ? GRAM_ACCEPT : GRAM_REJECT;
}

static void test_a_callback_waits_for_what_it_asks(const GramLanguage *language) {
    GramStream stream;
    char buffer[32];
    gram_stream_init(&stream, language, buffer, sizeof buffer, gram_diag_null_sink());
    calls = 0;
    for (const char *at = "9:123456789"; *at; at++) {
        feed(&stream, (char[]){*at, '\0'}, 1);
        CHECK_TEXT(rest_of(&stream.lexer), "");
    }
    feed(&stream, "3:a", 3);
    CHECK_TEXT(rest_of(&stream.lexer), "BLOB(9:123456789)");
    gram_stream_close(&stream);
    CHECK_TEXT(rest_of(&stream.lexer), "ERROR(3:a) EOF()");
    CHECK(calls == 4);
}

static void test_edits_that_are_refused(const GramLanguage *language) {
    GramDocument document;
    GramChange change;
    CHECK(gram_document_init(&document, language, (GramAllocator){realloc, free}) == GRAM_OK);
    CHECK(gram_document_edit(&document, 0, 0, "a b", 3, NULL) == GRAM_OK);
    CHECK(gram_document_edit(&document, 2, 1, "", 0, NULL) == GRAM_OUT_OF_RANGE);
    CHECK(gram_document_edit(&document, 0, 4, "", 0, NULL) == GRAM_OUT_OF_RANGE);
    CHECK(gram_document_edit(&document, 0, 0, "", GRAM_MAX_SOURCE_LENGTH - 2, NULL) == GRAM_SOURCE_TOO_LARGE);
    CHECK(gram_document_edit(&document, 1, 2, NULL, 0, &change) == GRAM_OK);
    CHECK(change.first == 0 && change.removed == 2 && change.added == 1);
    gram_document_free(&document);
}

int main(void) {
    const GramLanguage *sample = build_sample();
    const GramLanguage *blobs = build(&(GramLanguageSpec){
        .rules = (const GramRuleSpec[]){{.name = "BLOB", .regex = "[0-9]:", .callback = take_blob}, {0}}});
    test_a_token_longer_than_the_buffer(sample);
    test_saving_and_restoring(sample, blobs);
    test_a_callback_waits_for_what_it_asks(blobs);
    test_edits_that_are_refused(sample);
    for (int status = GRAM_OK; status <= GRAM_CANCELLED; status++)
        CHECK(strlen(gram_status_message((GramStatus)status)) > strlen("unknown"));
    gram_language_free(sample);
    gram_language_free(blobs);
    return 0;
}
