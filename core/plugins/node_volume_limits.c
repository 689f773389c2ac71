/* NodeVolumeLimits: a node attaches no more volumes of a CSI driver than its CSINode allows. */
#include "core/plugins/plugins.h"
#include "core/plugins/volume_rules.h"

static const char *const reasons[] = {"node(s) exceed max volume count"};

/* A volume as its driver knows it: by its handle or, until it has one, by its claim. */
struct attachment {
    symbol driver;
    symbol handle;
    uint64_t claim_uid;
};

struct attachments {
    VECTOR_OF(struct attachment); /* without repeats */
};

struct node_volume_limits {
    struct cache *cache;
    struct map csi_nodes;   /* by the symbol of the name */
    VECTOR(int32_t) mounts; /* by slot: how many claims its pods mount, which bounds the count */
    struct attachments wanted;
    struct attachments attached; /* scratch */
};

static int32_t count_claims(const struct pod_shape *shape)
{
    int32_t count = 0;

    FOR_EACH (volume, shape->volumes)
        count += pod_volume_is_claim(volume);
    return count;
}

static void track_pod(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct node_volume_limits *plugin = context;

    if (!pod->shape->volumes.count)
        return;
    vector_extend(&plugin->mounts, (size_t)slot + 1);
    plugin->mounts.items[slot] += delta * count_claims(pod->shape);
}

static void track_object(void *context, const struct object *old, const struct object *new)
{
    struct node_volume_limits *plugin = context;
    const struct object *either = new ? new : old;

    if (either->kind != KIND_CSI_NODE)
        return;

    symbol name = symbol_intern(plugin->cache->catalog, either->name);

    if (new)
        map_put(&plugin->csi_nodes, name, (void *)new);
    else
        map_remove(&plugin->csi_nodes, name);
}

static void *create(const struct handle *handle)
{
    struct node_volume_limits *plugin = NEW(struct node_volume_limits);

    plugin->cache = handle->cache;
    cache_subscribe(handle->cache, (struct cache_listener){plugin, .pod_changed = track_pod,
                                                           .object_changed = track_object});
    return plugin;
}

static void destroy(void *self)
{
    struct node_volume_limits *plugin = self;

    map_free(&plugin->csi_nodes);
    vector_free(&plugin->mounts);
    vector_free(&plugin->wanted);
    vector_free(&plugin->attached);
    free(plugin);
}

/* Its driver is SYMBOL_EMPTY if the claim counts towards no limit. */
static struct attachment attachment_of(const struct cache *cache, const struct claim *claim)
{
    const struct volume *volume = cache_volume(cache, claim->volume);

    if (volume)
        return (struct attachment){volume->handle ? volume->driver : SYMBOL_EMPTY, volume->handle};

    const struct storage_class *class = cache_class_of(cache, claim);

    return (struct attachment){class ? class->provisioner : SYMBOL_EMPTY,
                               .claim_uid = claim->meta.uid};
}

static bool includes(const struct attachments *list, const struct attachment *attachment)
{
    FOR_EACH (listed, *list) {
        if (listed->driver == attachment->driver && listed->handle == attachment->handle &&
            listed->claim_uid == attachment->claim_uid)
            return true;
    }
    return false;
}

static void add_attachments(const struct cache *cache, const struct pod_shape *shape,
                            struct attachments *list)
{
    FOR_EACH (volume, shape->volumes) {
        const struct claim *claim =
            pod_volume_is_claim(volume) ? cache_claim(cache, shape->namespace, volume->name) : NULL;
        struct attachment attachment = claim ? attachment_of(cache, claim) : (struct attachment){0};

        if (attachment.driver != SYMBOL_EMPTY && !includes(list, &attachment))
            vector_push(list, attachment);
    }
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct node_volume_limits *plugin = self;

    (void)result;
    plugin->wanted.count = 0;
    if (plugin->csi_nodes.count)
        add_attachments(plugin->cache, pod->shape, &plugin->wanted);
    if (!plugin->wanted.count)
        return STATUS_SKIP;
    vector_extend(&plugin->mounts, plugin->cache->nodes.count);
    return STATUS_SUCCESS;
}

static void try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    (void)pod;
    track_pod(self, slot, other, delta);
}

static bool exceeds(struct node_volume_limits *plugin, node_slot slot,
                    const struct attach_limit *limit)
{
    int64_t added = 0;
    int64_t attached = 0;

    plugin->attached.count = 0;
    FOR_EACH (pod, plugin->cache->nodes.items[slot].pods)
        add_attachments(plugin->cache, (*pod)->shape, &plugin->attached);
    FOR_EACH (attachment, plugin->attached)
        attached += attachment->driver == limit->driver;
    FOR_EACH (attachment, plugin->wanted)
        added += attachment->driver == limit->driver && !includes(&plugin->attached, attachment);
    return added && attached + added > limit->count;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    struct node_volume_limits *plugin = self;
    const struct csi_node *csi_node =
        map_get(&plugin->csi_nodes, plugin->cache->nodes.items[slot].name);
    int64_t at_most = plugin->mounts.items[slot] + (int64_t)plugin->wanted.count;

    (void)pod;
    if (!csi_node)
        return 0;
    FOR_EACH (limit, csi_node->limits) {
        if (at_most > limit->count && exceeds(plugin, slot, limit))
            return REASON(0);
    }
    return 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    (void)self, (void)waiting;
    FOR_EACH (volume, event->old_pod->shape->volumes) {
        if (volume->source != VOLUME_ISCSI && volume->source != VOLUME_RBD)
            return hint_if(pod_holds_a_node(event->old_pod));
    }
    return HINT_SKIP;
}

static enum hint on_claim_added(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    const struct node_volume_limits *plugin = self;

    return hint_if(shape_mounts_claim(plugin->cache->catalog, waiting, event->new_object, true));
}

static int32_t limit_of(const struct csi_node *node, symbol driver)
{
    FOR_EACH (limit, node->limits) {
        if (limit->driver == driver)
            return limit->count;
    }
    return 0;
}

static enum hint on_csi_node_updated(void *self, const struct pod_shape *waiting,
                                     const struct cluster_event *event)
{
    const struct csi_node *new = event->new_object;

    (void)self, (void)waiting;
    FOR_EACH (limit, new->limits) {
        if (limit->count > limit_of(event->old_object, limit->driver))
            return HINT_QUEUE;
    }
    return HINT_SKIP;
}

const struct plugin node_volume_limits_plugin = {
    .name = "NodeVolumeLimits",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .try_pod = try_pod,
    .filter = filter,
    .reasons = reasons,
    .events = {{KIND_CSI_NODE, ACTION_ADD}, {KIND_POD, ACTION_DELETE}, {KIND_CLAIM, ACTION_ADD}},
    .hints = {{KIND_CSI_NODE, ACTION_ADD},
              {KIND_CSI_NODE, ACTION_UPDATE, on_csi_node_updated},
              {KIND_POD, ACTION_DELETE, on_pod_deleted},
              {KIND_CLAIM, ACTION_ADD, on_claim_added}},
};
