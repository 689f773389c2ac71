/* Drains as a part of the cluster: takes `drain` events, and passes changes on to the drains. */
#include "sim/cluster/node_target.h"
#include "sim/drain/rollout.h"
#include "sim/drain/status.h"

static void on_pod_change(struct drains *drains, const struct change *change)
{
    const struct pod *pod = latest_version(change->old_pod, change->new_pod);
    struct drain *drain = map_get(&drains->by_node, pod->node);

    if (drain && drain->work) {
        retries_wake(&drains->retries);
        drain_tool(drain)->pod_changed(drain, change);
    }
}

static void on_budget_change(struct drains *drains, const struct object *old,
                             const struct object *new)
{
    if (!old || !new || old->generation != new->generation ||
        map_get(&drains->refusing_budgets, new->uid))
        retries_wake(&drains->retries);
}

static void on_node_removal(struct drains *drains, const struct node *node)
{
    struct drain *drain = map_get(&drains->by_node, node->name);

    if (drain)
        drain_end(drain, DRAIN_NODE_GONE);
}

static void on_change(void *context, const struct change *change)
{
    struct drains *drains = context;

    if (change->kind == KIND_POD)
        on_pod_change(drains, change);
    else if (change->kind == KIND_BUDGET)
        on_budget_change(drains, change->old_object, change->new_object);
    else if (!change->new_node)
        on_node_removal(drains, change->old_node);
}

void drains_start(struct drains *drains, const struct drain_settings *settings,
                  struct symbols nodes, struct replacement replacement)
{
    /* Subscribing only now spares the runs that have no drain. */
    if (drains->rollouts.count == 0) {
        api_subscribe(drains->world->api,
                      KIND_BIT(KIND_POD) | KIND_BIT(KIND_BUDGET) | KIND_BIT(KIND_NODE), on_change,
                      drains);
    }
    rollout_start(drains, settings, nodes, replacement);
}

void drains_resume(struct drains *drains)
{
    FOR_EACH (rollout, drains->held) {
        (*rollout)->is_held = false;
        timer_set(drains->world->clock, &(*rollout)->advance, world_now_ns(drains->world));
    }
    drains->held.count = 0;
}

static bool operate(void *state, const struct operation *operation, struct error *error)
{
    struct drains *drains = state;
    struct drain_settings settings;
    struct node_names names = {0};

    if (!drain_settings_read(operation->body, &settings, error))
        return false;
    node_target_find(drains->world, operation, &names);
    drains_start(drains, &settings, (struct symbols){names.items, names.count},
                 (struct replacement){0});
    vector_free(&names);
    return true;
}

/* A mistake should show at once, not when the event's time has come. */
static bool check_events(const struct world *world, struct error *error)
{
    struct drain_settings settings;

    FOR_EACH (event, value_items(value_get(world->scenario, "events"))) {
        if (value_get(event, "drain") && !drain_settings_read(event, &settings, error))
            return false;
    }
    return true;
}

static void *create(struct world *world, struct error *error)
{
    if (!check_events(world, error))
        return NULL;

    struct drains *drains = NEW(struct drains);

    drains->world = world;
    world->drains = drains;
    drains->names = drain_names_intern(world->catalog);
    drains->retries.clock = world->clock;
    return drains;
}

const struct drain *drains_at(const struct world *world, size_t index)
{
    return index < world->drains->all.count ? world->drains->all.items[index] : NULL;
}

static void finish(void *state)
{
    drains_report(state);
}

static void destroy(void *state)
{
    struct drains *drains = state;

    FOR_EACH (karpenter, drains->karpenters)
        karpenter_destroy(*karpenter);
    FOR_EACH (rollout, drains->rollouts)
        rollout_destroy(*rollout);
    vector_free(&drains->karpenters);
    vector_free(&drains->rollouts);
    vector_free(&drains->all);
    vector_free(&drains->held);
    map_free(&drains->by_node);
    map_free(&drains->refusing_budgets);
    free(drains);
}

const struct world_part drains_part = {
    .create = create,
    .destroy = destroy,
    .operations = 1U << OPERATION_DRAIN,
    .operate = operate,
    .finish = finish,
};

void drain_give_up(const struct world *world, size_t index)
{
    struct drain *drain = world->drains->all.items[index];

    if (drain->outcome == DRAIN_OPEN)
        drain_end(drain, DRAIN_FAILED);
}
