/*
 * The six placement policies of Weng et al., "Beware of Fragmentation" (ATC 2023). The paper says
 * what each prefers. Its scale, from 0 to 100, decides which nodes tie, and is that of the paper's
 * simulator.
 */
#ifndef SCHEDSIM_CORE_GPU_POLICIES_H
#define SCHEDSIM_CORE_GPU_POLICIES_H

#include "core/framework/config.h"
#include "core/gpu/workload.h"

/* What GPU_PLACEMENT_FGD works out about a node, whatever the pod. */
struct node_outlook {
    uint64_t choosing; /* see workload.h */
    int64_t use;       /* of its room, by its takers */
};

struct gpu_policy {
    enum gpu_placement placement;
    const struct gpu_workload *workload;
    struct cards *cards;
    /* Of any node: what makes CPUs and GPUs comparable. */
    int64_t most_cpu_milli;
    int64_t most_cards;
};

/* It holds until the node, its pods or the typical requests change. */
struct node_outlook gpu_policy_outlook(const struct gpu_policy *policy, node_slot slot);
/* For a node that the shape fits. Under GPU_PLACEMENT_RANDOM all nodes tie. */
int32_t gpu_policy_score(const struct gpu_policy *policy, node_slot slot,
                         struct node_outlook outlook, const struct pod_shape *shape);
/* As `choose` of `cards_choose`; NO_CARD for the fullest with room. `chance` is a random word. */
size_t gpu_policy_card(const struct gpu_policy *policy, node_slot slot, int64_t share_milli,
                       uint64_t chance);

#endif
