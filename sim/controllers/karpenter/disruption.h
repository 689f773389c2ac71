/*
 * The disruption loop. Every 10 s it tries empty nodes, drift, several nodes together and single
 * nodes, and starts over after the first success. A consolidation is checked again after 15 s.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_DISRUPTION_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_DISRUPTION_H

#include "sim/controllers/karpenter/fleet.h"

struct disruption_loop *disruption_create(struct fleet *fleet);
void disruption_destroy(struct disruption_loop *loop);

/* Something has changed, so the next pass may find something. */
void disruption_wake(struct disruption_loop *loop);
/*
 * Whether one more node may be consolidated, expire or be interrupted. A run without `until` must
 * end, so there they stop once they have gone round for long, with no input and no lower cost.
 */
bool disruption_may_go_on(struct disruption_loop *loop);

#endif
