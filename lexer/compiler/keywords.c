/* Keywords and groups (section 4, 12.1). */
#include <string.h>

#include "gram_keywords.h"
#include "gram_scanners.h"
#include "passes.h"
#include "regex/unicode_data.h"

enum { MAX_MENTIONS = 1000000, MAX_MATRIX_BITS = 1 << 28 };

/* Every place where a keyword is named: `keywords`, and then each group's members. */
typedef struct {
    const char **texts, **spellings;
    uint32_t *ids;
    size_t count, declared; /* `declared` of them come from `keywords`. */
} Mentions;

static size_t count_groups(const GramGroupSpec *groups) {
    size_t count = 0;
    while (groups && groups[count].name)
        count++;
    return count;
}

static void keep_folds(GramCompiler *compiler) {
    GramFold *folds = gram_keep(compiler, gram_unicode_fold_count, sizeof *folds);
    for (size_t i = 0; i < gram_unicode_fold_count; i++)
        folds[i] = (GramFold){gram_unicode_folds[i].from, gram_unicode_folds[i].to};
    compiler->language->keywords.folds = folds;
    compiler->language->keywords.fold_count = (uint32_t)gram_unicode_fold_count;
}

static void require_keyword(GramCompiler *compiler, const char *text) {
    gram_require_plain(compiler, "keyword", text, "12.1");
    GramReader reader = {.language = compiler->language, .end = (const uint8_t *)text + strlen(text)};
    if (compiler->language->names.on &&
        (strchr(text, '\\') || gram_name_end(&reader, (const uint8_t *)text) != reader.end))
        gram_refuse(compiler, "keyword %s is not a name; make it a symbol (spec 12.1)", gram_quote(compiler, text));
}

static const char *spelling_of(GramCompiler *compiler, const char *text) {
    const GramKeywordTables *keywords = &compiler->language->keywords;
    if (!keywords->ignore_case)
        return text;
    size_t length = strlen(text);
    uint8_t *spelling = gram_scratch(compiler, 2 * length + 1, 1), *out = spelling;
    for (const uint8_t *at = (const uint8_t *)text, *end = at + length; at < end;) {
        GramUnit unit = gram_read_unit(at, end);
        out += gram_write_utf8(gram_fold_keyword_code(keywords, unit.code), out);
        at += unit.length;
    }
    return (const char *)spelling;
}

static void add_mentions(GramCompiler *compiler, Mentions *mentions, GramTexts texts) {
    for (; texts && *texts; texts++, mentions->count++) {
        require_keyword(compiler, *texts);
        mentions->texts[mentions->count] = *texts;
        mentions->spellings[mentions->count] = spelling_of(compiler, *texts);
    }
}

static Mentions gather_mentions(GramCompiler *compiler) {
    const GramLanguageSpec *spec = compiler->spec;
    Mentions mentions = {.declared = gram_count_texts(spec->keywords)};
    size_t count = mentions.declared;
    for (const GramGroupSpec *group = spec->groups; group && group->name; group++)
        count += gram_count_texts(group->members);
    if (count > MAX_MENTIONS)
        gram_too_large(compiler, "there are %zu keywords and group members; the limit is %d", count, MAX_MENTIONS);

    mentions.texts = gram_scratch(compiler, count, sizeof *mentions.texts);
    mentions.spellings = gram_scratch(compiler, count, sizeof *mentions.spellings);
    mentions.ids = gram_scratch(compiler, count, sizeof *mentions.ids);
    add_mentions(compiler, &mentions, spec->keywords);
    for (const GramGroupSpec *group = spec->groups; group && group->name; group++)
        add_mentions(compiler, &mentions, group->members);
    return mentions;
}

static _Noreturn void refuse_duplicate(GramCompiler *compiler, const char *first, const char *second) {
    if (strcmp(first, second) == 0)
        gram_refuse(compiler, "keyword %s is given twice (spec 12.1)", gram_quote(compiler, first));
    gram_refuse(compiler, "keywords %s and %s differ only in case (spec 12.1)", gram_quote(compiler, first),
                gram_quote(compiler, second));
}

