/* The work of the scheduling queue: attempts, requeues, moves, skips and missed wake-ups. */
#ifndef SCHEDSIM_RESULTS_RECORDING_QUEUEING_H
#define SCHEDSIM_RESULTS_RECORDING_QUEUEING_H

#include "results/recording/metrics.h"

struct queueing *queueing_create(struct sink *sink, struct metrics *metrics);
/* `number` is the attempt's among those of its pod. */
void queueing_attempt(struct queueing *queueing, int64_t at_ns,
                      const struct attempt_record *attempt, int64_t number);
void queueing_requeue(struct queueing *queueing, const struct requeue_record *requeue);
void queueing_move(struct queueing *queueing, int64_t at_ns, const struct move_record *move);
void queueing_skip(struct queueing *queueing, int64_t at_ns, const struct skip_record *skip);
void queueing_miss(struct queueing *queueing, int64_t at_ns,
                   const struct missed_wakeup_record *miss);
/* Adds the rows and totals, and frees it all. */
void queueing_finish(struct queueing *queueing);

/* The queue that kube-scheduler's metrics name for a place; NULL for one outside the queue. */
const char *queue_label(enum place place);

#endif
