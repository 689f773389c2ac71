/*
 * The node lifecycle controller. A silent node's Ready condition turns Unknown; a node that is not
 * Ready gets a NoSchedule taint at once, and the NoExecute one at the pace that its zone allows.
 */
#include "sim/cluster/api/api_server.h"
#include "sim/cluster/node_target.h"
#include "sim/controllers/nodes/node_taints.h"

/* kube-controller-manager's defaults, and the rules that go with them. */
#define EVICTION_INTERVAL_NS (10 * SECOND_NS)
#define SECONDARY_EVICTION_INTERVAL_NS (100 * SECOND_NS)
enum { LARGE_ZONE_NODES = 50, UNHEALTHY_ZONE_PERCENT = 55, FEWEST_NODES_DOWN = 3, WHOLE = 100 };

#define EXCLUSION_LABEL "node.kubernetes.io/exclude-disruption"

struct zone {
    struct lifecycle *lifecycle;
    int64_t nodes;
    int64_t down;
    struct list waiting; /* for their NoExecute taint */
    int64_t tainted_ns;  /* when it last gave one, or NEVER */
    struct timer timer;
};

struct monitor {
    struct lifecycle *lifecycle;
    symbol name;
    struct zone *zone;
    struct timer heartbeat; /* runs out when a failure is noticed, or a recovery */
    struct timer sync;
    struct list_link link;
    bool waiting;
    bool silent;
    bool cordon_changed;
    bool readiness_changed;
    unsigned pressures_changed; /* a mask, as of `pressures_of` */
};

struct lifecycle {
    struct world *world;
    struct map monitors; /* by name */
    struct map zones_by_key;
    VECTOR(struct zone *) zones;
    int64_t nodes_up;
    bool started;
    struct timer outage; /* follows the loss of the last node that was up */
};

static bool is_down(const struct node *node)
{
    return taint_key_of(node) != SYMBOL_EMPTY;
}

static int64_t eviction_interval_ns(const struct zone *zone)
{
    /* With every node down, the fault is taken to be the control plane's. */
    if (zone->lifecycle->nodes_up == 0)
        return NEVER;
    if (zone->down == zone->nodes || zone->down < FEWEST_NODES_DOWN ||
        zone->down * WHOLE < zone->nodes * UNHEALTHY_ZONE_PERCENT)
        return EVICTION_INTERVAL_NS;
    return zone->nodes > LARGE_ZONE_NODES ? SECONDARY_EVICTION_INTERVAL_NS : NEVER;
}

static void pace(struct zone *zone)
{
    struct world *world = zone->lifecycle->world;
    int64_t interval_ns = eviction_interval_ns(zone);
    int64_t soonest_ns = world_now_ns(world) + world->model.controller_ns;

    if (!zone->waiting.count || interval_ns == NEVER)
        timer_cancel(world->clock, &zone->timer);
    else if (zone->tainted_ns == NEVER)
        timer_set(world->clock, &zone->timer, soonest_ns);
    else
        timer_set(world->clock, &zone->timer, MAX(soonest_ns, zone->tainted_ns + interval_ns));
}

static void set_waiting(struct monitor *monitor, bool waiting)
{
    if (waiting == monitor->waiting)
        return;
    monitor->waiting = waiting;
    if (waiting)
        list_append(&monitor->zone->waiting, &monitor->link);
    else
        list_remove(&monitor->zone->waiting, &monitor->link);
    pace(monitor->zone);
}

static void write_taints(const struct lifecycle *lifecycle, const struct node *node,
                         struct taints taints)
{
    if (SLICES_EQUAL(taints, node->taints))
        return;

    struct node *next = object_clone(node);

    next->taints = taints;
    if (lifecycle->started)
        api_update(lifecycle->world->api, next);
    else
        api_amend(lifecycle->world->api, next);
}

static void taint_next_node(void *context)
{
    struct zone *zone = context;
    struct world *world = zone->lifecycle->world;
    struct monitor *monitor = CONTAINER_OF(zone->waiting.first, struct monitor, link);
    const struct node *node = api_node(world->api, monitor->name);

    zone->tainted_ns = world_now_ns(world);
    set_waiting(monitor, false);
    write_taints(
        zone->lifecycle, node,
        with_readiness_taint(world->catalog, node->taints, taint_key_of(node), EFFECT_NO_EXECUTE));
}

static void mark_pods_unready(struct world *world, symbol node)
{
    LIST_FOR_EACH (link, api_pods_on_node(world->api, node)) {
        struct pod_entry *entry = pod_entry_on_node_at(link);

        if (!entry->pod->ready)
            continue;

        struct pod *next = object_clone(entry->pod);

        next->ready = false;
        api_update_pod(world->api, entry, next);
    }
}

