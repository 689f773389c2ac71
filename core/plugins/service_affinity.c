/*
 * ServiceAffinity, as it was until 1.22: the pods of a Service go to nodes that agree on some
 * labels. The values come from the pod's node selector, or else from the node of its first peer.
 */
#include "core/cache/indexes/cohorts.h"
#include "core/cache/indexes/service_index.h"
#include "core/plugins/plugins.h"

static const char *const reasons[] = {"node(s) didn't match service affinity"};

struct service_affinity {
    const struct handle *handle;
    struct cohorts cohorts;
    struct service_index services;
    struct candidates candidates;

    /* For the pod in hand, if it follows its peers. The lowest slot with any counts as first. */
    bool follows_peers;
    node_slot first_slot;
    node_slot second_slot;
    int64_t peers_on_first;
    node_slot trial_slot;
    int64_t trial_peers; /* how many a trial has added there; may be negative */
};

static void track_pod(void *context, node_slot slot, const struct pod *pod, int delta)
{
    cohorts_count(&((struct service_affinity *)context)->cohorts, pod, slot, delta);
}

static void *create(const struct handle *handle)
{
    struct service_affinity *plugin = NEW(struct service_affinity);

    plugin->handle = handle;
    if (handle->args->service_labels.count)
        cache_subscribe(handle->cache, (struct cache_listener){plugin, .pod_changed = track_pod});
    return plugin;
}

static void destroy(void *self)
{
    struct service_affinity *plugin = self;

    cohorts_free(&plugin->cohorts);
    service_index_free(&plugin->services);
    vector_free(&plugin->candidates);
    free(plugin);
}

static bool is_peer(const struct pod_shape *shape, symbol namespace, struct labels labels)
{
    return namespace == shape->namespace && labels_include(labels, shape->labels);
}

static void count_peers(struct service_affinity *plugin, node_slot slot, int32_t count)
{
    if (!plugin->handle->cache->nodes.items[slot].node)
        return;
    if (slot < plugin->first_slot) {
        plugin->second_slot = plugin->first_slot;
        plugin->first_slot = slot;
        plugin->peers_on_first = 0;
    }
    if (slot == plugin->first_slot)
        plugin->peers_on_first += count;
    else
        plugin->second_slot = MIN(plugin->second_slot, slot);
}

static void find_peers(struct service_affinity *plugin, const struct pod_shape *shape)
{
    const struct tag_index *index = &plugin->cohorts.by_tag;
    struct selector selector =
        selector_with_labels(plugin->handle->catalog, (struct selector){0}, shape->labels);
    struct symbols home = {&shape->namespace, 1};

    tag_index_find_pods(index, tag_index_rarest_anchor(index, selector, home), &plugin->candidates);
    FOR_EACH (candidate, plugin->candidates) {
        const struct cohort *cohort = *candidate;
        struct tally_entry entry;

        if (!is_peer(shape, cohort->identity.namespace, cohort->identity.labels))
            continue;
        for (size_t position = 0; tally_next(&cohort->pods, &position, &entry);) {
            if (entry.index > plugin->second_slot)
                break;
            count_peers(plugin, entry.index, entry.count);
        }
    }
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct service_affinity *plugin = self;
    const struct handle *handle = plugin->handle;
    bool lacks_a_value = false;

    (void)result;
    if (!handle->args->service_labels.count)
        return STATUS_SKIP;
    FOR_EACH (key, handle->args->service_labels)
        lacks_a_value |= labels_get(pod->shape->node_selector, *key) == SYMBOL_ABSENT;
    plugin->follows_peers =
        lacks_a_value && service_index_selector(&plugin->services, handle->cache, pod->shape).count;
    plugin->first_slot = plugin->second_slot = NO_SLOT;
    plugin->trial_peers = 0;
    if (plugin->follows_peers)
        find_peers(plugin, pod->shape);
    return STATUS_SUCCESS;
}

static void try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    struct service_affinity *plugin = self;

    if (plugin->follows_peers &&
        is_peer(pod->shape, other->shape->namespace, other->shape->labels)) {
        plugin->trial_slot = slot;
        plugin->trial_peers += delta;
    }
}

/* The labels of the first peer's node; none if there is no peer. */
static struct labels leading_labels(const struct service_affinity *plugin)
{
    node_slot slot = plugin->first_slot;

    if (plugin->trial_peers > 0 && slot == NO_SLOT)
        slot = plugin->trial_slot;
    else if (plugin->trial_peers < 0 && slot == plugin->trial_slot &&
             plugin->peers_on_first + plugin->trial_peers == 0)
        slot = plugin->second_slot;
    return slot == NO_SLOT ? (struct labels){0}
                           : plugin->handle->cache->nodes.items[slot].node->labels;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct service_affinity *plugin = self;
    struct labels labels = plugin->handle->cache->nodes.items[slot].node->labels;

    FOR_EACH (key, plugin->handle->args->service_labels) {
        symbol wanted = labels_get(pod->shape->node_selector, *key);

        if (wanted == SYMBOL_ABSENT)
            wanted = labels_get(leading_labels(plugin), *key);
        if (wanted != SYMBOL_ABSENT && labels_get(labels, *key) != wanted)
            return REASON(0);
    }
    return 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

/* It was gone before there were hints, so each of these always queues. */
#define REGISTRATIONS                                                                           \
    {                                                                                           \
        {KIND_POD, ACTION_UPDATE | ACTION_DELETE}, {KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL}, \
            {KIND_SERVICE, ACTION_UPDATE | ACTION_DELETE},                                      \
    }

const struct plugin service_affinity_plugin = {
    .name = "ServiceAffinity",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .try_pod = try_pod,
    .filter = filter,
    .reasons = reasons,
    .events = REGISTRATIONS,
    .hints = REGISTRATIONS,
};
