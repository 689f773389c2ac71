#include "core/queue/wake.h"

#include "core/base/time_sum.h"
#include "core/plugins/pod_terms.h"
#include "core/plugins/pre_check.h"

static bool matches(const struct registration *registration, const struct cluster_event *event)
{
    return registration->resource == event->resource && (registration->actions & event->action);
}

static bool has_registered(const struct plugin_instance *instance,
                           const struct cluster_event *event)
{
    FOR_EACH (registration, instance->registrations) {
        if (matches(registration, event))
            return true;
    }
    return false;
}

bool wake_is_registered(const struct queue *queue, const struct cluster_event *event)
{
    FOR_EACH (profile, *queue->host.profiles) {
        if ((*profile)->registered_actions[event->resource] & event->action)
            return true;
    }
    return false;
}

/* A rejector that registered the event, with the totals that its answers go to. */
struct listener {
    const struct plugin_instance *instance;
    struct requeue_record *totals;
};

/* One event, put to pods that have the same rejectors. */
struct hearing {
    struct queue *queue;
    const struct labelled_event *what;
    struct listener listeners[MOST_PLUGINS];
    size_t listener_count;
    struct cause default_cause; /* when no hint decides: the first listener, or rejector */
};

static void open_hearing(struct hearing *hearing, struct queue *queue,
                         const struct labelled_event *what, const struct profile *profile,
                         plugin_mask rejectors)
{
    hearing->queue = queue;
    hearing->what = what;
    hearing->listener_count = 0;
    hearing->default_cause = (struct cause){
        what->label, rejectors ? profile_first_of(profile, rejectors)->name : SYMBOL_EMPTY};
    for (plugin_mask rest = rejectors; rest; rest &= rest - 1) {
        const struct plugin_instance *instance = profile_first_of(profile, rest);

        if (has_registered(instance, &what->event))
            hearing->listeners[hearing->listener_count++] = (struct listener){
                instance, queue_totals(queue, (struct cause){what->label, instance->name})};
    }
    if (hearing->listener_count)
        hearing->default_cause = hearing->listeners[0].totals->cause;
}

static enum hint call_hint(const struct hearing *hearing, const struct listener *listener,
                           const struct registration *registration, const struct pod *pod,
                           int64_t pods)
{
    struct queue *queue = hearing->queue;
    const struct cluster_event *event = &hearing->what->event;

    if (!registration->hint && !registration->pod_hint)
        return HINT_QUEUE;

    const void *context = registration->context ? registration->context : listener->instance->self;
    enum hint answer = registration->hint
                           ? registration->hint(listener->instance->self, pod->shape, event)
                           : registration->pod_hint(context, pod, event);
    int64_t cost_ns = time_charge_ns(0, pods, queue->host.config->costs.hint_ns);

    listener->totals->hint_calls += pods;
    listener->totals->hints_queued += answer == HINT_QUEUE ? pods : 0;
    queue->hint_ns = time_sum_ns(queue->hint_ns, cost_ns);
    queue->locked_until_ns =
        time_sum_ns(MAX(queue->locked_until_ns, queue->host.clock->now_ns), cost_ns);
    return answer;
}

/* The first listener that queues this many pods like `pod`, or NULL. */
static const struct listener *first_to_queue(const struct hearing *hearing, const struct pod *pod,
                                             int64_t pods)
{
    for (size_t i = 0; i < hearing->listener_count; i++) {
        const struct listener *listener = &hearing->listeners[i];

        FOR_EACH (registration, listener->instance->registrations) {
            if (matches(registration, &hearing->what->event) &&
                call_hint(hearing, listener, registration, pod, pods) == HINT_QUEUE)
                return listener;
        }
    }
    return NULL;
}

static void record_skip(const struct queue *queue, const struct queue_entry *entry,
                        const struct refusal *refusal)
{
    recorder_emit(queue->host.recorder,
                  &(struct record){RECORD_SKIP, queue->host.clock->now_ns,
                                   .skip = {entry->pod, refusal->cause, refusal->dropped_by}});
}

