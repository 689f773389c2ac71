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
    bool known;
    SLICE(struct attach_limit) limits;
    struct attachments attached; /* left empty on a node without limits */
};

struct attachment_index {
    struct cache *cache;
    VECTOR(struct node_attachments) nodes; /* by slot */
    struct map readers; /* an object's namespace and name to a tally of the slots that read it */
};

/* The index subscribes to the cache, and must not move. */
void attachment_index_init(struct attachment_index *index, struct cache *cache);
void attachment_index_free(struct attachment_index *index);
/* For a trial, of which the cache does not tell. */
void attachment_index_forget(struct attachment_index *index, node_slot slot);

/* Replaces the contents of `list`. */
void attachments_of_shape(struct attachment_index *index, const struct pod_shape *shape,
                          struct attachments *list);
const struct node_attachments *attachments_of_node(struct attachment_index *index, node_slot slot);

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
