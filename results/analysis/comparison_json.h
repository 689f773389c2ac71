/* A comparison for programs. */
#ifndef SCHEDSIM_RESULTS_ANALYSIS_COMPARISON_JSON_H
#define SCHEDSIM_RESULTS_ANALYSIS_COMPARISON_JSON_H

#include "results/analysis/comparison.h"

/* One object; docs/experiments.md lists its keys. */
void comparison_write_json(const struct comparison *comparison, const struct measure_list *measures,
                           struct text *out);

#endif
