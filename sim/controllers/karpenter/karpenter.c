/* Karpenter as a part of the cluster. It costs nothing until there is a NodePool. */
#include "sim/controllers/karpenter/karpenter.h"

#include "sim/controllers/karpenter/candidates.h"
#include "sim/controllers/karpenter/disruption.h"
#include "sim/controllers/karpenter/probes.h"
#include "sim/controllers/karpenter/provisioning.h"
#include "sim/controllers/karpenter/refusals.h"
#include "sim/manifests/apply.h"

enum { MOST_INTERRUPTIONS_PER_HOUR = 60 };

/* The heaviest first, and then the later name. */
static int by_weight(const void *left, const void *right)
{
    const struct karpenter_pool *a = (*(struct fleet_pool *const *)left)->spec;
    const struct karpenter_pool *b = (*(struct fleet_pool *const *)right)->spec;

    return a->weight != b->weight ? COMPARE(b->weight, a->weight)
                                  : strcmp(b->meta.name, a->meta.name);
}

static void pool_destroy(struct fleet *fleet, struct fleet_pool *pool)
{
    options_free(fleet, pool);
    object_release(pool->spec);
    vector_free(&pool->wishes);
    vector_free(&pool->used);
    vector_free(&pool->planned);
    vector_free(&pool->affordable);
    free(pool);
}

static void follow_pool(struct fleet *fleet, const struct karpenter_pool *old,
                        const struct karpenter_pool *new)
{
    symbol name = symbol_intern(fleet->world->catalog,
                                as_karpenter_pool(latest_version(old, new))->meta.name);
    size_t index = 0;

    while (index < fleet->pools.count && fleet->pools.items[index]->name != name)
        index++;
    if (index == fleet->pools.count)
        vector_push(&fleet->pools, NEW(struct fleet_pool));

    struct fleet_pool *pool = fleet->pools.items[index];

    object_release(pool->spec);
    pool->name = name;
    pool->spec = object_retain(new);
    pool->has_options = false;
    kins_forget(fleet);
    fleet_follow_pool(fleet, pool, old);
    if (!new) {
        vector_remove(&fleet->pools, index);
        pool_destroy(fleet, pool);
    }
    vector_sort(&fleet->pools, by_weight);
}

static void follow_other(struct fleet *fleet, const struct change *change)
{
    const void *old = change->old_object;
    const void *new = change->new_object;

    if (change->kind == KIND_BUDGET &&
        (!old || !new || as_budget(old)->meta.generation != as_budget(new)->meta.generation))
        fleet->budget_set++;
    if (change->kind == KIND_DAEMON_SET &&
        (!old || !new || as_workload(old)->template != as_workload(new)->template)) {
        FOR_EACH (pool, fleet->pools)
            (*pool)->has_options = false;
    }
    snapshot_observe(fleet->snapshot, old, new);
}

static void on_change(void *context, const struct change *change)
{
    struct fleet *fleet = context;

    if (change->kind == KIND_POD) {
        provisioning_follow_pod(fleet->provisioning, change->old_pod, change->new_pod);
        if (!pod_is_assigned(latest_version(change->old_pod, change->new_pod)))
            return;
        fleet_follow_pod(fleet, change->old_pod, change->new_pod);
    } else if (change->kind == KIND_NODE) {
        fleet_follow_node(fleet, change->old_node, change->new_node);
        drains_resume(fleet->world->drains);
    } else if (change->kind == KIND_NODE_POOL) {
        follow_pool(fleet, change->old_object, change->new_object);
        drains_resume(fleet->world->drains);
    } else {
        follow_other(fleet, change);
    }
    provisioning_reconsider(fleet->provisioning);
    disruption_wake(fleet->disruption);
}

/* A `drain` event by Karpenter goes as drift does. */
static bool grants_turn(void *context, symbol name)
{
    struct fleet *fleet = context;
    struct fleet_node *node = fleet_node_named(fleet, name);

    if (!node || !node->pool || node->is_disrupted)
        return true;
    disruption_wake(fleet->disruption);
    if (!pool_allowance(fleet, node->pool, BUDGET_DRIFTED))
        return false;
    node->is_disrupted = true;
    fleet->is_counted = false;
    return true;
}

