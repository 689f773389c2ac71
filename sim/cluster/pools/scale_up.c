/*
 * Which pending pods get a new node.
 *
 * Pods that have failed to schedule are packed, in order of failure, onto nodes that are booting,
 * and then onto new ones, by the scheduler's filters on a snapshot. That is only a plan: the
 * scheduler still decides, perhaps with plugins that the snapshot lacks. So each node is reviewed
 * once it is up. If it took pods, those still pending may ask again. If it took none, that pool is
 * of no use to them, and they ask the next; so no pod launches nodes without end.
 */
#include "sim/cluster/pools/node_pool_internal.h"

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
    struct list *list; /* one of the three in `struct scale_up`, or a launch's `waiters` */
    struct list_link link;
};

/* A node launched for pending pods, until its review. */
struct launch {
    struct scale_up *scale_up;
    const struct node_pool *pool;
    symbol node;
    int64_t ready_ns;
    struct list waiters;
    struct timer review;
    struct list_link link;
};

struct scale_up {
    struct node_pools *pools;
    struct world *world;
    symbol daemon_set;
    struct map waiters;        /* by UID */
    struct list fresh;         /* for the next batch */
    struct list unserved;      /* no pool could take them */
    struct list blocked;       /* likewise, but because of other pods, nodes or claims */
    struct snapshot *snapshot; /* from the first batch on */
    struct map booting;        /* the launches by node, until that takes pods */
    struct list launches;      /* oldest first */
    bool reconsiders;          /* a pool is full no more */
    bool cluster_changed;      /* since the last batch */
    int64_t last_binding_ns;   /* of a waiter */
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

static void start_batch(struct scale_up *scale_up)
{
    timer_set_by(scale_up->world->clock, &scale_up->batch,
                 world_now_ns(scale_up->world) + BATCH_NS);
}

static uint64_t pool_bit(const struct scale_up *scale_up, const struct node_pool *pool)
{
    return UINT64_C(1) << (pool - scale_up->pools->pools.items);
}

static void plan_on(struct launch *launch, struct waiter *waiter)
{
    snapshot_imagine_placed(launch->scale_up->snapshot, waiter->pod, launch->node);
    move_waiter(waiter, &launch->waiters);
}

static bool took_pods(const struct launch *launch)
{
    LIST_FOR_EACH (link, api_pods_on_node(launch->scale_up->world->api, launch->node)) {
        if (pod_on_node_at(link)->shape->owner.kind != launch->scale_up->daemon_set)
            return true;
    }
    return false;
}

static void review(void *context)
{
    struct launch *launch = context;
    struct scale_up *scale_up = launch->scale_up;
    int64_t calm_ns = MIN(scale_up->last_binding_ns + REVIEW_DELAY_NS,
                          launch->ready_ns + LONGEST_REVIEW_DELAY_NS);
    bool was_useful = took_pods(launch);

    if (launch->waiters.count && world_now_ns(scale_up->world) < calm_ns) {
        timer_set(scale_up->world->clock, &launch->review, calm_ns);
        return;
    }
    LIST_FOR_EACH (link, launch->waiters) {
        if (!was_useful)
            waiter_at(link)->useless_pools |= pool_bit(scale_up, launch->pool);
        snapshot_forget_placed(scale_up->snapshot, waiter_at(link)->pod);
        move_waiter(waiter_at(link), &scale_up->fresh);
        start_batch(scale_up);
    }
    map_remove(&scale_up->booting, launch->node);
    list_remove(&scale_up->launches, &launch->link);
    free(launch);
}

static struct launch *find_booting(const struct scale_up *scale_up, const struct waiter *waiter)
{
    struct snapshot *snapshot = scale_up->snapshot;
    struct list_link *link = scale_up->launches.last;

