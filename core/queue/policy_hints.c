/* `hints`: Kubernetes since 1.32, where a pod moves if the hint of one of its rejectors says so. */
#include "core/queue/policy.h"
#include "core/queue/wake.h"

static void request_move(struct queue *queue, const struct move_request *request)
{
    if (!wake_is_registered(queue, &request->what.event))
        return;
    wake_pool(queue, request);
    in_flight_log(&queue->in_flight,
                  (struct logged_event){request->what.event, request->what.label});
}

static void object_changed(struct queue *queue, const void *old, const void *new)
{
    struct event_list events;

    if (!queue->pool.pod_count && !queue->in_flight.entries.count)
        return;
    events_of_change(&queue->labels, old, new, &events);
    FOR_EACH (what, events) {
        struct move_request request = wake_request(queue, *what);

        request_move(queue, &request);
    }
}

static void room_freed(struct queue *queue, const struct pod *pod, int32_t highest_priority)
{
    struct move_request request = wake_request(queue, event_of_room_freed(&queue->labels, pod));

    if (!pod_is_assigned(pod) && !queue->host.config->features.queue.tells_of_ended_nominations)
        return;
    request.concerns = wake_concerns_lower_priority;
    request.refused_by = "preCheck";
    request.highest_priority = highest_priority;
    request_move(queue, &request);
}

static void own_update(struct queue *queue, struct queue_entry *entry, const struct pod *old)
{
    struct event_list events;
    struct cause cause;

    /* Upstream tells nobody when a nominated pod shrinks, or changes its labels. */
    if (queue->host.config->corrects_all_hints && old->nominated_node &&
        old->shape != entry->pod->shape)
        room_freed(queue, old, old->shape->priority);
    events_of_change(&queue->labels, old, entry->pod, &events);
    FOR_EACH (what, events) {
        what->event.own = true;
        if (!wake_is_registered(queue, &what->event))
            continue;
        if (entry->in_flight) {
            in_flight_log(&queue->in_flight,
                          (struct logged_event){what->event, what->label, old->meta.uid});
        } else if (entry->location == IN_POOL && wake_asks_for(queue, entry, what, &cause)) {
            queue_move(queue, entry, wake_destination(queue, entry, what, cause), cause);
            return;
        }
    }
}

static bool concerns(const struct logged_event *logged, const struct queue_entry *entry)
{
    const struct cluster_event *event = &logged->event;
    uint64_t uid = entry->pod->meta.uid;

    if (logged->only_for)
        return logged->only_for == uid;
    /* A pod that was refused after it was assumed does not hear of the room that it gave up. */
    return !(event->resource == KIND_POD && event->action == ACTION_DELETE &&
             event->old_pod->meta.uid == uid && pod_is_assigned(event->old_pod));
}

static enum destination after_failure(struct queue *queue, struct queue_entry *entry)
{
    const struct in_flight *flight = &queue->in_flight;

    if (!entry->rejectors)
        return TO_BACKOFF_IF_DUE;
    for (size_t i = in_flight_first_index(flight, entry); i < flight->log.count; i++) {
        const struct logged_event *logged = &flight->log.items[i];

        if (!concerns(logged, entry))
            continue;
        if (!logged->event.action) {
            entry->woken_by = (struct cause){logged->label, SYMBOL_EMPTY};
            queue_totals(queue, entry->woken_by)->moved++;
            return TO_BACKOFF_IF_DUE;
        }

        struct labelled_event what = {logged->event, logged->label};

        if (wake_asks_for(queue, entry, &what, &entry->woken_by))
            return wake_destination(queue, entry, &what, entry->woken_by);
    }
    return TO_POOL;
}

const struct policy hints_policy = {object_changed, room_freed, own_update, after_failure};
