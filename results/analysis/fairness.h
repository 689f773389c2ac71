/* What sets each variant apart from the baseline, other than its figures. */
#ifndef SCHEDSIM_RESULTS_ANALYSIS_FAIRNESS_H
#define SCHEDSIM_RESULTS_ANALYSIS_FAIRNESS_H

#include "results/analysis/comparison.h"

/* Fills in the warnings, and each variant's changes and new misses. */
void examine_fairness(struct comparison *comparison, struct database *database);

#endif
