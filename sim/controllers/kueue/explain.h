/* Why a workload waits, in the names and amounts of the user's own queues. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_EXPLAIN_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_EXPLAIN_H

#include "sim/controllers/kueue/state.h"

/* For a workload without quota. */
void workload_explain(const struct queued *workload, struct barrier *barrier);
/* Appends `Job team-a/train`. */
void workload_write_name(const struct queued *workload, struct text *text);

#endif
