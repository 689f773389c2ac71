#include "results/analysis/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

struct estimate estimate_mean(const double *values, size_t count)
{
    struct estimate estimate = {count, count ? gsl_stats_mean(values, 1, count) : NAN, NAN, NAN};

    if (count < 2)
        return estimate;

    double standard_error = gsl_stats_sd_m(values, 1, count, estimate.mean) / sqrt((double)count);
    double margin = gsl_cdf_tdist_Qinv((1 - CONFIDENCE) / 2, (double)(count - 1)) * standard_error;

    estimate.low = estimate.mean - margin;
    estimate.high = estimate.mean + margin;
    return estimate;
}
