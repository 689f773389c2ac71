/* Means of a few independent values, such as one for each seed, with Student's t intervals. */
#ifndef SCHEDSIM_RESULTS_ANALYSIS_STATISTICS_H
#define SCHEDSIM_RESULTS_ANALYSIS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

#define CONFIDENCE 0.95

struct estimate {
    size_t count;
    double mean; /* NAN without values */
    double low;  /* the confidence interval of the mean; NAN with fewer than two values */
    double high;
};

struct estimate estimate_mean(const double *values, size_t count);

/* Whether there is an interval, and `value` lies in it. */
static inline bool estimate_covers(const struct estimate *estimate, double value)
{
    return estimate->low <= value && value <= estimate->high;
}

#endif
