/* The options of numbers and strings (12.5, 12.6, 12.18). */
#include <string.h>

#include "gram_escapes.h"
#include "passes.h"

enum { MAX_AFFIX = 15 };

/* Suffixes or prefixes, each with the bits of the list that it came from. */
typedef struct {
    GramEntry *entries;
    size_t count, capacity;
} Affixes;

static void add_affix(GramCompiler *compiler, Affixes *affixes, const char *text, uint32_t value) {
    affixes->entries = gram_grow(compiler, affixes->entries, &affixes->capacity, affixes->count + 1, sizeof(GramEntry));
    affixes->entries[affixes->count++] = (GramEntry){text, value};
}

static void require_affix(GramCompiler *compiler, const char *option, const char *text, const char *clause) {
    size_t length = 0;
    while (gram_is_letter((uint8_t)text[length]) || (length > 0 && gram_is_digit((uint8_t)text[length])))
        length++;
    if (length == 0 || length > MAX_AFFIX || text[length] != '\0')
        gram_refuse(compiler, "%s in %s must be an ASCII letter and then at most %d ASCII letters and digits (spec %s)",
                    gram_quote(compiler, text), option, MAX_AFFIX - 1, clause);
}

static void build_affix_trie(GramCompiler *compiler, Affixes *affixes, GramTrie *trie) {
    gram_sort_entries(affixes->entries, affixes->count);
    gram_build_trie(compiler, affixes->entries, affixes->count, trie);
}

/* Numbers. */

static void add_suffixes(GramCompiler *compiler, Affixes *suffixes, const char *option, GramTexts texts,
                         uint32_t sort) {
    for (; texts && *texts; texts++) {
        require_affix(compiler, option, *texts, "12.5");
        add_affix(compiler, suffixes, *texts, sort);
    }
}

static void compile_suffixes(GramCompiler *compiler, const GramNumberSpec *spec) {
    Affixes suffixes = {NULL, 0, 0};
    add_suffixes(compiler, &suffixes, "numbers.integer_suffixes", spec->integer_suffixes, GRAM_SUFFIX_INTEGER);
    add_suffixes(compiler, &suffixes, "numbers.float_suffixes", spec->float_suffixes, GRAM_SUFFIX_FLOAT);
    add_suffixes(compiler, &suffixes, "numbers.imaginary_suffixes", spec->imaginary_suffixes, GRAM_SUFFIX_IMAGINARY);
    add_suffixes(compiler, &suffixes, "numbers.may_touch", spec->may_touch, GRAM_SUFFIX_MAY_TOUCH);
    build_affix_trie(compiler, &suffixes, &compiler->language->numbers.suffixes);

    for (size_t i = 1; i < suffixes.count; i++) {
        const GramEntry *before = &suffixes.entries[i - 1], *entry = before + 1;
        if (entry->value == GRAM_SUFFIX_IMAGINARY && before->value < entry->value && !strcmp(before->text, entry->text))
            gram_refuse(compiler, "imaginary suffix %s is an integer or float suffix too (spec 12.5)",
                        gram_quote(compiler, entry->text));
    }
}

void gram_compile_numbers(GramCompiler *compiler) {
    const GramNumberSpec *spec = compiler->spec->numbers;
    GramLanguage *language = compiler->language;
    if (!spec)
        return;
    const char *separator = spec->separator ? spec->separator : "";
    if (*separator && strcmp(separator, "_") != 0 && strcmp(separator, "'") != 0)
        gram_refuse(compiler, "numbers.separator is %s, but must be \"\", \"_\" or \"'\" (spec 12.5)",
                    gram_quote(compiler, separator));
    gram_copy_options(compiler, &gram_number_options, spec, &language->numbers);
    language->numbers.on = true;
    language->numbers.ranges = gram_find_symbol(language, "..") != GRAM_NONE;
    language->numbers.separator = (uint8_t)*separator;
    compile_suffixes(compiler, spec);

    for (int digit = '0'; digit <= '9'; digit++)
        language->starts[digit] |= GRAM_STARTS_NUMBER;
    language->starts['.'] |= spec->floats && spec->leading_point ? GRAM_STARTS_NUMBER : 0;
    language->starts['-'] |= spec->minus ? GRAM_STARTS_NUMBER : 0;
}

