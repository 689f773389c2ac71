/* The part of a run's closing summary that is about drains. A failure sticks to the database. */
#ifndef SCHEDSIM_RESULTS_SUMMARY_DRAIN_SUMMARY_H
#define SCHEDSIM_RESULTS_SUMMARY_DRAIN_SUMMARY_H

#include "results/analysis/run_set.h"

/* Appends the slowest drains and the least available workloads of each run. */
void drain_summary_write(const struct run_set *set, struct database *database, struct text *out);

#endif
