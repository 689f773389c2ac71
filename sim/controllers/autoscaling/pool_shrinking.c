/*
 * The scale-down of `nodePools`, in the manner of Cluster Autoscaler. A node is unneeded while it
 * is little used and its pods, with those of the unneeded nodes before it, fit elsewhere. Once it
 * has been so for long enough, and no node has been launched lately, it is drained and deleted.
 */
#include "sim/cluster/costs/ledger.h"
#include "sim/cluster/pools/node_pool_internal.h"
#include "sim/controllers/family.h"
#include "sim/drain/drain.h"

#define SCAN_NS (10 * SECOND_NS)
/* A drain that takes longer no longer keeps the next from starting. */
#define LONGEST_TURN_NS (10 * MINUTE_NS)
#define ANNOTATION_PREFIX "cluster-autoscaler.kubernetes.io/"

enum { MOST_EMPTY_AT_ONCE = 10 };

struct unneeded {
    const struct node *node;
    struct node_pool *pool;
    bool is_empty;
    int64_t since_ns;
};

struct unneeded_list {
    VECTOR_OF(struct unneeded);
};

struct shrinking {
    struct world *world;
    struct drain_names names;
    symbol system_namespace;
    struct snapshot *snapshot;
    struct map since;      /* by name: the time from which a node has been unneeded */
    struct pod_list moved; /* in the snapshot, during a scan */
    symbol draining;       /* the last node with pods to be drained */
    struct timer scan;
};

static bool is_annotated(const struct value *manifest, const char *key, const char *value)
{
    return strcmp(value_text(value_get(value_at(manifest, "metadata.annotations"), key), ""),
                  value) == 0;
}

static bool is_safe_to_evict(const struct pod *pod, const char *answer)
{
    return is_annotated(pod->meta.manifest, ANNOTATION_PREFIX "safe-to-evict", answer) ||
           is_annotated(pod->template, ANNOTATION_PREFIX "safe-to-evict", answer);
}

static bool must_move(const struct shrinking *shrinking, const struct pod *pod)
{
    return pod_is_active(pod) && pod->shape->owner.kind != shrinking->names.daemon_set &&
           pod->shape->owner.kind != shrinking->names.node && !(pod->shape->flags & SHAPE_MIRROR);
}

static bool may_move(const struct shrinking *shrinking, const struct pod *pod)
{
    struct budget_list budgets = api_budgets_of(shrinking->world->api, pod);
    bool is_allowed = true;
    bool is_risky =
        (pod->shape->owner.kind == SYMBOL_EMPTY && !shrinking->world->model.resubmits_ownerless) ||
        (pod->shape->flags & SHAPE_USES_EMPTY_DIR) ||
        (pod->meta.namespace == shrinking->system_namespace && !budgets.count);

    FOR_EACH (budget, budgets)
        is_allowed &= (*budget)->disruptions_allowed > 0;
    vector_free(&budgets);
    return is_allowed && !is_safe_to_evict(pod, "false") &&
           (!is_risky || is_safe_to_evict(pod, "true"));
}

/* A node with GPUs is judged by those alone. */
static double utilization(struct cache *cache, node_slot slot)
{
    const struct scalar_column *gpus = cache_scalar(cache, SYMBOL_GPU);
    const struct node_load *load = &cache->loads.items[slot];

    if (gpus->allocatable.items[slot])
        return (double)gpus->requested.items[slot] / (double)gpus->allocatable.items[slot];
    return MAX(load->requested[LOAD_CPU] / MAX(load->allocatable[LOAD_CPU], 1),
               load->requested[LOAD_MEMORY] / MAX(load->allocatable[LOAD_MEMORY], 1));
}

