/* NodePorts: no two pods on a node may claim the same host port. */
#include "core/api/describe.h"
#include "core/plugins/host_ports.h"
#include "core/plugins/plugins.h"

static const char *const reasons[] = {"node(s) didn't have free ports for the requested pod ports"};

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    (void)self, (void)result;
    return pod->shape->host_ports.count ? STATUS_SUCCESS : STATUS_SKIP;
}

static inline verdict judge(void *nodes, const struct pod *pod, node_slot slot)
{
    return host_ports_are_free((const struct node_info *)nodes + slot, pod->shape) ? 0 : REASON(0);
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    const struct handle *handle = self;

    filter_each(batch, judge, handle->cache->nodes.items, pod);
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct handle *handle = self;
    const struct node_info *info = &handle->cache->nodes.items[slot];

    (void)reason;
    refusal->obstacle = OBSTACLE_HOST_PORT;
    for (size_t i = 0; refusal->words && i < info->pods.count; i++) {
        FOR_EACH (taken, info->pods.items[i]->shape->host_ports) {
            if (!host_port_blocks(taken, pod->shape))
                continue;
            text_printf(refusal->words, "%s has host port %d/%s held by ", info->node->meta.name,
                        taken->port, symbol_text(handle->catalog, taken->protocol));
            describe_object(refusal->words, handle->catalog, info->pods.items[i]);
            return;
        }
    }
}

static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    (void)self;
    if (!pod_holds_a_node(event->old_pod))
        return HINT_SKIP;
    FOR_EACH (freed, event->old_pod->shape->host_ports) {
        if (host_port_blocks(freed, waiting))
            return HINT_QUEUE;
    }
    return HINT_SKIP;
}

const struct plugin node_ports_plugin = {
    .name = "NodePorts",
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .reasons = reasons,
    .node_local = true,
    .events = {{KIND_POD, ACTION_DELETE}, {KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted}, {KIND_NODE, ACTION_ADD}},
};
