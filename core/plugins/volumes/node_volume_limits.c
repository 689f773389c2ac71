/* NodeVolumeLimits: a node attaches no more volumes of a CSI driver than its CSINode allows. */
#include "core/cache/indexes/attachments.h"
#include "core/plugins/plugins.h"

static const char *const reasons[] = {"node(s) exceed max volume count"};

struct node_volume_limits {
    struct cache *cache;
    const struct features *features;
    struct attachment_index index;
    struct attachments wanted; /* by the pod in hand */
};

static void *create(const struct handle *handle)
{
    struct node_volume_limits *plugin = NEW(struct node_volume_limits);

    plugin->cache = handle->cache;
    plugin->features = &handle->config->features;
    attachment_index_init(&plugin->index, handle->cache);
    return plugin;
}

static void destroy(void *self)
{
    struct node_volume_limits *plugin = self;

    attachment_index_free(&plugin->index);
    vector_free(&plugin->wanted);
    free(plugin);
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct node_volume_limits *plugin = self;

    (void)result;
    if (!plugin->cache->objects.of_kind[KIND_CSI_NODE].count)
        return STATUS_SKIP;
    attachments_of_shape(&plugin->index, pod->shape, &plugin->wanted);
    return plugin->wanted.count ? STATUS_SUCCESS : STATUS_SKIP;
}

static void try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    struct node_volume_limits *plugin = self;

    (void)pod;
    attachment_index_move_pod(&plugin->index, slot, other, delta);
}

static bool exceeds(const struct attachments *attached, const struct attachments *wanted,
                    const struct attach_limit *limit)
{
    int64_t added = 0;
    int64_t present = 0;

    if ((int64_t)(attached->count + wanted->count) <= limit->count)
        return false;
    FOR_EACH (attachment, *attached)
        present += attachment->driver == limit->driver;
    FOR_EACH (attachment, *wanted)
        added += attachment->driver == limit->driver && !attachments_include(attached, attachment);
    return added && present + added > limit->count;
}

static inline verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    struct node_volume_limits *plugin = self;

    (void)pod;
    if (!attachments_may_run_out(&plugin->index, slot, plugin->wanted.count))
        return 0;

    const struct node_attachments *node = attachments_of_node(&plugin->index, slot);

    FOR_EACH (limit, node->limits) {
        if (exceeds(&node->attached, &plugin->wanted, limit))
            return REASON(0);
    }
    return 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    struct node_volume_limits *plugin = self;
    const struct node_attachments *node = attachments_of_node(&plugin->index, slot);

    (void)pod, (void)reason;
    refusal->obstacle = OBSTACLE_ATTACH_LIMIT;
    FOR_EACH (limit, node->limits) {
        if (refusal->words && exceeds(&node->attached, &plugin->wanted, limit)) {
            text_printf(refusal->words, "%s would pass its limit of %d attached volumes of %s",
                        plugin->cache->nodes.items[slot].node->meta.name, limit->count,
                        symbol_text(plugin->cache->catalog, limit->driver));
            return;
        }
    }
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
    const struct node_volume_limits *plugin = self;
    const struct csi_node *new = event->new_object;

    (void)waiting;
    if (!plugin->features->queue.limits_hear_csi_node_updates)
        return HINT_SKIP;
    FOR_EACH (limit, new->limits) {
        if (limit->count > limit_of(event->old_object, limit->driver))
            return HINT_QUEUE;
    }
    return HINT_SKIP;
}

/* A volume that another pod has attached to a node takes no further place there. */
static enum hint on_pod_added(void *self, const struct pod_shape *waiting,
                              const struct cluster_event *event)
{
    const struct pod_shape *added = event->new_pod->shape;

    (void)self;
    FOR_EACH (own, waiting->volumes) {
        FOR_EACH (other, added->volumes) {
            if (added->namespace == waiting->namespace && pod_volume_is_claim(own) &&
                own->name == other->name)
                return HINT_QUEUE;
        }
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
    .explain = explain,
    .reaches_other_nodes = placed_pod_has_volumes,
    .reasons = reasons,
    .events = {{KIND_CSI_NODE, ACTION_ADD}, {KIND_POD, ACTION_DELETE}, {KIND_CLAIM, ACTION_ADD}},
    .hints = {{KIND_CSI_NODE, ACTION_ADD},
              {KIND_CSI_NODE, ACTION_UPDATE, on_csi_node_updated},
              {KIND_POD, ACTION_DELETE, on_pod_deleted},
              {KIND_CLAIM, ACTION_ADD, on_claim_added}},
    .corrected_hints = {{KIND_CSI_NODE, ACTION_ALL},
                        {KIND_NODE, ACTION_ADD},
                        {KIND_POD, ACTION_ADD, on_pod_added},
                        {KIND_POD, ACTION_DELETE, on_pod_deleted},
                        {KIND_CLAIM, ACTION_ADD, on_claim_added},
                        {KIND_CLAIM, ACTION_DELETE},
                        {KIND_VOLUME, ACTION_DELETE}},
};
