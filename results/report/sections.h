/* The parts of a report, in its order. Each appends its sections to the subject's document. */
#ifndef SCHEDSIM_RESULTS_REPORT_SECTIONS_H
#define SCHEDSIM_RESULTS_REPORT_SECTIONS_H

#include "results/report/subject.h"

/* overview.c */
void add_overview_section(const struct subject *subject);
void add_intervals_section(const struct subject *subject);
/* latency.c */
void add_latency_section(const struct subject *subject);
/* over_time.c */
void add_over_time_section(const struct subject *subject);
/* gpus.c */
void add_gpu_section(const struct subject *subject);
/* quotas.c */
void add_quota_section(const struct subject *subject);
/* cost.c. The tables alone go to the section that was begun last. */
bool has_costs(const struct subject *subject);
void add_cost_section(const struct subject *subject);
void add_cost_tables(const struct subject *subject, size_t most_rows);
/* details.c */
void add_queue_sections(const struct subject *subject);
void add_devices_section(const struct subject *subject);
void add_disruption_sections(const struct subject *subject);
void add_provenance_sections(const struct subject *subject);

#endif
