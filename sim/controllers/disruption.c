/* The disruption controller: it keeps a census for each budget, pod change by pod change. */
#include "core/eviction/rules.h"
#include "sim/cluster/api/api_server.h"
#include "sim/cluster/api/selector_index.h"
#include "sim/controllers/family.h"

/* How long a pod stays in `disruptedPods` when its deletion does not follow. */
#define DELETION_TIMEOUT_NS (2 * MINUTE_NS)

/* The selected pods of one owner. */
struct owner_tally {
    struct owner owner;
    int32_t pods;
    int32_t active;
    int32_t most_active; /* stands for the replicas of an owner that is not simulated */
    const struct store_entry *scaled; /* the workload whose replicas count, or NULL */
    uint64_t found_in;                /* the controller's `lineage` when that was looked up */
};

struct census {
    struct disruption_controller *controller;
    const struct budget *budget;
    struct timer timer;
    int32_t selected;
    int32_t healthy;
    struct map owners;
};

struct disruption_controller {
    struct world *world;
    struct map by_uid;
    struct selector_index selectors;
    uint64_t lineage; /* rises when a workload comes, goes or changes its owner */
};

static uint64_t key_of(struct owner owner)
{
    return (uint64_t)owner.kind << 32 | owner.name;
}

static bool is_staying(const struct pod *pod)
{
    return !pod_is_terminating(pod) && !pod_is_terminal(pod);
}

static bool is_healthy(const struct pod *pod)
{
    return pod->ready && !pod_is_terminating(pod);
}

static void wake(struct census *census)
{
    struct world *world = census->controller->world;

    timer_set_by(world->clock, &census->timer, world_now_ns(world) + world->model.controller_ns);
}

/* `sign` is 1 to count the pod, and -1 to take it out. */
static void count_pod(struct census *census, const struct pod *pod, int32_t sign)
{
    struct owner owner = pod->shape->owner;

    census->selected += sign;
    census->healthy += sign * is_healthy(pod);
    wake(census);
    if (owner.kind == SYMBOL_EMPTY)
        return;

    struct owner_tally *tally = map_get(&census->owners, key_of(owner));

    if (!tally) {
        tally = NEW(struct owner_tally);
        tally->owner = owner;
        map_put(&census->owners, key_of(owner), tally);
    }
    tally->pods += sign;
    tally->active += sign * is_staying(pod);
    tally->most_active = MAX(tally->most_active, tally->active);
}

static void count_everywhere(struct disruption_controller *controller, const struct pod *pod,
                             int32_t sign)
{
    struct selector_matches matches = selector_index_match(&controller->selectors, pod->shape);

    FOR_EACH (census, matches)
        count_pod(*census, pod, sign);
}

static void on_pod(void *context, const struct change *change)
{
    struct disruption_controller *controller = context;
    const struct pod *old = change->old_pod;
    const struct pod *new = change->new_pod;

    if (!controller->by_uid.count ||
        (old && new != NULL && old->shape == new->shape && old->ready == new->ready &&
         old->phase == new->phase && old->deletion_ns == new->deletion_ns))
        return;
    if (old)
        count_everywhere(controller, old, -1);
    if (new)
        count_everywhere(controller, new, 1);
}

static void on_workload(void *context, const struct change *change)
{
    struct disruption_controller *controller = context;
    const struct workload *old = change->old_object;
    const struct workload *new = change->new_object;

    controller->lineage += !old || !new || key_of(old->owner) != key_of(new->owner);
}

static const struct store_entry *workload_named(const struct world *world, symbol namespace,
                                                struct owner owner)
{
    enum kind kind;

    if (!kind_from_name(world_text(world, owner.kind), &kind) || !kind_is_workload(kind))
        return NULL;
    return store_find(api_store(world->api), kind, namespace, world_text(world, owner.name));
}

static bool lacks_a_scale(const struct world *world, struct owner owner)
{
    enum kind kind;

    return kind_from_name(world_text(world, owner.kind), &kind) &&
           (kind == KIND_JOB || kind == KIND_DAEMON_SET || kind == KIND_NODE);
}

static const struct store_entry *find_scaled(const struct census *census, struct owner owner)
{
    const struct world *world = census->controller->world;
    symbol namespace = census->budget->meta.namespace;
    const struct store_entry *own = workload_named(world, namespace, owner);
    const struct store_entry *above =
        own ? workload_named(world, namespace, as_workload(own->object)->owner) : NULL;

    return above && above->object->kind == KIND_DEPLOYMENT ? above : own;
}

/* The ReplicaSets of one Deployment count once, with the Deployment's replicas. */
static int32_t scale_of(const struct census *census, struct owner_tally *tally, struct map *seen)
{
    const struct disruption_controller *controller = census->controller;

    if (tally->found_in != controller->lineage || !controller->world->catalog->takes_shortcuts)
        tally->scaled = find_scaled(census, tally->owner);
    tally->found_in = controller->lineage;
    if (!tally->scaled)
        return tally->most_active;

    const struct workload *workload = as_workload(tally->scaled->object);

    return map_put(seen, workload->meta.uid, seen) ? 0 : workload->replicas;
}

