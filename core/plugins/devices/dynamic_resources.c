/* DynamicResources: a pod goes where its ResourceClaims have, or can be given, their devices. */
#include "core/api/describe.h"
#include "core/framework/explanation.h"
#include "core/plugins/devices/reservation.h"
#include "core/plugins/devices/shortfall.h"
#include "core/plugins/normalize.h"
#include "core/plugins/plugins.h"

enum { REASON_CANNOT_ALLOCATE, REASON_UNAVAILABLE, REASON_TIMED_OUT, REASON_ERROR };

static const char *const reasons[] = {
    [REASON_CANNOT_ALLOCATE] = "cannot allocate all claims",
    [REASON_UNAVAILABLE] = "resourceclaim not available on the node",
    [REASON_TIMED_OUT] = "timed out trying to allocate devices",
    [REASON_ERROR] = "error while allocating devices",
};

/* The memo holds an allocation's outcome, and above it the score. */
enum { OUTCOME_BITS = 2, OUTCOME_MASK = (1 << OUTCOME_BITS) - 1 };

struct dynamic_resources {
    const struct handle *handle;
    struct claim_store scratch; /* for all but the attempt in hand */

    struct claim_store in_hand;
    struct memo_row outcomes;
    bool has_allocated_claims;
    const struct resource_claim *stranding; /* out of some node's reach, and used by no other pod */
    struct text error;
};

/* A victim that is put back is not: its step has been taken off the log. */
static bool is_being_tried(const struct undo_log *trials, const struct pod *pod)
{
    return trials->steps.count && trials->steps.items[trials->steps.count - 1].pod == pod;
}

/* The members of a gang are tried one on top of the other, and must not count on one device. */
static void track_trial(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct dynamic_resources *plugin = context;
    const struct undo_log *trials = plugin->handle->trials;
    struct text unheard = {0};

    (void)slot;
    if (!trials->open)
        return;
    if (delta < 0)
        reservation_cancel_trial(plugin->handle, pod);
    else if (is_being_tried(trials, pod))
        reservation_make(plugin->handle, &plugin->scratch, pod, &unheard);
    text_free(&unheard);
}

static void *create(const struct handle *handle)
{
    struct dynamic_resources *plugin = NEW(struct dynamic_resources);

    plugin->handle = handle;
    plugin->in_hand.allocator =
        (struct allocator){inventory_acquire(handle->cache), &handle->config->features.devices};
    plugin->scratch = plugin->in_hand;
    cache_subscribe(handle->cache, (struct cache_listener){plugin, .pod_changed = track_trial});
    return plugin;
}

static void destroy(void *self)
{
    struct dynamic_resources *plugin = self;

    reservations_free(plugin->handle->cache->devices);
    inventory_release(plugin->handle->cache->devices);
    claim_store_free(&plugin->in_hand);
    claim_store_free(&plugin->scratch);
    text_free(&plugin->error);
    free(plugin);
}

static bool pre_enqueue(void *self, const struct pod *pod)
{
    struct dynamic_resources *plugin = self;

    return !pod->shape->resource_claims.count || claim_store_find(&plugin->scratch, pod, NULL);
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct dynamic_resources *plugin = self;

    plugin->stranding = NULL;
    text_clear(&plugin->error);
    if (!claim_store_find(&plugin->in_hand, pod, result->message) ||
        !claim_store_check(&plugin->in_hand, result->message))
        return STATUS_UNRESOLVABLE;
    return claim_store_is_empty(&plugin->in_hand) ? STATUS_SKIP : STATUS_SUCCESS;
}

static const struct node *node_at(const struct dynamic_resources *plugin, node_slot slot)
{
    return plugin->handle->cache->nodes.items[slot].node;
}

static uint32_t points_of(const struct device_request *request, const struct device_ask *taken)
{
    return request->is_prioritized
               ? MOST_ALTERNATIVES - (uint32_t)(taken - request->alternatives.items)
               : 0;
}

