/*
 * The CSI volumes that each node has attached, and its limits. A node's are worked out when first
 * asked for, and kept until its pods change, or an object that they were worked out from.
 */
#ifndef SCHEDSIM_CORE_CACHE_INDEXES_ATTACHMENTS_H
#define SCHEDSIM_CORE_CACHE_INDEXES_ATTACHMENTS_H

#include "core/api/volume.h"
#include "core/cache/cache.h"

/* A volume as its driver knows it: by its handle or, until it has one, by its claim. */
struct attachment {
    symbol driver;
    symbol handle;
    uint64_t claim_uid;
};

struct attachments {
    VECTOR_OF(struct attachment); /* without repeats */
};

struct node_attachments {
    int32_t pod_volumes; /* of any sort, with repeats; always up to date */
    bool known;
    SLICE(struct attach_limit) limits;
    struct attachments attached; /* left empty on a node without limits */
};

struct attachment_index {
    struct cache *cache;
    VECTOR(struct node_attachments) nodes; /* by slot */
    struct map readers;   /* an object's namespace and name to a tally of the slots that read it */
    int32_t lowest_limit; /* that any node has ever had */
};

/* The index subscribes to the cache, and must not move. */
void attachment_index_init(struct attachment_index *index, struct cache *cache);
void attachment_index_free(struct attachment_index *index);
/* Call it for a trial, of which the cache does not tell. */
void attachment_index_move_pod(struct attachment_index *index, node_slot slot,
                               const struct pod *pod, int delta);

/* Replaces the contents of `list`. */
void attachments_of_shape(struct attachment_index *index, const struct pod_shape *shape,
                          struct attachments *list);
const struct node_attachments *attachments_of_node(struct attachment_index *index, node_slot slot);

/* False for most nodes, which are too far from any limit to be worked out. */
static inline bool attachments_may_run_out(const struct attachment_index *index, node_slot slot,
                                           size_t wanted)
{
    int32_t present = slot < index->nodes.count ? index->nodes.items[slot].pod_volumes : 0;

    return present + (int64_t)wanted > index->lowest_limit ||
           !index->cache->catalog->takes_shortcuts;
}

static inline bool attachments_include(const struct attachments *list,
                                       const struct attachment *attachment)
{
    FOR_EACH (listed, *list) {
        if (listed->driver == attachment->driver && listed->handle == attachment->handle &&
            listed->claim_uid == attachment->claim_uid)
            return true;
    }
    return false;
}

#endif
