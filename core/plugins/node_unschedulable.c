/* NodeUnschedulable: a cordoned node takes only pods that tolerate the cordon's taint. */
#include "core/plugins/plugins.h"

struct cordons {
    const struct cache *cache;
    VECTOR(bool) by_slot;
    size_t count;
};

static const char *const reasons[] = {"node(s) were unschedulable"};

static void track_node(void *context, node_slot slot, const struct node *old,
                       const struct node *new)
{
    struct cordons *cordons = context;

    vector_extend(&cordons->by_slot, (size_t)slot + 1);
    cordons->by_slot.items[slot] = new ? new->unschedulable : false;
    cordons->count += cordons->by_slot.items[slot];
    cordons->count -= old && old->unschedulable;
}

static void *create(const struct handle *handle)
{
    struct cordons *cordons = NEW(struct cordons);

    cordons->cache = handle->cache;
    cache_subscribe(handle->cache, (struct cache_listener){cordons, track_node});
    return cordons;
}

static void destroy(void *self)
{
    struct cordons *cordons = self;

    vector_free(&cordons->by_slot);
    free(cordons);
}

static bool tolerates_cordons(const struct pod_shape *shape)
{
    const struct taint cordon = {SYMBOL_TAINT_UNSCHEDULABLE, SYMBOL_EMPTY, EFFECT_NO_SCHEDULE};

    return toleration_for(shape->tolerations, &cordon) != NULL;
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    const struct cordons *cordons = self;

    (void)result;
    return cordons->count && !tolerates_cordons(pod->shape) ? STATUS_SUCCESS : STATUS_SKIP;
}

static verdict judge(void *cordoned, const struct pod *pod, node_slot slot)
{
    (void)pod;
    return ((const bool *)cordoned)[slot] ? REASON(0) | VERDICT_UNRESOLVABLE : 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    const struct cordons *cordons = self;

    filter_each(batch, judge, cordons->by_slot.items, pod);
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct cordons *cordons = self;

    (void)pod, (void)reason;
    refusal->obstacle = OBSTACLE_CORDON;
    if (refusal->words)
        text_printf(refusal->words, "%s is cordoned (spec.unschedulable)",
                    cordons->cache->nodes.items[slot].node->meta.name);
}

static enum hint on_node_changed(void *self, const struct pod_shape *waiting,
                                 const struct cluster_event *event)
{
    (void)self, (void)waiting;
    return hint_if(!event->new_node->unschedulable &&
                   (!event->old_node || event->old_node->unschedulable));
}

static enum hint on_toleration_changed(void *self, const struct pod_shape *waiting,
                                       const struct cluster_event *event)
{
    (void)self, (void)waiting;
    return hint_if(event->own && tolerates_cordons(event->new_pod->shape));
}

const struct plugin node_unschedulable_plugin = {
    .name = "NodeUnschedulable",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .reasons = reasons,
    .node_local = true,
    .events = {{KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_NODE, ACTION_ADD | ACTION_NODE_TAINT, on_node_changed},
              {KIND_POD, ACTION_POD_TOLERATION, on_toleration_changed}},
};