static uint32_t allocate_on(void *self, const struct pod_shape *shape, node_slot slot)
{
    struct dynamic_resources *plugin = self;
    enum allocation_outcome outcome = claim_store_allocate(&plugin->in_hand, node_at(plugin, slot));
    const struct step *last = NULL;
    uint32_t points = 0;

    (void)shape;
    FOR_EACH (pick, plugin->in_hand.allocator.picks) {
        if (pick->option->step != last)
            points += points_of(pick->option->step->request, pick->option->ask);
        last = pick->option->step;
    }
    return points << OUTCOME_BITS | outcome;
}

static void take_memo_row(struct dynamic_resources *plugin)
{
    plugin->outcomes =
        node_memo_row(plugin->handle->cache->devices->outcomes, claim_store_key(&plugin->in_hand));
}

static uint32_t remembered(struct dynamic_resources *plugin, node_slot slot)
{
    return memo_value(plugin->outcomes, slot, allocate_on, plugin, plugin->in_hand.pod->shape);
}

static bool is_out_of_reach(const struct resource_claim *claim, const struct node *node)
{
    return claim->allocated && !node_reach_includes(claim->catalog, &claim->reach, node);
}

static bool reaches_all_claims(struct dynamic_resources *plugin, const struct node *node)
{
    bool reaches = true;

    FOR_EACH (claim, plugin->in_hand.claims) {
        if (!is_out_of_reach(*claim, node))
            continue;
        reaches = false;
        if (!plugin->stranding && (*claim)->reserved_for.count ==
                                      resource_claim_is_reserved_for(*claim, plugin->in_hand.pod))
            plugin->stranding = *claim;
    }
    return reaches;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    struct dynamic_resources *plugin = self;
    enum allocation_outcome outcome = remembered(plugin, slot) & OUTCOME_MASK;

    (void)pod;
    if (outcome == ALLOCATION_IMPOSSIBLE)
        return REASON(REASON_CANNOT_ALLOCATE) | VERDICT_UNRESOLVABLE;
    if (outcome == ALLOCATION_TIMED_OUT)
        return REASON(REASON_TIMED_OUT) | VERDICT_UNRESOLVABLE;
    if (outcome == ALLOCATION_FOUND)
        return !plugin->has_allocated_claims || reaches_all_claims(plugin, node_at(plugin, slot))
                   ? 0
                   : REASON(REASON_UNAVAILABLE) | VERDICT_UNRESOLVABLE;
    if (!plugin->error.count) {
        claim_store_allocate(&plugin->in_hand, node_at(plugin, slot));
        text_append(&plugin->error, text_string(&plugin->in_hand.allocator.error));
    }
    return REASON(REASON_ERROR) | VERDICT_UNRESOLVABLE;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    struct dynamic_resources *plugin = self;

    plugin->has_allocated_claims = false;
    FOR_EACH (claim, plugin->in_hand.claims)
        plugin->has_allocated_claims |= (*claim)->allocated;
    take_memo_row(plugin);
    filter_each(batch, judge, self, pod);
}

static enum status conclude(void *self, const struct pod *pod, bool has_node, struct text *message)
{
    struct dynamic_resources *plugin = self;

    (void)has_node;
    /* An earlier PreFilter may have ended the attempt before this plugin saw the pod. */
    if (!plugin->error.count || plugin->in_hand.pod != pod)
        return STATUS_SUCCESS;
    text_printf(message, "running \"DynamicResources\" filter plugin: %s", plugin->error.items);
    text_clear(&plugin->error);
    return STATUS_ERROR;
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    struct dynamic_resources *plugin = self;
    const struct node *node = node_at(plugin, slot);

    (void)pod;
    if (reason != REASON_UNAVAILABLE) {
        claim_store_allocate(&plugin->in_hand, node);
        shortfall_explain(&plugin->in_hand.allocator, node, refusal);
        return;
    }
    refusal->obstacle = OBSTACLE_DEVICES_ELSEWHERE;
    FOR_EACH (claim, plugin->in_hand.claims) {
        if (refusal->words && is_out_of_reach(*claim, node)) {
            text_printf(refusal->words, "%s cannot reach the devices that ResourceClaim %s has",
                        node->meta.name, (*claim)->meta.name);
            if ((*claim)->reach.node)
                text_printf(refusal->words, " on %s",
                            symbol_text(plugin->handle->catalog, (*claim)->reach.node));
            return;
        }
    }
}

