/* What must hold of the scheduler between any two timers. It is slow, and meant for tests. */
#include "core/loop/probe.h"
#include "core/loop/scheduler_state.h"

static const char *check_entry(const struct queue *queue, const struct queue_entry *entry)
{
    bool in_backoff = heap_holds(&queue->backoff.rejected, &entry->heap_link) ||
                      heap_holds(&queue->backoff.failed, &entry->heap_link);

    if (entry->location == IN_TRANSIT ||
        heap_holds(&queue->active, &entry->heap_link) != (entry->location == IN_ACTIVE) ||
        in_backoff != (entry->location == IN_BACKOFF) ||
        (entry->group != NULL) != (entry->location == IN_POOL))
        return "a waiting pod is not in exactly one place";
    if (entry->location != IN_CYCLE &&
        (entry->in_flight || entry->gone || cache_pod(queue->host.cache, entry->pod->meta.uid)))
        return "a queued pod is also in flight, gone or on a node";
    if (entry->location != IN_POOL && (entry->gate || entry->miss.dropped_by))
        return "a pod outside the pool is gated, or waits for a wake-up";
    if (entry->group && (entry->group->key.shape != entry->pod->shape ||
                         entry->group->key.class->rejectors != entry->rejectors))
        return "a pod is in the wrong group of the pool";
    return NULL;
}

static const char *check_queue(const struct scheduler *scheduler)
{
    const struct queue *queue = &scheduler->queue;
    size_t counts[IN_CYCLE + 1] = {0};
    const struct queue_entry *entry;

    MAP_FOR_EACH (entry, &queue->entries) {
        const char *fault = check_entry(queue, entry);

        if (fault)
            return fault;
        counts[entry->location]++;
    }
    if (counts[IN_ACTIVE] != queue->active.count || counts[IN_POOL] != queue->pool.pod_count ||
        counts[IN_BACKOFF] != queue->backoff.rejected.count + queue->backoff.failed.count)
        return "a queue holds a pod that is not waiting";
    if (queue->active.count && scheduler->cycle.stage == CYCLE_IDLE)
        return "the scheduler is idle while a pod is active";
    if (counts[IN_BACKOFF] && !timer_is_set(&queue->backoff.flush))
        return "no flush will end a backoff";
    if (!queue->in_flight.entries.count && queue->in_flight.log.count)
        return "events are kept while no pod is in flight";
    return NULL;
}

static const char *check_nominations(const struct queue *queue)
{
    const struct pod *nominee;

    MAP_FOR_EACH (nominee, &queue->nominator.by_uid) {
        if (!queue_find(queue, nominee) || cache_pod(queue->host.cache, nominee->meta.uid))
            return "a pod is nominated although it is not waiting";
    }
    return NULL;
}

static const char *check_node_sums(const struct cache *cache)
{
    for (size_t slot = 0; slot < cache->nodes.count; slot++) {
        const struct node_load *load = &cache->loads.items[slot];
        int64_t cpu_milli = 0;
        int64_t memory_bytes = 0;

        FOR_EACH (pod, cache->nodes.items[slot].pods) {
            cpu_milli += (*pod)->shape->requests.cpu_milli;
            memory_bytes += (*pod)->shape->requests.memory_bytes;
            if (cache_pod(cache, (*pod)->meta.uid) != *pod)
                return "a trial has left a pod on a node";
        }
        if ((double)cpu_milli != load->requested[LOAD_CPU] ||
            (double)memory_bytes != load->requested[LOAD_MEMORY] ||
            (size_t)load->pod_count != cache->nodes.items[slot].pods.count)
            return "a node's sums are not those of its pods";
    }
    return NULL;
}

/*
 * Probes every pooled pod on every node, without the shortcuts of probe_plan.h. A gang short of its
 * minimum is left out: whether it fits depends on how ties fall.
 */
static const char *check_probe_plan(struct scheduler *scheduler)
{
    const struct probe_plan *probe_plan = scheduler->queue.host.probe_plan;
    bool ideal = scheduler->config->features.queue.wakes_by_probe;
    struct queue_entry *entry;

    if (!probe_plan ||
        (ideal ? scheduler->cycle.stage != CYCLE_IDLE : probe_plan->reviewed != probe_plan->view))
        return NULL;
    MAP_FOR_EACH (entry, &scheduler->queue.entries) {
        if (entry->location == IN_POOL && !entry->miss.dropped_by && !queue_gate_of(entry) &&
            !gang_quorum(&scheduler->gangs, gangs_of(&scheduler->gangs, entry->pod->shape)) &&
            probe_pod(scheduler, entry, NULL).placeable)
            return ideal ? "the ideal policy leaves a pod waiting that can be placed"
                         : "the audit overlooks a pod that can be placed";
    }
    return NULL;
}

const char *scheduler_broken_invariant(struct scheduler *scheduler)
{
    const char *fault = scheduler->trials.open || scheduler->trials.steps.count
                            ? "a gang's trial is still open"
                            : check_queue(scheduler);

    if (!fault)
        fault = check_nominations(&scheduler->queue);
    if (!fault)
        fault = check_node_sums(&scheduler->cache);
    return fault ? fault : check_probe_plan(scheduler);
}
