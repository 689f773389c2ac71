#include "core/queue/queue.h"

#include <assert.h>

#include "core/queue/policy.h"
#include "core/queue/probe_plan.h"

#define POOL_FLUSH_PERIOD_NS (30 * SECOND_NS)

static int64_t now_ns(const struct queue *queue)
{
    return queue->host.clock->now_ns;
}

void queue_record_place(const struct queue *queue, const struct queue_entry *entry,
                        enum place place, struct cause cause)
{
    if (!entry->gone)
        recorder_emit(queue->host.recorder, &(struct record){RECORD_MOVE, now_ns(queue),
                                                             .move = {entry->pod, place, cause}});
}

struct requeue_record *queue_totals(struct queue *queue, struct cause cause)
{
    uint64_t key = (uint64_t)cause.event << 32 | cause.plugin;
    struct requeue_record *totals = map_get(&queue->totals_by_cause, key);

    if (!totals) {
        totals = NEW(struct requeue_record);
        totals->cause = cause;
        map_put(&queue->totals_by_cause, key, totals);
        vector_push(&queue->totals, totals);
    }
    return totals;
}

static struct queue_entry *oldest_in_pool(const struct queue *queue)
{
    const struct list_link *oldest = queue->pool.by_age.first;

    return oldest ? CONTAINER_OF(oldest, struct queue_entry, age_link) : NULL;
}

/* Sets the flush for the first tick at which a pod is older than the limit. */
static void schedule_pool_flush(struct queue *queue)
{
    const struct queue_entry *oldest = oldest_in_pool(queue);
    int64_t age_ns = queue->host.config->features.queue.flush_age_ns;

    if (oldest && age_ns != NEVER)
        timer_set_by(queue->host.clock, &queue->pool_flush,
                     ((entry_aged_from_ns(oldest) + age_ns) / POOL_FLUSH_PERIOD_NS + 1) *
                         POOL_FLUSH_PERIOD_NS);
}

static void flush_pool(void *context)
{
    struct queue *queue = context;
    struct cause cause = queue_cause(queue, LABEL_TIMEOUT);
    struct queue_entry *entry;

    while ((entry = oldest_in_pool(queue)) && now_ns(queue) - entry_aged_from_ns(entry) >
                                                  queue->host.config->features.queue.flush_age_ns) {
        queue->move_request_cycle = queue->cycle;
        if (queue->pool.flushes_gated)
            entry->flushed_ns = now_ns(queue);
        queue_wake(queue, entry, TO_BACKOFF_IF_DUE, cause);
    }
    schedule_pool_flush(queue);
}

static void lift(struct queue *queue, struct queue_entry *entry)
{
    if (entry->location == IN_ACTIVE)
        heap_remove(&queue->active, &entry->heap_link);
    else if (entry->location == IN_BACKOFF)
        backoff_remove(&queue->backoff, entry);
    else if (entry->location == IN_POOL)
        pool_remove(&queue->pool, entry);
    entry->location = IN_TRANSIT;
    queue->moves++;
}

/* Whether more than its shape may decide what hints and probes say of a pod. */
static bool fares_alone(const struct queue *queue, const struct queue_entry *entry, bool nominated)
{
    /* A probe depends on the pod's nomination and generated claims, and no hint does. */
    if (queue->host.probe_plan &&
        (nominated || entry->pod->nominated_node || entry->pod->generated_claims))
        return true;
    return entry->pod->shape->volumes.count || queue->host.config->loaded_plugins.count ||
           !queue->host.cache->catalog->takes_shortcuts;
}

static void put_in_pool(struct queue *queue, struct queue_entry *entry, struct cause cause)
{
    bool nominated = nominator_node_of(&queue->nominator, entry->pod);

    entry->location = IN_POOL;
    pool_add(&queue->pool, entry, nominated, fares_alone(queue, entry, nominated));
    schedule_pool_flush(queue);
    queue_record_place(queue, entry, pool_group_place(entry->group), cause);
    if (queue->host.probe_plan)
        probe_plan_pod_pooled(queue->host.probe_plan, entry,
                              cause.event == queue->labels.of_queue[LABEL_ATTEMPT_FAILURE]);
}

