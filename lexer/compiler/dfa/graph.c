/* Turns a pattern's tree into a graph (Thompson's construction), from its exit backwards. */
#include "dfa/dfa.h"

static uint32_t add_vertex(GramGraph *graph, GramVertex vertex) {
    gram_spend(graph->budget, GRAM_STEPS_PER_NODE);
    graph->vertices =
        gram_grow(graph->budget->compiler, graph->vertices, &graph->capacity, graph->count + 1, sizeof vertex);
    vertex.rule = graph->budget->rule;
    graph->vertices[graph->count] = vertex;
    return (uint32_t)graph->count++;
}

static uint32_t add_fork(GramGraph *graph, uint32_t next, uint32_t other) {
    return add_vertex(graph, (GramVertex){.kind = GRAM_VERTEX_FORK, .next = next, .other = other});
}

static uint32_t add_node(GramGraph *graph, const GramNode *node, uint32_t next);

static uint32_t add_repeat(GramGraph *graph, const GramNode *repeat, uint32_t next) {
    uint32_t entry = next, rounds = repeat->min;
    if (repeat->max == GRAM_UNBOUNDED) {
        uint32_t loop = add_fork(graph, next, next);
        uint32_t body = add_node(graph, repeat->last, loop);
        graph->vertices[loop].other = body;
        if (rounds == 0)
            return loop;
        entry = body;
        rounds--;
    } else {
        for (uint32_t optional = repeat->max - repeat->min; optional > 0; optional--)
            entry = add_fork(graph, next, add_node(graph, repeat->last, entry));
    }
    for (; rounds > 0; rounds--)
        entry = add_node(graph, repeat->last, entry);
    return entry;
}

/* Returns the vertex from which a text of `node` leads to `next`. */
static uint32_t add_node(GramGraph *graph, const GramNode *node, uint32_t next) {
    gram_spend(graph->budget, 2); /* Repeats of an empty group take time, though they add no vertex. */
    if (node->kind == GRAM_NODE_SET)
        return add_vertex(graph, (GramVertex){.kind = GRAM_VERTEX_SET, .set = node->set, .next = next});
    if (node->kind == GRAM_NODE_REPEAT)
        return add_repeat(graph, node, next);

    uint32_t entry = next;
    for (const GramNode *child = node->last; child != NULL; child = child->previous) {
        if (node->kind == GRAM_NODE_SEQUENCE || child == node->last)
            entry = add_node(graph, child, entry);
        else
            entry = add_fork(graph, entry, add_node(graph, child, next));
    }
    return entry;
}

uint32_t gram_add_to_graph(GramGraph *graph, const GramNode *root) {
    return add_node(graph, root, add_vertex(graph, (GramVertex){.kind = GRAM_VERTEX_EXIT}));
}
