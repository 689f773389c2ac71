/*
 * Finds a volume for a claim without trying every volume. It serves both the scheduler and the
 * volume controller, each with its own view of the volumes. A zeroed index is empty.
 */
#ifndef SCHEDSIM_CORE_CACHE_INDEXES_VOLUME_INDEX_H
#define SCHEDSIM_CORE_CACHE_INDEXES_VOLUME_INDEX_H

#include "core/api/volume.h"

struct volume_index {
    struct map shelves;
    VECTOR(symbol) anchor_keys; /* the node labels that volumes are filed under */
};

struct volume_list {
    VECTOR_OF(const struct volume *);
};

/* Either version may be NULL. Nothing is retained: `old` must be the very one that was given. */
void volume_index_update(struct volume_index *index, const struct volume *old,
                         const struct volume *new);
void volume_index_free(struct volume_index *index);

/* A volume whose claimRef names the claim and that is large enough for it, or NULL. */
const struct volume *volume_index_reserved(const struct volume_index *index,
                                           const struct catalog *catalog,
                                           const struct claim *claim);

/*
 * The smallest unclaimed volume that suits the claim, the oldest among equals; or NULL. If `node`
 * is not NULL the volume must be within its reach. Those in `taken` are passed over.
 */
const struct volume *volume_index_smallest(const struct volume_index *index,
                                           const struct catalog *catalog, const struct claim *claim,
                                           const struct node *node, struct volume_list taken);

#endif
