/* Evicts the pods whose devices get a NoExecute taint that their claims do not tolerate. */
#include "core/api/devices/claim.h"
#include "core/api/devices/slice.h"
#include "sim/cluster/api/api_server.h"

struct device_evictor {
    struct world *world;
    struct timer review;
    struct map tainted_slices; /* by UID: the current ones that have a NoExecute taint */
    struct map exposures;      /* by UID: since when a claim has had such a device */
};

static bool evicts(struct taints taints)
{
    return taints_untolerated(taints, EFFECT_NO_EXECUTE, (struct tolerations){0});
}

static bool has_taints(const struct device_evictor *evictor)
{
    return evictor->tainted_slices.count ||
           api_store(evictor->world->api)->of_kind[KIND_DEVICE_TAINT_RULE].count;
}

static struct tolerations tolerations_of(const struct resource_claim *claim, symbol name)
{
    FOR_EACH (request, claim->spec->requests) {
        FOR_EACH (ask, request->alternatives) {
            if (ask->name == name)
                return ask->tolerations;
        }
    }
    return (struct tolerations){0};
}

/* How long the worst of the taints is tolerated, which may be NEVER. */
static int64_t patience_ns(struct taints taints, struct tolerations tolerations)
{
    int64_t least_ns = NEVER;

    FOR_EACH (taint, taints) {
        const struct toleration *toleration = toleration_for(tolerations, taint);

        if (taint->effect == EFFECT_NO_EXECUTE)
            least_ns = MIN(least_ns, toleration ? toleration->lasts_ns : 0);
    }
    return least_ns;
}

static int64_t patience_with_device_ns(const struct device_evictor *evictor,
                                       const struct allocated_device *held,
                                       struct tolerations tolerations)
{
    const struct resource_slice *slice;
    int64_t least_ns = NEVER;

    LIST_FOR_EACH (link, api_store(evictor->world->api)->of_kind[KIND_DEVICE_TAINT_RULE]) {
        const struct device_taint_rule *rule = as_device_taint_rule(store_object_at(link));

        if (taint_rule_selects(rule, held->pool, &(struct device){held->device, held->driver}))
            least_ns = MIN(least_ns, patience_ns(rule->taints, tolerations));
    }
    MAP_FOR_EACH (slice, &evictor->tainted_slices) {
        if (slice->pool != held->pool || slice->driver != held->driver)
            continue;
        FOR_EACH (device, slice->devices) {
            if (device->name == held->device)
                least_ns = MIN(least_ns, patience_ns(device->taints, tolerations));
        }
    }
    return least_ns;
}

/* When the claim's pods are to go, or NEVER. */
static int64_t deadline_ns(struct device_evictor *evictor, const struct resource_claim *claim)
{
    int64_t *since_ns = map_get(&evictor->exposures, claim->meta.uid);
    int64_t least_ns = NEVER;

    FOR_EACH (held, claim->devices)
        least_ns = MIN(
            least_ns, patience_with_device_ns(evictor, held, tolerations_of(claim, held->request)));
    if (least_ns == NEVER) {
        free(map_remove(&evictor->exposures, claim->meta.uid));
        return NEVER;
    }
    if (!since_ns) {
        since_ns = NEW(int64_t);
        *since_ns = world_now_ns(evictor->world);
        map_put(&evictor->exposures, claim->meta.uid, since_ns);
    }
    return time_sum_ns(*since_ns, least_ns);
}

static void evict_consumers(struct world *world, const struct resource_claim *claim)
{
    FOR_EACH (consumer, claim->reserved_for) {
        const struct pod *pod = as_pod(api_get(world->api, KIND_POD, claim->meta.namespace,
                                               world_text(world, consumer->name)));

        if (pod && consumer_is_pod(world->catalog, *consumer, pod) && pod_is_assigned(pod) &&
            !pod_is_terminating(pod))
            api_disrupt(world->api, pod, DISRUPTION_TAINT, OWN_GRACE);
    }
}

static void review(void *context)
{
    struct device_evictor *evictor = context;
    struct world *world = evictor->world;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_RESOURCE_CLAIM]) {
        const struct resource_claim *claim = as_resource_claim(store_object_at(link));
        int64_t at_ns = deadline_ns(evictor, claim);

        if (at_ns <= world_now_ns(world))
            evict_consumers(world, claim);
        else if (at_ns != NEVER)
            timer_set_by(world->clock, &evictor->review, at_ns);
    }
}

static void review_by(struct device_evictor *evictor, int64_t at_ns)
{
    struct world *world = evictor->world;

    if (at_ns != NEVER)
        timer_set_by(world->clock, &evictor->review,
                     MAX(at_ns, world_now_ns(world) + world->model.controller_ns));
}

static void on_slice(void *context, const struct change *change)
{
    struct device_evictor *evictor = context;
    const struct resource_slice *new = as_resource_slice(change->new_object);
    uint64_t uid = as_resource_slice(latest_version(change->old_object, new))->meta.uid;
    bool matters = map_remove(&evictor->tainted_slices, uid);

    for (size_t i = 0; new &&i < new->devices.count; i++) {
        if (evicts(new->devices.items[i].taints)) {
            map_put(&evictor->tainted_slices, uid, (void *)new);
            matters = true;
        }
    }
    if (matters)
        review_by(evictor, 0);
}

static void on_rule(void *context, const struct change *change)
{
    (void)change;
    review_by(context, 0);
}

/* A claim that tolerates a taint for a while can be given the device. */
static void on_claim(void *context, const struct change *change)
{
    struct device_evictor *evictor = context;

    if (!change->new_object)
        free(map_remove(&evictor->exposures, as_resource_claim(change->old_object)->meta.uid));
    else if (has_taints(evictor))
        review_by(evictor, deadline_ns(evictor, as_resource_claim(change->new_object)));
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct device_evictor *evictor = NEW(struct device_evictor);

    evictor->world = world;
    evictor->review = (struct timer){.fire = review, .context = evictor};
    api_subscribe(world->api, KIND_BIT(KIND_RESOURCE_SLICE), on_slice, evictor);
    api_subscribe(world->api, KIND_BIT(KIND_DEVICE_TAINT_RULE), on_rule, evictor);
    api_subscribe(world->api, KIND_BIT(KIND_RESOURCE_CLAIM), on_claim, evictor);
    return evictor;
}

static void destroy(void *state)
{
    struct device_evictor *evictor = state;

    map_free(&evictor->tainted_slices);
    map_free_with(&evictor->exposures, free);
    free(evictor);
}

const struct world_part device_taint_eviction_part = {.create = create, .destroy = destroy};
