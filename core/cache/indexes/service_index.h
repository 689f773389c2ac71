/* Finds the Services that select a pod. */
#ifndef SCHEDSIM_CORE_CACHE_INDEXES_SERVICE_INDEX_H
#define SCHEDSIM_CORE_CACHE_INDEXES_SERVICE_INDEX_H

#include "core/cache/cache.h"
#include "core/cache/indexes/tag_index.h"

/* A zeroed index is ready for use. It catches up with the cache whenever it is asked. */
struct service_index {
    uint64_t revision;
    VECTOR(struct indexed_service *) services; /* in the store's order */
    struct tag_index by_anchor;
    struct candidates candidates;
};

/* The requirements of all the Services that select pods of this shape; empty if none does. */
struct selector service_index_selector(struct service_index *index, const struct cache *cache,
                                       const struct pod_shape *shape);
void service_index_free(struct service_index *index);

#endif
