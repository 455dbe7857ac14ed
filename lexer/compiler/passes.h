/* The passes that check and compile the built-in scanners, in the order that they run. Each may read what the earlier
 * ones wrote. */
#ifndef GRAM_PASSES_H
#define GRAM_PASSES_H

#include "options.h"

void gram_compile_source(GramCompiler *compiler); /* Its encoding and line ends. */
void gram_compile_names(GramCompiler *compiler);
void gram_compile_keywords(GramCompiler *compiler); /* And groups. */
void gram_compile_symbols(GramCompiler *compiler);
void gram_compile_comments(GramCompiler *compiler);
void gram_compile_numbers(GramCompiler *compiler);
void gram_compile_strings(GramCompiler *compiler);
void gram_compile_whitespace(GramCompiler *compiler);
void gram_compile_layout(GramCompiler *compiler);
void gram_compile_vector(GramCompiler *compiler); /* Last, after the rules. */

/* Whether the faster paths take into account every option that `spec` sets, in the tables within it too. */
bool gram_options_are_covered(const GramRecordType *type, const void *spec);

/* The index of a symbol, or GRAM_NONE. */
uint32_t gram_find_symbol(const GramLanguage *language, const char *text);

/* Writes 1 for each opening symbol and -1 for each closing one. `clause` is for a refusal. */
void gram_mark_brackets(GramCompiler *compiler, const GramPair *pairs, int8_t *brackets, const char *clause);

/* The code that has a name such as "bad-escape", or GRAM_CODE_COUNT. */
GramDiagCode gram_code_named(const char *name);

/* Whether a language may have a rule or a mode report the code of this name. */
static inline bool gram_is_code_of_a_match(const char *name) {
    GramDiagCode code = gram_code_named(name);
    return code != GRAM_CODE_COUNT && code != GRAM_CODE_SOURCE_TOO_LARGE;
}

/* Makes the perfect hash of `spellings`, which are distinct and in order of id. */
void gram_build_keyword_hash(GramCompiler *compiler, const GramTextList *spellings);

/* One of a fixed sequence of multipliers to hash with. */
uint64_t gram_nth_multiplier(uint64_t n);

/* Gives `scanner`, a GRAM_STARTS_* bit, a chance at each byte that starts a text of the trie. */
static inline void gram_mark_starts(GramLanguage *language, const GramTrie *trie, uint8_t scanner) {
    for (uint32_t child = 1; child <= trie->nodes[0].child_count; child++)
        language->starts[trie->nodes[child].byte] |= scanner;
}

static inline bool gram_is_punctuation(uint8_t byte) {
    return (byte >= '!' && byte <= '/') || (byte >= ':' && byte <= '@') || (byte >= '[' && byte <= '`') ||
           (byte >= '{' && byte <= '~');
}

#endif
