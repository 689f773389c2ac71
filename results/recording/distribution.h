/*
 * Durations and their percentiles, in bounded memory. A zeroed distribution is empty.
 *
 * Percentiles are exact, by nearest rank, up to MOST_EXACT_VALUES. Beyond that they come from a
 * histogram whose buckets are under 1% wide and are the same for every distribution.
 */
#ifndef SCHEDSIM_RESULTS_RECORDING_DISTRIBUTION_H
#define SCHEDSIM_RESULTS_RECORDING_DISTRIBUTION_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/map.h"
#include "core/base/vector.h"

enum { MOST_EXACT_VALUES = 1 << 17 };

struct bucket {
    int64_t low_ns;  /* inclusive */
    int64_t high_ns; /* exclusive */
    int64_t count;
};

struct bucket_list {
    VECTOR_OF(struct bucket);
};

struct distribution {
    int64_t count;
    int64_t max_ns;
    double sum_ns;
    VECTOR(int64_t) values; /* until there are too many */
    bool sorted;
    struct bucket_list histogram; /* from then on: every bucket up to the highest in use */
};

void distribution_add(struct distribution *distribution, int64_t value_ns);
/* Both give NAN for an empty distribution. `percent` is from 1 to 100. */
double distribution_mean(const struct distribution *distribution);
double distribution_percentile(struct distribution *distribution, int percent);
/* The buckets that are not empty, in rising order. The caller frees the list. */
struct bucket_list distribution_buckets(struct distribution *distribution);
void distribution_free(struct distribution *distribution);

#endif
