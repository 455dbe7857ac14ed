/* The compiler's memory: blocks on two lists, so that a refusal at any depth can free them all. */
#include <stdlib.h>
#include <string.h>

#include "compiler.h"

/* The header of a block. */
struct GramBlock {
    _Alignas(max_align_t) GramBlock *next;
    GramBlock **link; /* What points to this block. */
};

static size_t block_size(GramCompiler *compiler, size_t count, size_t size) {
    if (size > 0 && count > (SIZE_MAX - sizeof(GramBlock)) / size)
        gram_out_of_memory(compiler);
    return sizeof(GramBlock) + count * size;
}

/* Makes a block's neighbours point to it, and returns its payload. */
static void *attach(GramBlock *block) {
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
    return block + 1;
}

static void *allocate(GramCompiler *compiler, GramBlock **list, size_t count, size_t size) {
    GramBlock *block = calloc(1, block_size(compiler, count, size));
    if (!block)
        gram_out_of_memory(compiler);
    *block = (GramBlock){*list, list};
    return attach(block);
}

void *gram_keep(GramCompiler *compiler, size_t count, size_t size) {
    return allocate(compiler, &compiler->built->blocks, count, size);
}

void *gram_scratch(GramCompiler *compiler, size_t count, size_t size) {
    return allocate(compiler, &compiler->scratch, count, size);
}

void *gram_keep_copy(GramCompiler *compiler, const void *items, size_t count, size_t size) {
    void *copy = gram_keep(compiler, count, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

void *gram_grow(GramCompiler *compiler, void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    if (!items)
        return gram_scratch(compiler, *capacity, size);
    GramBlock *block = realloc((GramBlock *)items - 1, block_size(compiler, *capacity, size));
    if (!block)
        gram_out_of_memory(compiler);
    return attach(block);
}

void gram_release(void *block) {
    if (!block)
        return;
    GramBlock *header = (GramBlock *)block - 1;
    *header->link = header->next;
    if (header->next)
        header->next->link = header->link;
    free(header);
}

void gram_release_all(GramBlock **blocks) {
    while (*blocks) {
        GramBlock *block = *blocks;
        *blocks = block->next;
        free(block);
    }
}
