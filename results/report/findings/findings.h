/*
 * What a reader of stored runs should know first. The terminal's summaries and every report open
 * with this one list. It is made from the database alone, so a summary builds no section.
 */
#ifndef SCHEDSIM_RESULTS_REPORT_FINDINGS_FINDINGS_H
#define SCHEDSIM_RESULTS_REPORT_FINDINGS_FINDINGS_H

#include "results/report/subject.h"

/* Adds them to the report's document. */
void add_findings(const struct subject *report);

#endif
