/* A comparison for a terminal. */
#ifndef SCHEDSIM_RESULTS_SUMMARY_COMPARISON_TEXT_H
#define SCHEDSIM_RESULTS_SUMMARY_COMPARISON_TEXT_H

#include "results/analysis/comparison.h"

/* Its findings, the tables of `measures`, and the notes. A failure sticks to the database. */
void comparison_write_text(const struct comparison *comparison, struct database *database,
                           const struct measure_list *measures, struct text *out);

#endif