static void put_in_active(struct queue *queue, struct queue_entry *entry, struct cause cause)
{
    entry->location = IN_ACTIVE;
    heap_push(&queue->active, &entry->heap_link, entry_order(entry));
    queue_record_place(queue, entry, PLACE_ACTIVE, cause);
    queue->on_ready(queue->context);
}

static void put_in_backoff(struct queue *queue, struct queue_entry *entry, struct cause cause)
{
    entry->location = IN_BACKOFF;
    backoff_add(&queue->backoff, entry);
    queue_record_place(queue, entry, PLACE_BACKOFF, cause);
    if (queue->host.config->features.queue.pops_from_backoff)
        queue->on_ready(queue->context);
}

const struct plugin_instance *queue_gate_of(const struct queue_entry *entry)
{
    FOR_EACH (instance, entry->profile->points[POINT_PRE_ENQUEUE]) {
        if (!(*instance)->plugin->pre_enqueue((*instance)->self, entry->pod))
            return *instance;
    }
    return NULL;
}

static void close_miss(struct queue *queue, struct queue_entry *entry, int64_t woken_ns,
                       symbol woken_by)
{
    if (entry->miss.dropped_by)
        probe_plan_close_miss(queue->host.probe_plan, entry, woken_ns, woken_by);
}

void queue_move(struct queue *queue, struct queue_entry *entry, enum destination destination,
                struct cause cause)
{
    bool was_pooled = entry->location == IN_POOL;

    if (destination == TO_BACKOFF_IF_DUE)
        destination = backoff_applies(&queue->backoff, entry) ? TO_BACKOFF : TO_ACTIVE;
    lift(queue, entry);
    /* PreEnqueue guards whichever queues can be popped. */
    if (destination == TO_ACTIVE ||
        (destination == TO_BACKOFF && queue->host.config->features.queue.pops_from_backoff))
        entry->gate = queue_gate_of(entry);
    else if (destination == TO_BACKOFF)
        entry->gate = NULL;
    if (entry->gate)
        entry->rejectors |= plugin_bit(entry->gate);
    if (entry->gate || destination == TO_POOL) {
        put_in_pool(queue, entry, cause);
        return;
    }
    if (was_pooled) {
        entry->woken_by = cause;
        close_miss(queue, entry, now_ns(queue), cause.event);
    }
    (destination == TO_ACTIVE ? put_in_active : put_in_backoff)(queue, entry, cause);
}

void queue_wake(struct queue *queue, struct queue_entry *entry, enum destination destination,
                struct cause cause)
{
    struct requeue_record *totals = queue_totals(queue, cause);

    queue_move(queue, entry, destination, cause);
    if (!entry->gate)
        totals->moved++;
}

/* Where backoff can be popped, its pods have passed PreEnqueue already. */
static void end_backoff(struct queue *queue, struct queue_entry *entry, bool trusts_pre_enqueue,
                        struct cause cause)
{
    if (trusts_pre_enqueue && queue->host.config->features.queue.pops_from_backoff) {
        lift(queue, entry);
        put_in_active(queue, entry, cause);
    } else {
        queue_move(queue, entry, TO_ACTIVE, cause);
    }
}

static void flush_backoff(void *context)
{
    struct queue *queue = context;
    struct cause cause = queue_cause(queue, LABEL_BACKOFF_COMPLETE);
    struct queue_entry *entry;

    while ((entry = backoff_next_completed(&queue->backoff)))
        end_backoff(queue, entry, true, cause);
}

void queue_init(struct queue *queue, struct queue_host host, void (*on_ready)(void *context),
                void *context)
{
    static const struct policy *const policies[REQUEUE_POLICY_COUNT] = {
        [REQUEUE_UNCONDITIONAL] = &unconditional_policy,
        [REQUEUE_EVENTS] = &events_policy,
        [REQUEUE_HINTS] = &hints_policy,
        [REQUEUE_IDEAL] = &ideal_policy,
    };

    *queue = (struct queue){
        .host = host,
        .policy = policies[host.config->features.queue.policy],
        .backoff = {host.config, host.clock, .flush = {flush_backoff, queue, .background = true}},
        .pool.flushes_gated = host.config->features.queue.flushes_gated_pods,
        .pool.keeps_queue_order = host.config->features.queue.wakes_by_probe,
        .pool_flush = {flush_pool, queue, .background = true},
        .move_request_cycle = -1,
        .epoch = 1,
        .on_ready = on_ready,
        .context = context,
    };
    event_labels_init(&queue->labels, host.cache->catalog, host.config);
}

