/* NodeName: a pod that names a node may go nowhere else. */
#include "core/plugins/plugins.h"

static const char *const reasons[] = {"node(s) didn't match the requested node name"};

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    (void)self, (void)result;
    return pod_is_assigned(pod) ? STATUS_SUCCESS : STATUS_SKIP;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct handle *handle = self;

    return handle->cache->nodes.items[slot].name == pod->node ? 0
                                                              : REASON(0) | VERDICT_UNRESOLVABLE;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

const struct plugin node_name_plugin = {
    .name = "NodeName",
    .pre_filter = pre_filter,
    .filter = filter,
    .reasons = reasons,
    .events = {{KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_NODE, ACTION_ADD}},
};
