/*
 * Kueue's scheduler. A cycle takes one head from each ClusterQueue of a cohort's tree, assigns
 * flavours and victims to each against the same state, and then admits or preempts in turn.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_CYCLE_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_CYCLE_H

#include "sim/controllers/kueue/state.h"

/* Runs cycles in each tree that is awake, until they change nothing more. They take no time. */
void cycles_run(struct kueue *kueue);

#endif
