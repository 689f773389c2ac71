/* A pod that the scheduler has yet to bind, wherever it waits. */
#ifndef SCHEDSIM_CORE_QUEUE_ENTRY_H
#define SCHEDSIM_CORE_QUEUE_ENTRY_H

#include "core/api/record.h"
#include "core/base/list.h"
#include "core/framework/profile.h"

enum location {
    IN_TRANSIT, /* between two of the others, within one call */
    IN_ACTIVE,
    IN_BACKOFF,
    IN_POOL,
    IN_CYCLE, /* popped: a scheduling or binding cycle owns it */
};

/* Why the last event left pods where they are. */
struct refusal {
    uint64_t change; /* the queue's `changes` at the time */
    struct cause cause;
    const char *dropped_by;
};

/* Why a pod that can be placed is still in the pool. */
struct miss {
    int64_t since_ns;
    struct cause cause;
    const char *dropped_by; /* NULL while there is no miss */
};

struct queue_entry {
    const struct pod *pod; /* the latest version seen */
    const struct profile *profile;
    enum location location;
    bool gone;              /* deleted, or bound by another, while IN_CYCLE */
    bool updated_in_flight; /* without hints, upstream then queues the pod anew */

    int64_t timestamp_ns; /* of its arrival or last failure */
    int64_t flushed_ns;   /* when a flush that reaches gated pods last took it */
    int64_t sequence;     /* orders equal timestamps */
    int32_t attempts;
    int32_t unschedulable_count;
    int32_t error_count; /* consecutive failures without rejectors */
    plugin_mask rejectors;
    plugin_mask pending;                /* those of them whose hint skips the backoff */
    const struct plugin_instance *gate; /* the PreEnqueue plugin that holds it, or NULL */
    struct cause woken_by;
    uint64_t popped_epoch; /* the queue's epoch at the start of its last attempt */
    uint64_t failed_epoch; /* the same, of its last failed one; 0 without any */
    uint64_t popped_view;  /* see probe_plan.h */

    struct heap_link heap_link; /* IN_ACTIVE and IN_BACKOFF */
    struct pool_group *group;   /* IN_POOL */
    struct list_link group_link;
    struct list_link age_link; /* in the pool's `by_age`, or in flight */
    bool in_flight;
    uint64_t first_event;   /* of the in-flight log */
    struct refusal refusal; /* of an event that was put to this pod alone */
    struct miss miss;
};

/* What the pool's flush counts from. */
static inline int64_t entry_aged_from_ns(const struct queue_entry *entry)
{
    return MAX(entry->timestamp_ns, entry->flushed_ns);
}

/* The order of the active queue: PrioritySort. */
static inline struct heap_key entry_order(const struct queue_entry *entry)
{
    return (struct heap_key){
        {-(int64_t)entry->pod->shape->priority, entry->timestamp_ns, entry->sequence}};
}

#endif