static void record_skips(const struct queue *queue, const struct pool_group *group,
                         const struct refusal *refusal)
{
    LIST_FOR_EACH (link, group->entries)
        record_skip(queue, pool_entry_at(link), refusal);
}

static struct refusal refusal_by(const struct hearing *hearing, const char *dropped_by)
{
    return (struct refusal){hearing->queue->changes, hearing->default_cause, dropped_by};
}

/* No policy would try a gated pod, so leaving one in the pool avoids nothing. */
static void refuse_class(const struct hearing *hearing, struct pool_class *class,
                         const char *dropped_by)
{
    class->refusal = refusal_by(hearing, dropped_by);
    if (!class->gate)
        queue_totals(hearing->queue, hearing->default_cause)->skipped += (int64_t) class->pod_count;
    if (!hearing->queue->host.recorder->wants_skips)
        return;
    LIST_FOR_EACH (link, class->groups)
        record_skips(hearing->queue, pool_group_at(link), &class->refusal);
}

/* A pod that is to move. Moves wait until all is decided, since a gate sends pods back. */
struct waking {
    struct queue_entry *entry;
    struct cause cause;
};

struct waking_list {
    VECTOR_OF(struct waking);
};

/*
 * Each victim of a gang that preempts wakes all its members, only for the gate to send them back.
 * Claims could give one member another gate or destination than the next.
 */
static bool would_bounce_whole(const struct queue *queue, const struct pool_group *group)
{
    const struct pool_class *class = group->key.class;

    return class->gate && class->gate->plugin->gates_shape && group->entries.count > 1 &&
           queue->host.config->features.queue.pops_from_backoff && !queue->host.probe_plan &&
           !queue->host.recorder->wants_skips && !group->key.shape->resource_claims.count &&
           !(class->rejectors & class->profile->concluders) &&
           class->gate->plugin->gates_shape(class->gate->self, group->key.shape) &&
           queue_gate_of(pool_entry_at(group->entries.first)) == class->gate;
}

static void record_bounce(const struct queue *queue, const struct pool_group *group,
                          struct cause cause)
{
    struct move_record move = {pool_entry_at(group->entries.first)->pod, pool_group_place(group),
                               cause, (int64_t)group->entries.count - 1};

    recorder_emit(queue->host.recorder,
                  &(struct record){RECORD_MOVE, queue->host.clock->now_ns, .move = move});
}

static void hear_group(const struct hearing *hearing, const struct move_request *request,
                       struct pool_group *group, struct requeue_record *totals,
                       struct waking_list *wakings)
{
    int64_t pods = (int64_t)group->entries.count;
    const char *dropped_by = NULL;

    if (request->concerns && !request->concerns(hearing->queue, request, &group->key)) {
        dropped_by = request->refused_by;
    } else if (request->asks_rejectors && group->key.class->rejectors) {
        const struct listener *listener =
            first_to_queue(hearing, pool_entry_at(group->entries.first)->pod, pods);

        dropped_by = listener ? NULL : "hint";
        totals = listener ? listener->totals : totals;
    }
    if (dropped_by) {
        group->refusal = refusal_by(hearing, dropped_by);
        totals->skipped += group->key.class->gate ? 0 : pods;
        if (hearing->queue->host.recorder->wants_skips)
            record_skips(hearing->queue, group, &group->refusal);
        return;
    }
    if (would_bounce_whole(hearing->queue, group)) {
        record_bounce(hearing->queue, group, totals->cause);
        return;
    }
    LIST_FOR_EACH (link, group->entries)
        vector_push(wakings, (struct waking){pool_entry_at(link), totals->cause});
}

static void hear_class(struct queue *queue, const struct move_request *request,
                       struct pool_class *class, struct waking_list *wakings)
{
    struct hearing hearing;