static void add_scales(struct census *census, struct budget_census *counted)
{
    VECTOR(uint64_t) unused = {0};
    struct map seen = {0};
    struct owner_tally *tally;
    int64_t scale = 0;

    MAP_FOR_EACH (tally, &census->owners) {
        if (tally->pods == 0)
            vector_push(&unused, key_of(tally->owner));
        else if (!budget_needs_scale(census->budget))
            continue;
        else if (lacks_a_scale(census->controller->world, tally->owner))
            counted->scale_unknown = true;
        else
            scale += scale_of(census, tally, &seen);
    }
    counted->scale = (int32_t)MIN(scale, INT32_MAX);
    FOR_EACH (key, unused)
        free(map_remove(&census->owners, *key));
    vector_free(&unused);
    map_free(&seen);
}

/* Drops the entries whose pods are on their way out, or overdue. Returns how many healthy stay. */
static int32_t prune_disrupted(struct census *census, struct budget *next)
{
    struct world *world = census->controller->world;
    VECTOR(struct disrupted_pod) kept = {0};
    int32_t healthy = 0;

    FOR_EACH (listed, next->disrupted_pods) {
        const struct pod *pod =
            api_get(world->api, KIND_POD, next->meta.namespace, world_text(world, listed->name));
        int64_t overdue_ns = listed->since_ns + DELETION_TIMEOUT_NS;

        if (!pod || pod_is_terminating(pod) || overdue_ns <= world_now_ns(world) ||
            !selector_matches(next->selector, pod->shape->labels))
            continue;
        vector_push(&kept, *listed);
        healthy += is_healthy(pod);
        timer_set_by(world->clock, &census->timer, overdue_ns);
    }
    slice_intern(world->catalog, &next->disrupted_pods, kept.items, kept.count);
    vector_free(&kept);
    return healthy;
}

static void sync_budget(void *context)
{
    struct census *census = context;
    struct world *world = census->controller->world;
    struct budget *next = object_clone(census->budget);
    struct budget_census counted = {.selected = census->selected};

    counted.healthy = census->healthy - prune_disrupted(census, next);
    add_scales(census, &counted);
    budget_set_status(next, counted);
    if (budget_statuses_equal(next, census->budget))
        object_release(next);
    else
        api_update(world->api, next);
}

static void take_census(struct disruption_controller *controller, const struct budget *budget)
{
    struct census *census = NEW(struct census);

    census->controller = controller;
    census->budget = budget;
    census->timer = (struct timer){.fire = sync_budget, .context = census};
    map_put(&controller->by_uid, budget->meta.uid, census);
    selector_index_add(&controller->selectors, budget->meta.namespace, budget->selector, census);
    LIST_FOR_EACH (link, api_store(controller->world->api)->of_kind[KIND_POD]) {
        const struct pod *pod = store_object_at(link);

        if (pod->meta.namespace == budget->meta.namespace &&
            selector_matches(budget->selector, pod->shape->labels))
            count_pod(census, pod, 1);
    }
    wake(census);
}

static void free_census(void *value)
{
    struct census *census = value;

    timer_cancel(census->controller->world->clock, &census->timer);
    map_free_with(&census->owners, free);
    free(census);
}

static void on_budget(void *context, const struct change *change)
{
    struct disruption_controller *controller = context;
    const struct budget *old = change->old_object;
    const struct budget *new = change->new_object;
    struct census *census = old ? map_get(&controller->by_uid, old->meta.uid) : NULL;

    if (old && new != NULL && SLICES_EQUAL(old->selector, new->selector)) {
        census->budget = new;
        wake(census);
        return;
    }
    if (old) {
        selector_index_remove(&controller->selectors, old->meta.namespace, old->selector, census);
        free_census(map_remove(&controller->by_uid, old->meta.uid));
    }
    if (new)
        take_census(controller, new);
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct disruption_controller *controller = NEW(struct disruption_controller);

    controller->world = world;
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, controller);
    api_subscribe(world->api, WORKLOAD_KINDS, on_workload, controller);
    api_subscribe(world->api, KIND_BIT(KIND_BUDGET), on_budget, controller);
    return controller;
}

/* So that an eviction at time 0 meets a status that is up to date. */
static void start(void *state)
{
    struct disruption_controller *controller = state;

    LIST_FOR_EACH (link, api_store(controller->world->api)->of_kind[KIND_BUDGET])
        sync_budget(
            map_get(&controller->by_uid, ((const struct object *)store_object_at(link))->uid));
}

static void destroy(void *state)
{
    struct disruption_controller *controller = state;

    map_free_with(&controller->by_uid, free_census);
    selector_index_free(&controller->selectors);
    free(controller);
}

const struct world_part disruption_part = {.create = create, .destroy = destroy, .start = start};
