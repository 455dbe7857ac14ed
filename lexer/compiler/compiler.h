/* What every part of the table compiler shares: memory, refusal, and the containers of gram_table_types.h.
 *
 * Nothing here returns a failure. A refusal or a failed allocation jumps back to gram_language_build, which frees
 * every block; so take memory only from here.
 */
#ifndef GRAM_COMPILER_H
#define GRAM_COMPILER_H

#include <setjmp.h>

#include "gram_builder.h"

typedef struct GramBlock GramBlock;

/* What gram_language_build hands out. */
typedef struct {
    GramLanguage language; /* First, so that a pointer to it is a pointer to the whole. */
    GramBlock *blocks;
} GramBuilt;

typedef struct {
    const GramLanguageSpec *spec;
    GramLanguage *language; /* Inside `built`; starts zeroed. */
    GramBuilt *built;
    GramBlock *scratch;
    GramBuildError *error;
    bool is_covered; /* The faster paths may be used: see vector/coverage.c. */
    jmp_buf escape;
} GramCompiler;

/* Memory, zeroed and never NULL. */

void *gram_keep(GramCompiler *compiler, size_t count, size_t size);    /* Lives as long as the language. */
void *gram_scratch(GramCompiler *compiler, size_t count, size_t size); /* Lives until the build ends. */
void *gram_keep_copy(GramCompiler *compiler, const void *items, size_t count, size_t size);
void gram_release(void *block); /* Frees a block of either sort early. Takes NULL. */
void gram_release_all(GramBlock **blocks);

/* Makes room for `needed` items in a scratch array, which may be NULL at first. New room is not zeroed. */
void *gram_grow(GramCompiler *compiler, void *items, size_t *capacity, size_t needed, size_t size);

/* Refusal. Control characters and ill-formed bytes in the message are spelled out. */

#ifdef __GNUC__
#define GRAM_PRINTF_LIKE __attribute__((format(printf, 2, 3)))
#else
#define GRAM_PRINTF_LIKE
#endif

/* The message ends with the clause that refuses the language, as in "(spec 12.1)". The corpus checks which. */
_Noreturn void gram_refuse(GramCompiler *compiler, const char *format, ...) GRAM_PRINTF_LIKE;
_Noreturn void gram_too_large(GramCompiler *compiler, const char *format, ...) GRAM_PRINTF_LIKE;
_Noreturn void gram_out_of_memory(GramCompiler *compiler);

/* A user's text for a message: in double quotes, and cut short if it is long. */
const char *gram_quote(GramCompiler *compiler, const char *text);

/* Texts. */

size_t gram_count_texts(GramTexts texts);
size_t gram_count_pairs(const GramPair *pairs);
GramTextList gram_keep_texts(GramCompiler *compiler, GramTexts texts, size_t count);

/* Refuses a text that is not plain or is over 255 bytes. `what` names it, as in "symbol". */
void gram_require_plain(GramCompiler *compiler, const char *what, const char *text, const char *clause);

typedef struct {
    const char *text;
    uint32_t value;
} GramEntry;

/* Sorts by text, then by value. */
void gram_sort_entries(GramEntry *entries, size_t count);

/* The texts as sorted entries, in scratch memory. Each one's value is its index. */
GramEntry *gram_sorted_texts(GramCompiler *compiler, GramTexts texts, size_t count);

/* Refuses sorted entries of which two have one text. */
void gram_require_distinct(GramCompiler *compiler, const char *what, const GramEntry *entries, size_t count,
                           const char *clause);

/* Takes sorted entries. Those with one text give it the bitwise or of their values. */
void gram_build_trie(GramCompiler *compiler, const GramEntry *entries, size_t count, GramTrie *trie);

#endif