static void stamp(struct queue *queue, struct queue_entry *entry)
{
    entry->timestamp_ns = now_ns(queue);
    entry->sequence = queue->sequence++;
}

void queue_add(struct queue *queue, const struct profile *profile, const struct pod *pod)
{
    struct queue_entry *entry = NEW(struct queue_entry);

    entry->pod = object_retain(pod);
    entry->profile = profile;
    stamp(queue, entry);
    map_put(&queue->entries, pod->meta.uid, entry);
    nominator_set(&queue->nominator, pod, pod->nominated_node);
    queue_move(queue, entry, TO_ACTIVE, queue_cause(queue, LABEL_POD_ADD));
}

void queue_update(struct queue *queue, struct queue_entry *entry, const struct pod *pod)
{
    const struct pod *old = entry->pod;
    symbol was_nominated = nominator_node_of(&queue->nominator, old);
    /* A nomination whose status patch is still on its way survives other updates. */
    symbol nominated =
        old->nominated_node || pod->nominated_node ? pod->nominated_node : was_nominated;

    entry->pod = object_retain(pod);
    if (!cache_pod(queue->host.cache, pod->meta.uid)) {
        nominator_set(&queue->nominator, pod, nominated);
        if (entry->location == IN_POOL && (old->shape != pod->shape || nominated != was_nominated))
            queue_move(queue, entry, TO_POOL, queue_cause(queue, LABEL_POD_UPDATE));
        queue->policy->own_update(queue, entry, old);
    }
    object_release(old);
}

static void free_entry(void *value)
{
    struct queue_entry *entry = value;

    object_release(entry->pod);
    free(entry);
}

void queue_delete(struct queue *queue, struct queue_entry *entry)
{
    nominator_set(&queue->nominator, entry->pod, SYMBOL_EMPTY);
    if (entry->location == IN_CYCLE) {
        entry->gone = true;
        return;
    }
    lift(queue, entry);
    close_miss(queue, entry, NEVER, SYMBOL_EMPTY);
    queue_release(queue, entry);
}

void queue_release(struct queue *queue, struct queue_entry *entry)
{
    in_flight_end(&queue->in_flight, entry);
    map_remove(&queue->entries, entry->pod->meta.uid);
    free_entry(entry);
}

void queue_drop(struct queue *queue, struct queue_entry *entry)
{
    nominator_set(&queue->nominator, entry->pod, SYMBOL_EMPTY);
    queue_release(queue, entry);
}

void queue_observe(struct queue *queue, const void *old, const void *new)
{
    queue->policy->object_changed(queue, old, new);
}

void queue_observe_room_freed(struct queue *queue, const struct pod *pod, int32_t highest_priority)
{
    queue->policy->room_freed(queue, pod, highest_priority);
}

void queue_take(struct queue *queue, struct queue_entry *entry)
{
    struct cause cause = {0};

    assert(entry->location != IN_CYCLE);
    if (entry->location == IN_BACKOFF)
        cause = queue_cause(queue, LABEL_POP_FROM_BACKOFF);
    if (entry->location == IN_POOL) {
        cause = entry->woken_by = queue_cause(queue, LABEL_GROUP_ATTEMPT);
        queue_totals(queue, cause)->moved++;
    }
    lift(queue, entry);
    close_miss(queue, entry, now_ns(queue), cause.event);
    entry->location = IN_CYCLE;
    entry->attempts++;
    entry->gate = NULL;
    entry->rejectors = 0;
    entry->updated_in_flight = false;
    entry->popped_epoch = queue->epoch;
    entry->popped_view = queue->host.probe_plan ? queue->host.probe_plan->view : 0;
    queue->cycle++;
    in_flight_begin(&queue->in_flight, entry);
    queue_record_place(queue, entry, PLACE_ATTEMPT, cause);
}

/* A pod that has waited in a long line has left the processor's cache. */
static void prefetch_next_pod(const struct queue *queue)
{
    const struct heap_link *next = heap_top(&queue->active);

    if (next)
        memory_prefetch(CONTAINER_OF(next, struct queue_entry, heap_link)->pod, sizeof(struct pod));
}

