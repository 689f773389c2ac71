/* Chooses one node, and the victims on it, for a pod that fits nowhere. It acts on nothing. */
#ifndef SCHEDSIM_CORE_PREEMPTION_POD_EVALUATOR_H
#define SCHEDSIM_CORE_PREEMPTION_POD_EVALUATOR_H

#include "core/preemption/dry_run.h"

struct pod_evaluator {
    struct dry_runner runner;
    struct random offsets;
    struct slot_list resolvable;
};

/*
 * For a diagnosed attempt. If preemption helps, sets its nomination and plan and returns true;
 * otherwise extends its message.
 */
bool pod_evaluator_choose(struct pod_evaluator *evaluator, struct attempt *attempt);
/* Whether `pod_evaluator_choose` would succeed on the nodes searched. It draws no random number. */
bool pod_evaluator_probe(struct pod_evaluator *evaluator, struct attempt *attempt);
void pod_evaluator_free(struct pod_evaluator *evaluator);

#endif