    if (!link || !placement_begin(&snapshot->placement, waiter->pod))
        return NULL;
    for (int searched = 0; link && searched < MOST_LAUNCHES_SEARCHED; searched++) {
        struct launch *launch = CONTAINER_OF(link, struct launch, link);
        node_slot slot = cache_slot(&snapshot->cache, launch->node);

        if (launch->ready_ns >= world_now_ns(scale_up->world) && slot != NO_SLOT &&
            !(waiter->useless_pools & pool_bit(scale_up, launch->pool)) &&
            placement_fits_on(&snapshot->placement, slot))
            return launch;
        link = link->previous;
    }
    return NULL;
}

/*
 * Imagines the pool's next node, and keeps it if the pod fits there. Otherwise `*may_change` is set
 * if a change to the cluster could alter that.
 */
static bool try_next_node(struct scale_up *scale_up, const struct node_pool *pool,
                          const struct waiter *waiter, bool *may_change)
{
    if (waiter->useless_pools & pool_bit(scale_up, pool))
        return false;

    struct snapshot *snapshot = scale_up->snapshot;
    int64_t number = pool->last_number;
    struct node *node = world_next_node(scale_up->world, pool->template,
                                        world_text(scale_up->world, pool->name), &number);

    snapshot_imagine_node(snapshot, node);

    bool fits = snapshot_fits(snapshot, waiter->pod, node->name);

    if (!fits) {
        *may_change |= !placement_refuses_by_node_alone(&snapshot->placement,
                                                        cache_slot(&snapshot->cache, node->name));
        snapshot_forget_node(snapshot, node->name);
    }
    object_release(node);
    return fits;
}

/* From the first pool that can take the pod. */
static struct launch *launch_for(struct scale_up *scale_up, const struct waiter *waiter,
                                 bool *may_change)
{
    FOR_EACH (pool, scale_up->pools->pools) {
        if (node_pool_is_full(pool) || !try_next_node(scale_up, pool, waiter, may_change))
            continue;

        struct launch *launch = NEW(struct launch);

        *launch = (struct launch){
            .scale_up = scale_up,
            .pool = pool,
            .node = node_pool_launch(scale_up->pools, pool, pool->template),
            .ready_ns = world_now_ns(scale_up->world) + pool->boot_ns,
            .review = {.fire = review, .context = launch},
        };
        map_put(&scale_up->booting, launch->node, launch);
        list_append(&scale_up->launches, &launch->link);
        timer_set(scale_up->world->clock, &launch->review, launch->ready_ns + REVIEW_DELAY_NS);
        return launch;
    }
    return NULL;
}

static bool fare_alike(const struct waiter *a, const struct waiter *b)
{
    return a->pod->shape == b->pod->shape && a->useless_pools == b->useless_pools;
}

static void serve(struct scale_up *scale_up, struct list *waiters)
{
    const struct waiter *refused = NULL; /* the one before, if it was */

    /* Those that are refused again go to the end of their list. */
    for (size_t left = waiters->count; left; left--) {
        struct waiter *waiter = waiter_at(waiters->first);
        bool may_change = false;

        if (refused && fare_alike(refused, waiter) && scale_up->world->model.shortcuts) {
            move_waiter(waiter, refused->list);
            continue;
        }

        struct launch *launch = find_booting(scale_up, waiter);

        if (!launch)
            launch = launch_for(scale_up, waiter, &may_change);
        if (launch)
            plan_on(launch, waiter);
        else
            move_waiter(waiter, may_change ? &scale_up->blocked : &scale_up->unserved);
        refused = launch ? NULL : waiter;
    }
}

static void run_batch(void *context)
{
    struct scale_up *scale_up = context;

    if (scale_up->world->model.launches_no_nodes)
        return;
    if (!scale_up->snapshot)
        scale_up->snapshot = world_snapshot(scale_up->world);
    if (scale_up->reconsiders)
        serve(scale_up, &scale_up->unserved);
    if (scale_up->reconsiders || scale_up->cluster_changed)
        serve(scale_up, &scale_up->blocked);
    scale_up->reconsiders = false;
    scale_up->cluster_changed = false;
    serve(scale_up, &scale_up->fresh);
}

void scale_up_reconsider(struct scale_up *scale_up)
{
    if (scale_up->unserved.count || scale_up->blocked.count) {
        scale_up->reconsiders = true;
        start_batch(scale_up);
    }
}

/* A nominated pod is about to get room, and a DaemonSet's pod wants one node only. */
static bool needs_a_node(const struct scale_up *scale_up, const struct pod *pod)
{
    return pod && pod->failure && !pod_holds_a_node(pod) && !pod_is_terminating(pod) &&
           !pod_is_terminal(pod) && pod->shape->gate_count == 0 &&
           pod->shape->owner.kind != scale_up->daemon_set;
}

static void follow_waiter(struct scale_up *scale_up, const struct change *change)
{
    const struct pod *pod = change->new_pod;
    uint64_t uid = (pod ? pod : change->old_pod)->meta.uid;
    struct waiter *waiter = map_get(&scale_up->waiters, uid);
    bool needs = needs_a_node(scale_up, pod);

    if (waiter && (!needs || waiter->pod->shape != pod->shape)) {
        if (pod && pod_is_assigned(pod))
            scale_up->last_binding_ns = world_now_ns(scale_up->world);
        if (scale_up->snapshot)
            snapshot_forget_placed(scale_up->snapshot, waiter->pod);
        list_remove(waiter->list, &waiter->link);
        waiter_free(map_remove(&scale_up->waiters, uid));
        waiter = NULL;
    }
    if (needs && !waiter) {
        waiter = NEW(struct waiter);
        waiter->pod = object_retain(pod);
        map_put(&scale_up->waiters, uid, waiter);
        move_waiter(waiter, &scale_up->fresh);
        start_batch(scale_up);
    }
}

/* A launched node registers cordoned, and the plan goes on counting on it. */
static bool is_still_booting(struct scale_up *scale_up, const struct change *change)
{
    symbol node = as_node(latest_version(change->old_node, change->new_node))->name;

    if (!map_get(&scale_up->booting, node))
        return false;
    snapshot_forget_daemons(scale_up->snapshot, node);
    if (change->new_node && change->new_node->unschedulable)
        return true;
    map_remove(&scale_up->booting, node);
    return false;
}

static void on_change(void *context, const struct change *change)
{
    struct scale_up *scale_up = context;

    if (change->kind == KIND_POD)
        follow_waiter(scale_up, change);
    if (!scale_up->snapshot || (change->kind == KIND_NODE && is_still_booting(scale_up, change)))
        return;
    snapshot_observe(scale_up->snapshot, change->old_object, change->new_object);
    if (scale_up->blocked.count &&
        (change->kind != KIND_POD ||
         pod_is_assigned(latest_version(change->old_pod, change->new_pod)))) {
        scale_up->cluster_changed = true;
        start_batch(scale_up);
    }
}

struct scale_up *scale_up_create(struct node_pools *pools)
{
    struct scale_up *scale_up = NEW(struct scale_up);

