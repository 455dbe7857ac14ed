/* The public face of the lexer: setting one up, and asking it for tokens.
 *
 * gram_step.c can take any step, and is the place to start reading. Two faster ways take the usual steps and leave it
 * the rest: the short cuts (gram_shortcut.c, gram_rule_shortcut.c) and the vector path (gram_vector_run.h).
 * gram_vector.c chooses among them. Numbers such as 2.4 are clauses of Gram's specification, docs/spec.md.
 */
#include "gram_lexer.h"

#include <string.h>

#include "gram_step.h"
#include "gram_trivia.h"
#include "gram_vector.h"

/* Stands in for tables that cannot be read. */
static const GramLanguage no_language = {.abi_version = GRAM_ABI_VERSION};

/* Nothing is written to the stacks but their floors: they are large. */
void gram_start_at(GramLexer *lexer, GramPosition position) {
    uint32_t length = lexer->length = lexer->window.source_length;
    lexer->window = (GramWindow){.limit = length,
                                 .source_length = length,
                                 .first = position.offset,
                                 .before_first = GRAM_BEFORE_NOTHING,
                                 .stalled_at = UINT32_MAX};
    lexer->position = lexer->trivia.anchor = position;
    lexer->trivia.spelled = lexer->trivia.searched = position.offset;
    lexer->trivia.given = lexer->trivia.count = 0;
    lexer->phase = GRAM_PHASE_STARTING;
    lexer->stopped = false;
    lexer->dedents = 0;
    memset(&lexer->layout, 0, offsetof(GramLayoutState, widths));
    lexer->layout.widths[0] = lexer->layout.plain_widths[0] = 0;
    lexer->modes.now = (GramFrame){GRAM_MAIN_MODE, 0};
    lexer->modes.count = lexer->last = 0;
    memset(&lexer->waiting, 0, offsetof(GramWaitingState, closers));
    lexer->open_bracket = lexer->open_mode = (GramExtent){position, 0};
    gram_clear_rule_cache(&lexer->rules);
    gram_vector_init(lexer);
}

static void reset(GramLexer *lexer, const GramLanguage *language, const void *source, uint32_t length,
                  GramDiagSink sink) {
    lexer->language = language;
    lexer->source = length > 0 ? source : "";
    lexer->window.source_length = length;
    lexer->sink = sink;
    lexer->context = NULL;
    lexer->policy = language->policy;
    memcpy(lexer->severities, language->severities, sizeof lexer->severities);
    gram_start_at(lexer, (GramPosition){0, 1, 0});
}

GramStatus gram_lexer_init(GramLexer *lexer, const GramLanguage *language, const void *source, size_t length,
                           GramDiagSink sink) {
    if (language->abi_version != GRAM_ABI_VERSION) {
        reset(lexer, &no_language, NULL, 0, sink);
        lexer->stopped = true;
        return GRAM_ABI_MISMATCH;
    }
    if (length > GRAM_MAX_SOURCE_LENGTH) {
        reset(lexer, language, NULL, 0, sink);
        gram_report(lexer, GRAM_CODE_SOURCE_TOO_LARGE, lexer->position, 0);
        lexer->stopped = true;
        return GRAM_SOURCE_TOO_LARGE;
    }
    reset(lexer, language, source, (uint32_t)length, sink);
    return GRAM_OK;
}

size_t gram_lexer_scan(GramLexer *lexer, GramToken *tokens, size_t capacity) {
    if (lexer->language->trivia)
        return gram_scan_with_trivia(lexer, tokens, capacity);
    size_t count = 0;
    while (count < capacity && !gram_is_halted(lexer)) {
        count += gram_take_fast_steps(lexer, tokens + count, capacity - count);
        if (count < capacity)
            count += gram_step_past_spaces(lexer, tokens + count);
    }
    return count;
}

bool gram_lexer_next(GramLexer *lexer, GramToken *token) {
    GramVectorState *vector = &lexer->vector;
    if (vector->given == vector->count || lexer->language->trivia)
        return gram_lexer_scan(lexer, token, 1) == 1;
    *token = vector->ahead[vector->given++];
    return true;
}

void gram_lexer_set_policy(GramLexer *lexer, GramDiagPolicy policy) {
    lexer->policy = (uint8_t)policy;
}

void gram_lexer_set_severity(GramLexer *lexer, GramDiagCode code, GramSeverity severity) {
    if ((unsigned)code < GRAM_CODE_COUNT)
        lexer->severities[code] = (uint8_t)severity;
}

void gram_lexer_set_context(GramLexer *lexer, void *context) {
    lexer->context = context;
}

const char *gram_status_message(GramStatus status) {
    static const char messages[][80] = {
        [GRAM_OK] = "all is well",
        [GRAM_SOURCE_TOO_LARGE] = "the source is over 4,294,967,294 bytes",
        [GRAM_ABI_MISMATCH] = "the tables were made for another version of Gram",
        [GRAM_NO_LITERAL] = "the token has no literal of that sort",
        [GRAM_UNREPRESENTABLE] = "the literal's value cannot be given",
        [GRAM_BUFFER_TOO_SMALL] = "the buffer is too small",
        [GRAM_NOT_PAUSED] = "the lexer has not paused between two tokens",
        [GRAM_OTHER_LANGUAGE] = "the state was saved under another language, or by another version of Gram",
        [GRAM_DAMAGED_STATE] = "the saved state is damaged",
        [GRAM_OUT_OF_RANGE] = "the range does not lie within the text",
        [GRAM_STREAM_CLOSED] = "the stream is closed",
        [GRAM_TOKEN_TOO_LONG] = "a token is longer than the stream's buffer",
        [GRAM_OUT_OF_MEMORY] = "there is not enough memory",
        [GRAM_CANCELLED] = "a callback cancelled the edit",
    };
    return (unsigned)status < sizeof messages / sizeof *messages ? messages[status] : "unknown";
}

const char *gram_kind_name(const GramLanguage *language, uint32_t kind) {
    static const char builtin_names[GRAM_BUILTIN_KIND_COUNT][8] = {
        "EOF", "NEWLINE", "INDENT", "DEDENT", "COMMENT", "IDENT", "KEYWORD", "NUMBER", "STRING", "SYMBOL", "ERROR"};
    if (kind < GRAM_BUILTIN_KIND_COUNT)
        return builtin_names[kind];
    kind -= GRAM_BUILTIN_KIND_COUNT;
    return kind < language->rules.kind_count ? language->rules.texts + language->rules.kind_names[kind] : NULL;
}

bool gram_keyword_in_group(const GramLanguage *language, uint32_t keyword, uint32_t group) {
    uint32_t keyword_count = language->keywords.texts.count;
    if (keyword >= keyword_count || group >= language->groups.names.count)
        return false;
    uint32_t bit = group * keyword_count + keyword;
    return language->groups.matrix[bit / 32] >> bit % 32 & 1;
}
