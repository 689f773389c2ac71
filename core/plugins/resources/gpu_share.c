/*
 * GpuShare: pods that take part of a GPU are packed card by card, not into a pool for the node.
 *
 * A sharing pod needs a shared card that has room, or else an untouched one. Pods
 * that request whole cards need that many untouched ones.
 */
#include "core/gpu/cards.h"
#include "core/plugins/plugins.h"

static const char *const reasons[] = {"node(s) had no GPU with enough free share"};

struct gpu_share {
    struct cache *cache;
    struct cards *shared;

    const struct scalar_column *cards;
    int64_t whole_wanted; /* by the pod in hand */
};

static void *create(const struct handle *handle)
{
    struct gpu_share *plugin = NEW(struct gpu_share);

    plugin->cache = handle->cache;
    plugin->shared = handle->cards;
    return plugin;
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct gpu_share *plugin = self;

    (void)result;
    /* From now on it may be a nominee, for which pods that want whole cards must leave room. */
    plugin->shared->in_use |= pod->shape->gpu_share_milli > 0;
    if (!plugin->shared->in_use)
        return STATUS_SKIP;
    plugin->whole_wanted = whole_cards_of(pod->shape);
    if (!plugin->whole_wanted && !pod->shape->gpu_share_milli)
        return STATUS_SKIP;
    plugin->cards = cache_scalar(plugin->cache, SYMBOL_GPU);
    cards_cover_slots(plugin->shared);
    return STATUS_SUCCESS;
}

static void try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    const struct gpu_share *plugin = self;

    (void)pod;
    cards_try_pod(plugin->shared, slot, other, delta);
}

static inline verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct gpu_share *plugin = self;
    int64_t share_milli = pod->shape->gpu_share_milli;
    int64_t cards = plugin->cards->allocatable.items[slot];
    int64_t needed = plugin->whole_wanted + plugin->cards->requested.items[slot];
    bool joins_a_card = false;

    if (plugin->whole_wanted + (share_milli > 0) > cards)
        return REASON(0) | VERDICT_UNRESOLVABLE;
    FOR_EACH (used, plugin->shared->nodes.items[slot].used_milli) {
        needed += *used > 0;
        joins_a_card |= *used > 0 && *used + share_milli <= CARD_MILLI;
    }
    needed += share_milli && !joins_a_card;
    return needed > cards ? REASON(0) : 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct gpu_share *plugin = self;
    int64_t untouched =
        plugin->cards->allocatable.items[slot] - plugin->cards->requested.items[slot];
    int64_t largest_milli = 0;

    (void)reason;
    FOR_EACH (used, plugin->shared->nodes.items[slot].used_milli) {
        untouched -= *used > 0;
        largest_milli = MAX(largest_milli, *used ? CARD_MILLI - *used : 0);
    }
    refusal->obstacle = OBSTACLE_GPU_SHARE;
    refusal->wanted = plugin->whole_wanted * CARD_MILLI + pod->shape->gpu_share_milli;
    refusal->free = MIN(MAX(untouched, 0) * CARD_MILLI + largest_milli, refusal->wanted);
    if (refusal->words)
        text_printf(
            refusal->words,
            "%s has %g untouched GPUs and at most %g free on a shared one, and it asks for %g",
            plugin->cache->nodes.items[slot].node->meta.name, (double)MAX(untouched, 0),
            (double)largest_milli / CARD_MILLI, (double)refusal->wanted / CARD_MILLI);
}

static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    const struct pod *deleted = event->old_pod;

    (void)self, (void)waiting;
    return hint_if(pod_holds_a_node(deleted) &&
                   (deleted->shape->gpu_share_milli || whole_cards_of(deleted->shape)));
}

static enum hint on_scale_down(void *self, const struct pod_shape *waiting,
                               const struct cluster_event *event)
{
    const struct pod_shape *old = event->old_pod->shape;
    const struct pod_shape *new = event->new_pod->shape;

    (void)self, (void)waiting;
    return hint_if(new->gpu_share_milli < old->gpu_share_milli ||
                   whole_cards_of(new) < whole_cards_of(old));
}

static int64_t cards_of(const struct node *node)
{
    return node ? resources_get(&node->allocatable, SYMBOL_GPU) : 0;
}

static enum hint on_node_changed(void *self, const struct pod_shape *waiting,
                                 const struct cluster_event *event)
{
    int64_t cards = cards_of(event->new_node);

    (void)self;
    return hint_if(cards > cards_of(event->old_node) &&
                   cards >= whole_cards_of(waiting) + (waiting->gpu_share_milli > 0));
}

const struct plugin gpu_share_plugin = {
    .name = "GpuShare",
    .create = create,
    .destroy = free,
    .pre_filter = pre_filter,
    .try_pod = try_pod,
    .filter = filter,
    .explain = explain,
    .reasons = reasons,
    .node_local = true,
    .events = {{KIND_POD, ACTION_DELETE}, {KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted},
              {KIND_POD, ACTION_POD_SCALE_DOWN, on_scale_down},
              {KIND_NODE, ACTION_ADD | ACTION_NODE_ALLOCATABLE, on_node_changed}},
};
