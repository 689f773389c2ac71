/* What planning on the cluster takes: a snapshot of it, and nodes that do not exist yet. */
#ifndef SCHEDSIM_SIM_CLUSTER_PLANNING_H
#define SCHEDSIM_SIM_CLUSTER_PLANNING_H

#include "core/placement/snapshot.h"
#include "sim/cluster/api/api_server.h"

/* The API server's state as it is now. The caller destroys it. */
struct snapshot *world_snapshot(const struct world *world);
/* A copy of `model` called PREFIX-new-N, for the first free N above `*number`, which it sets. */
struct node *world_next_node(const struct world *world, const struct node *model,
                             const char *prefix, int64_t *number);

#endif
