/* Lists of texts: checking them, and keeping them as pools and tries. */
#include <stdlib.h>
#include <string.h>

#include "compiler.h"
#include "gram_utf8.h"

enum { MAX_PLAIN_LENGTH = 255, MAX_LIST_MIB = 16 };

size_t gram_count_texts(GramTexts texts) {
    size_t count = 0;
    while (texts && texts[count])
        count++;
    return count;
}

size_t gram_count_pairs(const GramPair *pairs) {
    size_t count = 0;
    while (pairs && pairs[count].first)
        count++;
    return count;
}

/* Adds a text and its NUL to the size of a list. */
static size_t add_to_size(GramCompiler *compiler, size_t size, const char *text) {
    size += strlen(text) + 1;
    if (size > (size_t)MAX_LIST_MIB << 20)
        gram_too_large(compiler, "the list that holds %s is over %d MiB", gram_quote(compiler, text), MAX_LIST_MIB);
    return size;
}

GramTextList gram_keep_texts(GramCompiler *compiler, GramTexts texts, size_t count) {
    if (count == 0)
        return (GramTextList){NULL, NULL, 0, 0};
    uint32_t *offsets = gram_keep(compiler, count, sizeof *offsets);
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        offsets[i] = (uint32_t)size;
        size = add_to_size(compiler, size, texts[i]);
    }
    uint8_t *pool = gram_keep(compiler, size, 1);
    for (size_t i = 0; i < count; i++)
        memcpy(pool + offsets[i], texts[i], strlen(texts[i]));
    return (GramTextList){pool, offsets, (uint32_t)size, (uint32_t)count};
}

void gram_require_plain(GramCompiler *compiler, const char *what, const char *text, const char *clause) {
    if (!text || !*text)
        gram_refuse(compiler, "%s \"\" is empty (spec %s)", what, clause);
    const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text);
    if (end - at > MAX_PLAIN_LENGTH)
        gram_refuse(compiler, "%s %s is over %d bytes (spec %s)", what, gram_quote(compiler, text), MAX_PLAIN_LENGTH,
                    clause);
    while (at < end) {
        GramUnit unit = gram_read_unit(at, end);
        if (unit.code == GRAM_ILL_FORMED)
            gram_refuse(compiler, "%s %s is not valid UTF-8 (spec 12.14)", what, gram_quote(compiler, text));
        if (unit.code <= ' ' || unit.code == 0x7F)
            gram_refuse(compiler, "%s %s holds a space or a control character (spec %s)", what,
                        gram_quote(compiler, text), clause);
        at += unit.length;
    }
}

static int compare_entries(const void *left, const void *right) {
    const GramEntry *a = left, *b = right;
    int order = strcmp(a->text, b->text);
    return order != 0 ? order : (a->value > b->value) - (a->value < b->value);
}

void gram_sort_entries(GramEntry *entries, size_t count) {
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_entries);
}

GramEntry *gram_sorted_texts(GramCompiler *compiler, GramTexts texts, size_t count) {
    GramEntry *entries = gram_scratch(compiler, count, sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] = (GramEntry){texts[i], (uint32_t)i};
    gram_sort_entries(entries, count);
    return entries;
}

void gram_require_distinct(GramCompiler *compiler, const char *what, const GramEntry *entries, size_t count,
                           const char *clause) {
    for (size_t i = 1; i < count; i++)
        if (strcmp(entries[i - 1].text, entries[i].text) == 0)
            gram_refuse(compiler, "%s %s is given twice (spec %s)", what, gram_quote(compiler, entries[i].text),
                        clause);
}

/* The entries below a node: those that share its `depth` bytes. */
typedef struct {
    uint32_t first, end, depth;
} Span;

static size_t count_nodes(GramCompiler *compiler, const GramEntry *entries, size_t count) {
    size_t nodes = 1, size = 0;
    for (size_t i = 0; i < count; i++) {
        const char *text = entries[i].text, *previous = i > 0 ? entries[i - 1].text : "";
        size = add_to_size(compiler, size, text);
        while (*text && *text == *previous)
            text++, previous++;
        nodes += strlen(text);
    }
    return nodes;
}

void gram_build_trie(GramCompiler *compiler, const GramEntry *entries, size_t count, GramTrie *trie) {
    size_t node_count = count_nodes(compiler, entries, count);
    GramTrieNode *nodes = gram_keep(compiler, node_count, sizeof *nodes);
    Span *spans = gram_scratch(compiler, node_count, sizeof *spans);
    spans[0].end = (uint32_t)count;

    /* Breadth first, so that a node's children stand together, and the root's come first. */
    for (uint32_t node = 0, made = 1; node < made; node++) {
        uint32_t i = spans[node].first, end = spans[node].end, depth = spans[node].depth;
        nodes[node].value = i < end && entries[i].text[depth] == '\0' ? 0 : GRAM_NONE;
        for (; i < end && entries[i].text[depth] == '\0'; i++)
            nodes[node].value |= entries[i].value;
        nodes[node].children = made;
        for (; i < end; made++, nodes[node].child_count++) {
            uint32_t first = i;
            while (i < end && entries[i].text[depth] == entries[first].text[depth])
                i++;
            nodes[made].byte = (uint8_t)entries[first].text[depth];
            spans[made] = (Span){first, i, depth + 1};
        }
    }
    gram_release(spans);

    *trie = (GramTrie){nodes, (uint32_t)node_count, {0}};
    for (uint32_t child = 1; child <= nodes[0].child_count; child++)
        trie->first[nodes[child].byte] = (uint8_t)child;
}
