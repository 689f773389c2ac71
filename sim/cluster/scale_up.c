/*
 * Which pending pods get a new node.
 *
 * Pods that have failed to schedule are packed, in order of failure, onto nodes that are booting,
 * and then onto new ones. The packing only estimates: the scheduler still decides. So each node is
 * reviewed once it is up. If it took pods, those still pending may ask again. If it took none, that
 * pool is of no use to them, and they ask the next; so no pod launches nodes without end.
 */
#include "core/api/volume.h"
#include "core/api/workload.h"
#include "sim/cluster/node_pool_internal.h"

#define BATCH_NS SECOND_NS
/* Above the scheduler's longest default backoff. */
#define REVIEW_DELAY_NS (15 * SECOND_NS)
/* A review waits while the scheduler works through its backlog, but no longer than this. */
#define LONGEST_REVIEW_DELAY_NS (5 * MINUTE_NS)

/* A pod looks for room on this many of the latest launches, which keeps the packing linear. */
enum { MOST_LAUNCHES_SEARCHED = 100 };

/* A pod that has failed to schedule. */
struct waiter {
    const struct pod *pod;
    uint64_t useless_pools;
    struct list *list; /* `fresh`, `unserved` or a launch's `waiters` */
    struct list_link link;
};

/* A node launched for pending pods, until its review. */
struct launch {
    struct demand *demand;
    const struct node_pool *pool;
    symbol node;
    int64_t ready_ns;
    struct resources planned;
    int64_t planned_pods;
    struct list waiters;
    struct timer review;
    struct list_link link;
};

struct demand {
    struct node_pools *pools;
    struct world *world;
    symbol daemon_set;
    struct map waiters;   /* by UID */
    struct list fresh;    /* for the next batch */
    struct list unserved; /* no pool could take them */
    struct list launches; /* oldest first */
    bool reconsiders;
    int64_t last_binding_ns; /* of a waiter */
    struct timer batch;
};

static struct waiter *waiter_at(struct list_link *link)
{
    return CONTAINER_OF(link, struct waiter, link);
}

static void move_waiter(struct waiter *waiter, struct list *list)
{
    if (waiter->list)
        list_remove(waiter->list, &waiter->link);
    waiter->list = list;
    list_append(list, &waiter->link);
}

static void waiter_free(void *value)
{
    struct waiter *waiter = value;

    object_release(waiter->pod);
    free(waiter);
}

static void start_batch(struct demand *demand)
{
    timer_set_by(demand->world->clock, &demand->batch, world_now_ns(demand->world) + BATCH_NS);
}

static uint64_t pool_bit(const struct demand *demand, const struct node_pool *pool)
{
    return UINT64_C(1) << (pool - demand->pools->pools.items);
}

static bool reaches_volumes(const struct world *world, const struct node *node,
                            const struct pod_shape *shape)
{
    const struct store *store = api_store(world->api);

    FOR_EACH (mounted, shape->volumes) {
        const struct claim *claim =
            mounted->source == VOLUME_CLAIM
                ? store_get_claim(store, world->catalog, shape->namespace, mounted->name)
                : NULL;
        const struct volume *volume =
            claim ? store_get_volume(store, world->catalog, claim->volume) : NULL;

        if (volume && !volume_reaches(world->catalog, volume, node))
            return false;
    }
    return true;
}

static bool pool_suits(const struct demand *demand, const struct node_pool *pool,
                       const struct pod_shape *shape)
{
    return node_is_selected_by(demand->world->catalog, pool->template, shape) &&
           taints_untolerated(pool->template->taints, EFFECTS_BLOCKING, shape->tolerations) == 0 &&
           reaches_volumes(demand->world, pool->template, shape);
}

static bool shuns(const struct pod_shape *shape, const struct pod_shape *other)
{
    FOR_EACH (term, shape->anti_affinity.required) {
        if (term->topology_key == SYMBOL_HOSTNAME &&
            symbols_contain(term->namespaces, other->namespace) &&
            selector_matches(term->selector, other->labels))
            return true;
    }
    return false;
}

static bool cannot_share_a_node(const struct pod_shape *a, const struct pod_shape *b)
{
    return (a->host_ports.count && SLICES_EQUAL(a->host_ports, b->host_ports)) || shuns(a, b) ||
           shuns(b, a);
}

