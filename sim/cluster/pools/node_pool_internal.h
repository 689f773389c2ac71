/*
 * What the node pool files share. node_pool.c reads the pools and boots nodes; scale_up.c
 * decides which pending pods get one.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_POOLS_NODE_POOL_INTERNAL_H
#define SCHEDSIM_SIM_CLUSTER_POOLS_NODE_POOL_INTERNAL_H

#include "sim/cluster/planning.h"
#include "sim/cluster/pools/node_pool.h"

/* A set of pools is a word. */
enum { MOST_NODE_POOLS = 64 };

/* See sim/controllers/autoscaling/pool_shrinking.c. */
struct pool_scale_down {
    bool is_on;
    double threshold;
    int64_t unneeded_ns;
    int64_t delay_after_add_ns;
    int64_t min_nodes;
};

struct node_pool {
    symbol name;
    struct origin origin;
    const struct node *template;
    struct selector selector; /* of the nodes that it has from the start */
    int64_t max_nodes;
    int64_t boot_ns;
    struct pool_scale_down scale_down;

    int64_t nodes; /* booting ones included */
    int64_t peak_nodes;
    int64_t launched;
    int64_t replacements;
    int64_t last_number; /* in a node's name */
    double node_hours;   /* up to `counted_ns` */
    int64_t counted_ns;
};

struct node_pools {
    struct world *world;
    symbol pool_label; /* on launched nodes */
    VECTOR(struct node_pool) pools;
    struct list boots;
    int64_t last_launch_ns; /* or NEVER */
    struct scale_up *scale_up;
};

static inline bool node_pool_is_full(const struct node_pool *pool)
{
    return pool->nodes >= pool->max_nodes;
}

/* NULL for a node of no pool, and for no node. */
struct node_pool *node_pool_of(struct node_pools *pools, const struct node *node);
/* Boots a copy of `model` under a new name, which it returns. The pool must not be full. */
symbol node_pool_launch(struct node_pools *pools, struct node_pool *pool, const struct node *model);

struct scale_up *scale_up_create(struct node_pools *pools);
void scale_up_destroy(struct scale_up *scale_up);
/* A pool that was full is no longer. */
void scale_up_reconsider(struct scale_up *scale_up);
/* Adds a warning about the pods that still wait, and that no pool can take. */
void scale_up_finish(struct scale_up *scale_up);

#endif
