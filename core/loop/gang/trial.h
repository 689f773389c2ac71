/*
 * Placing a gang's members on a tentative cache. Attempts, probes and the group evaluator share it.
 */
#ifndef SCHEDSIM_CORE_LOOP_GANG_TRIAL_H
#define SCHEDSIM_CORE_LOOP_GANG_TRIAL_H

#include "core/loop/decision.h"

struct gang_trial {
    struct scheduler *scheduler;
    struct decision *members;
    size_t count;
    size_t needed;
    symbol *nominations; /* by member, as they were: siblings must not count against each other */
};

/* Opens the undo log. */
void gang_trial_begin(struct gang_trial *trial, struct scheduler *scheduler,
                      struct decision *members, size_t count);
/* Undoes everything. */
void gang_trial_end(struct gang_trial *trial);

/*
 * Places members in turn, each with a result and a node, until too few are left. With
 * `each_preempts`, one that fits nowhere runs PostFilter and takes its victims' room. Returns how
 * many hold a node.
 */
size_t gang_trial_place(struct gang_trial *trial, bool each_preempts);
/* Places one member that holds no node. Returns whether it now does. */
bool gang_trial_place_one(struct gang_trial *trial, struct decision *member);
/* The node that a member holds in the trial, or SYMBOL_EMPTY. */
symbol gang_trial_node_of(const struct gang_trial *trial, const struct decision *member);

#endif
