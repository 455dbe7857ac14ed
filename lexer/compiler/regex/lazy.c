/* Lazy repeats (8.8). A lexer takes the longest match, so one is allowed only where laziness would change nothing. */
#include "regex/reader.h"

static bool can_be_empty(const GramNode *node) {
    return node->score == 0;
}

/* What can start `node` and the text after it, which `after` can start. */
static uint32_t starts_with_rest(GramSets *sets, const GramNode *node, uint32_t after) {
    return can_be_empty(node) ? gram_set_union(sets, node->set, after) : node->set;
}

/* Gives every node the set of code points that can start it. */
static void find_starts(GramSets *sets, GramNode *node) {
    for (GramNode *child = node->last; child != NULL; child = child->previous) {
        find_starts(sets, child);
        node->set = node->kind == GRAM_NODE_SEQUENCE ? starts_with_rest(sets, child, node->set)
                                                     : gram_set_union(sets, child->set, node->set);
    }
}

/* `after` holds the code points that can come directly after `node`. */
static void check(GramSets *sets, const GramNode *node, uint32_t after) {
    if (node->lazy && gram_set_intersection(sets, node->set, after) != GRAM_EMPTY_SET)
        gram_refuse_pattern(sets->budget, node->place,
                            "this lazy repeat would not stop early, as the longest match wins. To scan up to a "
                            "delimiter, match the opener alone and name the closer: token = \"/*\", until = \"*/\"");
    if (node->kind == GRAM_NODE_REPEAT && node->max > 1)
        after = gram_set_union(sets, node->set, after);
    for (const GramNode *child = node->last; child != NULL; child = child->previous) {
        check(sets, child, after);
        if (node->kind == GRAM_NODE_SEQUENCE)
            after = starts_with_rest(sets, child, after);
    }
}

void gram_check_lazy_repeats(GramSets *sets, GramNode *root) {
    find_starts(sets, root);
    check(sets, root, GRAM_EMPTY_SET);
}
