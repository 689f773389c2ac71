/* The parts of the cluster. They start, and hear of each change, in this order. */
#include "sim/cluster/world.h"

extern const struct world_part kubelets_part;
extern const struct world_part node_pools_part;
extern const struct world_part drains_part;
extern const struct world_part group_collector_part;

const struct world_part *const world_parts[] = {
    &kubelets_part, &node_pools_part, &drains_part, &group_collector_part, NULL,
};
