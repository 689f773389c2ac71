/* VolumeBinding: a node must reach the pod's bound volumes, and offer one for each open claim. */
#include <math.h>

#include "core/api/describe.h"
#include "core/plugins/plugins.h"
#include "core/plugins/volumes/volume_binder.h"
#include "core/plugins/volumes/volume_rules.h"

enum { REASON_AFFINITY, REASON_NO_MATCH, REASON_NO_VOLUME };

static const char *const reasons[] = {
    [REASON_AFFINITY] = "node(s) didn't match PersistentVolume's node affinity",
    [REASON_NO_MATCH] = "node(s) didn't find available persistent volumes to bind",
    [REASON_NO_VOLUME] =
        "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)",
};

static void describe(void *self, const struct pod *pod, unsigned reason, struct text *text)
{
    const struct volume_binder *binder = self;
    bool is_terse =
        reason == REASON_AFFINITY && binder->handle->config->features.terse_volume_affinity_message;

    (void)pod;
    text_append(text, is_terse ? "node(s) had volume node affinity conflict" : reasons[reason]);
}

static void *create(const struct handle *handle)
{
    struct volume_binder *binder = NEW(struct volume_binder);

    volume_binder_init(binder, handle);
    return binder;
}

static void destroy(void *self)
{
    volume_binder_free(self);
    free(self);
}

static enum status check_claim(const struct cache *cache, const struct pod *pod,
                               const struct pod_volume *volume, struct pre_filter_result *result)
{
    const struct claim *claim = cache_claim(cache, pod->shape->namespace, volume->name);
    const char *name = symbol_text(cache->catalog, volume->name);
    const char *namespace = symbol_text(cache->catalog, pod->shape->namespace);
    bool ephemeral = volume->source == VOLUME_EPHEMERAL_CLAIM;

    if (!claim && !ephemeral)
        return reject_missing(cache, "persistentvolumeclaim", volume->name, result);
    if (!claim)
        text_printf(
            result->message,
            "waiting for ephemeral volume controller to create the persistentvolumeclaim \"%s\"",
            name);
    else if (claim->lost)
        text_printf(result->message,
                    "persistentvolumeclaim \"%s\" bound to non-existent persistentvolume \"%s\"",
                    name, symbol_text(cache->catalog, claim->volume));
    else if (claim->terminating)
        text_printf(result->message, "persistentvolumeclaim \"%s\" is being deleted", name);
    else if (ephemeral && !claim_is_owned_by(cache->catalog, claim, pod))
        text_printf(result->message, "PVC %s/%s was not created for pod %s/%s (pod is not owner)",
                    namespace, name, namespace, pod->meta.name);
    else
        return STATUS_SUCCESS;
    return STATUS_UNRESOLVABLE;
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct volume_binder *binder = self;

    FOR_EACH (volume, pod->shape->volumes) {
        if (pod_volume_is_claim(volume) &&
            check_claim(binder->handle->cache, pod, volume, result) != STATUS_SUCCESS)
            return STATUS_UNRESOLVABLE;
    }
    volume_binder_look_at(binder, pod);
    if (binder->has_unbound_immediate)
        return reject_pod("pod has unbound immediate PersistentVolumeClaims", result);
    FOR_EACH (volume, binder->bound) {
        if (!*volume || (*volume)->node_affinity.count)
            return STATUS_SUCCESS;
    }
    FOR_EACH (open, binder->open) {
        if (!open->class->provisions || open->class->allowed_topologies.count ||
            open->claim->selected_node != SYMBOL_EMPTY)
            return STATUS_SUCCESS;
    }
    return STATUS_SKIP;
}

static verdict judge_bound(const struct volume_binder *binder, const struct node *node)
{
    FOR_EACH (volume, binder->bound) {
        if (!*volume)
            return REASON(REASON_NO_VOLUME);
        if (!volume_reaches(binder->handle->catalog, *volume, node))
            return REASON(REASON_AFFINITY);
    }
    return 0;
}

struct filtering {
    struct volume_binder *binder;
    struct memo_row offers;
};

static inline verdict judge(void *context, const struct pod *pod, node_slot slot)
{
    const struct filtering *filtering = context;
    struct volume_binder *binder = filtering->binder;
    verdict found = judge_bound(binder, binder->handle->cache->nodes.items[slot].node);

    (void)pod;
    if (binder->open.count && !volume_binder_can_plan(binder, filtering->offers, slot))
        found |= REASON(REASON_NO_MATCH);
    return found ? found | VERDICT_UNRESOLVABLE : 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, &(struct filtering){self, volume_binder_offers(self)}, pod);
}

/* Of the volumes that the plan gives to claims of this class: the percentage left unused. */
static int64_t spare_percentage(const struct volume_binder *binder,
                                const struct storage_class *class)
{
    __int128_t requested = 0;
    __int128_t capacity = 0;

    FOR_EACH (open, binder->open) {
        if (open->volume && open->class == class) {
            requested += open->claim->spec.size_bytes;
            capacity += open->volume->capacity_bytes;
        }
    }
    return requested < capacity ? (int64_t)(MAX_NODE_SCORE - MAX_NODE_SCORE * requested / capacity)
                                : 0;
}

