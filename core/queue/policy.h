/* A requeue policy: which waiting pods move, and when. There is one file for each. */
#ifndef SCHEDSIM_CORE_QUEUE_POLICY_H
#define SCHEDSIM_CORE_QUEUE_POLICY_H

#include "core/queue/queue.h"

struct policy {
    /* See `queue_observe`. */
    void (*object_changed)(struct queue *queue, const void *old, const void *new);
    /* See `queue_observe_room_freed`. */
    void (*room_freed)(struct queue *queue, const struct pod *pod, int32_t highest_priority);
    /* `entry->pod` has replaced `old`. The entry may be anywhere, but is not assumed. */
    void (*own_update)(struct queue *queue, struct queue_entry *entry, const struct pod *old);
    /* Where a pod goes after a failure. It may say what woke it in `entry->woken_by`. */
    enum destination (*after_failure)(struct queue *queue, struct queue_entry *entry);
    /* May fill the active queue at the last moment. May be NULL. */
    void (*before_pop)(struct queue *queue);
};

extern const struct policy unconditional_policy;
extern const struct policy events_policy;
extern const struct policy hints_policy;
extern const struct policy ideal_policy;

#endif
