/* The API server's calls that are for pods alone: graceful deletion, binding and eviction. */
#include "core/eviction/rules.h"
#include "sim/cluster/api/api_state.h"

void api_update_pod(struct api_server *api, struct pod_entry *entry, struct pod *next)
{
    api_commit(api, entry->stored, next, false);
}

void api_prefetch_pod(const struct api_server *api, const struct pod_entry *entry)
{
    memory_prefetch(entry->pod, sizeof *entry->pod);
    memory_prefetch(entry, sizeof *entry);
    map_prefetch(&api->store.by_name, entry->stored->hash);
    __builtin_prefetch(entry->stored->link.previous);
    __builtin_prefetch(entry->stored->link.next);
    __builtin_prefetch(entry->on_node.previous);
    __builtin_prefetch(entry->on_node.next);
    __builtin_prefetch(&api->nodes.items[entry->pod->node]);
}

static bool has_finalizer(const struct pod_entry *entry)
{
    return entry->has_job_finalizer || entry->pod->shape->flags & SHAPE_HAS_FINALIZER;
}

void api_remove_pod(struct api_server *api, struct pod_entry *entry)
{
    if (!has_finalizer(entry)) {
        api_erase(api, entry->stored);
        return;
    }
    if (entry->removal_is_due)
        return;

    struct pod *next = object_clone(entry->pod);

    entry->removal_is_due = true;
    next->deletion_ns = MIN(next->deletion_ns, world_now_ns(api->world));
    if (api->world->model.kubelet && !pod_is_terminal(next)) {
        next->phase = POD_FAILED;
        next->ready = false;
    }
    api_update_pod(api, entry, next);
}

void api_remove_job_finalizer(struct api_server *api, struct pod_entry *entry)
{
    entry->has_job_finalizer = false;
    if (entry->removal_is_due)
        api_remove_pod(api, entry);
}

void api_finish_pod(struct api_server *api, struct pod_entry *entry, enum pod_phase phase)
{
    struct pod *next = object_clone(entry->pod);

    next->phase = phase;
    next->ready = false;
    api_update_pod(api, entry, next);
    if (pod_is_terminating(entry->pod) || !has_finalizer(entry))
        api_remove_pod(api, entry);
}

void api_delete_pod(struct api_server *api, struct pod_entry *entry, enum disruption reason,
                    int64_t grace_ns)
{
    const struct pod *pod = entry->pod;
    int64_t period_ns = grace_ns < 0 ? pod->shape->grace_ns : grace_ns;
    bool at_once = period_ns == 0 || !pod_is_assigned(pod) || pod_is_terminal(pod);
    int64_t deletion_ns = at_once ? NEVER : world_now_ns(api->world) + period_ns;
    bool newly_disrupted = reason != DISRUPTION_NONE && pod->disruption == DISRUPTION_NONE;

    if (newly_disrupted || deletion_ns < pod->deletion_ns) {
        struct pod *next = object_clone(pod);

        next->disruption = newly_disrupted ? reason : pod->disruption;
        next->deletion_ns = MIN(deletion_ns, pod->deletion_ns);
        api_update_pod(api, entry, next);
    }
    if (at_once)
        api_remove_pod(api, entry);
}

static enum http_status bind_pod(void *context, const struct pod *pod, symbol node)
{
    struct api_server *api = context;
    struct store_entry *stored = api_find(api, pod);

    if (!stored)
        return HTTP_NOT_FOUND;

    const struct pod *current = as_pod(stored->object);

    if (current->meta.uid != pod->meta.uid || pod_is_terminating(current) ||
        pod_is_assigned(current) || current->shape->gate_count)
        return HTTP_CONFLICT;

    struct pod *next = object_clone(current);

    next->node = node;
    next->nominated_node = SYMBOL_EMPTY;
    next->failure = 0;
    api_commit(api, stored, next, false);
    return HTTP_CREATED;
}

static enum http_status patch_status(void *context, const struct pod *pod, uint64_t failure,
                                     symbol nominated_node)
{
    struct api_server *api = context;
    struct pod_entry *entry = api_pod_entry(api, pod);

    if (!entry)
        return HTTP_NOT_FOUND;
    if (failure == KEEP_FAILURE)
        failure = entry->pod->failure;
    if (nominated_node == KEEP_NOMINATION)
        nominated_node = entry->pod->nominated_node;
    if (failure == entry->pod->failure && nominated_node == entry->pod->nominated_node)
        return HTTP_OK;

    struct pod *next = object_clone(entry->pod);

    next->failure = failure;
    next->nominated_node = nominated_node;
    api_update_pod(api, entry, next);
    return HTTP_OK;
}