static void explain_rejection(void *self, const struct pod *pod, struct text *words)
{
    const struct handle *handle = ((const struct dynamic_resources *)self)->handle;

    FOR_EACH (entry, pod->shape->resource_claims) {
        const char *template = symbol_text(handle->catalog, entry->template);

        if (pod_claim_name(pod, entry) != SYMBOL_ABSENT)
            continue;
        if (store_get(&handle->cache->objects, KIND_RESOURCE_CLAIM_TEMPLATE, pod->meta.namespace,
                      template))
            text_printf(words, "no claim has been made for it from the template %s", template);
        else
            text_printf(words, "its ResourceClaimTemplate %s does not exist", template);
        return;
    }
}

static void list_devices(void *self, node_slot slot, struct explanation *explanation)
{
    struct dynamic_resources *plugin = self;
    const struct catalog *catalog = plugin->handle->catalog;
    const struct allocator *allocator = &plugin->in_hand.allocator;
    struct text device = {0};

    claim_store_allocate(&plugin->in_hand, node_at(plugin, slot));
    FOR_EACH (pick, allocator->picks) {
        const struct stocked_device *stocked = allocator->offer.items[pick->device];
        const struct resource_claim *claim = pick->option->step->claim->claim;

        text_clear(&device);
        text_printf(&device, "%s/%s/%s", stocked->pool->driver_text, stocked->pool->name_text,
                    symbol_text(catalog, stocked->device->name));
        explanation_add_device(explanation,
                               (struct given_device){claim ? claim->meta.name : NULL,
                                                     symbol_text(catalog, pick->option->ask->name),
                                                     device.items});
    }
    text_free(&device);
}

static void deallocate(const struct handle *handle, const struct resource_claim *claim)
{
    const struct api_client *client = handle->client;

    if (handle->trials->open || client->get(client->context, claim) != claim)
        return;

    struct resource_claim *next = object_clone(claim);

    resource_claim_deallocate(next);
    client->update(client->context, next);
    object_release(next);
}

/* It never preempts, so it skips whatever it does. Upstream's remark on other pods is left out. */
static enum status post_filter(void *self, struct attempt *attempt)
{
    struct dynamic_resources *plugin = self;

    if (attempt->pre_filter_status >= STATUS_UNRESOLVABLE) {
        if (attempt->rejectors & profile_bit_of(attempt->profile, &dynamic_resources_plugin))
            text_append(&attempt->message, " no new claims to deallocate");
    } else if (plugin->stranding) {
        deallocate(plugin->handle, plugin->stranding);
        text_append(&attempt->message, " deallocation of ResourceClaim completed");
    } else if (!claim_store_is_empty(&plugin->in_hand)) {
        text_append(&attempt->message, " still not schedulable");
    }
    return STATUS_SKIP;
}

static uint32_t points_of_allocated(const struct resource_claim *claim)
{
    uint32_t points = 0;

    FOR_EACH (request, claim->spec->requests) {
        FOR_EACH (ask, request->alternatives) {
            bool is_taken = false;

            FOR_EACH (device, claim->devices)
                is_taken |= device->request == ask->name;
            points += is_taken ? points_of(request, ask) : 0;
        }
    }
    return points;
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct dynamic_resources *plugin = self;
    const struct device_features *features = plugin->in_hand.allocator.features;
    uint32_t settled = 0;
    int32_t highest = 0;

    if (!features->scores_alternatives || !features->prioritized_lists)
        return SCORES_SKIPPED;
    scores[0] = 0;
    if (!pod->shape->resource_claims.count || !claim_store_find(&plugin->in_hand, pod, NULL) ||
        !claim_store_check(&plugin->in_hand, NULL))
        return SCORES_EQUAL;
    FOR_EACH (claim, plugin->in_hand.claims)
        settled += points_of_allocated(*claim);
    take_memo_row(plugin);
    for (size_t i = 0; i < count; i++) {
        scores[i] = (int32_t)(settled + (remembered(plugin, slots[i]) >> OUTCOME_BITS));
        highest = MAX(highest, scores[i]);
    }
    return scores_normalize(scores, count, highest, false);
}