static bool has_room(const struct launch *launch, const struct pod_shape *shape)
{
    const struct node *node = launch->pool->template;
    const struct resources *planned = &launch->planned;
    const struct resources *wanted = &shape->requests;

    if (launch->planned_pods >= node->pod_limit ||
        planned->cpu_milli + wanted->cpu_milli > node->allocatable.cpu_milli ||
        planned->memory_bytes + wanted->memory_bytes > node->allocatable.memory_bytes)
        return false;
    FOR_EACH (scalar, wanted->scalars) {
        if (resources_get(planned, scalar->name) + scalar->amount >
            resources_get(&node->allocatable, scalar->name))
            return false;
    }
    LIST_FOR_EACH (link, launch->waiters) {
        if (cannot_share_a_node(shape, waiter_at(link)->pod->shape))
            return false;
    }
    return true;
}

static bool can_take(const struct launch *launch, const struct waiter *waiter)
{
    return !(waiter->useless_pools & pool_bit(launch->demand, launch->pool)) &&
           has_room(launch, waiter->pod->shape) &&
           pool_suits(launch->demand, launch->pool, waiter->pod->shape);
}

static void reserve(struct launch *launch, const struct pod_shape *shape)
{
    resources_add(launch->demand->world->catalog, &launch->planned, &shape->requests);
    launch->planned_pods++;
}

/* A node of the pool with nothing on it but its DaemonSets' pods. */
static struct launch empty_launch(struct demand *demand, const struct node_pool *pool)
{
    struct launch launch = {.demand = demand, .pool = pool};

    LIST_FOR_EACH (link, api_store(demand->world->api)->of_kind[KIND_DAEMON_SET]) {
        const struct workload *daemon_set = store_object_at(link);

        if (daemon_set->template && pool_suits(demand, pool, daemon_set->template))
            reserve(&launch, daemon_set->template);
    }
    return launch;
}

static bool took_pods(const struct launch *launch)
{
    LIST_FOR_EACH (link, api_pods_on_node(launch->demand->world->api, launch->node)) {
        if (pod_on_node_at(link)->shape->owner.kind != launch->demand->daemon_set)
            return true;
    }
    return false;
}

static void review(void *context)
{
    struct launch *launch = context;
    struct demand *demand = launch->demand;
    int64_t calm_ns =
        MIN(demand->last_binding_ns + REVIEW_DELAY_NS, launch->ready_ns + LONGEST_REVIEW_DELAY_NS);
    bool was_useful = took_pods(launch);

    if (launch->waiters.count && world_now_ns(demand->world) < calm_ns) {
        timer_set(demand->world->clock, &launch->review, calm_ns);
        return;
    }
    LIST_FOR_EACH (link, launch->waiters) {
        if (!was_useful)
            waiter_at(link)->useless_pools |= pool_bit(demand, launch->pool);
        move_waiter(waiter_at(link), &demand->fresh);
        start_batch(demand);
    }
    list_remove(&demand->launches, &launch->link);
    free(launch);
}

static struct launch *find_booting(const struct demand *demand, const struct waiter *waiter)
{
    struct list_link *link = demand->launches.last;

    for (int searched = 0; link && searched < MOST_LAUNCHES_SEARCHED; searched++) {
        struct launch *launch = CONTAINER_OF(link, struct launch, link);

        if (launch->ready_ns >= world_now_ns(demand->world) && can_take(launch, waiter))
            return launch;
        link = link->previous;
    }
    return NULL;
}

/* From the first pool that can take the pod. `empty` has an empty launch for each pool. */
static struct launch *launch_for(struct demand *demand, const struct waiter *waiter,
                                 const struct launch *empty)
{
    for (size_t i = 0; i < demand->pools->pools.count; i++) {
        struct node_pool *pool = &demand->pools->pools.items[i];

        if (node_pool_is_full(pool) || !can_take(&empty[i], waiter))
            continue;

        struct launch *launch = NEW(struct launch);

        *launch = empty[i];
        launch->node = node_pool_launch(demand->pools, pool, pool->template);
        launch->ready_ns = world_now_ns(demand->world) + pool->boot_ns;
        launch->review = (struct timer){.fire = review, .context = launch};
        list_append(&demand->launches, &launch->link);
        timer_set(demand->world->clock, &launch->review, launch->ready_ns + REVIEW_DELAY_NS);
        return launch;
    }
    return NULL;
}

