/* A stored run's metrics in the Prometheus text format, as kube-scheduler serves them. */
#ifndef SCHEDSIM_RESULTS_SUMMARY_EXPOSITION_H
#define SCHEDSIM_RESULTS_SUMMARY_EXPOSITION_H

#include "core/base/text.h"
#include "results/database/database.h"

/* A failure sticks to the database. */
void exposition_write(struct database *database, int64_t run_id, struct text *out);

#endif