/* Only what has changed is mended, so that taints which the input gives stay as written. */
static void sync_node(void *context)
{
    struct monitor *monitor = context;
    struct world *world = monitor->lifecycle->world;
    const struct node *node = api_node(world->api, monitor->name);
    struct taints taints = with_pressure_taints(world->catalog, node, monitor->pressures_changed);
    symbol key = taint_key_of(node);

    if (monitor->cordon_changed)
        taints = with_taint_if(world->catalog, taints, SYMBOL_TAINT_UNSCHEDULABLE,
                               EFFECT_NO_SCHEDULE, node->unschedulable);
    if (monitor->readiness_changed) {
        /* A node that has one of the two NoExecute taints gets the other out of turn. */
        set_waiting(monitor, is_down(node) && !is_being_emptied(node));
        taints = with_readiness_taint(world->catalog, taints, key, EFFECT_NO_SCHEDULE);
        if (!monitor->waiting)
            taints = with_readiness_taint(world->catalog, taints, key, EFFECT_NO_EXECUTE);
        if (is_down(node))
            mark_pods_unready(world, monitor->name);
    }
    monitor->cordon_changed = monitor->readiness_changed = false;
    monitor->pressures_changed = 0;
    write_taints(monitor->lifecycle, node, taints);
}

/* With no node left up, each loses its NoExecute taint and waits for it again. */
static void stop_evictions(void *context)
{
    struct lifecycle *lifecycle = context;
    struct world *world = lifecycle->world;

    if (lifecycle->nodes_up)
        return;
    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_NODE]) {
        const struct node *node = as_node(store_object_at(link));

        if (!is_down(node))
            continue;
        set_waiting(map_get(&lifecycle->monitors, node->name), true);
        write_taints(
            lifecycle, node,
            with_readiness_taint(world->catalog, node->taints, SYMBOL_EMPTY, EFFECT_NO_EXECUTE));
    }
}

static void report_heartbeat(void *context)
{
    struct monitor *monitor = context;
    struct world *world = monitor->lifecycle->world;
    const struct node *node = api_node(world->api, monitor->name);

    if (!monitor->silent && !is_down(node))
        return;

    struct node *next = object_clone(node);

    next->conditions = labels_with(world->catalog, node->conditions, SYMBOL_READY,
                                   monitor->silent ? SYMBOL_UNKNOWN : SYMBOL_TRUE);
    api_update(world->api, next);
}

static struct zone *zone_of(struct lifecycle *lifecycle, const struct node *node)
{
    uint64_t key = (uint64_t)labels_get(node->labels, SYMBOL_REGION) << 32 |
                   labels_get(node->labels, SYMBOL_ZONE);
    struct zone *zone = map_get(&lifecycle->zones_by_key, key);

    if (zone)
        return zone;
    zone = NEW(struct zone);
    *zone = (struct zone){.lifecycle = lifecycle,
                          .tainted_ns = NEVER,
                          .timer = {.fire = taint_next_node, .context = zone}};
    map_put(&lifecycle->zones_by_key, key, zone);
    vector_push(&lifecycle->zones, zone);
    return zone;
}

static struct monitor *add_monitor(struct lifecycle *lifecycle, const struct node *node)
{
    struct monitor *monitor = NEW(struct monitor);

    *monitor = (struct monitor){.lifecycle = lifecycle,
                                .name = node->name,
                                .silent = taint_key_of(node) == SYMBOL_TAINT_UNREACHABLE,
                                .zone = zone_of(lifecycle, node),
                                .heartbeat = {.fire = report_heartbeat, .context = monitor},
                                .sync = {.fire = sync_node, .context = monitor}};
    map_put(&lifecycle->monitors, node->name, monitor);
    return monitor;
}

static void remove_monitor(struct monitor *monitor)
{
    struct lifecycle *lifecycle = monitor->lifecycle;

    set_waiting(monitor, false);
    timer_cancel(lifecycle->world->clock, &monitor->heartbeat);
    timer_cancel(lifecycle->world->clock, &monitor->sync);
    free(map_remove(&lifecycle->monitors, monitor->name));
}

/* NULL for a node that is not to count towards its zone's health. */
static const struct node *if_counted(const struct catalog *catalog, const struct node *node)
{
    return node && labels_get(node->labels, symbol_find(catalog, EXCLUSION_LABEL)) == SYMBOL_ABSENT
               ? node
               : NULL;
}

