/*
 * Node pools that grow: the scenario's `nodePools`. A pool launches nodes for pods that the
 * scheduler has failed to place, and a replacement for a node that is about to be drained.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_POOLS_NODE_POOL_H
#define SCHEDSIM_SIM_CLUSTER_POOLS_NODE_POOL_H

#include "sim/cluster/world.h"

struct replacement {
    const char *pool; /* the old node's, or NULL */
    symbol node;      /* SYMBOL_EMPTY if there is no pool, or it is full */
    int64_t ready_ns; /* a timer set for this time fires after the node takes pods */
};

/* Launches a node of the pool that `old` is in, in the same zone. `pools` may be NULL. */
struct replacement node_pools_replace(struct node_pools *pools, const struct node *old);

#endif
