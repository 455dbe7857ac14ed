/* The tree of a document's segments. */
#include "gram_segments.h"

/* Adds `next` to what comes before it. */
static void add_summary(GramSummary *sum, const GramSummary *next) {
    GramLocation *end = &sum->end;
    bool ends_line = next->end.line > 1;
    if (sum->seen < end->offset + next->seen)
        sum->seen = end->offset + next->seen;
    end->offset += next->end.offset;
    end->line += next->end.line - 1;
    end->column = next->end.column + (ends_line ? 0 : end->column);
    end->character += next->end.character;
    end->utf16_offset += next->end.utf16_offset;
    end->utf16_column = next->end.utf16_column + (ends_line ? 0 : end->utf16_column);
    for (int key = 0; key < GRAM_BY_BYTES; key++)
        sum->counts[key] += next->counts[key];
}

static uint64_t key_of(const GramSummary *summary, GramKey key) {
    if (key == GRAM_BY_PLACE)
        return gram_place_key(summary->end.line, summary->end.utf16_column);
    return key == GRAM_BY_SEEN ? summary->seen : key == GRAM_BY_BYTES ? summary->end.offset : summary->counts[key];
}

GramFound gram_find_segment(const GramSegment *tree, GramKey key, uint64_t number) {
    GramSummary before = {.end = gram_first_location()};
    for (;;) {
        GramFound found = {tree, before};
        if (tree->left)
            add_summary(&found.before, &tree->left->total);
        if (tree->left && key_of(&found.before, key) > number) {
            tree = tree->left;
            continue;
        }
        before = found.before;
        add_summary(&before, &tree->own);
        if (!tree->right || key_of(&before, key) > number)
            return found;
        tree = tree->right;
    }
}

static GramSegment *summed_up(GramSegment *tree) {
    tree->total = tree->left ? tree->left->total : tree->own;
    if (tree->left)
        add_summary(&tree->total, &tree->own);
    if (tree->right)
        add_summary(&tree->total, &tree->right->total);
    return tree;
}

/* No node has a higher priority than its parent. Priorities are as good as random, so the depth is logarithmic. */
GramSegment *gram_join_segments(GramSegment *left, GramSegment *right) {
    if (!left || !right)
        return left ? left : right;
    if (left->priority > right->priority) {
        left->right = gram_join_segments(left->right, right);
        return summed_up(left);
    }
    right->left = gram_join_segments(left, right->left);
    return summed_up(right);
}

GramSegment *gram_split_segments(GramSegment **tree, uint32_t count) {
    GramSegment *top = *tree;
    if (count == 0)
        return NULL;
    uint32_t on_the_left = gram_count_of(top->left, GRAM_BY_SEGMENTS);
    if (count <= on_the_left) {
        GramSegment *taken = gram_split_segments(&top->left, count);
        summed_up(top);
        return taken;
    }
    *tree = top->right;
    top->right = gram_split_segments(tree, count - on_the_left - 1);
    return summed_up(top);
}

void gram_free_segments(GramSegment *tree, GramAllocator allocator) {
    if (!tree)
        return;
    gram_free_segments(tree->left, allocator);
    gram_free_segments(tree->right, allocator);
    allocator.release(tree);
}

void gram_shift(const GramFound *found, uint32_t *start, uint32_t *line, uint32_t *column) {
    GramPoint from = found->segment->start;
    const GramLocation *to = &found->before.end;
    *column += *line == from.line ? (uint32_t)(to->column - from.column) : 0;
    *line += (uint32_t)(to->line - from.line);
    *start += (uint32_t)(to->offset - from.offset);
}

size_t gram_copy_tokens(const GramSegment *tree, size_t first, GramToken *tokens, size_t capacity) {
    size_t count = 0;
    while (count < capacity && first + count < gram_count_of(tree, GRAM_BY_TOKENS)) {
        const GramFound found = gram_find_segment(tree, GRAM_BY_TOKENS, first + count);
        size_t index = first + count - found.before.counts[GRAM_BY_TOKENS];
        for (; count < capacity && index < found.segment->own.counts[GRAM_BY_TOKENS]; count++) {
            tokens[count] = found.segment->tokens[index++];
            gram_shift(&found, &tokens[count].start, &tokens[count].line, &tokens[count].column);
        }
    }
    return count;
}
