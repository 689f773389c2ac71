/*
 * The unschedulable pods, sorted so that one decision answers for many. A class holds the pods with
 * the same rejectors and gate: an event that none of those registered skips it whole. Within it a
 * group holds the pods of one shape, for which every hint answers alike. A zeroed pool is empty.
 */
#ifndef SCHEDSIM_CORE_QUEUE_POOL_H
#define SCHEDSIM_CORE_QUEUE_POOL_H

#include "core/queue/entry.h"

struct pool_class {
    const struct profile *profile;
    plugin_mask rejectors;
    const struct plugin_instance *gate;
    struct list groups;
    size_t pod_count;
    struct refusal refusal;
};

struct pool_key {
    struct pool_class *class;
    const struct pod_shape *shape;
    uint64_t lone_uid; /* of a pod that may not share a group, or 0 */
    uint64_t nominated;
};

struct pool_group {
    struct pool_key key;
    struct list_link link;
    struct list entries; /* in order of joining, unless `keeps_queue_order` */
    struct refusal refusal;

    /* For probes; see probe_plan.h. */
    plugin_mask blockers; /* that between them reject every node; 0 if that is not known */
    size_t missed;        /* its pods with an open miss */
    struct heap_link hope_link;
};

struct pool {
    VECTOR(struct pool_class *) classes; /* they stay once made: there are few */
    struct map groups;
    struct list by_age; /* the entries that the flush reaches, oldest first */
    struct heap hopes;  /* groups that are worth a probe, in queue order */
    size_t pod_count;
    size_t gang_pod_count;
    bool flushes_gated;
    bool keeps_queue_order; /* within each group, for a policy that wakes its pods one by one */
};

/* A pod that is `alone` gets its own group: its shape does not tell how it will fare. */
void pool_add(struct pool *pool, struct queue_entry *entry, bool nominated, bool alone);
/* Frees the entry's group if that leaves it empty. */
void pool_remove(struct pool *pool, struct queue_entry *entry);
void pool_free(struct pool *pool);

static inline enum place pool_group_place(const struct pool_group *group)
{
    if (group->key.nominated)
        return PLACE_VICTIMS;
    return group->key.class->gate ? PLACE_GATED : PLACE_POOL;
}

static inline struct pool_group *pool_group_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct pool_group, link);
}

static inline struct queue_entry *pool_entry_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct queue_entry, group_link);
}

#endif
