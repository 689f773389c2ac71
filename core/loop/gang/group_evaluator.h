/*
 * Workload-aware preemption: chooses victims for a whole gang, across the cluster. A victim unit is
 * one pod, or all the placed pods of a group that is disrupted as a whole. It acts on nothing.
 */
#ifndef SCHEDSIM_CORE_LOOP_GANG_GROUP_EVALUATOR_H
#define SCHEDSIM_CORE_LOOP_GANG_GROUP_EVALUATOR_H

#include "core/loop/gang/trial.h"

#define NO_VICTIMS_FOR_GROUP "No preemption victims found for incoming preemptor."
#define GROUP_WOULD_NOT_FIT "the group would not fit even with its victims gone."

/*
 * Leaves the members on their nodes in the trial and every victim in the first member's plan, and
 * returns NULL; or returns why nobody is to be preempted.
 */
const char *group_evaluator_choose(struct gang_trial *trial);

#endif