static enum http_status preempt(void *context, const struct pod *victim, int64_t grace_ns)
{
    struct pod_entry *entry = api_pod_entry(context, victim);

    if (!entry)
        return HTTP_NOT_FOUND;
    api_delete_pod(context, entry, DISRUPTION_PREEMPTED, grace_ns);
    return HTTP_OK;
}

static enum http_status update(void *context, const void *object)
{
    return api_update(context, object_clone(object));
}

static enum http_status create(void *context, const void *object)
{
    return api_create(context, object_clone(object));
}

static const void *get(void *context, const void *object)
{
    const struct store_entry *stored = api_find(context, object);

    return stored ? stored->object : NULL;
}

struct api_client api_scheduler_client(struct api_server *api)
{
    return (struct api_client){.context = api,
                               .bind = bind_pod,
                               .patch_status = patch_status,
                               .preempt = preempt,
                               .update = update,
                               .create = create,
                               .get = get};
}

static void list_as_disrupted(struct world *world, struct budget *budget, const struct pod *pod)
{
    VECTOR(struct disrupted_pod) pods = {0};
    symbol name = symbol_intern(world->catalog, pod->meta.name);

    FOR_EACH (listed, budget->disrupted_pods) {
        if (listed->name != name)
            vector_push(&pods, *listed);
    }
    vector_push(&pods, (struct disrupted_pod){.name = name, .since_ns = world_now_ns(world)});
    slice_intern(world->catalog, &budget->disrupted_pods, pods.items, pods.count);
    vector_free(&pods);
}

static void charge(struct api_server *api, struct store_entry *stored, const struct pod *pod,
                   bool pod_stays)
{
    struct budget *next = object_clone(stored->object);

    next->disruptions_allowed--;
    /* The controller would strike a terminating pod from the list, which is interned for good. */
    if (pod_stays || !api->world->model.controllers)
        list_as_disrupted(api->world, next, pod);
    api_commit(api, stored, next, false);
}

static struct store_entry *oldest_of(struct selector_matches budgets)
{
    struct store_entry *oldest = NULL;

    FOR_EACH (item, budgets) {
        struct store_entry *stored = *item;

        if (!oldest || stored->object->uid < oldest->object->uid)
            oldest = stored;
    }
    return oldest;
}

struct budget_list api_budgets_of(struct api_server *api, const struct pod *pod)
{
    struct selector_matches matches = selector_index_match(&api->budgets, pod->shape);
    struct budget_list budgets = {0};

    FOR_EACH (stored, matches)
        vector_push(&budgets, as_budget(((const struct store_entry *)*stored)->object));
    return budgets;
}

static void record_eviction(const struct world *world, struct eviction_record eviction)
{
    struct record record = {RECORD_EVICTION, world_now_ns(world), .eviction = eviction};

    recorder_emit(world->recorder, &record);
}

struct eviction_response api_evict(struct api_server *api, const struct eviction_request *request)
{
    struct store_entry *stored =
        store_find(&api->store, KIND_POD, request->namespace, request->name);

    if (!stored) {
        record_eviction(api->world, (struct eviction_record){.status = HTTP_NOT_FOUND});
        return (struct eviction_response){.status = HTTP_NOT_FOUND};
    }

    struct pod_entry *entry = stored->attachment;
    const struct pod *pod = entry->pod;
    struct selector_matches budgets = selector_index_match(&api->budgets, pod->shape);
    struct store_entry *first = oldest_of(budgets);
    const struct budget *budget = first ? as_budget(first->object) : NULL;
    struct eviction_verdict verdict = eviction_judge(pod, request->uid, budget, budgets.count);
    struct eviction_response response = {verdict.status, pod->meta.uid,
                                         verdict.refused_by_budget ? budget : NULL,
                                         verdict.retry_after_ns, verdict.held_ns};

    record_eviction(api->world, (struct eviction_record){pod->meta.uid, pod->node, verdict.status});
    if (first && verdict.charges_budget)
        charge(api, first, pod, verdict.status != HTTP_CREATED);
    if (verdict.status == HTTP_CREATED)
        api_delete_pod(api, entry, DISRUPTION_EVICTED, request->grace_ns);
    return response;
}
