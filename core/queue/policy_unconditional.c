/* `unconditional`: Kubernetes 1.20, where most events move every waiting pod. */
#include "core/api/volume.h"
#include "core/queue/policy.h"
#include "core/queue/wake.h"

static bool moves_pods(const struct cluster_event *event)
{
    return (kind_descriptor(event->resource)->unconditional_actions & event->action) &&
           (event->resource != KIND_STORAGE_CLASS ||
            as_storage_class(event->new_object)->waits_for_consumer);
}

static void object_changed(struct queue *queue, const void *old, const void *new)
{
    struct event_list events;

    events_of_change(&queue->labels, old, new, &events);
    /* With an empty pool, 1.20 does not look at what a node's update changed. */
    if (old && new != NULL && ((const struct object *)new)->kind == KIND_NODE &&
        !queue->pool.pod_count)
        queue->move_request_cycle = queue->cycle;
    if (!events.count || !moves_pods(&events.items[0].event))
        return;

    struct move_request request = {.what = events.items[0]};

    if (request.what.event.resource == KIND_POD && new) {
        request.concerns = wake_concerns_affine;
        request.refused_by = "registration";
    }
    wake_pool(queue, &request);
}

static void room_freed(struct queue *queue, const struct pod *pod, int32_t highest_priority)
{
    /* 1.20 tells nobody. */
    (void)queue;
    (void)pod;
    (void)highest_priority;
}

/* A status patch that adds or removes a field changes managedFields, which 1.20 does not ignore. */
static bool managed_fields_changed(const struct pod *old, const struct pod *new)
{
    return (!old->failure && new->failure) || !old->nominated_node != !new->nominated_node;
}

static void own_update(struct queue *queue, struct queue_entry *entry, const struct pod *old)
{
    bool changed =
        pod_spec_or_metadata_changed(old, entry->pod) || managed_fields_changed(old, entry->pod);
    struct cause cause = queue_cause(queue, LABEL_POD_UPDATE);

    if (entry->location == IN_CYCLE)
        entry->updated_in_flight = true;
    else if (entry->location == IN_BACKOFF)
        queue_move(queue, entry, TO_ACTIVE, cause);
    else if (entry->location == IN_POOL && changed)
        queue_wake(queue, entry, TO_ACTIVE, cause);
}

static enum destination after_failure(struct queue *queue, struct queue_entry *entry)
{
    if (entry->updated_in_flight)
        return TO_ACTIVE;
    return queue->move_request_cycle >= queue->cycle ? TO_BACKOFF : TO_POOL;
}

const struct policy unconditional_policy = {object_changed, room_freed, own_update, after_failure};
