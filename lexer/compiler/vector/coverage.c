/* The options that the faster paths take into account. A language that sets any other takes only whole steps, so a
 * new option is slow until it is proved, and never wrong.
 *
 * To list one, see to it that the routes (builder.c), a rule's `quiet` (rules.c) and the proofs in this folder either
 * hold whatever its value, or leave to gram_step all that it can change. gram_vector_test then compares the
 * paths under it, on made-up languages.
 */
#include <string.h>

#include "options.h"
#include "passes.h"

static const struct {
    const GramRecordType *type;
    GramTexts keys;
} covered[] = {
    {&gram_identifier_options, GRAM_TEXTS("unicode", "extra_start", "extra_continue", "universal_names",
                                          "universal_braces", "universal_ascii", "unicode_start", "unicode_continue")},
    {&gram_number_options,
     GRAM_TEXTS("binary", "octal", "hex", "floats", "hex_floats", "leading_point", "trailing_point", "minus",
                "preprocessing", "separator", "leading_zeros", "integer_suffixes", "float_suffixes",
                "imaginary_suffixes", "may_touch", "any_suffix", "keep_malformed")},
    {&gram_string_options,
     GRAM_TEXTS("quotes", "character_quotes", "prefixes", "raw_prefixes", "bytes_prefixes", "narrow_prefixes",
                "escapes", "triple", "escaped_newlines", "octal_escapes", "named_escapes", "control_characters",
                "hex_escapes", "unicode_escapes", "surrogates", "unknown_escapes", "long_character_prefixes",
                "multiline", "doubled_quotes", "no_backslash", "decimal_escapes", "braced_escapes", "braced_separator",
                "braced_limit", "skip_escapes", "suffix")},
    {&gram_comment_options, GRAM_TEXTS("line", "block", "nested", "keep", "closed_by_end")},
    {&gram_indent_options, GRAM_TEXTS("mode", "tab_width", "max_depth", "consistent_tabs", "brackets", "continuation")},
    {&gram_rule_options,
     GRAM_TEXTS("name", "token", "regex", "until", "has_priority", "priority", "ignore_case", "skip", "pop", "push",
                "modes", "callback", "callback_name", "preempt", "error", "after", "not_after", "at_depth_zero", "mark",
                "suffix", "until_line", "until_indent", "body", "decode", "trim_start", "trim_end")},
    {&gram_mode_options, GRAM_TEXTS("name", "inherit", "brackets", "otherwise")},
    {&gram_language_options,
     GRAM_TEXTS("name", "whitespace", "splices", "forbid_nul", "keywords_ignore_case", "keywords", "symbols", "skip",
                "groups", "identifiers", "numbers", "strings", "comments", "indentation", "policy", "severities",
                "patterns", "rules", "encoding", "line_ends", "newline_after", "modes", "trivia")},
};

static bool is_listed(const GramRecordType *type, const char *key) {
    for (size_t i = 0; i < sizeof covered / sizeof *covered; i++)
        for (GramTexts listed = covered[i].keys; covered[i].type == type && *listed; listed++)
            if (strcmp(*listed, key) == 0)
                return true;
    return false;
}

bool gram_options_are_covered(const GramRecordType *type, const void *spec) {
    for (const GramField *field = type->fields; field->key; field++) {
        if (!gram_is_default(type, field, spec) && !is_listed(type, field->key))
            return false;
        const GramRecordType *inner = field->type->record;
        const void *record;
        for (size_t n = 0; inner && inner->defaults && (record = gram_nth_record(field, spec, n)) != NULL; n++)
            if (!gram_options_are_covered(inner, record))
                return false;
    }
    return true;
}
