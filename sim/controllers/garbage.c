/* Garbage collection: the pods of a node that is gone, and the contents of a deleted namespace. */
#include "sim/cluster/api_server.h"

/* The collector looks this often, and acts on a node that it has missed for the quarantine. */
#define SWEEP_PERIOD_NS (20 * SECOND_NS)
#define QUARANTINE_NS (40 * SECOND_NS)

struct collector {
    struct world *world;
    struct map missing_nodes;
    VECTOR(symbol) deleted_namespaces;
    struct timer namespace_timer;
};

struct missing_node {
    struct collector *collector;
    symbol name;
    struct timer timer;
};

static void forget_node(struct collector *collector, symbol name)
{
    struct missing_node *missing = map_remove(&collector->missing_nodes, name);

    if (missing)
        timer_cancel(collector->world->clock, &missing->timer);
    free(missing);
}

static void collect_pods(void *context)
{
    struct missing_node *missing = context;
    struct api_server *api = missing->collector->world->api;
    symbol name = missing->name;

    forget_node(missing->collector, name);
    LIST_FOR_EACH (link, api_pods_on_node(api, name)) {
        const struct pod *pod = pod_on_node_at(link);

        api_disrupt(api, pod, pod_is_terminal(pod) ? DISRUPTION_NONE : DISRUPTION_NODE_GONE, 0);
    }
}

static void miss_node(struct collector *collector, symbol name)
{
    int64_t now_ns = world_now_ns(collector->world);

    if (map_get(&collector->missing_nodes, name))
        return;

    struct missing_node *missing = NEW(struct missing_node);

    *missing = (struct missing_node){collector, name, {.fire = collect_pods, .context = missing}};
    map_put(&collector->missing_nodes, name, missing);
    timer_set(collector->world->clock, &missing->timer,
              now_ns - now_ns % SWEEP_PERIOD_NS + SWEEP_PERIOD_NS + QUARANTINE_NS);
}

static void on_pod(void *context, const struct change *change)
{
    struct collector *collector = context;
    const struct pod *pod = change->new_pod;

    if (pod && pod_is_assigned(pod) && !api_node(collector->world->api, pod->node) &&
        !(change->old_pod && change->old_pod->node == pod->node))
        miss_node(collector, pod->node);
}

static void on_node(void *context, const struct change *change)
{
    struct collector *collector = context;

    if (!change->old_node)
        forget_node(collector, change->new_node->name);
    else if (!change->new_node &&
             api_pods_on_node(collector->world->api, change->old_node->name).count)
        miss_node(collector, change->old_node->name);
}

/* Pods go last, so that they are deleted with their owners and not replaced. */
static void empty_namespaces(void *context)
{
    struct collector *collector = context;
    struct api_server *api = collector->world->api;
    struct symbols deleted = {collector->deleted_namespaces.items,
                              collector->deleted_namespaces.count};

    for (int kind = KIND_LIMIT - 1; kind >= KIND_POD; kind--) {
        LIST_FOR_EACH (link, api_store(api)->of_kind[kind]) {
            const struct object *object = store_object_at(link);

            if (symbols_contain(deleted, object->namespace))
                api_delete(api, object, OWN_GRACE);
        }
    }
    collector->deleted_namespaces.count = 0;
}

static void on_namespace(void *context, const struct change *change)
{
    struct collector *collector = context;
    struct world *world = collector->world;
    const struct object *old = change->old_object;

    if (change->new_object)
        return;
    vector_push(&collector->deleted_namespaces, symbol_intern(world->catalog, old->name));
    timer_set_by(world->clock, &collector->namespace_timer, world_now_ns(world));
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct collector *collector = NEW(struct collector);

    collector->world = world;
    collector->namespace_timer = (struct timer){.fire = empty_namespaces, .context = collector};
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, collector);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, collector);
    api_subscribe(world->api, KIND_BIT(KIND_NAMESPACE), on_namespace, collector);
    return collector;
}

static void destroy(void *state)
{
    struct collector *collector = state;

    map_free_with(&collector->missing_nodes, free);
    vector_free(&collector->deleted_namespaces);
    free(collector);
}

const struct world_part garbage_part = {.create = create, .destroy = destroy};