struct queue_entry *queue_pop(struct queue *queue)
{
    if (queue->policy->before_pop)
        queue->policy->before_pop(queue);

    struct heap_link *next = heap_top(&queue->active);

    if (!next && queue->host.config->features.queue.pops_from_backoff)
        next = heap_top(&queue->backoff.rejected);
    if (!next)
        return NULL;

    struct queue_entry *entry = CONTAINER_OF(next, struct queue_entry, heap_link);

    queue_take(queue, entry);
    prefetch_next_pod(queue);
    return entry;
}

void queue_leave_flight(struct queue *queue, struct queue_entry *entry)
{
    in_flight_end(&queue->in_flight, entry);
}

void queue_fail(struct queue *queue, struct queue_entry *entry, plugin_mask rejectors, symbol node)
{
    assert(entry->location == IN_CYCLE && !entry->gone);
    entry->rejectors = rejectors;
    entry->unschedulable_count += rejectors != 0;
    entry->error_count = rejectors ? 0 : entry->error_count + 1;
    entry->failed_epoch = entry->popped_epoch;
    entry->woken_by = (struct cause){0};
    stamp(queue, entry);
    if (node != KEEP_NOMINATION)
        nominator_set(&queue->nominator, entry->pod, node);

    enum destination destination = queue->policy->after_failure(queue, entry);

    in_flight_end(&queue->in_flight, entry);
    queue_move(queue, entry, destination, queue_cause(queue, LABEL_ATTEMPT_FAILURE));
}

void queue_activate(struct queue *queue, const struct pod *pod)
{
    struct queue_entry *entry = queue_find(queue, pod);
    struct cause cause = queue_cause(queue, LABEL_FORCE_ACTIVATE);

    if (!entry || entry->location == IN_ACTIVE)
        return;
    if (entry->location == IN_CYCLE) {
        queue->move_request_cycle = queue->cycle;
        if (queue->host.config->features.queue.logs_events_in_flight)
            in_flight_log(&queue->in_flight,
                          (struct logged_event){.label = cause.event, .only_for = pod->meta.uid});
        return;
    }
    if (entry->location == IN_BACKOFF)
        end_backoff(queue, entry, queue->host.config->features.queue.activation_skips_pre_enqueue,
                    cause);
    else if (!queue->host.config->features.queue.wakes_by_probe || !entry->attempts)
        queue_wake(queue, entry, TO_ACTIVE, cause);
}

void queue_gates_opened(struct queue *queue)
{
    if (!queue->host.probe_plan)
        return;
    probe_plan_gates_opened(queue->host.probe_plan);
    if (queue->policy->before_pop)
        queue->on_ready(queue->context);
}

bool queue_is_settled(const struct queue *queue)
{
    bool pool_is_flushed = queue->host.config->features.queue.flush_age_ns != NEVER;
    const struct queue_entry *entry;

    MAP_FOR_EACH (entry, &queue->entries) {
        bool is_held = entry->gate && (!queue->pool.flushes_gated || queue_gate_of(entry));
        bool stays_for_good = entry->location == IN_POOL && (is_held || !pool_is_flushed);

        if (!stays_for_good && entry->failed_epoch != queue->epoch)
            return false;
    }
    return true;
}

void queue_finish(struct queue *queue)
{
    FOR_EACH (class, queue->pool.classes) {
        LIST_FOR_EACH (group, (*class)->groups) {
            LIST_FOR_EACH (link, pool_group_at(group)->entries)
                close_miss(queue, pool_entry_at(link), NEVER, SYMBOL_EMPTY);
        }
    }
    FOR_EACH (totals, queue->totals)
        recorder_emit(queue->host.recorder,
                      &(struct record){RECORD_REQUEUE, now_ns(queue), .requeue = **totals});
}

void queue_free(struct queue *queue)
{
    in_flight_free(&queue->in_flight);
    nominator_free(&queue->nominator);
    pool_free(&queue->pool);
    backoff_free(&queue->backoff);
    vector_free(&queue->active);
    map_free_with(&queue->entries, free_entry);
    map_free_with(&queue->totals_by_cause, free);
    vector_free(&queue->totals);
}