/* Gives each mention its id (4.1). Returns the number of keywords, whose texts and spellings it moves to the front. */
static uint32_t assign_ids(GramCompiler *compiler, Mentions *mentions) {
    GramEntry *sorted = gram_sorted_texts(compiler, mentions->spellings, mentions->count);
    uint32_t *ids = mentions->ids, first = 0, count = 0;
    for (size_t i = 0; i < mentions->count; i++) {
        uint32_t mention = sorted[i].value;
        if (i == 0 || strcmp(sorted[i - 1].text, sorted[i].text) != 0)
            first = mention;
        else if (mention < mentions->declared)
            refuse_duplicate(compiler, mentions->texts[first], mentions->texts[mention]);
        ids[mention] = first; /* For now, the first mention that is spelled alike. */
    }
    for (uint32_t mention = 0; mention < mentions->count; mention++) {
        if (ids[mention] != mention) {
            ids[mention] = ids[ids[mention]];
            continue;
        }
        mentions->texts[count] = mentions->texts[mention];
        mentions->spellings[count] = mentions->spellings[mention];
        ids[mention] = count++;
    }
    return count;
}

static void compile_bare_keywords(GramCompiler *compiler, GramTexts spellings, size_t count) {
    GramLanguage *language = compiler->language;
    GramKeywordTables *keywords = &language->keywords;
    gram_build_trie(compiler, gram_sorted_texts(compiler, spellings, count), count, &keywords->bare);
    gram_mark_starts(language, &keywords->bare, GRAM_STARTS_NAME);
    for (const GramFold *fold = keywords->folds; fold && fold < keywords->folds + keywords->fold_count; fold++) {
        uint8_t from[4], to[4];
        gram_write_utf8(fold->from, from);
        gram_write_utf8(fold->to, to);
        language->starts[from[0]] |= keywords->bare.first[to[0]] ? GRAM_STARTS_NAME : 0;
    }
}

/* `ids` holds those of the members, group after group. */
static void compile_groups(GramCompiler *compiler, const uint32_t *ids) {
    const GramGroupSpec *specs = compiler->spec->groups;
    GramGroupTables *groups = &compiler->language->groups;
    size_t count = count_groups(specs), keyword_count = compiler->language->keywords.texts.count;
    const char **names = gram_scratch(compiler, count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        if (*(names[i] = specs[i].name) == '\0')
            gram_refuse(compiler, "a group's name is empty (spec 12.1)");
    groups->names = gram_keep_texts(compiler, names, count);
    gram_require_distinct(compiler, "group", gram_sorted_texts(compiler, names, count), count, "12.1");

    if ((uint64_t)count * keyword_count > MAX_MATRIX_BITS)
        gram_too_large(compiler, "%zu groups times %zu keywords is over %d", count, keyword_count, MAX_MATRIX_BITS);
    groups->word_count = (uint32_t)((count * keyword_count + 31) / 32);
    uint32_t *matrix = gram_keep(compiler, groups->word_count, sizeof *matrix);
    for (size_t group = 0; group < count; group++) {
        for (size_t left = gram_count_texts(specs[group].members); left > 0; left--) {
            size_t bit = group * keyword_count + *ids++;
            matrix[bit / 32] |= 1U << bit % 32;
        }
    }
    groups->matrix = matrix;
}

void gram_compile_keywords(GramCompiler *compiler) {
    GramKeywordTables *keywords = &compiler->language->keywords;
    keywords->ignore_case = compiler->spec->keywords_ignore_case;
    if (keywords->ignore_case)
        keep_folds(compiler);
    Mentions mentions = gather_mentions(compiler);
    uint32_t count = assign_ids(compiler, &mentions);
    keywords->texts = gram_keep_texts(compiler, mentions.texts, count);
    if (keywords->ignore_case)
        keywords->spellings = gram_keep_texts(compiler, mentions.spellings, count);
    gram_build_keyword_hash(compiler, keywords->ignore_case ? &keywords->spellings : &keywords->texts);
    if (!compiler->language->names.on)
        compile_bare_keywords(compiler, mentions.spellings, count);
    compile_groups(compiler, mentions.ids + mentions.declared);
}
