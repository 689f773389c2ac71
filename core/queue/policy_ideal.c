/*
 * `ideal`: the bound on wasted attempts. Events move nobody. Whenever the scheduler is free, the
 * pool is probed in queue order, and a pod leaves it only to be tried at once.
 */
#include "core/queue/policy.h"
#include "core/queue/probe_plan.h"

static void look_again(struct queue *queue)
{
    if (queue->pool.pod_count)
        queue->on_ready(queue->context);
}

static void object_changed(struct queue *queue, const void *old, const void *new)
{
    (void)old;
    (void)new;
    look_again(queue);
}

static void room_freed(struct queue *queue, const struct pod *pod, int32_t highest_priority)
{
    (void)pod;
    (void)highest_priority;
    look_again(queue);
}

static void own_update(struct queue *queue, struct queue_entry *entry, const struct pod *old)
{
    (void)old;
    /* A pod's first attempt needs no probe. */
    if (entry->location == IN_POOL && !entry->attempts && !queue_gate_of(entry))
        queue_wake(queue, entry, TO_ACTIVE, queue_cause(queue, LABEL_POD_UPDATE));
    look_again(queue);
}

static enum destination after_failure(struct queue *queue, struct queue_entry *entry)
{
    /* A pod that fails in its binding cycle may find the scheduler idle. */
    queue->on_ready(queue->context);
    /* No probe can foresee an error, so that alone is retried blindly. */
    return entry->rejectors || !queue->host.cache->node_count ? TO_POOL : TO_BACKOFF;
}

static void before_pop(struct queue *queue)
{
    struct cause cause;
    struct queue_entry *entry =
        probe_plan_next(queue->host.probe_plan, heap_top(&queue->active), &cause);

    if (entry)
        queue_wake(queue, entry, TO_ACTIVE, cause);
}

const struct policy ideal_policy = {object_changed, room_freed, own_update, after_failure,
                                    before_pop};
