/* Builds the scheduler, and hands each watch event to the cache and the queue. */
#include "core/framework/explanation.h"
#include "core/gpu/usage.h"
#include "core/loop/gang/group_attempt.h"
#include "core/loop/probe.h"
#include "core/loop/scheduler_state.h"
#include "core/plugins/registry.h"

static bool is_probed(const struct scheduler_config *config)
{
    return config->audit || config->features.queue.wakes_by_probe;
}

static bool check_hint_overrides(const struct scheduler *scheduler, struct error *error)
{
    FOR_EACH (override, scheduler->config->hint_overrides) {
        const char *name = symbol_text(scheduler->host.catalog, override->plugin);
        const struct plugin *plugin = registry_find(scheduler->config, name);

        if (!plugin)
            return error_at(error, override->origin, "there is no plugin \"%s\"", name);
        if (override->mode == HINT_MODE_CORRECTED && !plugin->corrected_hints[0].actions)
            return error_at(error, override->origin, "%s has no corrected hints", name);
    }
    return true;
}

static bool create_profiles(struct scheduler *scheduler, struct error *error)
{
    struct handle handle = scheduler_handle(scheduler);

    FOR_EACH (own, scheduler->config->profiles) {
        struct profile *profile = profile_create(scheduler->config, own, &handle, error);

        if (!profile)
            return false;
        vector_push(&scheduler->profiles, profile);
    }
    return true;
}

struct scheduler *scheduler_create(const struct scheduler_config *config,
                                   const struct scheduler_host *host, struct error *error)
{
    struct scheduler *scheduler = NEW(struct scheduler);
    struct cache *cache = &scheduler->cache;
    struct probe_plan *probe_plan = is_probed(config) ? &scheduler->probe_plan : NULL;

    scheduler->config = config;
    scheduler->host = *host;
    cache_init(cache, host->catalog);
    scheduler->trials.cache = cache;
    cards_init(&scheduler->cards, cache, host->clock);
    gangs_init(&scheduler->gangs, config, cache);
    queue_init(&scheduler->queue,
               (struct queue_host){config, cache, host->clock, host->recorder, &scheduler->profiles,
                                   probe_plan},
               cycle_wake, &scheduler->cycle);
    if (probe_plan) {
        *probe_plan =
            (struct probe_plan){&scheduler->queue, &scheduler->trials, probe_pod, scheduler};
        probe_plan_start(probe_plan);
    }
    scheduler->attempt = (struct attempt){cache, &scheduler->queue.nominator};
    node_watch_init(&scheduler->node_watch, cache, &scheduler->queue.nominator);
    failure_memo_init(&scheduler->failures, &scheduler->node_watch);
    cycle_init(&scheduler->cycle, scheduler);
    scheduler->bindings.scheduler = scheduler;
    scheduler->calls = (struct calls){token_bucket_make(config->client_qps, config->client_burst),
                                      config->costs.api_call_ns};
    scheduler->victim_rules = (struct victim_rules){config, cache, host->clock, &scheduler->gangs};
    scheduler->evaluator.offsets = random_stream(config->seed, "preemption offsets");
    dry_runner_init(&scheduler->evaluator.runner, &scheduler->victim_rules, &scheduler->node_watch);
    scheduler->executor.scheduler = scheduler;
    if (check_hint_overrides(scheduler, error) && create_profiles(scheduler, error))
        return scheduler;
    scheduler_destroy(scheduler);
    return NULL;
}

void scheduler_destroy(struct scheduler *scheduler)
{
    if (!scheduler)
        return;
    executor_free(&scheduler->executor);
    pod_evaluator_free(&scheduler->evaluator);
    victim_rules_free(&scheduler->victim_rules);
    bindings_free(&scheduler->bindings);
    cycle_free(&scheduler->cycle);
    failure_memo_free(&scheduler->failures);
    vector_free(&scheduler->node_watch.watchers);
    attempt_free(&scheduler->attempt);
    probe_plan_free(&scheduler->probe_plan);
    queue_free(&scheduler->queue);
    FOR_EACH (profile, scheduler->profiles)
        profile_destroy(*profile);
    vector_free(&scheduler->profiles);
    gangs_free(&scheduler->gangs);
    gpu_workload_free(&scheduler->gpu_workload);
    cards_free(&scheduler->cards);
    vector_free(&scheduler->trials.steps);
    cache_free(&scheduler->cache);
    free(scheduler);
}

