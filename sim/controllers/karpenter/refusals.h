/* Why no pool launches a node for a pod. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_REFUSALS_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_REFUSALS_H

#include "sim/controllers/karpenter/fleet.h"

/* The first pool that would have a node for the pod, were it not for its limits; or NULL. */
const struct fleet_pool *pool_at_limit_for(struct fleet *fleet, const struct pod *pod);
/* Appends a clause, for a pod that no limit holds back. */
void tell_why_no_pool_suits(const struct fleet *fleet, const struct pod *pod, struct text *text);

#endif
