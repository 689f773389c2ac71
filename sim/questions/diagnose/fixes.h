/*
 * Fixes are guessed from what stands in a group's way, and then tried: a guess only has to be
 * likely, since none is shown with more than it achieved in a what-if.
 */
#ifndef SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_FIXES_H
#define SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_FIXES_H

#include "core/placement/snapshot.h"
#include "sim/questions/diagnose/diagnosis.h"
#include "sim/values/building.h"

/* trial.c: fills in the fixes of the first MOST_GROUPS_FIXED groups. */
bool try_fixes(struct live_cluster *cluster, struct diagnosis *diagnosis, struct error *error);

/* Each of these appends its guesses to the group's `fixes`. */

/* pod_fixes.c: changes to the pod, to its rollout, or to a node that keeps it off. */
void guess_edits(struct live_cluster *cluster, struct pending_group *group);
void guess_priorities(struct live_cluster *cluster, struct pending_group *group);
/* node_fixes.c. The snapshot is left as it was. */
void guess_new_nodes(struct live_cluster *cluster, struct snapshot *snapshot,
                     struct pending_group *group);
void guess_pool_limits(struct live_cluster *cluster, struct pending_group *group);
/* hold_fixes.c: for pods that admission keeps from being, or gated. */
void guess_for_hold(struct live_cluster *cluster, struct pending_group *group,
                    const struct hold *hold);

/* node_fixes.c: whether it tells that a node is starting, leaving or in trouble. */
bool taint_tells_of_state(const struct catalog *catalog, const struct taint *taint);

/* Takes the text of `change`, and leaves out a fix that is there already. */
void add_guess(struct live_cluster *cluster, struct pending_group *group, struct text *change,
               struct item_list *events);

#endif