static void observe_node(struct scheduler *scheduler, const struct node *old,
                         const struct node *new)
{
    /* Upstream asks the hints about a deleted node while it is still in the cache. */
    if (new)
        cache_put_node(&scheduler->cache, new);
    queue_observe(&scheduler->queue, old, new);
    if (!new)
        cache_remove_node(&scheduler->cache, old->name);
}

static void observe_assigned_pod(struct scheduler *scheduler, const struct pod *old,
                                 const struct pod *new)
{
    const struct pod *assumed = NULL;

    if (new) {
        const struct pod *cached = cache_pod(&scheduler->cache, new->meta.uid);
        bool has_started = cached && cached->start_ns != new->start_ns;

        /* Upstream never tells what changed in a pod between its assumption and its binding. */
        if (!old && scheduler->config->corrects_all_hints)
            assumed = object_retain(cached);
        cache_put_pod(&scheduler->cache, new);
        /* The cache tells of no change to a status, but victims are ranked by their start. */
        if (has_started)
            node_watch_touch(&scheduler->node_watch, cache_slot(&scheduler->cache, new->node));
    } else {
        cache_remove_pod(&scheduler->cache, old->meta.uid);
    }
    queue_observe(&scheduler->queue, old, new);
    if (assumed && assumed->shape != new->shape)
        queue_observe(&scheduler->queue, assumed, new);
    object_release(assumed);
}

static void add_waiting_pod(struct scheduler *scheduler, const struct pod *pod)
{
    const struct scheduler_host *host = &scheduler->host;
    const struct profile *profile = profile_named(&scheduler->profiles, pod->shape->scheduler_name);

    if (profile)
        queue_add(&scheduler->queue, profile, pod);
    else
        notes_add(host->notes, NOTE_NOT_MODELLED, (struct origin){0}, 1,
                  "pods for the scheduler \"%s\", which no profile serves, stay pending",
                  symbol_text(host->catalog, pod->shape->scheduler_name));
}

/* Upstream tells nobody if a pod goes before the watch has shown its nomination. */
static void tell_of_unseen_nomination(struct queue *queue, const struct pod *pod, symbol node)
{
    struct pod *nominee = object_clone(pod);

    nominee->nominated_node = node;
    queue_observe_room_freed(queue, nominee, pod->shape->priority);
    object_release(nominee);
}

static void observe_waiting_pod(struct scheduler *scheduler, const struct pod *old,
                                const struct pod *new)
{
    struct queue *queue = &scheduler->queue;

    if (!old) {
        add_waiting_pod(scheduler, new);
        return;
    }

    struct queue_entry *entry = queue_find(queue, old);
    bool was_assumed = new != NULL &&cache_pod(&scheduler->cache, new->meta.uid);

    if (entry && new) {
        queue_update(queue, entry, new);
    } else if (entry) {
        symbol nomination = nominator_node_of(&queue->nominator, old);

        queue_delete(queue, entry);
        if (bindings_reject_waiting(&scheduler->bindings, old, NULL, "removed"))
            return;
        if (scheduler->config->corrects_all_hints && nomination &&
            nomination != old->nominated_node)
            tell_of_unseen_nomination(queue, old, nomination);
    }
    if (old->nominated_node && !was_assumed && (!new || new->nominated_node != old->nominated_node))
        queue_observe_room_freed(queue, old, old->shape->priority);
}

/* The scheduler's watch leaves out pods that have finished. */
static const struct pod *if_unfinished(const struct pod *pod)
{
    return pod && !pod_is_terminal(pod) ? pod : NULL;
}

static const struct pod *if_assigned_is(bool assigned, const struct pod *pod)
{
    return pod && pod_is_assigned(pod) == assigned ? pod : NULL;
}

