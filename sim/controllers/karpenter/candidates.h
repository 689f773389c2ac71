/* What keeps a node from being disrupted, and what disrupting it would take. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_CANDIDATES_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_CANDIDATES_H

#include "sim/controllers/karpenter/fleet.h"

/*
 * Finds each node's movable pods, disruption cost and standing, and each pool's allowances. Those
 * that stand as STANDING_NEEDED may be consolidated. Returns when time alone may next change that.
 */
int64_t candidates_survey(struct fleet *fleet);

/* How many more of the pool's nodes may be disrupted now. */
int32_t pool_allowance(struct fleet *fleet, const struct fleet_pool *pool,
                       enum budget_reason reason);
/* When its consolidateAfter has passed. A node that is never consolidated has always settled. */
int64_t settled_ns(const struct fleet_node *node);
/* Whether a pod of a node that is leaving will ever be let go. */
bool pod_may_leave(struct fleet *fleet, const struct pod *pod);

/* After a survey. */

static inline bool node_is_empty(const struct fleet_node *node)
{
    return node->disruption_cost <= 1;
}

bool node_may_drift(const struct fleet_node *node);
/* The first pod that do-not-disrupt protects, or NULL. */
const struct pod *protected_pod_of(const struct fleet_node *node);
/* The first pod that budgets hold, or NULL. */
const struct pod *held_pod_of(const struct fleet_node *node);

#endif