/* Takes the node out of the snapshot and moves its pods, if they all have a place. */
static bool vacate(struct shrinking *shrinking, const struct node *node,
                   const struct pod_list *pods)
{
    struct snapshot *snapshot = shrinking->snapshot;
    bool all_fit = true;

    snapshot_observe(snapshot, node, NULL);
    FOR_EACH (pod, *pods)
        snapshot_forget_placed(snapshot, *pod);
    for (size_t i = 0; all_fit && i < pods->count; i++) {
        struct pod *waiting = object_clone(pods->items[i]);

        waiting->node = SYMBOL_EMPTY;
        all_fit = snapshot_imagine_anywhere(snapshot, waiting);
        object_release(waiting);
    }
    FOR_EACH (pod, *pods) {
        if (all_fit)
            vector_push(&shrinking->moved, api_current(shrinking->world->api, *pod));
        else
            snapshot_observe(snapshot, NULL, *pod);
    }
    if (!all_fit)
        snapshot_observe(snapshot, NULL, node);
    return all_fit;
}

static bool is_unneeded(struct shrinking *shrinking, struct unneeded *candidate)
{
    struct cache *cache = &shrinking->snapshot->cache;
    node_slot slot = cache_slot(cache, candidate->node->name);
    struct pod_list pods = {0};
    bool can_go = true;

    if (utilization(cache, slot) >= candidate->pool->scale_down.threshold ||
        is_annotated(candidate->node->meta.manifest, ANNOTATION_PREFIX "scale-down-disabled",
                     "true"))
        return false;
    FOR_EACH (pod, cache->nodes.items[slot].pods) {
        if (must_move(shrinking, *pod)) {
            can_go = can_go && may_move(shrinking, *pod);
            vector_push(&pods, object_retain(*pod));
        }
    }
    candidate->is_empty = !pods.count;
    can_go = can_go && vacate(shrinking, candidate->node, &pods);
    FOR_EACH (pod, pods)
        object_release(*pod);
    vector_free(&pods);
    return can_go;
}

static bool has_pods_to_move(const struct shrinking *shrinking, const struct node *node)
{
    LIST_FOR_EACH (link, api_pods_on_node(shrinking->world->api, node->name)) {
        if (must_move(shrinking, pod_on_node_at(link)))
            return true;
    }
    return false;
}

static void look_at_nodes(struct shrinking *shrinking, bool empty_ones, struct unneeded_list *found)
{
    struct world *world = shrinking->world;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_NODE]) {
        const struct node *node = store_object_at(link);
        struct unneeded candidate = {node, node_pool_of(world->node_pools, node)};
        const int64_t *since_ns = map_get(&shrinking->since, node->name);

        if (!candidate.pool || !candidate.pool->scale_down.is_on || node->unschedulable ||
            has_pods_to_move(shrinking, node) == empty_ones || !is_unneeded(shrinking, &candidate))
            continue;
        candidate.since_ns = since_ns ? *since_ns : world_now_ns(world);
        vector_push(found, candidate);
    }
}

static struct unneeded_list find_unneeded(struct shrinking *shrinking)
{
    struct unneeded_list found = {0};

    look_at_nodes(shrinking, true, &found);
    look_at_nodes(shrinking, false, &found);
    map_free_with(&shrinking->since, free);
    FOR_EACH (unneeded, found) {
        int64_t *since_ns = NEW(int64_t);

        *since_ns = unneeded->since_ns;
        map_put(&shrinking->since, unneeded->node->name, since_ns);
        snapshot_observe(shrinking->snapshot, NULL, unneeded->node);
    }
    while (shrinking->moved.count)
        snapshot_observe(shrinking->snapshot, NULL, vector_pop(&shrinking->moved));
    return found;
}

static int64_t staying_nodes(const struct shrinking *shrinking, const struct node_pool *pool)
{
    const struct world *world = shrinking->world;
    const struct drain *drain;
    int64_t nodes = pool->nodes;

    MAP_FOR_EACH (drain, &world->drains->by_node)
        nodes -= node_pool_of(world->node_pools, api_node(world->api, drain->node)) == pool;
    return nodes;
}

