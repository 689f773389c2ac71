/* How the workloads of a live simulation are doing. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_WORKLOADS_H
#define SCHEDSIM_SIM_CONTROLLERS_WORKLOADS_H

#include "core/api/workload.h"
#include "sim/cluster/api/api_server.h"

/*
 * A Deployment stands for its ReplicaSets. An owner that the input lacks is a workload too, and
 * wants the pods that it had at time 0.
 */
struct workload_status {
    symbol namespace;
    struct owner name;             /* its own kind and name */
    const struct workload *object; /* NULL if the input lacks it */
    int32_t desired;               /* of a Job, the pods that it wants to run now */
    int32_t active;                /* pods that are neither terminal nor terminating */
    int32_t ready;
    int32_t fewest_ready; /* since `workloads_begin_watch`, or since it came */
};

struct workload_statuses {
    VECTOR_OF(struct workload_status);
};

/* Appends each, in order of first mention. There are none with `model.controllers: false`. */
void workloads_list(const struct world *world, struct workload_statuses *statuses);
/* False if the pod belongs to no workload. */
bool workload_of_pod(const struct pod_entry *entry, struct workload_status *status);
/* Makes each `fewest_ready` the pods that are Ready now. */
void workloads_begin_watch(const struct world *world);

#endif
