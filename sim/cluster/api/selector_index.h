/* Finds the selectors that match a pod without trying them all. A zeroed index is empty. */
#ifndef SCHEDSIM_SIM_CLUSTER_API_SELECTOR_INDEX_H
#define SCHEDSIM_SIM_CLUSTER_API_SELECTOR_INDEX_H

#include "core/api/shape.h"

struct selector_matches {
    VECTOR_OF(void *);
};

struct selector_index {
    struct map buckets;
    struct selector_matches matches;
};

void selector_index_add(struct selector_index *index, symbol namespace, struct selector selector,
                        void *item);
/* The arguments are those that the item was added with. */
void selector_index_remove(struct selector_index *index, symbol namespace, struct selector selector,
                           const void *item);
/* The items whose selectors match. The list lasts until the next call. */
struct selector_matches selector_index_match(struct selector_index *index,
                                             const struct pod_shape *shape);
void selector_index_free(struct selector_index *index);

#endif
