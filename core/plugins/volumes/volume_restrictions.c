/*
 * VolumeRestrictions: some disks serve one pod on a node, and ReadWriteOncePod claims one in all.
 */
#include "core/api/describe.h"
#include "core/api/volume.h"
#include "core/plugins/plugins.h"
#include "core/plugins/volumes/volume_rules.h"

enum { REASON_DISK, REASON_CLAIM };

struct volume_restrictions {
    const struct cache *cache;
    const struct features *features;
    struct map mounts; /* `claim_key` to a size_t: how often placed pods mount it */

    VECTOR(symbol) exclusive; /* the ReadWriteOncePod claims of the pod in hand */
    int conflicts;
    bool has_disks;
};

static uint64_t claim_key(symbol namespace, symbol name)
{
    return (uint64_t) namespace << 32 | name;
}

static void count_mount(struct volume_restrictions *plugin, uint64_t key, int delta)
{
    size_t *count = map_get(&plugin->mounts, key);

    if (!count) {
        count = NEW(size_t);
        map_put(&plugin->mounts, key, count);
    }
    *count += (size_t)delta;
    if (!*count)
        free(map_remove(&plugin->mounts, key));
}

static void track_pod(void *context, node_slot slot, const struct pod *pod, int delta)
{
    (void)slot;
    FOR_EACH (volume, pod->shape->volumes) {
        if (volume->source == VOLUME_CLAIM)
            count_mount(context, claim_key(pod->shape->namespace, volume->name), delta);
    }
}

static void *create(const struct handle *handle)
{
    struct volume_restrictions *plugin = NEW(struct volume_restrictions);

    plugin->cache = handle->cache;
    plugin->features = &handle->config->features;
    cache_subscribe(handle->cache, (struct cache_listener){plugin, .pod_changed = track_pod});
    return plugin;
}

static void destroy(void *self)
{
    struct volume_restrictions *plugin = self;

    map_free_with(&plugin->mounts, free);
    vector_free(&plugin->exclusive);
    free(plugin);
}

static bool is_exclusive(const struct volume_restrictions *plugin, symbol claim)
{
    return symbols_contain((struct symbols){plugin->exclusive.items, plugin->exclusive.count},
                           claim);
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct volume_restrictions *plugin = self;
    symbol namespace = pod->shape->namespace;

    plugin->exclusive.count = 0;
    plugin->conflicts = 0;
    plugin->has_disks = false;
    FOR_EACH (volume, pod->shape->volumes) {
        plugin->has_disks |= !pod_volume_is_claim(volume);
        if (volume->source != VOLUME_CLAIM)
            continue;

        const struct claim *claim = cache_claim(plugin->cache, namespace, volume->name);

        if (!claim)
            return reject_missing(plugin->cache, "persistentvolumeclaim", volume->name, result);
        if (!(claim->spec.access_modes & ACCESS_READ_WRITE_ONCE_POD) ||
            is_exclusive(plugin, volume->name))
            continue;
        vector_push(&plugin->exclusive, volume->name);
        plugin->conflicts += map_get(&plugin->mounts, claim_key(namespace, volume->name)) != NULL;
    }
    return plugin->has_disks || plugin->conflicts ? STATUS_SUCCESS : STATUS_SKIP;
}

/* Upstream compares the names alone here, without their namespaces. */
static void try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    struct volume_restrictions *plugin = self;

    (void)pod, (void)slot;
    FOR_EACH (volume, other->shape->volumes) {
        if (volume->source == VOLUME_CLAIM && is_exclusive(plugin, volume->name))
            plugin->conflicts += delta;
    }
}

/* Whether both use one disk and either writes to it; or, if `claims_too`, both mount one claim. */
static bool contend(const struct pod_shape *a, const struct pod_shape *b, bool claims_too)
{
    FOR_EACH (mine, a->volumes) {
        FOR_EACH (theirs, b->volumes) {
            if (mine->source != theirs->source || mine->name != theirs->name)
                continue;
            if (pod_volume_is_claim(mine) ? claims_too && mine->source == VOLUME_CLAIM
                                          : !(mine->read_only && theirs->read_only))
                return true;
        }
    }
    return false;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct volume_restrictions *plugin = self;

    if (plugin->has_disks) {
        FOR_EACH (other, plugin->cache->nodes.items[slot].pods) {
            if (contend(pod->shape, (*other)->shape, false))
                return REASON(REASON_DISK);
        }
    }
    return plugin->conflicts > 0 ? REASON(REASON_CLAIM) : 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static void describe(void *self, const struct pod *pod, unsigned reason, struct text *text)
{
    const struct volume_restrictions *plugin = self;

    (void)pod;
    if (reason == REASON_DISK)
        text_append(text, "node(s) had no available disk");
    else if (plugin->features->terse_exclusive_claim_message)
        text_append(text, "node has pod using PersistentVolumeClaim with the same name and "
                          "ReadWriteOncePod access mode");
    else
        text_append(text, "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod "
                          "access mode already in-use by another pod");
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct cache *cache = ((const struct volume_restrictions *)self)->cache;
    const struct node_info *here = &cache->nodes.items[slot];
    bool by_claim = reason == REASON_CLAIM;

    refusal->obstacle = OBSTACLE_VOLUME_IN_USE;
    if (!refusal->words)
        return;
    FOR_EACH (info, cache->nodes) {
        FOR_EACH (other, info->pods) {
            if ((by_claim ? (*other)->shape->namespace != pod->shape->namespace : info != here) ||
                !contend(pod->shape, (*other)->shape, by_claim))
                continue;
            text_printf(refusal->words, "%s cannot mount its %s, held by ", here->node->meta.name,
                        by_claim ? "ReadWriteOncePod claim" : "disk");
            describe_object(refusal->words, cache->catalog, *other);
            return;
        }
    }
}

static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    const struct pod_shape *deleted = event->old_pod->shape;

    (void)self;
    return hint_if(deleted->namespace == waiting->namespace && contend(waiting, deleted, true));
}

/* A disk is not namespaced, which upstream's hint forgets. */
static enum hint on_pod_deleted_anywhere(void *self, const struct pod_shape *waiting,
                                         const struct cluster_event *event)
{
    const struct pod_shape *deleted = event->old_pod->shape;

    (void)self;
    return hint_if(contend(waiting, deleted, deleted->namespace == waiting->namespace));
}

static enum hint on_claim_added(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    const struct volume_restrictions *plugin = self;

    return hint_if(shape_mounts_claim(plugin->cache->catalog, waiting, event->new_object, false));
}

const struct plugin volume_restrictions_plugin = {
    .name = "VolumeRestrictions",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .try_pod = try_pod,
    .filter = filter,
    .explain = explain,
    .reaches_other_nodes = placed_pod_has_volumes,
    .describe = describe,
    .events = {{KIND_POD, ACTION_DELETE}, {KIND_NODE, ACTION_ADD}, {KIND_CLAIM, ACTION_ADD}},
    .hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted},
              {KIND_NODE, ACTION_ADD},
              {KIND_CLAIM, ACTION_ADD, on_claim_added}},
    .corrected_hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted_anywhere},
                        {KIND_NODE, ACTION_ADD},
                        {KIND_CLAIM, ACTION_ADD, on_claim_added}},
};
