/* Taint eviction: a pod is deleted from a node whose NoExecute taints it does not, or no longer,
 * tolerate. */
#include "sim/cluster/api/api_server.h"
#include "sim/manifests/field.h"
#include "sim/values/scalar.h"

/* It reads the pod, gives it the DisruptionTarget condition and deletes it. */
enum { CALLS_PER_POD = 3 };

struct taint_evictor {
    struct world *world;
    struct token_bucket limiter;
    struct map countdowns; /* by the pod's UID */
    int64_t tainted_nodes; /* with NoExecute */
};

struct countdown {
    struct taint_evictor *evictor;
    struct pod_entry *entry;
    struct timer timer;
    bool is_over; /* the timer is now for the rate limit */
};

/* How long the pod may stay, or NEVER. */
static int64_t tolerated_for_ns(const struct node *node, const struct pod *pod)
{
    int64_t least_ns = NEVER;

    if (!node || pod_is_terminating(pod))
        return NEVER;
    FOR_EACH (taint, node->taints) {
        if (taint->effect != EFFECT_NO_EXECUTE)
            continue;

        const struct toleration *toleration = toleration_for(pod->shape->tolerations, taint);

        least_ns = MIN(least_ns, toleration ? MAX(toleration->lasts_ns, 0) : 0);
    }
    return least_ns;
}

static void cancel(struct taint_evictor *evictor, uint64_t uid)
{
    struct countdown *countdown =
        evictor->countdowns.count ? map_remove(&evictor->countdowns, uid) : NULL;

    if (countdown)
        timer_cancel(evictor->world->clock, &countdown->timer);
    free(countdown);
}

static void evict(void *context)
{
    struct countdown *countdown = context;
    struct world *world = countdown->evictor->world;
    int64_t allowed_ns = world_now_ns(world);

    for (int call = 0; !countdown->is_over && call < CALLS_PER_POD; call++)
        allowed_ns = token_bucket_take(&countdown->evictor->limiter, world_now_ns(world));
    countdown->is_over = true;
    if (allowed_ns > world_now_ns(world))
        timer_set(world->clock, &countdown->timer, allowed_ns);
    else
        api_disrupt(world->api, countdown->entry->pod, DISRUPTION_TAINT, OWN_GRACE);
}

/* How long the node had been tainted when it was dumped. */
static int64_t tainted_for_ns(const struct world *world, const struct node *node)
{
    const struct value *taint =
        manifest_find_item(value_at(node->meta.manifest, "spec.taints"), "effect", "NoExecute");
    int64_t added_ns = 0;

    if (world->decoder->epoch_ns == NEVER ||
        timestamp_parse(value_text(value_get(taint, "timeAdded"), ""), &added_ns) != PARSE_OK)
        return 0;
    return MAX(world->decoder->epoch_ns - added_ns, 0);
}

static void judge(struct taint_evictor *evictor, struct pod_entry *entry, const struct node *node,
                  bool loaded)
{
    int64_t stay_ns = tolerated_for_ns(node, entry->pod);
    uint64_t uid = entry->pod->meta.uid;

    if (stay_ns == NEVER) {
        cancel(evictor, uid);
        return;
    }

    struct countdown *countdown = map_get(&evictor->countdowns, uid);
    struct world *world = evictor->world;

    /* Only a taint that is not tolerated at all moves a countdown that has begun. */
    if (countdown && (stay_ns > 0 || countdown->is_over))
        return;
    if (loaded)
        stay_ns -=
            MIN(stay_ns, MIN(tainted_for_ns(world, node), MAX(-entry->pod->meta.created_ns, 0)));
    if (!countdown) {
        countdown = NEW(struct countdown);
        *countdown = (struct countdown){evictor, entry, {.fire = evict, .context = countdown}};
        map_put(&evictor->countdowns, uid, countdown);
    }
    timer_set_by(world->clock, &countdown->timer,
                 world_now_ns(world) + world->model.controller_ns + stay_ns);
}

static void on_pod(void *context, const struct change *change)
{
    struct taint_evictor *evictor = context;

    if (!change->new_pod)
        cancel(evictor, change->old_pod->meta.uid);
    else if (evictor->tainted_nodes)
        judge(evictor, change->entry, api_node(evictor->world->api, change->new_pod->node),
              change->loaded);
}

static bool evicts(const struct node *node)
{
    return node && taints_untolerated(node->taints, EFFECT_NO_EXECUTE, (struct tolerations){0});
}

static void on_node(void *context, const struct change *change)
{
    struct taint_evictor *evictor = context;
    const struct node *old = change->old_node;
    const struct node *new = change->new_node;
    const struct node *node = latest_version(old, new);

    if (old && new != NULL && SLICES_EQUAL(old->taints, new->taints))
        return;
    evictor->tainted_nodes += evicts(new) - evicts(old);
    LIST_FOR_EACH (link, api_pods_on_node(evictor->world->api, node->name))
        judge(evictor, pod_entry_on_node_at(link), new, false);
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct taint_evictor *evictor = NEW(struct taint_evictor);

    evictor->world = world;
    evictor->limiter = world->model.controller_limiter;
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, evictor);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, evictor);
    return evictor;
}

static void destroy(void *state)
{
    struct taint_evictor *evictor = state;

    map_free_with(&evictor->countdowns, free);
    free(evictor);
}

const struct world_part taint_eviction_part = {.create = create, .destroy = destroy};
