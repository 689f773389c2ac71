/* Tentative changes across the cluster, for placing a gang. Indexes follow them as real ones. */
#ifndef SCHEDSIM_CORE_CACHE_UNDO_LOG_H
#define SCHEDSIM_CORE_CACHE_UNDO_LOG_H

#include "core/cache/cache.h"

struct undo_step {
    const struct pod *pod; /* retained */
    bool added;
};

struct undo_log {
    struct cache *cache;
    bool open; /* set by the user of the log, for those who must not take its changes as real */
    VECTOR(struct undo_step) steps;
};

/* Adds an assigned pod that is not in the cache. */
void undo_log_add(struct undo_log *log, const struct pod *pod);
/* Removes a pod that is in the cache. */
void undo_log_remove(struct undo_log *log, const struct pod *pod);
/* Reverses the steps until `steps.count` is `mark` again. */
void undo_log_roll_back(struct undo_log *log, size_t mark);

#endif