static void observe_pod(struct scheduler *scheduler, const struct pod *old, const struct pod *new)
{
    struct explanation *explanation = scheduler->host.explanation;

    if (explanation && !old && explanation_concerns(explanation, scheduler->host.catalog, new))
        explanation->pod_seen = true;
    if (!old)
        gpu_workload_add(&scheduler->gpu_workload, new->shape);

    const struct gang *joined = gangs_observe_pod(&scheduler->gangs, old, new);

    if (if_assigned_is(true, old) || if_assigned_is(true, new))
        observe_assigned_pod(scheduler, if_assigned_is(true, old), if_assigned_is(true, new));
    if (if_assigned_is(false, old) || if_assigned_is(false, new))
        observe_waiting_pod(scheduler, if_assigned_is(false, old), if_assigned_is(false, new));
    if (!new)
        executor_forget_pod(&scheduler->executor, old);
    group_open_gates(scheduler, joined);
}

static void observe_other(struct scheduler *scheduler, const struct object *old,
                          const struct object *new)
{
    struct store *objects = &scheduler->cache.objects;

    object_release(new ? store_put(objects, new) : store_remove(objects, old));
    if (((const struct object *)latest_version(old, new))->kind == KIND_POD_GROUP)
        gangs_observe_group(&scheduler->gangs, scheduler->host.catalog, as_pod_group(old),
                            as_pod_group(new));
    queue_observe(&scheduler->queue, old, new);
}

void scheduler_observe(struct scheduler *scheduler, const void *old, const void *new)
{
    enum kind kind = ((const struct object *)latest_version(old, new))->kind;
    int64_t assumed_ns = NEVER;

    if (kind == KIND_POD) {
        old = if_unfinished(old);
        new = if_unfinished(new);
        if (!old && !new)
            return;
        if (if_assigned_is(false, old) && if_assigned_is(true, new))
            assumed_ns = bindings_confirm(&scheduler->bindings, new);
    }
    /* The scheduler's own status patches do not count as the cluster changing. */
    if (!change_is_only_status_of_waiter(old, new)) {
        scheduler->queue.epoch++;
        scheduler->queue.epoch_cycle = scheduler->queue.cycle;
    }
    if (is_probed(scheduler->config))
        probe_plan_change_begins(&scheduler->probe_plan, old, new, assumed_ns);
    if (kind == KIND_POD)
        observe_pod(scheduler, old, new);
    else if (kind == KIND_NODE)
        observe_node(scheduler, old, new);
    else
        observe_other(scheduler, old, new);
    if (is_probed(scheduler->config))
        probe_plan_change_ends(&scheduler->probe_plan);
}

bool scheduler_is_settled(const struct scheduler *scheduler)
{
    return queue_is_settled(&scheduler->queue);
}

bool scheduler_is_swamped(const struct scheduler *scheduler)
{
    enum { AMPLE_ATTEMPTS_A_POD = 3 };
    const struct queue *queue = &scheduler->queue;

    return timer_is_set(&scheduler->cycle.timer) &&
           scheduler->host.clock->now_ns - scheduler->cycle.awake_since_ns > HOUR_NS &&
           queue->cycle - queue->epoch_cycle > AMPLE_ATTEMPTS_A_POD * (int64_t)queue->entries.count;
}

void scheduler_finish(struct scheduler *scheduler)
{
    bindings_finish(&scheduler->bindings);
    queue_finish(&scheduler->queue);
    group_note_incomplete_gangs(scheduler);
    gpu_usage_record(&scheduler->cards, &scheduler->gpu_workload, scheduler->host.recorder);

    const struct total_record totals[] = {
        {"busy_ns", (double)cycle_busy_ns(&scheduler->cycle)},
        {"hint_ns", (double)scheduler->queue.hint_ns},
        {"in_flight_events_peak", (double)scheduler->queue.in_flight.peak},
        {"api_calls", (double)scheduler->calls.count},
        {"client_throttled_ns", scheduler->calls.throttled_ns},
        {"gang_idle_cpu_seconds", scheduler->bindings.idle_cpu_seconds},
        {"gang_idle_gpu_seconds", scheduler->bindings.idle_gpu_seconds},
    };

    for (size_t i = 0; i < COUNT_OF(totals); i++)
        recorder_emit(
            scheduler->host.recorder,
            &(struct record){RECORD_TOTAL, scheduler->host.clock->now_ns, .total = totals[i]});
}
