/* Follows each pod from its creation to its end: where it waits, for how long, and its fate. */
#ifndef SCHEDSIM_RESULTS_RECORDING_LIVES_H
#define SCHEDSIM_RESULTS_RECORDING_LIVES_H

#include "results/recording/preemptions.h"
#include "results/recording/samples.h"

/* It keeps the other three informed; they outlive it. */
struct lives *lives_create(struct sink *sink, struct samples *samples, struct metrics *metrics,
                           struct preemptions *preemptions);
void lives_observe(struct lives *lives, int64_t at_ns, const struct cluster_event *change);
void lives_move(struct lives *lives, int64_t at_ns, const struct move_record *move);
/* Returns the attempt's number among those of its pod; a negative one if the pod is long gone. */
int64_t lives_count_attempt(struct lives *lives, int64_t at_ns,
                            const struct attempt_record *attempt);
void lives_preempt(struct lives *lives, int64_t at_ns, const struct preemption_record *preemption);
/* Adds the rows of the pods that remain and the totals, and frees the lives. */
void lives_finish(struct lives *lives, int64_t end_ns);

#endif
