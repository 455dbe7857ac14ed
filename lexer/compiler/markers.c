/* The fixed texts of a language: symbols, comment markers and what layout adds (12.2 to 12.4, 12.7). */
#include <string.h>

#include "gram_scanners.h"
#include "passes.h"

/* Checks the texts and makes a trie from each to its index. */
static GramTextList compile_markers(GramCompiler *compiler, const char *what, GramTexts texts, size_t count,
                                    GramTrie *trie, const char *clause) {
    for (size_t i = 0; i < count; i++)
        gram_require_plain(compiler, what, texts[i], clause);
    GramTextList kept = gram_keep_texts(compiler, texts, count);
    GramEntry *sorted = gram_sorted_texts(compiler, texts, count);
    gram_require_distinct(compiler, what, sorted, count, clause);
    gram_build_trie(compiler, sorted, count, trie);
    return kept;
}

uint32_t gram_find_symbol(const GramLanguage *language, const char *text) {
    return gram_symbol_spelled(language, (const uint8_t *)text, (const uint8_t *)text + strlen(text));
}

static void mark_bracket(GramCompiler *compiler, int8_t *brackets, const char *text, int8_t change,
                         const char *clause) {
    uint32_t index = text ? gram_find_symbol(compiler->language, text) : GRAM_NONE;
    if (index == GRAM_NONE)
        gram_refuse(compiler, "bracket %s is not one of the symbols (spec %s)", gram_quote(compiler, text ? text : ""),
                    clause);
    if (brackets[index] != 0)
        gram_refuse(compiler, "bracket %s is given twice (spec %s)", gram_quote(compiler, text), clause);
    brackets[index] = change;
}

void gram_mark_brackets(GramCompiler *compiler, const GramPair *pairs, int8_t *brackets, const char *clause) {
    for (; pairs && pairs->first; pairs++) {
        mark_bracket(compiler, brackets, pairs->first, 1, clause);
        mark_bracket(compiler, brackets, pairs->second, -1, clause);
    }
}

void gram_compile_symbols(GramCompiler *compiler) {
    const GramLanguageSpec *spec = compiler->spec;
    GramSymbolTables *symbols = &compiler->language->symbols;
    size_t count = gram_count_texts(spec->symbols);
    symbols->texts = compile_markers(compiler, "symbol", spec->symbols, count, &symbols->trie, "12.2");
    gram_mark_starts(compiler->language, &symbols->trie, GRAM_STARTS_SYMBOL);
    compiler->language->classes['\\'] |= GRAM_CLASS_SECOND;
    for (size_t i = 0; i < count; i++)
        compiler->language->classes[(uint8_t)spec->symbols[i][1]] |= spec->symbols[i][1] ? GRAM_CLASS_SECOND : 0;

    int8_t *brackets = gram_keep(compiler, count, sizeof *brackets);
    gram_mark_brackets(compiler, spec->indentation ? spec->indentation->brackets : NULL, brackets, "12.7");
    symbols->brackets = brackets;
}

void gram_compile_comments(GramCompiler *compiler) {
    const GramCommentSpec *spec = compiler->spec->comments;
    if (!spec)
        return;
    size_t line_count = gram_count_texts(spec->line), count = line_count + gram_count_pairs(spec->block);
    const char **openers = gram_scratch(compiler, count, sizeof *openers);
    const char **closers = gram_scratch(compiler, count, sizeof *closers);
    for (size_t i = 0; i < count; i++) {
        openers[i] = i < line_count ? spec->line[i] : spec->block[i - line_count].first;
        closers[i] = i < line_count ? "" : spec->block[i - line_count].second;
        if (i >= line_count)
            gram_require_plain(compiler, "comment closer", closers[i], "12.4");
    }
    GramCommentTables *comments = &compiler->language->comments;
    comments->openers = compile_markers(compiler, "comment opener", openers, count, &comments->trie, "12.4");
    comments->closers = gram_keep_texts(compiler, closers, count);
    gram_copy_options(compiler, &gram_comment_options, spec, comments);
    gram_mark_starts(compiler->language, &comments->trie, GRAM_STARTS_COMMENT);
}

void gram_compile_layout(GramCompiler *compiler) {
    const GramIndentSpec *spec = compiler->spec->indentation;
    GramLanguage *language = compiler->language;
    if (!spec)
        return;
    if (language->splices)
        gram_refuse(compiler, "indentation cannot be used with splices; use indentation.continuation (spec 12.7)");
    if (language->starts['\n'] != GRAM_STARTS_LINE_END)
        gram_refuse(compiler, "indentation needs a line end in whitespace (spec 12.7)");

    GramLayoutTables *layout = &language->layout;
    layout->on = true;
    gram_copy_options(compiler, &gram_indent_options, spec, layout);
    if (spec->continuation && *spec->continuation) {
        gram_require_plain(compiler, "continuation", spec->continuation, "12.7");
        layout->continuation = gram_keep_texts(compiler, &spec->continuation, 1);
        language->starts[(uint8_t)*spec->continuation] |= GRAM_STARTS_CONTINUATION;
    }
}