/* The mean over the classes. Volumes still to be provisioned have no capacity here. */
static int32_t score_plan(const struct volume_binder *binder)
{
    int64_t total = 0;
    int classes = 0;

    FOR_EACH (open, binder->open) {
        const struct open_claim *first = binder->open.items;

        while (first != open && (!first->volume || first->class != open->class))
            first++;
        if (open->volume && first == open) {
            total += spare_percentage(binder, open->class);
            classes++;
        }
    }
    return classes ? (int32_t)lround((double)total / classes) : 0;
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct volume_binder *binder = self;
    const struct handle *handle = binder->handle;

    if (!handle->config->features.scores_storage_capacity)
        return SCORES_SKIPPED;
    volume_binder_look_at(binder, pod);
    scores[0] = 0;
    if (!binder->open.count)
        return SCORES_EQUAL;
    for (size_t i = 0; i < count; i++)
        scores[i] = volume_binder_plan(binder, handle->cache->nodes.items[slots[i]].node)
                        ? score_plan(binder)
                        : 0;
    return SCORES_WRITTEN;
}

static void tell_claim(const struct catalog *catalog, const struct claim *claim, struct text *words)
{
    symbol class = claim->spec.class;

    text_printf(words, "claim %s (", claim->meta.name);
    describe_quantity(words, catalog, SYMBOL_EPHEMERAL_STORAGE, claim->spec.size_bytes);
    if (class == SYMBOL_EMPTY || class == SYMBOL_ABSENT)
        text_append(words, ", without a storage class)");
    else
        text_printf(words, " of storage class %s)", symbol_text(catalog, class));
}

static void explain_rejection(void *self, const struct pod *pod, struct text *words)
{
    const struct cache *cache = ((const struct volume_binder *)self)->handle->cache;

    FOR_EACH (volume, pod->shape->volumes) {
        if (!pod_volume_is_claim(volume))
            continue;

        const struct claim *claim = cache_claim(cache, pod->shape->namespace, volume->name);

        if (!claim || claim->lost || claim->terminating)
            return;

        const struct storage_class *class = cache_class_of(cache, claim);

        if (claim_is_bound(claim) || (class && class->waits_for_consumer))
            continue;
        text_append(words, "its ");
        tell_claim(cache->catalog, claim, words);
        text_printf(words, " is unbound: no volume matches, and %s",
                    class ? "its class has provisioned none"
                          : "there is no such class to make one");
        return;
    }
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct volume_binder *binder = self;
    const struct catalog *catalog = binder->handle->catalog;
    const struct node *node = binder->handle->cache->nodes.items[slot].node;
    struct text *words = refusal->words;

    (void)pod;
    refusal->obstacle = reason == REASON_AFFINITY ? OBSTACLE_VOLUME_ELSEWHERE : OBSTACLE_NO_VOLUME;
    if (words && reason == REASON_NO_MATCH) {
        text_printf(words, "%s has no free volume, and can be given none, for ", node->meta.name);
        FOR_EACH (open, binder->open) {
            text_append(words, open == binder->open.items ? "" : " together with ");
            tell_claim(catalog, open->claim, words);
        }
    }
    for (size_t i = 0; words && reason == REASON_AFFINITY && i < binder->bound.count; i++) {
        const struct volume *volume = binder->bound.items[i];

        if (volume_reaches(catalog, volume, node))
            continue;
        text_printf(words, "%s cannot reach volume %s of claim %s, which is tied to ",
                    node->meta.name, volume->meta.name, symbol_text(catalog, volume->claim_name));
        describe_node_terms(words, catalog, volume->node_affinity);
        return;
    }
}

static enum hint on_class_changed(void *self, const struct pod_shape *waiting,
                                  const struct cluster_event *event)
{
    const struct storage_class *old = event->old_object;
    const struct storage_class *new = event->new_object;

    (void)self, (void)waiting;
    return hint_if(!old || !SLICES_EQUAL(old->allowed_topologies, new->allowed_topologies));
}

static enum hint on_claim_changed(void *self, const struct pod_shape *waiting,
                                  const struct cluster_event *event)
{
    const struct volume_binder *binder = self;

    return hint_if(shape_mounts_claim(binder->handle->catalog, waiting, event->new_object, true));
}

static enum hint on_csi_node_changed(void *self, const struct pod_shape *waiting,
                                     const struct cluster_event *event)
{
    const struct csi_node *old = event->old_object;
    const struct csi_node *new = event->new_object;

    (void)self, (void)waiting;
    return hint_if(!old || old->migrated_plugins != new->migrated_plugins);
}

const struct plugin volume_binding_plugin = {
    .name = "VolumeBinding",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .explain_rejection = explain_rejection,
    .reaches_other_nodes = placed_pod_has_volumes,
    .describe = describe,
    .score = score,
    .default_weight = 1,
    .reserve = volume_binder_reserve,
    .unreserve = volume_binder_unreserve,
    .pre_bind = volume_binder_pre_bind,
    .events = {{KIND_STORAGE_CLASS, ACTION_ADD | ACTION_UPDATE},
               {KIND_CLAIM, ACTION_ADD | ACTION_UPDATE},
               {KIND_VOLUME, ACTION_ADD | ACTION_UPDATE},
               {KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL | ACTION_NODE_TAINT},
               {KIND_CSI_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_STORAGE_CLASS, ACTION_ADD | ACTION_UPDATE, on_class_changed},
              {KIND_CLAIM, ACTION_ADD | ACTION_UPDATE, on_claim_changed},
              {KIND_VOLUME, ACTION_ADD | ACTION_UPDATE},
              {KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL},
              {KIND_CSI_NODE, ACTION_ADD | ACTION_UPDATE, on_csi_node_changed}},
};
