/* NodeDeclaredFeatures: a pod that needs a feature of the kubelet goes where one declares it. */
#include "core/plugins/plugins.h"

struct declared_features {
    const struct cache *cache;
};

static const char *const reasons[] = {"node(s) didn't match Pod's required features"};

static void *create(const struct handle *handle)
{
    struct declared_features *plugin = NEW(struct declared_features);

    plugin->cache = handle->cache;
    return plugin;
}

/* The first that the pod needs and that is not among `declared`, or NULL. */
static const struct node_feature *missing_feature(const struct pod *pod, uint32_t declared)
{
    for (size_t i = 0; i < COUNT_OF(node_features); i++) {
        if (pod->shape->flags & node_features[i].flag & ~declared)
            return &node_features[i];
    }
    return NULL;
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    (void)self, (void)result;
    return missing_feature(pod, 0) ? STATUS_SUCCESS : STATUS_SKIP;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct declared_features *plugin = self;

    return missing_feature(pod, plugin->cache->nodes.items[slot].node->declared_features)
               ? REASON(0) | VERDICT_UNRESOLVABLE
               : 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct cache *cache = ((const struct declared_features *)self)->cache;
    const struct node *node = cache->nodes.items[slot].node;
    const char *feature = missing_feature(pod, node->declared_features)->name;

    (void)reason;
    refusal->obstacle = OBSTACLE_NODE_FEATURE;
    refusal->subject = symbol_intern(cache->catalog, feature);
    if (refusal->words)
        text_printf(refusal->words, "%s does not list %s in status.declaredFeatures",
                    node->meta.name, feature);
}

const struct plugin node_declared_features_plugin = {
    .name = "NodeDeclaredFeatures",
    .create = create,
    .destroy = free,
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .reasons = reasons,
    .node_local = true,
    .events = {{KIND_NODE, ACTION_ADD | ACTION_NODE_DECLARED_FEATURE}},
    .hints = {{KIND_NODE, ACTION_ADD | ACTION_NODE_DECLARED_FEATURE}},
};
