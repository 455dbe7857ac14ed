/* The options of numbers and strings (12.5, 12.6). */
#include <string.h>

#include "gram_reader.h"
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

static void require_affix(GramCompiler *compiler, const char *option, const char *text) {
    size_t length = 0;
    while (gram_is_letter((uint8_t)text[length]) || (length > 0 && gram_is_digit((uint8_t)text[length])))
        length++;
    if (length == 0 || length > MAX_AFFIX || text[length] != '\0')
        gram_refuse(compiler, "%s in %s must be an ASCII letter and then at most %d ASCII letters and digits",
                    gram_quote(compiler, text), option, MAX_AFFIX - 1);
}

static void build_affix_trie(GramCompiler *compiler, Affixes *affixes, GramTrie *trie) {
    gram_sort_entries(affixes->entries, affixes->count);
    gram_build_trie(compiler, affixes->entries, affixes->count, trie);
}

/* Numbers. */

static void add_suffixes(GramCompiler *compiler, Affixes *suffixes, const char *option, GramTexts texts,
                         uint32_t sort) {
    for (; texts && *texts; texts++) {
        require_affix(compiler, option, *texts);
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
            gram_refuse(compiler, "imaginary suffix %s is an integer or float suffix too",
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
        gram_refuse(compiler, "numbers.separator is %s, but must be \"\", \"_\" or \"'\"",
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
            gram_refuse(compiler, "quote %s must be one ASCII punctuation character other than a backslash",
                        gram_quote(compiler, *quotes));
        if (compiler->language->classes[quote] & GRAM_CLASS_QUOTE)
            gram_refuse(compiler, "quote %s is given twice", gram_quote(compiler, *quotes));
        compiler->language->classes[quote] |= classes;
        compiler->language->starts[quote] |= GRAM_STARTS_STRING;
    }
}

static void add_prefixes(GramCompiler *compiler, Affixes *prefixes, const char *option, GramTexts texts,
                         uint32_t form) {
    for (; texts && *texts; texts++) {
        size_t length = strlen(*texts);
        if (length > 0)
            require_affix(compiler, option, *texts);
        add_affix(compiler, prefixes, *texts,
                  form | (length > 0 ? GRAM_FLAG_PREFIXED : 0) | (length > 1 ? GRAM_FORM_LONG_PREFIX : 0));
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

static void compile_escapes(GramCompiler *compiler, const GramEscapeSpec *escape) {
    GramStringTables *strings = &compiler->language->strings;
    memset(strings->escapes, GRAM_NO_ESCAPE, sizeof strings->escapes);
    for (; escape && escape->key; escape++) {
        uint8_t key = (uint8_t)*escape->key;
        const char *why = NULL;
        if (key <= ' ' || key >= 0x7F || escape->key[1] != '\0')
            why = "must be one visible ASCII character";
        else if (starts_another_escape(strings, key))
            why = "starts a numeric, Unicode or named escape that is on";
        else if (strings->escapes[key] != GRAM_NO_ESCAPE)
            why = "is given twice";
        else if (escape->character >= 0x80)
            why = "must give one ASCII character";
        if (why)
            gram_refuse(compiler, "key %s of strings.escapes %s", gram_quote(compiler, escape->key), why);
        strings->escapes[key] = (uint8_t)escape->character;
    }
}

void gram_compile_strings(GramCompiler *compiler) {
    const GramStringSpec *spec = compiler->spec->strings;
    if (!spec)
        return;
    const char *unicode = spec->unicode_escapes ? spec->unicode_escapes : "";
    if (unicode[strspn(unicode, "uU")] != '\0')
        gram_refuse(compiler, "strings.unicode_escapes %s may hold only u and U", gram_quote(compiler, unicode));
    if (gram_count_texts(spec->quotes) + gram_count_texts(spec->character_quotes) == 0)
        gram_refuse(compiler, "strings needs a quote in quotes or character_quotes");
    GramStringTables *strings = &compiler->language->strings;
    gram_copy_options(compiler, &gram_string_options, spec, strings);
    strings->on = true;
    strings->short_unicode_escapes = strchr(unicode, 'u') != NULL;
    strings->long_unicode_escapes = strchr(unicode, 'U') != NULL;
    add_quotes(compiler, spec->quotes, GRAM_CLASS_QUOTE);
    add_quotes(compiler, spec->character_quotes, GRAM_CLASS_QUOTE | GRAM_CLASS_CHARACTER_QUOTE);
    compile_prefixes(compiler, spec);
    compile_escapes(compiler, spec->escapes);
}
