#include "reference/serial_order.h"

#include "reference/random.h"

#include <string.h>

/* A value of the cell: an entry of a hash table, and of a union-find forest. */
struct node {
    uint64_t value;
    struct node *parent; /* NULL in an unused entry */
    uint32_t put, taken;
};

struct graph {
    struct node *nodes;
    size_t capacity; /* a power of two */
};

/* A wrong history can hold two values for each transition, and two more; one entry must stay unused. */
static size_t table_capacity(size_t count)
{
    size_t capacity = 4;
    while (capacity < 2 * count + count / 2 + 3)
        capacity *= 2;
    return capacity;
}

size_t serial_scratch_size(size_t count)
{
    return table_capacity(count) * sizeof(struct node);
}

static struct node *node_of(const struct graph *graph, uint64_t value)
{
    for (size_t i = (size_t)random_mix(value);; i++) {
        struct node *node = &graph->nodes[i & (graph->capacity - 1)];
        if (!node->parent)
            *node = (struct node){ .value = value, .parent = node };
        if (node->value == value)
            return node;
    }
}

static struct node *root_of(struct node *node)
{
    for (; node->parent != node; node = node->parent)
        node->parent = node->parent->parent;
    return node;
}

static void note_if_overdrawn(const struct node *node, struct serial_flaws *flaws)
{
    if (flaws->overdrawn || node->taken <= node->put)
        return;
    flaws->overdrawn = true;
    flaws->value = node->value;
    flaws->put = node->put;
    flaws->taken = node->taken;
}

bool serial_order_exists(const struct history *history, void *scratch, struct serial_flaws *flaws)
{
    const struct graph graph = { scratch, table_capacity(history->count) };
    memset(scratch, 0, serial_scratch_size(history->count));

    struct node *start = node_of(&graph, history->initial), *end = node_of(&graph, history->final);
    start->put++;
    end->taken++;
    for (size_t i = 0; i < history->count; i++) {
        struct node *from = node_of(&graph, history->transitions[i].found);
        struct node *to = node_of(&graph, history->transitions[i].left);
        from->taken++;
        to->put++;
        struct node *root = root_of(from);
        root_of(to)->parent = root;
    }

    /* Puttings and takings are equal in total, so where none is overdrawn all are balanced. */
    *flaws = (struct serial_flaws){ .stranded = history->count };
    for (size_t i = 0; i < history->count; i++) {
        struct node *from = node_of(&graph, history->transitions[i].found);
        if (flaws->stranded == history->count && root_of(from) != root_of(start))
            flaws->stranded = i;
        note_if_overdrawn(from, flaws);
    }
    note_if_overdrawn(end, flaws);
    return flaws->stranded == history->count && !flaws->overdrawn;
}
