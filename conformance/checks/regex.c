/* Raw bytes as a pattern, to the parser and the automaton's compiler. RegexInputs in fuzz/harness/inputs.py has the
 * same language, for the reference. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "gram_builder.h"
#include "gram_utf8.h"

/* A pattern's bytes must reach a terminal as text. */
static void check_message(const GramBuildError *error) {
    const uint8_t *at = (const uint8_t *)error->message, *end = memchr(at, '\0', sizeof error->message);
    REQUIRE(end && end > at, "a refusal has no message");
    for (GramUnit unit; at < end; at += unit.length) {
        unit = gram_read_unit(at, end);
        REQUIRE(unit.code >= ' ' && unit.code != 0x7F && unit.code != GRAM_ILL_FORMED, "a refusal is not plain text");
    }
}

/* Every table is read, and with nothing to skip the tokens must tile the source. */
static void lex_own_text(const GramLanguage *language, const uint8_t *text, size_t length) {
    Trial trial = {language, text, length, .batch = 16, .path = GRAM_PATH_COUNT};
    Output output = lex(&trial, NULL);
    observe(&trial, &output);
    for (const GramToken *token = output.tokens + 1; token < output.tokens + output.token_count; token++)
        REQUIRE(token->start == token[-1].start + token[-1].length, "the tokens leave a gap");
    free_output(&output);
}

void check_regex(const Trial *trial, Choices choices) {
    (void)choices;
    const uint8_t *data = trial->source;
    size_t size = trial->length;
    char *pattern = memcpy(allocate(size + 1), data, size);
    pattern[size] = '\0';
    const GramRuleSpec rules[] = {{.name = "R", .regex = pattern, .until = strstr(pattern, "(?P<n>") ? "{n}" : NULL},
                                  {0}};
    const GramPair patterns[] = {{"p", "[a-c]+|\xC3\xA9"}, {0}};
    GramBuildError error;
    const GramLanguage *language =
        gram_language_build(&(GramLanguageSpec){.name = "custom", .patterns = patterns, .rules = rules}, &error);
    free(pattern);
    if (!language) {
        check_message(&error);
        return;
    }
    lex_own_text(language, data, size);
    gram_language_free(language);
}
