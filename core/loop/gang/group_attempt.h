/*
 * A gang's attempt in one cycle: its waiting pods are placed one by one on a tentative cache, and
 * either enough of them get a node or none does. Popping any member brings the others along, so
 * the gang acts as one entry of the queue.
 */
#ifndef SCHEDSIM_CORE_LOOP_GANG_GROUP_ATTEMPT_H
#define SCHEDSIM_CORE_LOOP_GANG_GROUP_ATTEMPT_H

#include "core/gang/gangs.h"
#include "core/loop/decision.h"

struct entry_list {
    VECTOR_OF(struct queue_entry *);
};

bool group_needs_one_cycle(const struct scheduler *scheduler, const struct pod *pod);
/* The members that can be tried together with `first`, itself included, in order of arrival. */
void group_list_waiters(const struct scheduler *scheduler, const struct queue_entry *first,
                        struct entry_list *members);
/* Completes the decisions, which are begun. */
void group_decide(struct scheduler *scheduler, struct decision *decisions, size_t count);
/* Whether the pod's gang could get all the nodes that it lacks. */
bool group_probe(struct scheduler *scheduler, const struct queue_entry *entry, bool may_preempt);

/* Lets the members in once the last one needed has arrived. `gang` may be NULL. */
void group_open_gates(struct scheduler *scheduler, const struct gang *gang);
/* Warns of pods that still wait for their PodGroup or their siblings to exist. */
void group_note_incomplete_gangs(const struct scheduler *scheduler);

#endif
