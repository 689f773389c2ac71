/* Queue depths and utilisation over time, as means over intervals that double as the run grows. */
#ifndef SCHEDSIM_RESULTS_RECORDING_SAMPLES_H
#define SCHEDSIM_RESULTS_RECORDING_SAMPLES_H

#include "results/recording/sink.h"

struct samples *samples_create(struct sink *sink);
/* `delta` pods, 1 or -1, begin to wait in a place. */
void samples_count_waiting(struct samples *samples, int64_t at_ns, enum place place, int delta);
/* Follows what nodes offer, and what the pods on them request. */
void samples_observe(struct samples *samples, int64_t at_ns, const struct cluster_event *change);
/* How many wait there now. */
double samples_waiting(const struct samples *samples, enum place place);
/* Adds the rows and totals, and frees the samples. */
void samples_finish(struct samples *samples, int64_t end_ns);

#endif