/* Strings. */

static void add_quotes(GramCompiler *compiler, GramTexts quotes, uint8_t classes) {
    for (; quotes && *quotes; quotes++) {
        uint8_t quote = (uint8_t) * *quotes;
        if (!gram_is_punctuation(quote) || quote == '\\' || (*quotes)[1] != '\0')
            gram_refuse(compiler, "quote %s must be one ASCII punctuation character other than a backslash (spec 12.6)",
                        gram_quote(compiler, *quotes));
        if (compiler->language->strings.doubled_quotes && strchr("{}-_", quote))
            gram_refuse(compiler, "quote %s cannot be doubled, since an escape may hold it (spec 12.18)",
                        gram_quote(compiler, *quotes));
        if (compiler->language->classes[quote] & GRAM_CLASS_QUOTE)
            gram_refuse(compiler, "quote %s is given twice (spec 12.6)", gram_quote(compiler, *quotes));
        compiler->language->classes[quote] |= classes;
        compiler->language->starts[quote] |= GRAM_STARTS_STRING;
    }
}

static void add_prefixes(GramCompiler *compiler, Affixes *prefixes, const char *option, GramTexts texts,
                         uint32_t form) {
    for (; texts && *texts; texts++) {
        size_t length = strlen(*texts);
        if (length > 0)
            require_affix(compiler, option, *texts, "12.6");
        bool is_too_long = length > 1 && !compiler->spec->strings->long_character_prefixes;
        add_affix(compiler, prefixes, *texts,
                  form | (length > 0 ? GRAM_FLAG_PREFIXED : 0) | (is_too_long ? GRAM_FORM_LONG_PREFIX : 0));
    }
}

static void compile_prefixes(GramCompiler *compiler, const GramStringSpec *spec) {
    Affixes prefixes = {NULL, 0, 0};
    add_affix(compiler, &prefixes, "", 0);
    add_prefixes(compiler, &prefixes, "strings.prefixes", spec->prefixes, 0);
    add_prefixes(compiler, &prefixes, "strings.raw_prefixes", spec->raw_prefixes, GRAM_FLAG_RAW);
    add_prefixes(compiler, &prefixes, "strings.bytes_prefixes", spec->bytes_prefixes, GRAM_FLAG_BYTES);
    add_prefixes(compiler, &prefixes, "strings.narrow_prefixes", spec->narrow_prefixes, GRAM_FORM_NARROW);
    build_affix_trie(compiler, &prefixes, &compiler->language->strings.prefixes);
    gram_mark_starts(compiler->language, &compiler->language->strings.prefixes, GRAM_STARTS_STRING);
}

static bool starts_another_escape(const GramStringTables *strings, uint8_t key) {
    return (gram_digit_value(key) < 8 && strings->octal_escapes) ||
           (key == 'x' && strings->hex_escapes != GRAM_HEX_NONE) || (key == 'u' && strings->short_unicode_escapes) ||
           (key == 'U' && strings->long_unicode_escapes) || (key == 'N' && strings->named_escapes);
}

/* Why `key` can be neither a key of `escapes` nor one of `skip_escapes`, or NULL. */
static const char *fault_of_key(const GramStringTables *strings, const char *key) {
    uint8_t byte = (uint8_t)*key;
    if ((byte <= ' ' && byte != '\n') || byte >= 0x7F || key[1] != '\0')
        return "must be one visible ASCII character, or \"\\n\" (spec 12.6)";
    if (starts_another_escape(strings, byte))
        return "starts a numeric, Unicode or named escape that is on (spec 12.6)";
    if (strings->decimal_escapes && gram_is_digit(byte))
        return "starts a decimal escape (spec 12.18)";
    return byte == '\n' && !strings->escaped_newlines ? "needs escaped_newlines (spec 12.18)" : NULL;
}

