#include "sim/drain/rollout.h"

static void step_at(struct drain *drain, void (*fire)(void *context), int64_t at_ns)
{
    drain->step.fire = fire;
    drain->step.context = drain;
    timer_set(drain->drains->world->clock, &drain->step, at_ns);
}

/* Applies an edit to the drain's node, if that exists and the edit changes it. */
static void edit_node(const struct drain *drain,
                      bool (*edit)(const struct drains *drains, struct node *node))
{
    struct api_server *api = drain->drains->world->api;
    const struct node *node = api_node(api, drain->node);

    if (!node)
        return;

    struct node *next = object_clone(node);

    if (edit(drain->drains, next))
        api_update(api, next);
    else
        object_release(next);
}

static bool uncordon(const struct drains *drains, struct node *node)
{
    bool was_cordoned = node->unschedulable;

    (void)drains;
    node->unschedulable = false;
    return was_cordoned;
}

static void end_turn(struct drain *drain)
{
    drain->rollout->in_progress--;
    timer_set(drain->drains->world->clock, &drain->rollout->advance, drain_now_ns(drain));
}

static enum sequel sequel_of(const struct drain *drain)
{
    if (drain->replacement != SYMBOL_EMPTY && !drain->settings->then_is_written)
        return THEN_DELETE;
    return drain->settings->then;
}

static void carry_out_sequel(void *context)
{
    struct drain *drain = context;
    struct api_server *api = drain->drains->world->api;
    const struct node *node = api_node(api, drain->node);

    if (sequel_of(drain) == THEN_UNCORDON)
        edit_node(drain, uncordon);
    else if (sequel_of(drain) == THEN_DELETE && node)
        api_delete(api, node, OWN_GRACE);
    end_turn(drain);
}

void drain_end(struct drain *drain, enum drain_outcome outcome)
{
    drain->outcome = outcome;
    drain->end_ns = drain_now_ns(drain);
    blockers_stop(&drain->blockers, drain->end_ns);
    map_remove(&drain->drains->by_node, drain->node);
    timer_cancel(drain->drains->world->clock, &drain->step);
    if (drain->work)
        drain_tool(drain)->stop(drain);
    if (outcome == DRAIN_DONE)
        step_at(drain, carry_out_sequel, drain->end_ns + drain->settings->then_after_ns);
    else
        end_turn(drain);
}

static void begin_evicting(void *context)
{
    struct drain *drain = context;

    drain->evicting_ns = drain_now_ns(drain);
    retries_wake(&drain->drains->retries);
    drain_tool(drain)->begin(drain);
}

/* NULL if none has a say in the drain. */
static const struct node_keeper *keeper_of(const struct drain *drain)
{
    bool is_asked =
        drain->settings->tool == TOOL_KARPENTER && drain->settings->cause == CAUSE_EVENT;

    return is_asked && drain->drains->keeper.context ? &drain->drains->keeper : NULL;
}

/* Returns when the node's pods may start to leave. */
static int64_t launch_replacement(struct drain *drain, const struct node *node)
{
    struct world *world = drain->drains->world;
    const struct drain_settings *settings = drain->settings;
    const struct node_keeper *keeper = keeper_of(drain);
    struct replacement replacement = drain->rollout->replacement;

    if (settings->replace != REPLACE_NEVER && keeper)
        replacement = keeper->replace(keeper->context, node->name);
    drain->replacement = replacement.node;
    if (settings->replace == REPLACE_NEVER || replacement.pool)
        return MAX(replacement.ready_ns, world_now_ns(world));
    replacement = node_pools_replace(world->node_pools, node);
    drain->replacement = replacement.node;
    if (replacement.node != SYMBOL_EMPTY)
        return replacement.ready_ns;
    if (replacement.pool) {
        notes_add(world->notes, NOTE_WARNING, settings->origin, 1,
                  "nodes drained without a replacement, since node pool %s was at maxNodes",
                  replacement.pool);
    } else if (settings->replace == REPLACE_ALWAYS) {
        notes_add(world->notes, NOTE_WARNING, settings->origin, 1,
                  "nodes drained without a replacement, since they are in none of `nodePools`");
    }
    return world_now_ns(world);
}

