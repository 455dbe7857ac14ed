/* Refuses a rule whose keys are wrong as written, before any pattern is read (12.8, 12.19 to 12.21). */
#include <string.h>

#include "gram_utf8.h"
#include "passes.h"
#include "regex/tree.h"
#include "rules.h"

enum { MAX_PRIORITY = 1000000 };

void gram_refuse_rule(GramCompiler *compiler, const GramRuleSpec *rule, const char *why) {
    gram_refuse(compiler, "rule %s: %s", gram_quote(compiler, rule->name), why);
}

static void require_name(GramCompiler *compiler, const GramRuleSpec *rule, const char *key, const char *text,
                         const char *clause) {
    if (*text == '\0' || text[gram_name_length(text)] != '\0')
        gram_refuse(compiler, "rule %s: the %s %s must be an ASCII letter or _, then those and digits (spec %s)",
                    gram_quote(compiler, rule->name), key, gram_quote(compiler, text), clause);
}

static bool is_one_of(const char *name, GramTexts names) {
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

/* A backslash and n in '\n', but not in '\newpage'. */
static bool looks_like_escape(const uint8_t *at) {
    return at[0] == '\\' && at[1] && strchr("nrt", at[1]) && !(at[2] >= 'a' && at[2] <= 'z');
}

static void check_until(GramCompiler *compiler, const GramRuleSpec *rule) {
    const uint8_t *at = (const uint8_t *)rule->until, *end = at + strlen(rule->until);
    if (at == end || end - at > GRAM_MAX_UNTIL)
        gram_refuse_rule(compiler, rule, "`until` must be 1 to 255 bytes long (spec 12.8)");
    while (at < end) {
        GramUnit unit = gram_read_unit(at, end);
        if (unit.code == GRAM_ILL_FORMED)
            gram_refuse_rule(compiler, rule, "`until` is not valid UTF-8 (spec 12.14)");
        if (looks_like_escape(at))
            gram_refuse_rule(compiler, rule,
                             "`until` is a text and no pattern, so it would look for a backslash and a letter; for a "
                             "line end or a tab, write the escape in double quotes (spec 12.19)");
        at += unit.length;
    }
}

static void check_closing_line(GramCompiler *compiler, const GramRuleSpec *rule) {
    bool fills_line = rule->until_line || rule->body;
    const char *indent = rule->until_indent ? rule->until_indent : "";
    if (fills_line && !rule->until)
        gram_refuse_rule(compiler, rule, "`until_line` and `body` need `until` (spec 12.20)");
    if (*indent && !fills_line)
        gram_refuse_rule(compiler, rule, "`until_indent` needs `until_line` or `body` (spec 12.20)");
    if (indent[strspn(indent, " \t")] != '\0')
        gram_refuse_rule(compiler, rule, "`until_indent` may hold only spaces and tabs (spec 12.20)");
}

static void check_body(GramCompiler *compiler, const GramRuleSpec *rule) {
    require_name(compiler, rule, "body", rule->body, "12.20");
    if (is_one_of(rule->body, GRAM_TEXTS("EOF", "ERROR", "KEYWORD", "SYMBOL")))
        gram_refuse_rule(compiler, rule, "`body` cannot be EOF, ERROR, KEYWORD or SYMBOL (spec 12.20)");
    if (rule->suffix || rule->callback || rule->callback_name || compiler->spec->indentation)
        gram_refuse_rule(compiler, rule,
                         "`body` cannot be used with `suffix`, `callback` or [indentation] (spec 12.20)");
}

static void check_literal(GramCompiler *compiler, const GramRuleSpec *rule) {
    bool decodes = rule->decode != GRAM_DECODE_NONE;
    if (decodes && (rule->callback || rule->callback_name))
        gram_refuse_rule(compiler, rule, "`decode` and `callback` would both set the token's value (spec 12.21)");
    if (decodes && !rule->body && (rule->skip || is_one_of(rule->name, GRAM_TEXTS("KEYWORD", "SYMBOL", "ERROR"))))
        gram_refuse_rule(compiler, rule,
                         "a rule that skips, or is named KEYWORD, SYMBOL or ERROR, cannot `decode` (spec 12.21)");
    if ((rule->trim_start != 0 || rule->trim_end != 0) && (!decodes || rule->until))
        gram_refuse_rule(compiler, rule, "`trim` needs `decode`, and cannot be used with `until` (spec 12.21)");
}

void gram_check_rule(GramCompiler *compiler, const GramRuleSpec *rule) {
    require_name(compiler, rule, "name", rule->name, "12.8");
    if (strcmp(rule->name, "EOF") == 0)
        gram_refuse_rule(compiler, rule, "only the lexer itself gives EOF; choose another name (spec 12.8)");
    if (strcmp(rule->name, "ERROR") == 0 && !rule->error)
        gram_refuse_rule(compiler, rule, "an ERROR must report something; give it `error` (spec 12.8)");
    if (rule->error && !gram_is_code_of_a_match(rule->error))
        gram_refuse_rule(compiler, rule, "`error` must be a diagnostic code other than source-too-large (spec 12.8)");
    if ((rule->token == NULL) == (rule->regex == NULL))
        gram_refuse_rule(compiler, rule, "it needs exactly one of `token` and `regex` (spec 12.8)");
    if (rule->has_priority && (rule->priority < 0 || rule->priority > MAX_PRIORITY))
        gram_refuse_rule(compiler, rule, "`priority` must be from 0 to 1000000 (spec 12.8)");
    if (rule->modes && !rule->modes[0])
        gram_refuse_rule(compiler, rule, "`modes` is empty (spec 12.8)");
    for (GramTexts mode = rule->modes; mode && *mode; mode++)
        require_name(compiler, rule, "mode", *mode, "12.8");
    if (rule->callback_name)
        require_name(compiler, rule, "callback", rule->callback_name, "12.8");
    if (rule->until)
        check_until(compiler, rule);
    check_closing_line(compiler, rule);
    check_literal(compiler, rule);
    if (rule->body)
        check_body(compiler, rule);
}
