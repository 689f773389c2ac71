/*
 * A variant can look quick by not doing the work: its drains end early because the evicted pods
 * never run again, or its latency is low because the hard pods are never placed.
 */
#ifndef SCHEDSIM_RESULTS_ANALYSIS_SHORTFALL_H
#define SCHEDSIM_RESULTS_ANALYSIS_SHORTFALL_H

#include "results/analysis/comparison.h"

/* Sets the `shortfall` of each variant. */
void find_shortfalls(struct comparison *comparison);

#endif
