/* The preCheck of releases without hints: a node's event reaches only the pods that pass it. */
#ifndef SCHEDSIM_CORE_PLUGINS_PRE_CHECK_H
#define SCHEDSIM_CORE_PLUGINS_PRE_CHECK_H

#include "core/cache/cache.h"

/*
 * Whether the shape fits the node as it is now: resources, node selector and required affinity,
 * host ports and NoSchedule taints. The slot's node must exist.
 */
bool pre_check_passes(struct cache *cache, node_slot slot, const struct pod_shape *shape);

#endif
