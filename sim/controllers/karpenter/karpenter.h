/* What others may ask of Karpenter. fleet.h tells how it works. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_KARPENTER_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_KARPENTER_H

#include "sim/cluster/world.h"

/* Appends a clause on why it launches no node for a pending pod. False if it has no say. */
bool karpenter_tell_refusal(const struct world *world, const struct pod *pod, struct text *text);
/* The NodePool that would have a node for a pending pod, were it not for its limits; or NULL. */
const struct object *karpenter_pool_at_limit(const struct world *world, const struct pod *pod);
/* Whether there is a NodePool that may launch nodes. */
bool karpenter_is_at_work(const struct world *world);
/* How many nodes it has launched so far. */
int64_t karpenter_launches(const struct world *world);

#endif
