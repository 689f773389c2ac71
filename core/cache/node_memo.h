/*
 * A memo of one number per node, for what depends only on some facets of a shape and on the
 * node's name, labels and taints.
 *
 * Each set of facets has a row, whose cells are computed when first read. A change to a node
 * forgets that node's cell in every row. The number of rows is bounded: old ones are reused.
 */
#ifndef SCHEDSIM_CORE_CACHE_NODE_MEMO_H
#define SCHEDSIM_CORE_CACHE_NODE_MEMO_H

#include "core/cache/cache.h"

enum { MEMO_FACETS = 3 };

/* The `items` of interned lists. Leave NULL those that are empty or do not matter. */
struct memo_key {
    const void *facets[MEMO_FACETS];
};

struct memo_row {
    uint32_t *cells; /* by slot: the value plus one, or 0 if it is not known */
};

/* It subscribes to the cache, so destroy it only once the cache has stopped changing. */
struct node_memo *node_memo_create(struct cache *cache);
void node_memo_destroy(struct node_memo *memo);

/* The row lasts until the next call on this memo, or until a slot is added. */
struct memo_row node_memo_row(struct node_memo *memo, struct memo_key key);

/* For a memo of what depends on more. NO_SLOT is accepted. */
void node_memo_forget(struct node_memo *memo, node_slot slot);
void node_memo_forget_value(struct node_memo *memo, uint32_t value);
void node_memo_forget_all(struct node_memo *memo);

/* The value for a slot whose node exists. `compute` is inlined; it must stay below UINT32_MAX. */
static inline __attribute__((always_inline)) uint32_t
memo_value(struct memo_row row, node_slot slot,
           uint32_t (*compute)(void *self, const struct pod_shape *shape, node_slot slot),
           void *self, const struct pod_shape *shape)
{
    if (__builtin_expect(!row.cells[slot], 0))
        row.cells[slot] = compute(self, shape, slot) + 1;
    return row.cells[slot] - 1;
}

/* Writes the value of slots[i] to scores[i], and returns the highest. */
static inline __attribute__((always_inline)) int32_t
memo_scores(struct memo_row row, const node_slot *slots, size_t count, int32_t *scores,
            uint32_t (*compute)(void *self, const struct pod_shape *shape, node_slot slot),
            void *self, const struct pod_shape *shape)
{
    int32_t highest = 0;

    for (size_t i = 0; i < count; i++) {
        scores[i] = (int32_t)memo_value(row, slots[i], compute, self, shape);
        highest = MAX(highest, scores[i]);
    }
    return highest;
}

#endif