static void recount(struct zone *zone, const struct node *old, const struct node *new)
{
    struct lifecycle *lifecycle = zone->lifecycle;
    struct world *world = lifecycle->world;
    bool none_was_up = lifecycle->nodes_up == 0;
    int more_nodes = (new != NULL) - (old != NULL);
    int more_down = (new != NULL &&is_down(new)) - (old && is_down(old));

    zone->nodes += more_nodes;
    zone->down += more_down;
    lifecycle->nodes_up += more_nodes - more_down;
    if (lifecycle->nodes_up == 0 && (!none_was_up || more_down > 0))
        timer_set_by(world->clock, &lifecycle->outage,
                     world_now_ns(world) + world->model.controller_ns);
    if (none_was_up != (lifecycle->nodes_up == 0)) {
        FOR_EACH (each, lifecycle->zones)
            pace(*each);
    } else if (more_nodes || more_down) {
        pace(zone);
    }
}

static void on_node(void *context, const struct change *change)
{
    struct lifecycle *lifecycle = context;
    struct world *world = lifecycle->world;
    const struct node *old = change->old_node;
    const struct node *new = change->new_node;
    struct monitor *monitor =
        old ? map_get(&lifecycle->monitors, old->name) : add_monitor(lifecycle, new);

    recount(monitor->zone, if_counted(world->catalog, old), if_counted(world->catalog, new));
    if (!new) {
        remove_monitor(monitor);
        return;
    }
    if (old && taint_key_of(old) == SYMBOL_TAINT_UNREACHABLE)
        monitor->silent &= taint_key_of(new) == SYMBOL_TAINT_UNREACHABLE;
    monitor->cordon_changed |= old && old->unschedulable != new->unschedulable;
    monitor->readiness_changed |= (old ? taint_key_of(old) : SYMBOL_EMPTY) != taint_key_of(new);
    monitor->pressures_changed |=
        pressures_of(world->catalog, old) ^ pressures_of(world->catalog, new);
    if (monitor->cordon_changed || monitor->readiness_changed || monitor->pressures_changed)
        timer_set_by(world->clock, &monitor->sync,
                     world_now_ns(world) + world->model.controller_ns);
}

static bool operate(void *state, const struct operation *operation, struct error *error)
{
    struct lifecycle *lifecycle = state;
    struct world *world = lifecycle->world;
    bool fails = operation->type == OPERATION_FAIL_NODE;
    struct node_names nodes = {0};

    (void)error;
    node_target_find(world, operation, &nodes);
    FOR_EACH (node, nodes) {
        struct monitor *monitor = map_get(&lifecycle->monitors, *node);

        if (fails && monitor->silent)
            continue;
        monitor->silent = fails;
        timer_set(world->clock, &monitor->heartbeat,
                  world_now_ns(world) + (fails ? world->model.node_grace_ns : 0));
    }
    vector_free(&nodes);
    return true;
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct lifecycle *lifecycle = NEW(struct lifecycle);

    lifecycle->world = world;
    lifecycle->outage = (struct timer){.fire = stop_evictions, .context = lifecycle};
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, lifecycle);
    return lifecycle;
}

/* So that no pod is placed before the nodes have the taints that their conditions call for. */
static void start(void *state)
{
    struct lifecycle *lifecycle = state;

    LIST_FOR_EACH (link, api_store(lifecycle->world->api)->of_kind[KIND_NODE]) {
        struct monitor *monitor =
            map_get(&lifecycle->monitors, as_node(store_object_at(link))->name);

        timer_cancel(lifecycle->world->clock, &monitor->sync);
        sync_node(monitor);
    }
    lifecycle->started = true;
}

static void finish(void *state)
{
    const struct lifecycle *lifecycle = state;

    FOR_EACH (zone, lifecycle->zones) {
        if ((*zone)->waiting.count && eviction_interval_ns(*zone) == NEVER)
            notes_add(lifecycle->world->notes, NOTE_INFO, (struct origin){0},
                      (int64_t)(*zone)->waiting.count,
                      "failed nodes keep their pods: Kubernetes stops evicting when all nodes are "
                      "down, or most of a small zone's");
    }
}

static void destroy(void *state)
{
    struct lifecycle *lifecycle = state;

    map_free_with(&lifecycle->monitors, free);
    map_free_with(&lifecycle->zones_by_key, free);
    vector_free(&lifecycle->zones);
    free(lifecycle);
}

const struct world_part node_lifecycle_part = {
    .create = create,
    .destroy = destroy,
    .start = start,
    .operations = 1U << OPERATION_FAIL_NODE | 1U << OPERATION_RECOVER_NODE,
    .operate = operate,
    .finish = finish,
};
