/* The makers of findings. They ask findings.sql, and the table `waiters` exists while they do. */
#ifndef SCHEDSIM_RESULTS_REPORT_FINDINGS_FINDERS_H
#define SCHEDSIM_RESULTS_REPORT_FINDINGS_FINDERS_H

#include "results/report/subject.h"

/* workloads.c: down, left short, or held before they have pods. */
void find_harmed_workloads(const struct subject *subject);
void find_degraded_workload(const struct subject *subject);

/* drains.c */
void find_stuck_drains(const struct subject *subject);
void find_slowest_drain(const struct subject *subject);

/* costs.c */
void find_held_nodes(const struct subject *subject);
void find_costs(const struct subject *subject);

/* pods.c: never placed, or starved. */
void find_unplaced_pods(const struct subject *subject);
void find_starvation(const struct subject *subject);
/* Sentences on why the pod of a row of `waiters` has no node. */
const char *describe_waiter(const struct subject *subject, sqlite3_stmt *row);

/* quotas.c */
void find_queue_trouble(const struct subject *subject);
void find_longest_wait_for_quota(const struct subject *subject);

/* scheduler.c */
void find_preemption_faults(const struct subject *subject);
void find_missed_wakeups(const struct subject *subject);
void find_preemptions(const struct subject *subject);
void find_most_wasteful(const struct subject *subject);

/* packing.c: returns false unless the runs were packed, when waits and latencies say nothing. */
bool find_packing(const struct subject *subject);

/* ranking.c: which variant does best. None wins unless the seeds bear it out. */
void find_winners(const struct subject *subject);
/* regressions.c */
void find_variants_that_do_less(const struct subject *subject);
void find_worse_figures(const struct subject *subject);

#endif
