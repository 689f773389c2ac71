/* Limits on how much worse than the baseline a variant may be, for a CI job. */
#ifndef SCHEDSIM_RESULTS_ANALYSIS_THRESHOLD_H
#define SCHEDSIM_RESULTS_ANALYSIS_THRESHOLD_H

#include "results/analysis/comparison.h"

struct threshold {
    const struct measure *measure;
    double limit; /* in the figure's unit, or a share of the baseline */
    bool relative;
};

/*
 * Whether the variant is worse by more than the limit, and that is not within the noise. For a
 * figure with no better direction any change counts; so does lacking a value that the baseline has.
 * If so, it appends a sentence that says by how much.
 */
bool threshold_is_exceeded(const struct threshold *threshold, const struct comparison *comparison,
                           const struct variant *variant, struct text *sentence);

#endif
