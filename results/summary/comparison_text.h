/* A comparison for a terminal, and as JSON. */
#ifndef SCHEDSIM_RESULTS_SUMMARY_COMPARISON_TEXT_H
#define SCHEDSIM_RESULTS_SUMMARY_COMPARISON_TEXT_H

#include "results/analysis/comparison.h"

struct measure_list {
    VECTOR_OF(const struct measure *);
};

/* Those of the set that a table of figures up to this prominence shows. The caller frees it. */
struct measure_list measures_shown(const struct run_set *set, enum prominence least);

void comparison_write_text(const struct comparison *comparison, const struct measure_list *measures,
                           struct text *out);
/* One object; docs/experiments.md lists its keys. */
void comparison_write_json(const struct comparison *comparison, const struct measure_list *measures,
                           struct text *out);

#endif
