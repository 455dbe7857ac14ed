/* The passes that check and compile the built-in scanners, in the order that they run. Each may read what the earlier
 * ones wrote. */
#ifndef GRAM_PASSES_H
#define GRAM_PASSES_H

#include "options.h"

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

/* The first byte of every code point beyond ASCII is one of these. */
enum { GRAM_FIRST_LEAD_BYTE = 0xC2, GRAM_LAST_LEAD_BYTE = 0xF4 };

#endif
