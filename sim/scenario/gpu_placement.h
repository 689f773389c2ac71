/* The key `scheduler.gpuPlacement`. */
#ifndef SCHEDSIM_SIM_SCENARIO_GPU_PLACEMENT_H
#define SCHEDSIM_SIM_SCENARIO_GPU_PLACEMENT_H

#include "core/framework/config.h"
#include "sim/values/value.h"

/* With a policy, every profile scores every node by it, in place of the default scores. */
bool scenario_read_gpu_placement(struct catalog *catalog, const struct value *value,
                                 struct scheduler_config *config, struct error *error);

#endif
