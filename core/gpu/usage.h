/* How a cluster's GPUs are used, and why the idle ones are so. */
#ifndef SCHEDSIM_CORE_GPU_USAGE_H
#define SCHEDSIM_CORE_GPU_USAGE_H

#include "core/api/record.h"
#include "core/gpu/workload.h"

/*
 * Emits the share of all GPUs that pods hold, and the idle rest as a typical GPU pod would find it:
 * on nodes that it does not take, in pieces too small, beside too little CPU or memory, or usable.
 * A run without GPUs, or without pods that ask for them, has none of these totals.
 */
void gpu_usage_record(struct cards *cards, struct gpu_workload *workload,
                      const struct recorder *recorder);

#endif