static void serve(struct demand *demand, struct list waiters, const struct launch *empty)
{
    LIST_FOR_EACH (link, waiters) {
        struct waiter *waiter = waiter_at(link);
        struct launch *launch = find_booting(demand, waiter);

        if (!launch)
            launch = launch_for(demand, waiter, empty);
        if (launch) {
            reserve(launch, waiter->pod->shape);
            move_waiter(waiter, &launch->waiters);
        } else if (waiter->list != &demand->unserved) {
            move_waiter(waiter, &demand->unserved);
        }
    }
}

static void run_batch(void *context)
{
    struct demand *demand = context;
    struct launch empty[MOST_NODE_POOLS];

    for (size_t i = 0; i < demand->pools->pools.count; i++)
        empty[i] = empty_launch(demand, &demand->pools->pools.items[i]);
    if (demand->reconsiders)
        serve(demand, demand->unserved, empty);
    demand->reconsiders = false;
    serve(demand, demand->fresh, empty);
}

void demand_reconsider(struct demand *demand)
{
    if (demand->unserved.count) {
        demand->reconsiders = true;
        start_batch(demand);
    }
}

/* A nominated pod is about to get room, and a DaemonSet's pod wants one node only. */
static bool needs_a_node(const struct demand *demand, const struct pod *pod)
{
    return pod && pod->failure && !pod_holds_a_node(pod) && !pod_is_terminating(pod) &&
           !pod_is_terminal(pod) && pod->shape->gate_count == 0 &&
           pod->shape->owner.kind != demand->daemon_set;
}

static void on_pod_change(void *context, const struct change *change)
{
    struct demand *demand = context;
    const struct pod *pod = change->new_pod;
    uint64_t uid = (pod ? pod : change->old_pod)->meta.uid;
    struct waiter *waiter = map_get(&demand->waiters, uid);
    bool needs = needs_a_node(demand, pod);

    if (waiter && (!needs || waiter->pod->shape != pod->shape)) {
        if (pod && pod_is_assigned(pod))
            demand->last_binding_ns = world_now_ns(demand->world);
        list_remove(waiter->list, &waiter->link);
        waiter_free(map_remove(&demand->waiters, uid));
        waiter = NULL;
    }
    if (needs && !waiter) {
        waiter = NEW(struct waiter);
        waiter->pod = object_retain(pod);
        map_put(&demand->waiters, uid, waiter);
        move_waiter(waiter, &demand->fresh);
        start_batch(demand);
    }
}

struct demand *demand_create(struct node_pools *pools)
{
    struct demand *demand = NEW(struct demand);

    demand->pools = pools;
    demand->world = pools->world;
    demand->daemon_set = symbol_intern(pools->world->catalog, kind_name(KIND_DAEMON_SET));
    demand->batch = (struct timer){.fire = run_batch, .context = demand};
    api_subscribe(pools->world->api, KIND_BIT(KIND_POD), on_pod_change, demand);
    return demand;
}

static const struct node_pool *full_pool_for(struct demand *demand, const struct waiter *waiter)
{
    FOR_EACH (pool, demand->pools->pools) {
        struct launch launch = empty_launch(demand, pool);

        if (node_pool_is_full(pool) && can_take(&launch, waiter))
            return pool;
    }
    return NULL;
}

void demand_finish(struct demand *demand)
{
    struct world *world = demand->world;

    LIST_FOR_EACH (link, demand->unserved) {
        const struct node_pool *pool = full_pool_for(demand, waiter_at(link));

        if (pool) {
            notes_add(world->notes, NOTE_WARNING, pool->origin, 1,
                      "pods left pending, since node pool %s was at maxNodes",
                      world_text(world, pool->name));
        } else {
            notes_add(world->notes, NOTE_WARNING, (struct origin){0}, 1,
                      "pods left pending, since no node pool has a node that they can use");
        }
    }
}

void demand_destroy(struct demand *demand)
{
    if (!demand)
        return;
    LIST_FOR_EACH (link, demand->launches)
        free(CONTAINER_OF(link, struct launch, link));
    map_free_with(&demand->waiters, waiter_free);
    free(demand);
}
