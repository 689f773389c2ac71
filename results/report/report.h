/* The efficiency report on stored runs. formats.h writes it out. */
#ifndef SCHEDSIM_RESULTS_REPORT_REPORT_H
#define SCHEDSIM_RESULTS_REPORT_REPORT_H

#include "results/analysis/comparison.h"
#include "results/document/document.h"

/* Fills an empty document, which the caller frees. A failure sticks to the database. */
void report_build(const struct comparison *comparison, struct database *database,
                  struct document *document);

#endif