static struct replacement replace(void *context, symbol name)
{
    struct fleet *fleet = context;
    const struct fleet_node *node = fleet_node_named(fleet, name);
    struct replacement replacement = {0};

    if (!node || !node->pool || node->pool->spec->is_idle)
        return replacement;
    replacement.pool = node->pool->spec->meta.name;
    provisioning_run(fleet->provisioning);
    LIST_FOR_EACH (link, api_pods_on_node(fleet->world->api, name)) {
        const struct fleet_node *seat =
            provisioning_seat_of(fleet->provisioning, pod_on_node_at(link));

        if (seat && seat->stage == NODE_BOOTING &&
            timer_due_ns(&seat->boot.readiness) > replacement.ready_ns) {
            replacement.node = seat->name;
            replacement.ready_ns = timer_due_ns(&seat->boot.readiness);
        }
    }
    return replacement;
}

bool karpenter_is_at_work(const struct world *world)
{
    FOR_EACH (pool, world->fleet->pools) {
        if (!(*pool)->spec->is_idle)
            return true;
    }
    return false;
}

static void note_catalogue(const struct fleet *fleet)
{
    const struct catalogue *catalogue = fleet->catalogue;

    if (fleet->world->model.launches_no_nodes)
        return;
    if (!catalogue->is_written && catalogue->types.count)
        notes_add(fleet->world->notes, NOTE_INFO, (struct origin){0}, 1,
                  "instance types are those of the cluster's own nodes, at made-up prices that "
                  "follow their size; `instanceTypes` names a catalogue with real ones");
    else if (!catalogue->types.count && karpenter_is_at_work(fleet->world))
        notes_add(fleet->world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "NodePools can launch nothing: give `instanceTypes`, or nodes with the "
                  "label " INSTANCE_TYPE_LABEL);
}

static void activate(void *context)
{
    struct fleet *fleet = context;
    struct world *world = fleet->world;
    const struct store *store = api_store(world->api);

    ledger_open(world->ledger);
    fleet->names = drain_names_intern(world->catalog);
    fleet->pool_label = symbol_intern(world->catalog, NODE_POOL_LABEL);
    fleet->stateful_set = symbol_intern(world->catalog, kind_name(KIND_STATEFUL_SET));
    fleet->node_limit = symbol_intern(world->catalog, "nodes");
    fleet->budget_set = 1;
    fleet->snapshot = world_snapshot(world);
    fleet->provisioning = provisioning_create(fleet);
    fleet->disruption = disruption_create(fleet);
    LIST_FOR_EACH (link, store->of_kind[KIND_NODE_POOL])
        follow_pool(fleet, NULL, store_object_at(link));
    LIST_FOR_EACH (link, store->of_kind[KIND_NODE])
        fleet_follow_node(fleet, NULL, store_object_at(link));
    LIST_FOR_EACH (link, store->of_kind[KIND_POD]) {
        const struct pod *pod = store_object_at(link);
        const struct fleet_node *node = fleet_node_named(fleet, pod->node);

        if (!node || node->stage != NODE_RUNNING)
            snapshot_forget_placed(fleet->snapshot, pod);
        provisioning_follow_pod(fleet->provisioning, NULL, pod);
    }
    api_subscribe(world->api, ALL_KINDS, on_change, fleet);
    world->drains->keeper = (struct node_keeper){fleet, grants_turn, replace};
    note_catalogue(fleet);
    candidates_survey(fleet);
    disruption_wake(fleet->disruption);
}

static void on_first_pool(void *context, const struct change *change)
{
    struct fleet *fleet = context;

    if (!fleet->snapshot && !change->loaded)
        timer_set_by(fleet->world->clock, &fleet->activation, fleet_now_ns(fleet));
}