static enum status reserve(void *self, const struct pod *pod, struct text *message)
{
    struct dynamic_resources *plugin = self;

    return reservation_make(plugin->handle, &plugin->scratch, pod, message);
}

static void unreserve(void *self, const struct pod *pod)
{
    reservation_cancel(((const struct dynamic_resources *)self)->handle, pod);
}

static enum status pre_bind(void *self, const struct pod *pod, int64_t *retry_ns,
                            struct text *message)
{
    return reservation_write(((const struct dynamic_resources *)self)->handle, pod, retry_ns,
                             message);
}

static void post_bind(void *self, const struct pod *pod)
{
    reservation_forget(((const struct dynamic_resources *)self)->handle, pod);
}

/*
 * Alike pods are answered for together, so of a generated claim this only asks whether it has been
 * recorded. PreEnqueue holds back the rare pod whose claim has gone since.
 */
static enum hint on_claim_changed(const void *self, const struct pod *waiting,
                                  const struct cluster_event *event)
{
    const struct handle *handle = ((const struct dynamic_resources *)self)->handle;
    const struct resource_claim *old = as_resource_claim(event->old_object);
    const struct resource_claim *new = as_resource_claim(event->new_object);
    bool is_its_own = false;

    FOR_EACH (entry, waiting->shape->resource_claims) {
        if (pod_claim_name(waiting, entry) == SYMBOL_ABSENT)
            return HINT_SKIP;
        if (entry->template)
            continue;

        const struct resource_claim *claim =
            inventory_claim(handle->cache->devices, waiting->meta.namespace,
                            symbol_text(handle->catalog, entry->claim));

        if (!claim || claim->terminating)
            return HINT_SKIP;
        is_its_own |= claim->meta.uid == new->meta.uid;
    }
    return hint_if((old && old->allocated && !new->allocated) ||
                   (is_its_own && (!old || !resource_claim_statuses_equal(old, new))));
}

/* Upstream tells nobody when a pod gives back devices that it only held in memory. */
static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    const struct pod *gone = event->old_pod;

    (void)self, (void)waiting;
    return hint_if(gone->start_ns == NEVER &&
                   (gone->shape->resource_claims.count || gone->shape->requests.scalars.count));
}

#define UPSTREAM_HINTS                                                                   \
    {KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL | ACTION_NODE_ALLOCATABLE},               \
        {KIND_RESOURCE_CLAIM, ACTION_ADD | ACTION_UPDATE, .pod_hint = on_claim_changed}, \
        {KIND_POD, ACTION_POD_GENERATED_CLAIM, hint_if_own},                             \
        {KIND_DEVICE_CLASS, ACTION_ADD | ACTION_UPDATE},                                 \
        {KIND_RESOURCE_SLICE, ACTION_ADD | ACTION_UPDATE},                               \
    {                                                                                    \
        KIND_DEVICE_TAINT_RULE, ACTION_UPDATE | ACTION_DELETE                            \
    }

const struct plugin dynamic_resources_plugin = {
    .name = "DynamicResources",
    .create = create,
    .destroy = destroy,
    .pre_enqueue = pre_enqueue,
    .pre_filter = pre_filter,
    .filter = filter,
    .reasons = reasons,
    .explain = explain,
    .explain_rejection = explain_rejection,
    .list_devices = list_devices,
    .post_filter = post_filter,
    .score = score,
    .default_weight = 2,
    .conclude = conclude,
    .reserve = reserve,
    .unreserve = unreserve,
    .pre_bind = pre_bind,
    .post_bind = post_bind,
    /* Upstream passes a rule's change on as one of the slices that it taints. */
    .hints = {UPSTREAM_HINTS},
    .corrected_hints = {UPSTREAM_HINTS,
                        {KIND_POD, ACTION_DELETE, on_pod_deleted},
                        {KIND_RESOURCE_CLAIM, ACTION_DELETE},
                        {KIND_RESOURCE_SLICE, ACTION_DELETE}},
};