    scale_up->pools = pools;
    scale_up->world = pools->world;
    scale_up->daemon_set = symbol_intern(pools->world->catalog, kind_name(KIND_DAEMON_SET));
    scale_up->batch = (struct timer){.fire = run_batch, .context = scale_up};
    api_subscribe(pools->world->api, ALL_KINDS, on_change, scale_up);
    return scale_up;
}

static const struct node_pool *full_pool_for(struct scale_up *scale_up, const struct waiter *waiter)
{
    FOR_EACH (pool, scale_up->pools->pools) {
        if (node_pool_is_full(pool) && try_next_node(scale_up, pool, waiter, &(bool){false}))
            return pool;
    }
    return NULL;
}

static void note_left_pending(struct scale_up *scale_up, struct list waiters)
{
    struct world *world = scale_up->world;

    LIST_FOR_EACH (link, waiters) {
        const struct node_pool *pool = full_pool_for(scale_up, waiter_at(link));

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

void scale_up_finish(struct scale_up *scale_up)
{
    note_left_pending(scale_up, scale_up->unserved);
    note_left_pending(scale_up, scale_up->blocked);
}

void scale_up_destroy(struct scale_up *scale_up)
{
    if (!scale_up)
        return;
    LIST_FOR_EACH (link, scale_up->launches)
        free(CONTAINER_OF(link, struct launch, link));
    map_free_with(&scale_up->waiters, waiter_free);
    map_free(&scale_up->booting);
    snapshot_destroy(scale_up->snapshot);
    free(scale_up);
}