static void start(void *state)
{
    struct fleet *fleet = state;
    const struct world *world = fleet->world;
    symbol label = symbol_find(world->catalog, NODE_POOL_LABEL);

    if (api_store(world->api)->of_kind[KIND_NODE_POOL].count) {
        activate(fleet);
        return;
    }
    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_NODE]) {
        const struct node *node = store_object_at(link);

        if (labels_get(node->labels, label) != SYMBOL_ABSENT &&
            manifest_is_dumped(node->meta.manifest))
            notes_add(world->notes, NOTE_WARNING, value_origin(node->meta.manifest), 1,
                      "nodes are Karpenter's, but the dump has no NodePool, so none comes or goes; "
                      "add the output of `kubectl get nodepools.karpenter.sh -o json`");
    }
}

static bool read_settings(const struct value *section, struct fleet_settings *settings,
                          struct error *error)
{
    int ignores_preferences = 0;

    settings->boot_ns = DEFAULT_BOOT_NS;
    if (!value_check_keys(section,
                          NAMES("bootTime", "preferencePolicy", "spotToSpotConsolidation",
                                "spotInterruptionsPerHour"),
                          error) ||
        !value_read_choice(value_get(section, "preferencePolicy"), NAMES("Respect", "Ignore"),
                           &ignores_preferences, error))
        return false;
    settings->ignores_preferences = ignores_preferences;
    return value_read_duration(value_get(section, "bootTime"), &settings->boot_ns, error) &&
           value_read_bool(value_get(section, "spotToSpotConsolidation"),
                           &settings->swaps_spot_for_spot, error) &&
           value_read_real(value_get(section, "spotInterruptionsPerHour"), 0,
                           MOST_INTERRUPTIONS_PER_HOUR, &settings->interruptions_per_hour, error);
}

static void *create(struct world *world, struct error *error)
{
    struct fleet_settings settings = {0};

    if (!read_settings(value_get(world->scenario, "karpenter"), &settings, error))
        return NULL;

    struct fleet *fleet = NEW(struct fleet);

    fleet->world = world;
    fleet->settings = settings;
    fleet->catalogue = ledger_catalogue(world->ledger);
    fleet->activation = (struct timer){activate, fleet};
    api_subscribe(world->api, KIND_BIT(KIND_NODE_POOL), on_first_pool, fleet);
    return world->fleet = fleet;
}

bool karpenter_tell_refusal(const struct world *world, const struct pod *pod, struct text *text)
{
    return world->fleet->snapshot &&
           provisioning_tell_refusal(world->fleet->provisioning, pod, text);
}

const struct object *karpenter_pool_at_limit(const struct world *world, const struct pod *pod)
{
    const struct fleet_pool *pool =
        world->fleet->snapshot ? pool_at_limit_for(world->fleet, pod) : NULL;

    return pool ? &pool->spec->meta : NULL;
}

int64_t karpenter_launches(const struct world *world)
{
    return world->fleet->launched;
}

static void finish(void *state)
{
    struct fleet *fleet = state;

    if (!fleet->snapshot)
        return;
    provisioning_finish(fleet->provisioning);
    fleet_report_kept_nodes(fleet);
    world_emit_total(fleet->world, "karpenter_launched_nodes", (double)fleet->launched);
}

static void destroy(void *state)
{
    struct fleet *fleet = state;

    if (fleet->snapshot) {
        provisioning_destroy(fleet->provisioning);
        disruption_destroy(fleet->disruption);
    }
    FOR_EACH (node, fleet->nodes)
        fleet_node_free(*node);
    FOR_EACH (pool, fleet->pools)
        pool_destroy(fleet, *pool);
    kins_forget(fleet);
    snapshot_destroy(fleet->snapshot);
    vector_free(&fleet->nodes);
    vector_free(&fleet->pools);
    map_free(&fleet->nodes_by_name);
    free(fleet);
}

const struct world_part karpenter_part = {
    .create = create, .destroy = destroy, .start = start, .finish = finish};
