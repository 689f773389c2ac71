/*
 * Garbage collection: the pods of a node that is gone, the terminating ones of a node that is out
 * of service, and the contents of a deleted namespace.
 */
#include "sim/cluster/api/api_server.h"

/* The collector looks this often, and acts on a node that it has missed for the quarantine. */
#define SWEEP_PERIOD_NS (20 * SECOND_NS)
#define QUARANTINE_NS (40 * SECOND_NS)

/* It gives a pod a terminal phase, and deletes it. */
enum { CALLS_PER_POD = 2 };

struct collector {
    struct world *world;
    struct token_bucket limiter;
    struct map lost_nodes;
    VECTOR(symbol) deleted_namespaces;
    struct timer namespace_timer;
};

struct lost_node {
    struct collector *collector;
    symbol name;
    struct timer timer;
};

static void forget_node(struct collector *collector, symbol name)
{
    struct lost_node *lost = map_remove(&collector->lost_nodes, name);

    if (lost)
        timer_cancel(collector->world->clock, &lost->timer);
    free(lost);
}

static bool is_given_up(const struct world *world, const struct node *node)
{
    symbol ready = labels_get(node->conditions, SYMBOL_READY);

    return (ready == SYMBOL_FALSE || ready == SYMBOL_UNKNOWN) &&
           node_is_out_of_service(world->catalog, node);
}

static void collect_pods(void *context)
{
    struct lost_node *lost = context;
    struct collector *collector = lost->collector;
    struct world *world = collector->world;
    const struct node *node = api_node(world->api, lost->name);

    LIST_FOR_EACH (link, api_pods_on_node(world->api, lost->name)) {
        const struct pod *pod = pod_on_node_at(link);

        if (pod_entry_on_node_at(link)->removal_is_due ||
            (node && !(pod_is_terminating(pod) && is_given_up(world, node))))
            continue;
        if (token_bucket_next_ns(&collector->limiter) > world_now_ns(world)) {
            timer_set(world->clock, &lost->timer, token_bucket_next_ns(&collector->limiter));
            return;
        }
        for (int call = 0; call < CALLS_PER_POD; call++)
            token_bucket_take(&collector->limiter, world_now_ns(world));
        api_disrupt(world->api, pod,
                    node || pod_is_terminal(pod) ? DISRUPTION_NONE : DISRUPTION_NODE_GONE, 0);
    }
    forget_node(collector, lost->name);
}

/* Looks at the node's pods `wait_ns` after the next sweep. */
static void lose_node(struct collector *collector, symbol name, int64_t wait_ns)
{
    int64_t now_ns = world_now_ns(collector->world);

    if (map_get(&collector->lost_nodes, name))
        return;

    struct lost_node *lost = NEW(struct lost_node);

    *lost = (struct lost_node){collector, name, {.fire = collect_pods, .context = lost}};
    map_put(&collector->lost_nodes, name, lost);
    timer_set(collector->world->clock, &lost->timer,
              now_ns - now_ns % SWEEP_PERIOD_NS + SWEEP_PERIOD_NS + wait_ns);
}

static void on_pod(void *context, const struct change *change)
{
    struct collector *collector = context;
    const struct pod *pod = change->new_pod;

    if (!pod || !pod_is_assigned(pod))
        return;

    const struct node *node = api_node(collector->world->api, pod->node);

    if (!node && !(change->old_pod && change->old_pod->node == pod->node))
        lose_node(collector, pod->node, QUARANTINE_NS);
    else if (node && pod_is_terminating(pod) && is_given_up(collector->world, node))
        lose_node(collector, pod->node, 0);
}

static void on_node(void *context, const struct change *change)
{
    struct collector *collector = context;
    const struct node *node = latest_version(change->old_node, change->new_node);

    if (!change->old_node)
        forget_node(collector, node->name);
    if (!api_pods_on_node(collector->world->api, node->name).count)
        return;
    if (!change->new_node)
        lose_node(collector, node->name, QUARANTINE_NS);
    else if (is_given_up(collector->world, node))
        lose_node(collector, node->name, 0);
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
    collector->limiter = world->model.controller_limiter;
    collector->namespace_timer = (struct timer){.fire = empty_namespaces, .context = collector};
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, collector);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, collector);
    api_subscribe(world->api, KIND_BIT(KIND_NAMESPACE), on_namespace, collector);
    return collector;
}

static void destroy(void *state)
{
    struct collector *collector = state;

    map_free_with(&collector->lost_nodes, free);
    vector_free(&collector->deleted_namespaces);
    free(collector);
}

const struct world_part garbage_part = {.create = create, .destroy = destroy};
