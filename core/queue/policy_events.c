/* `events`: Kubernetes 1.31, where a pod moves if one of its rejectors registered the event. */
#include <string.h>

#include "core/api/volume.h"
#include "core/queue/policy.h"
#include "core/queue/wake.h"

static bool was_rejected_by_spread(const struct pool_class *class)
{
    for (plugin_mask rest = class->rejectors; rest; rest &= rest - 1) {
        if (strcmp(profile_first_of(class->profile, rest)->plugin->name, "PodTopologySpread") == 0)
            return true;
    }
    return false;
}

static bool depends_on_other_pods(const struct queue *queue, const struct move_request *request,
                                  const struct pool_key *pods)
{
    return (pods->shape->namespace == request->what.event.new_pod->meta.namespace &&
            was_rejected_by_spread(pods->class)) ||
           wake_concerns_affine(queue, request, pods);
}

static void object_changed(struct queue *queue, const void *old, const void *new)
{
    struct event_list events;

    events_of_change(&queue->labels, old, new, &events);
    FOR_EACH (what, events) {
        const struct cluster_event *event = &what->event;
        struct move_request request = wake_request(queue, *what);

        if (event->action == ACTION_DELETE && event->resource != KIND_POD &&
            event->resource < KIND_FIRST_CUSTOM)
            continue;
        if (event->resource == KIND_STORAGE_CLASS && event->action == ACTION_ADD &&
            !as_storage_class(new)->waits_for_consumer)
            continue;
        if (event->resource == KIND_POD && (event->action & (ACTION_ADD | ACTION_POD_LABEL))) {
            request.concerns = depends_on_other_pods;
            request.refused_by = "registration";
        }
        wake_pool(queue, &request);
    }
}

static void room_freed(struct queue *queue, const struct pod *pod, int32_t highest_priority)
{
    struct move_request request = wake_request(queue, event_of_room_freed(&queue->labels, pod));

    (void)highest_priority;
    /* 1.31 tells of an assumed pod, and not of a nomination. */
    if (pod_is_assigned(pod))
        wake_pool(queue, &request);
}

static void own_update(struct queue *queue, struct queue_entry *entry, const struct pod *old)
{
    if (entry->location == IN_CYCLE)
        entry->updated_in_flight = true;
    else if (entry->location == IN_POOL && pod_spec_or_metadata_changed(old, entry->pod))
        queue_wake(queue, entry, TO_BACKOFF_IF_DUE, queue_cause(queue, LABEL_POD_UPDATE));
}

static enum destination after_failure(struct queue *queue, struct queue_entry *entry)
{
    if (entry->updated_in_flight)
        return TO_ACTIVE;
    return queue->move_request_cycle >= queue->cycle || !entry->rejectors ? TO_BACKOFF : TO_POOL;
}

const struct policy events_policy = {object_changed, room_freed, own_update, after_failure};
