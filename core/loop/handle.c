/* The loop's side of the plugins' handle. */
#include "core/loop/scheduler_state.h"
#include "core/plugins/registry.h"

static void activate(struct scheduler *scheduler, const struct pod *pod)
{
    queue_activate(&scheduler->queue, pod);
}

static int64_t queue_sequence(const struct scheduler *scheduler)
{
    return scheduler->queue.sequence;
}

static void list_pending(const struct scheduler *scheduler, struct pod_list *pods)
{
    const struct queue_entry *entry;

    MAP_FOR_EACH (entry, &scheduler->queue.entries) {
        if (!entry->gone && !cache_pod(&scheduler->cache, entry->pod->meta.uid))
            vector_push(pods, entry->pod);
    }
}

static bool allow_waiting(struct scheduler *scheduler, const struct pod *pod,
                          const struct plugin *by)
{
    return bindings_allow_waiting(&scheduler->bindings, pod, by);
}

static bool reject_waiting(struct scheduler *scheduler, const struct pod *pod,
                           const struct plugin *by, const char *reason)
{
    return bindings_reject_waiting(&scheduler->bindings, pod, by->name, reason);
}

static int32_t count_rejected_siblings(const struct scheduler *scheduler, const struct pod *pod)
{
    return bindings_count_rejected_siblings(&scheduler->bindings, pod);
}

static bool is_preempting_for_gang(const struct scheduler *scheduler, const struct pod_shape *shape)
{
    return executor_is_preempting_for_gang(&scheduler->executor, shape);
}

static bool is_preempting_for(const struct scheduler *scheduler, const struct pod *pod)
{
    return executor_is_preempting_for(&scheduler->executor, pod);
}

static const struct loop_methods methods = {
    .activate = activate,
    .queue_sequence = queue_sequence,
    .list_pending = list_pending,
    .allow_waiting = allow_waiting,
    .reject_waiting = reject_waiting,
    .count_rejected_siblings = count_rejected_siblings,
    .is_preempting_for = is_preempting_for,
    .is_preempting_for_gang = is_preempting_for_gang,
};

struct handle scheduler_handle(struct scheduler *scheduler)
{
    return (struct handle){
        .catalog = scheduler->host.catalog,
        .cache = &scheduler->cache,
        .clock = scheduler->host.clock,
        .client = scheduler->host.client,
        .config = scheduler->config,
        .registry = &registry,
        .trials = &scheduler->trials,
        .cards = &scheduler->cards,
        .gpu_workload = &scheduler->gpu_workload,
        .gangs = &scheduler->gangs,
        .evaluator = &scheduler->evaluator,
        .loop = &methods,
        .scheduler = scheduler,
    };
}

struct placement scheduler_placement(struct scheduler *scheduler)
{
    return (struct placement){&scheduler->profiles,
                              {&scheduler->cache, &scheduler->queue.nominator}};
}
