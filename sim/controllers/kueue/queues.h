/*
 * The ClusterQueues and who waits in them, by priority and then by age.
 *
 * Workloads that ask for the same stand in one line. Under BestEffortFIFO a line whose first does
 * not fit is parked whole, until quota is freed or a queue changes anywhere in its cohort's tree.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_QUEUES_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_QUEUES_H

#include "sim/controllers/kueue/state.h"

/* Reads the queues and cohorts anew from the API server. */
void queues_rebuild(struct kueue *kueue);
void queues_free(struct kueue *kueue);
/* The queue of this name, made if there is none: a dump's admission may name any. */
struct queue_state *cluster_queue_named(struct kueue *kueue, symbol name);

const struct resource_flavor *flavor_named(const struct kueue *kueue, symbol name);
/* The ClusterQueue that takes the workload now. If NULL, `barrier` says why, unless it is NULL. */
struct queue_state *cluster_queue_for(const struct queued *workload, struct barrier *barrier);
/* Whether its queue, or its LocalQueue, has the stopPolicy HoldAndDrain. */
bool cluster_queue_drains(const struct queued *workload);

void cluster_queue_push(struct queue_state *queue, struct queued *workload);
void cluster_queue_remove(struct queued *workload);
/* The workload to try next, or NULL. */
struct queued *cluster_queue_head(const struct queue_state *queue);
/* Parks the workload's line. */
void cluster_queue_park(struct queued *workload);

/* Has a cycle look at the heads in the queue's tree. */
void cluster_queue_wake(struct queue_state *queue);
/* The same, and a second later at all that is parked there. */
void cluster_queue_retry(struct queue_state *queue);
/* Has the marked workloads reconciled, and the cycles run, after a controller's latency. */
void kueue_wake(struct kueue *kueue);

#endif
