/* How the drains of a live simulation are doing. reasons.h says why one has not ended. */
#ifndef SCHEDSIM_SIM_DRAIN_STATUS_H
#define SCHEDSIM_SIM_DRAIN_STATUS_H

#include "sim/drain/drain.h"

/*
 * One for each node of each `drain` event so far, in order; NULL past the last. Its `outcome` is
 * DRAIN_OPEN until it ends, and its `blockers` with `time.holders` above 0 are what holds it now.
 */
const struct drain *drains_at(const struct world *world, size_t index);
/* Whether it is open, and would stay so unless something else changed. */
bool drain_is_blocked(const struct drain *drain);
/* Fails an open drain, as when its user interrupts it. The node stays cordoned. */
void drain_give_up(const struct world *world, size_t index);

#endif
