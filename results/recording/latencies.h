/* How long the window's pods waited: in all, by priority, and beside a recorded cluster's. */
#ifndef SCHEDSIM_RESULTS_RECORDING_LATENCIES_H
#define SCHEDSIM_RESULTS_RECORDING_LATENCIES_H

#include "results/recording/sink.h"

enum wait_end {
    WAIT_BOUND,
    WAIT_UNFINISHED,
    WAIT_ABANDONED,
    WAIT_PREEMPTED, /* for its quota: it counts as a victim, and its time as waiting */
};

struct latencies *latencies_create(struct sink *sink);
/* Once for each pod that needed scheduling, in its latest version. */
void latencies_add(struct latencies *latencies, const struct pod *pod, int64_t wait_ns,
                   enum wait_end end);
/* Adds the rows and totals, and frees the latencies. */
void latencies_finish(struct latencies *latencies);

#endif
