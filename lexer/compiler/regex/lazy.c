/* Lazy repeats (8.8). A lexer takes the longest match, so one is allowed only where laziness would change nothing:
 * `a*?b` is, and `.*?b` is not. The test uses the FIRST and FOLLOW sets of grammar theory. */
#include "regex/reader.h"

static bool can_be_empty(const GramNode *node) {
    return node->score == 0;
}

uint32_t gram_first_with_rest(GramSets *sets, const GramNode *node, uint32_t follow) {
    return can_be_empty(node) ? gram_set_union(sets, node->set, follow) : node->set;
}

void gram_find_first_sets(GramSets *sets, GramNode *node) {
    if (node->kind == GRAM_NODE_ASSERTION) /* It can hold or fail anywhere, which is what `.*?$` would stop at. */
        node->set = gram_set_negation(sets, GRAM_EMPTY_SET);
    for (GramNode *child = node->last; child != NULL; child = child->previous) {
        gram_find_first_sets(sets, child);
        node->set = node->kind == GRAM_NODE_SEQUENCE ? gram_first_with_rest(sets, child, node->set)
                                                     : gram_set_union(sets, child->set, node->set);
    }
}

/* `follow` holds the code points that can come directly after `node`. */
static void check(GramSets *sets, const GramNode *node, uint32_t follow) {
    if (node->lazy && gram_set_intersection(sets, node->set, follow) != GRAM_EMPTY_SET)
        gram_refuse_pattern(sets->budget, node->place, "8.8",
                            "this lazy repeat would not stop early, as the longest match wins. To scan up to a "
                            "delimiter, match the opener alone and name the closer: token = \"/*\", until = \"*/\"");
    if (node->kind == GRAM_NODE_REPEAT && node->max > 1)
        follow = gram_set_union(sets, node->set, follow);
    if (node->kind == GRAM_NODE_ASSERTION)
        follow = GRAM_EMPTY_SET;
    for (const GramNode *child = node->last; child != NULL; child = child->previous) {
        check(sets, child, follow);
        if (node->kind == GRAM_NODE_SEQUENCE)
            follow = gram_first_with_rest(sets, child, follow);
    }
}

void gram_check_lazy_repeats(GramSets *sets, GramNode *root) {
    gram_find_first_sets(sets, root);
    check(sets, root, GRAM_EMPTY_SET);
}