/* When the node may go, as things stand. */
static int64_t due_ns(const struct shrinking *shrinking, const struct unneeded *unneeded)
{
    const struct world *world = shrinking->world;
    const struct pool_scale_down *settings = &unneeded->pool->scale_down;
    const struct drain *drain = map_get(&world->drains->by_node, shrinking->draining);
    int64_t launch_ns = world->node_pools->last_launch_ns;
    int64_t at_ns = unneeded->since_ns + settings->unneeded_ns;

    if (staying_nodes(shrinking, unneeded->pool) <= settings->min_nodes)
        return NEVER;
    if (launch_ns != NEVER)
        at_ns = MAX(at_ns, launch_ns + settings->delay_after_add_ns);
    return drain && !unneeded->is_empty ? MAX(at_ns, drain->start_ns + LONGEST_TURN_NS) : at_ns;
}

static void remove_node(struct shrinking *shrinking, const struct unneeded *unneeded)
{
    struct drain_settings settings = drain_settings_of(TOOL_KUBECTL);
    symbol name = unneeded->node->name;

    settings.origin = unneeded->pool->origin;
    settings.cause = CAUSE_SCALE_DOWN;
    settings.flags = (struct kubectl_flags){true, true, true};
    settings.replace = REPLACE_NEVER;
    settings.then = THEN_DELETE;
    if (!unneeded->is_empty)
        shrinking->draining = name;
    ledger_set_standing(shrinking->world->ledger, name, STANDING_DRAINING);
    drains_start(shrinking->world->drains, &settings, (struct symbols){&name, 1},
                 (struct replacement){0});
}

static void scan_by(struct shrinking *shrinking, int64_t at_ns)
{
    struct world *world = shrinking->world;

    if (at_ns != NEVER)
        timer_set_by(world->clock, &shrinking->scan,
                     next_tick_ns(0, SCAN_NS, MAX(at_ns, world_now_ns(world) + 1)));
}

static void scan(void *context)
{
    struct shrinking *shrinking = context;
    struct unneeded_list found = find_unneeded(shrinking);
    int empty_removed = 0;

    FOR_EACH (unneeded, found) {
        int64_t at_ns = due_ns(shrinking, unneeded);

        if (at_ns > world_now_ns(shrinking->world) ||
            (unneeded->is_empty && empty_removed++ >= MOST_EMPTY_AT_ONCE))
            scan_by(shrinking, at_ns);
        else
            remove_node(shrinking, unneeded);
    }
    vector_free(&found);
}

static void on_change(void *context, const struct change *change)
{
    struct shrinking *shrinking = context;

    if (change->kind == KIND_POD &&
        !pod_is_assigned(latest_version(change->old_pod, change->new_pod)))
        return;
    snapshot_observe(shrinking->snapshot, change->old_object, change->new_object);
    scan_by(shrinking, 0);
}

static void *create(struct world *world, struct error *error)
{
    bool is_wanted = false;

    (void)error;
    for (size_t i = 0; world->node_pools && i < world->node_pools->pools.count; i++)
        is_wanted |= world->node_pools->pools.items[i].scale_down.is_on;
    if (!is_wanted)
        return NULL;

    struct shrinking *shrinking = NEW(struct shrinking);

    shrinking->world = world;
    shrinking->names = drain_names_intern(world->catalog);
    shrinking->system_namespace = symbol_intern(world->catalog, "kube-system");
    shrinking->scan = (struct timer){scan, shrinking};
    return shrinking;
}

static void start(void *state)
{
    struct shrinking *shrinking = state;

    if (shrinking->world->model.keeps_nodes)
        return;
    shrinking->snapshot = world_snapshot(shrinking->world);
    api_subscribe(shrinking->world->api, ALL_KINDS, on_change, shrinking);
    scan_by(shrinking, 0);
}

static void destroy(void *state)
{
    struct shrinking *shrinking = state;

    snapshot_destroy(shrinking->snapshot);
    map_free_with(&shrinking->since, free);
    vector_free(&shrinking->moved);
    free(shrinking);
}

const struct world_part pool_shrinking_part = {
    .create = create, .destroy = destroy, .start = start};