static void start_turn(struct drain *drain)
{
    struct drains *drains = drain->drains;
    struct drain *earlier = map_get(&drains->by_node, drain->node);

    if (earlier)
        drain_end(earlier, DRAIN_SUPERSEDED);
    map_put(&drains->by_node, drain->node, drain);
    drain->start_ns = drain_now_ns(drain);
    drain->rollout->in_progress++;
    edit_node(drain, drain_tool(drain)->cordon);

    const struct node *node = api_node(drains->world->api, drain->node);

    if (!node) {
        drain_end(drain, DRAIN_NODE_GONE);
    } else if (earlier && earlier->replacement != SYMBOL_EMPTY) {
        drain->replacement = earlier->replacement;
        step_at(drain, begin_evicting, drain->start_ns);
    } else {
        step_at(drain, begin_evicting, launch_replacement(drain, node));
    }
}

/* The first waiting drain that may have its turn, which then counts as started; or NULL. */
static struct drain *take_next(struct rollout *rollout)
{
    struct drain **waiting = rollout->drains.items + rollout->started;
    const struct node_keeper *keeper = keeper_of(*waiting);

    for (size_t i = 0; rollout->started + i < rollout->drains.count; i++) {
        struct drain *drain = waiting[i];

        if (!keeper || keeper->grants_turn(keeper->context, drain->node)) {
            for (; i; i--)
                waiting[i] = waiting[i - 1];
            rollout->started++;
            return *waiting = drain;
        }
    }
    if (!rollout->is_held)
        vector_push(&(*waiting)->drains->held, rollout);
    rollout->is_held = true;
    return NULL;
}

static void advance(void *context)
{
    struct rollout *rollout = context;
    int32_t most =
        count_rounded_up(rollout->settings.max_concurrent, (int32_t)rollout->drains.count);
    struct drain *drain;

    while (rollout->started < rollout->drains.count && rollout->in_progress < most &&
           (drain = take_next(rollout)))
        start_turn(drain);
}

static struct drain *drain_new(struct drains *drains, struct rollout *rollout, symbol node)
{
    struct drain *drain = NEW(struct drain);

    *drain = (struct drain){
        .drains = drains,
        .rollout = rollout,
        .settings = &rollout->settings,
        .id = (int64_t)drains->all.count + 1,
        .node = node,
        .requested_ns = world_now_ns(drains->world),
        .start_ns = NEVER,
        .evicting_ns = NEVER,
        .end_ns = NEVER,
    };
    vector_push(&drains->all, drain);
    vector_push(&rollout->drains, drain);
    return drain;
}

void rollout_start(struct drains *drains, const struct drain_settings *settings,
                   struct symbols nodes, struct replacement replacement)
{
    struct rollout *rollout = NEW(struct rollout);

    rollout->settings = *settings;
    rollout->replacement = replacement;
    rollout->advance = (struct timer){.fire = advance, .context = rollout};
    vector_push(&drains->rollouts, rollout);
    FOR_EACH (node, nodes) {
        struct drain *drain = drain_new(drains, rollout, *node);

        if (settings->cordon == CORDON_ALL)
            edit_node(drain, drain_tool(drain)->cordon);
    }
    advance(rollout);
}

void rollout_destroy(struct rollout *rollout)
{
    FOR_EACH (each, rollout->drains) {
        struct drain *drain = *each;

        if (drain->work)
            drain_tool(drain)->destroy(drain->work);
        blockers_free(&drain->blockers);
        text_free(&drain->failure);
        free(drain);
    }
    vector_free(&rollout->drains);
    free(rollout);
}
