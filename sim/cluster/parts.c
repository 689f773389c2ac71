/* The parts of the cluster. They start, and hear of each change, in this order. */
#include "sim/cluster/world.h"

extern const struct world_part kubelets_part;
extern const struct world_part kueue_part;
extern const struct world_part workloads_part;
extern const struct world_part cron_jobs_part;
extern const struct world_part autoscalers_part;
extern const struct world_part resubmission_part;
extern const struct world_part disruption_part;
extern const struct world_part node_lifecycle_part;
extern const struct world_part taint_eviction_part;
extern const struct world_part garbage_part;
extern const struct world_part volume_controller_part;
extern const struct world_part claim_controller_part;
extern const struct world_part device_usage_part;
extern const struct world_part device_taint_eviction_part;
extern const struct world_part node_pools_part;
extern const struct world_part drains_part;
extern const struct world_part ledger_part;
extern const struct world_part pool_shrinking_part;
extern const struct world_part karpenter_part;
extern const struct world_part disturbance_part;
extern const struct world_part group_collector_part;

const struct world_part *const world_parts[] = {
    &kubelets_part,
    &kueue_part,
    &workloads_part,
    &cron_jobs_part,
    &autoscalers_part,
    &resubmission_part,
    &disruption_part,
    &node_lifecycle_part,
    &taint_eviction_part,
    &garbage_part,
    &volume_controller_part,
    &claim_controller_part,
    &device_usage_part,
    &device_taint_eviction_part,
    &node_pools_part,
    &drains_part,
    &ledger_part,
    &pool_shrinking_part,
    &karpenter_part,
    &disturbance_part,
    &group_collector_part,
    NULL,
};
