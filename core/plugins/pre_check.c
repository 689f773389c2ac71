#include "core/plugins/pre_check.h"

#include "core/plugins/host_ports.h"
#include "core/plugins/resources/resource_fit.h"

bool pre_check_passes(struct cache *cache, node_slot slot, const struct pod_shape *shape)
{
    const struct node_info *info = &cache->nodes.items[slot];
    struct demand demand;

    demand_init(&demand, cache, &shape->requests, NULL);
    return !demand_verdict(&demand, slot) &&
           node_is_selected_by(cache->catalog, info->node, shape) &&
           host_ports_are_free(info, shape) &&
           !taints_untolerated(info->node->taints, EFFECT_NO_SCHEDULE, shape->tolerations);
}
