/*
 * A node that a plan would launch: a set of options, which each pod narrows. It takes pods while
 * any option holds them all, so price does not steer packing. The snapshot has it as its cheapest
 * option, and there the scheduler's filters judge each pod.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_NODE_CLAIM_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_NODE_CLAIM_H

#include "sim/controllers/karpenter/probes.h"

struct node_claim {
    struct fleet *fleet;
    struct fleet_pool *pool;
    size_t number;
    symbol name; /* in the snapshot */
    struct option_list options;
    size_t pod_count;
    struct fleet_node *launched; /* for its user */

    int64_t cpu_milli;
    int64_t memory_bytes;
    VECTOR(struct scalar) scalars;
    int64_t most_cpu_milli; /* that any option has room for, like the next two */
    int64_t most_memory_bytes;
    int64_t most_pods;
    struct key_list settled_keys; /* on which all options agree */
    const struct launch_option *shown;
    const struct probe *refused; /* the last that it turned down for good */
};

/*
 * A claim for one pod, or NULL if the pool has nothing for it within what is left of its limits.
 * `number` tells it from the plan's others. Here and below, the caller then imagines the pod there.
 */
struct node_claim *node_claim_open(struct fleet *fleet, struct fleet_pool *pool, size_t number,
                                   const struct probe *probe);
bool node_claim_take(struct node_claim *claim, const struct probe *probe);
/* Takes it out of the snapshot. */
void node_claim_free(struct node_claim *claim);

#endif