    open_hearing(&hearing, queue, &request->what, class->profile, class->rejectors);
    if (class->gate && !queue->host.config->features.queue.gated_pods_hear_rejectors &&
        !has_registered(class->gate, &request->what.event)) {
        refuse_class(&hearing, class, "gate");
    } else if (request->asks_rejectors && class->rejectors && !hearing.listener_count) {
        refuse_class(&hearing, class, "registration");
    } else {
        struct requeue_record *totals = queue_totals(queue, hearing.default_cause);

        LIST_FOR_EACH (link, class->groups)
            hear_group(&hearing, request, pool_group_at(link), totals, wakings);
    }
}

enum destination wake_destination(struct queue *queue, const struct queue_entry *entry,
                                  const struct labelled_event *what, struct cause cause)
{
    plugin_mask unasked = entry->pending ? entry->rejectors : 0;
    struct hearing hearing;

    /* The rejectors were asked in order, up to the one that is the cause. */
    while (unasked && profile_first_of(entry->profile, unasked)->name != cause.plugin)
        unasked &= unasked - 1;
    if (!(unasked & entry->pending))
        return TO_BACKOFF_IF_DUE;
    if (plugin_bit(profile_first_of(entry->profile, unasked)) & entry->pending)
        return TO_ACTIVE;
    open_hearing(&hearing, queue, what, entry->profile, unasked & entry->pending);
    return first_to_queue(&hearing, entry->pod, 1) ? TO_ACTIVE : TO_BACKOFF_IF_DUE;
}

void wake_pool(struct queue *queue, const struct move_request *request)
{
    struct waking_list wakings = {0};

    if (request->asks_rejectors && !wake_is_registered(queue, &request->what.event))
        return;
    queue->move_request_cycle = queue->cycle;
    FOR_EACH (class, queue->pool.classes) {
        if ((*class)->pod_count)
            hear_class(queue, request, *class, &wakings);
    }
    FOR_EACH (waking, wakings)
        queue_wake(queue, waking->entry,
                   request->asks_rejectors
                       ? wake_destination(queue, waking->entry, &request->what, waking->cause)
                       : TO_BACKOFF_IF_DUE,
                   waking->cause);
    vector_free(&wakings);
}

bool wake_asks_for(struct queue *queue, struct queue_entry *entry,
                   const struct labelled_event *what, struct cause *cause)
{
    struct hearing hearing;

    open_hearing(&hearing, queue, what, entry->profile, entry->rejectors);

    const struct listener *listener = first_to_queue(&hearing, entry->pod, 1);

    if (listener) {
        listener->totals->moved++;
        *cause = listener->totals->cause;
        return true;
    }

    struct refusal refusal = refusal_by(&hearing, hearing.listener_count ? "hint" : "registration");

    queue_totals(queue, refusal.cause)->skipped++;
    /*
     * Of several events replayed at once, one that a hint skipped is the likelier to have helped.
     */
    if (hearing.listener_count || entry->refusal.change != refusal.change)
        entry->refusal = refusal;
    if (queue->host.recorder->wants_skips)
        record_skip(queue, entry, &refusal);
    return false;
}

bool wake_concerns_lower_priority(const struct queue *queue, const struct move_request *request,
                                  const struct pool_key *pods)
{
    (void)queue;
    return pods->shape->priority <= request->highest_priority;
}

bool wake_concerns_affine(const struct queue *queue, const struct move_request *request,
                          const struct pool_key *pods)
{
    return any_affinity_term_matches(queue->host.cache, pods->shape, request->what.event.new_pod);
}

static bool passes_pre_check(const struct queue *queue, const struct move_request *request,
                             const struct pool_key *pods)
{
    struct cache *cache = queue->host.cache;

    return pre_check_passes(cache, cache_slot(cache, request->what.event.new_node->name),
                            pods->shape);
}

struct move_request wake_request(const struct queue *queue, struct labelled_event what)
{
    bool pre_checked = queue->host.config->features.queue.pre_check &&
                       what.event.resource == KIND_NODE && what.event.new_node;

    return (struct move_request){what, true, pre_checked ? passes_pre_check : NULL, "preCheck"};
}
