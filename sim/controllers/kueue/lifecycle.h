/* A workload's way through the states of enum queued_state. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_LIFECYCLE_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_LIFECYCLE_H

#include "sim/controllers/kueue/flavors.h"

/* Brings a marked workload and its objects into line. It may free the workload. */
void workload_reconcile(struct queued *workload);
/* After its pod sets are read: its Workload's priority, or its class's, overrides its pods'. */
void workload_take_priority(struct queued *workload);
/* Gives a waiting workload its quota, and starts it. */
void workload_admit(struct queued *workload, const struct assignment *assignment);
/* Counts it as admitted since `at_ns`. Its pod sets have their flavours. */
void workload_take_quota(struct queued *workload, struct queue_state *queue, int64_t at_ns);
/* Returns false if the victim is evicted already. */
bool workload_preempt(struct queued *victim, struct queued *preemptor);
/* Emits the rows of its victims. `pod` is its first, or NULL if it never has one. */
void workload_record_victims(struct queued *workload, const struct pod *pod);
/* Begins a hold, or brings its cause up to date, if the workload has to wait. */
void workload_review_hold(struct queued *workload);
void workload_on_timer(void *context);

#endif
