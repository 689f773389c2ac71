/* Victims, what they lost, and whether it served the preemptor. */
#ifndef SCHEDSIM_RESULTS_RECORDING_PREEMPTIONS_H
#define SCHEDSIM_RESULTS_RECORDING_PREEMPTIONS_H

#include "results/recording/metrics.h"

struct preemptions *preemptions_create(struct sink *sink, struct metrics *metrics);
/* `attempts` is the number of the preemptor's attempts that have ended. */
void preemptions_add(struct preemptions *preemptions, int64_t at_ns,
                     const struct preemption_record *record, int64_t attempts);
/*
 * The pod waits no longer: it is bound or gone, or the run has ended. It may never have preempted.
 */
void preemptions_settle(struct preemptions *preemptions, int64_t at_ns, const struct pod *pod);
/* Adds the rows and totals, and frees the preemptions. Every preemptor must be settled. */
void preemptions_finish(struct preemptions *preemptions);

#endif