static void add_escapes(GramCompiler *compiler, const GramEscapeSpec *escape) {
    GramStringTables *strings = &compiler->language->strings;
    for (; escape && escape->key; escape++) {
        uint8_t key = (uint8_t)*escape->key;
        const char *why = fault_of_key(strings, escape->key);
        if (!why && strings->escapes[key] != GRAM_NO_ESCAPE)
            why = "is given twice (spec 12.6)";
        if (!why && escape->character >= 0x80)
            why = "must give one ASCII character (spec 12.6)";
        if (why)
            gram_refuse(compiler, "key %s of strings.escapes %s", gram_quote(compiler, escape->key), why);
        strings->escapes[key] = (uint8_t)escape->character;
    }
}

static void add_skip_escapes(GramCompiler *compiler, const char *keys) {
    GramStringTables *strings = &compiler->language->strings;
    for (const char *at = keys; at && *at; at++) {
        uint8_t key = (uint8_t)*at;
        const char *why = fault_of_key(strings, (const char[]){*at, '\0'});
        if (!why && (strings->escapes[key] < 0x80 || gram_may_be_braced(strings, key)))
            why = "is in strings.escapes or strings.braced_escapes too (spec 12.18)";
        if (why) /* Whichever clause forbids it as a key, 12.18 forbids it here. */
            gram_refuse(compiler, "a character of strings.skip_escapes %s %.*s(spec 12.18)", gram_quote(compiler, keys),
                        (int)(strrchr(why, '(') - why), why);
        strings->escapes[key] = GRAM_SKIP_ESCAPE;
    }
}

static void compile_escapes(GramCompiler *compiler, const GramStringSpec *spec) {
    GramStringTables *strings = &compiler->language->strings;
    const char *unicode = spec->unicode_escapes ? spec->unicode_escapes : "";
    const char *braced = spec->braced_escapes ? spec->braced_escapes : "";
    if (unicode[strspn(unicode, "uU")] != '\0')
        gram_refuse(compiler, "strings.unicode_escapes %s may hold only u and U (spec 12.6)",
                    gram_quote(compiler, unicode));
    if (braced[strspn(braced, "uxo")] != '\0')
        gram_refuse(compiler, "strings.braced_escapes %s may hold only u, x and o (spec 12.18)",
                    gram_quote(compiler, braced));
    if (spec->decimal_escapes && spec->octal_escapes)
        gram_refuse(compiler, "strings.decimal_escapes needs octal_escapes = false (spec 12.18)");
    strings->short_unicode_escapes = strchr(unicode, 'u') != NULL;
    strings->long_unicode_escapes = strchr(unicode, 'U') != NULL;
    strings->braced_u = strchr(braced, 'u') != NULL;
    strings->braced_x = strchr(braced, 'x') != NULL;
    strings->braced_o = strchr(braced, 'o') != NULL;
    memset(strings->escapes, GRAM_NO_ESCAPE, sizeof strings->escapes);
    add_escapes(compiler, spec->escapes);
    add_skip_escapes(compiler, spec->skip_escapes);
}

static bool some_rule_decodes(const GramRuleSpec *rule) {
    while (rule && rule->name && rule->decode == GRAM_DECODE_NONE)
        rule++;
    return rule && rule->name;
}

void gram_compile_strings(GramCompiler *compiler) {
    /* A rule's content is decoded by the defaults, where there is no [strings] (14.8). */
    const GramStringSpec *spec = compiler->spec->strings ? compiler->spec->strings : gram_string_options.defaults;
    GramStringTables *strings = &compiler->language->strings;
    gram_copy_options(compiler, &gram_string_options, spec, strings);
    compile_escapes(compiler, spec);
    if (!compiler->spec->strings)
        return;
    if (gram_count_texts(spec->quotes) + gram_count_texts(spec->character_quotes) == 0 &&
        !some_rule_decodes(compiler->spec->rules))
        gram_refuse(compiler, "strings needs a quote in quotes or character_quotes (spec 12.6)");
    if (spec->doubled_quotes && spec->triple)
        gram_refuse(compiler, "strings.doubled_quotes needs triple = false (spec 12.18)");
    strings->on = true;
    add_quotes(compiler, spec->quotes, GRAM_CLASS_QUOTE);
    add_quotes(compiler, spec->character_quotes, GRAM_CLASS_QUOTE | GRAM_CLASS_CHARACTER_QUOTE);
    compile_prefixes(compiler, spec);
}
