/*
 * Nodes for the pods that have failed to schedule, and for those of nodes that are leaving. The
 * plan stands in the snapshot, and keeps the nodes that it counts on from being disrupted. A pod
 * keeps its seat while it fits there, where Karpenter would plan for it anew in each batch.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_PROVISIONING_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_PROVISIONING_H

#include "sim/controllers/karpenter/fleet.h"

struct provisioning *provisioning_create(struct fleet *fleet);
void provisioning_destroy(struct provisioning *provisioning);

/* Call it before the snapshot hears of the change. Either version may be NULL. */
void provisioning_follow_pod(struct provisioning *provisioning, const struct pod *old,
                             const struct pod *new);
/* Opens a batch, or keeps it open. */
void provisioning_trigger(struct provisioning *provisioning);
/* Something has changed that may bear on the plan. */
void provisioning_reconsider(struct provisioning *provisioning);
/* When the open batch closes, or NEVER. */
int64_t provisioning_due_ns(const struct provisioning *provisioning);
/* Closes the batch now. */
void provisioning_run(struct provisioning *provisioning);
/* Adds to the plan a pod whose node has just begun to leave. */
void provisioning_seat(struct provisioning *provisioning, const struct pod *pod,
                       struct fleet_node *node);
/* The node that the plan has for the pod, or NULL. */
struct fleet_node *provisioning_seat_of(const struct provisioning *provisioning,
                                        const struct pod *pod);
/* Appends a clause on why a pending pod gets no node. False if that is not what became of it. */
bool provisioning_tell_refusal(struct provisioning *provisioning, const struct pod *pod,
                               struct text *text);
/* Notes the pods that are left without a node, and why. */
void provisioning_finish(struct provisioning *provisioning);

#endif
