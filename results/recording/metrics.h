/* kube-scheduler's metrics, under its own names, labels and buckets. A zeroed set is empty. */
#ifndef SCHEDSIM_RESULTS_RECORDING_METRICS_H
#define SCHEDSIM_RESULTS_RECORDING_METRICS_H

#include "results/recording/sink.h"
#include "results/text/json_writer.h"

/* The comments name the labels. */
enum metric {
    METRIC_PENDING_PODS,     /* queue */
    METRIC_INCOMING_PODS,    /* event, queue */
    METRIC_ATTEMPTS,         /* profile, result */
    METRIC_ATTEMPT_DURATION, /* profile, result */
    METRIC_ALGORITHM_DURATION,
    METRIC_PERMIT_DURATION, /* result */
    METRIC_POD_DURATION,    /* attempts */
    METRIC_POD_ATTEMPTS,
    METRIC_PREEMPTION_ATTEMPTS,
    METRIC_PREEMPTION_VICTIMS,
};

/* A sentence on the family with this name. */
const char *metric_help(const char *family);

struct metrics {
    VECTOR(struct series *) series; /* in order of first use */
    struct map by_labels;
};

/*
 * Adds to a counter or gauge, or observes a value in a histogram. Labels are told apart by their
 * addresses: pass constants or texts of the catalog, and NULL where the metric has no such label.
 */
void metrics_add(struct metrics *metrics, enum metric metric, const char *first_label,
                 const char *second_label, double value);
/* Adds the rows, and frees the metrics. */
void metrics_finish(struct metrics *metrics, struct sink *sink);

static inline double seconds_of(int64_t duration_ns)
{
    return (double)duration_ns / (double)SECOND_NS;
}

#endif
