/* What Kueue leaves in the results: the tables `admissions` and `queue_samples`, and totals. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_HISTORY_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_HISTORY_H

#include "sim/controllers/kueue/state.h"

/* Before each change to the queue's usage, quota or count of waiting workloads. */
void history_advance(struct queue_state *queue);
void history_free(struct queue_history *history);
/* When a workload gives up its quota; with a NULL `outcome`, when the run ends before that. */
void history_add_admission(const struct queued *workload, const char *outcome);
void history_finish(struct kueue *kueue);

#endif
