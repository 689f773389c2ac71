/* What a command prints once its runs are stored. A failure sticks to the database. */
#ifndef SCHEDSIM_RESULTS_SUMMARY_SUMMARY_H
#define SCHEDSIM_RESULTS_SUMMARY_SUMMARY_H

#include "results/analysis/comparison.h"

/* For a set that is not empty: its findings, its runs' figures side by side, and their notes. */
void summary_write(const struct run_set *set, struct database *database, struct text *out);
/* Worst first. Caveats are left to the notes and warnings. */
void summary_write_findings(const struct comparison *comparison, struct database *database,
                            struct text *out);
/* The notes of the runs, each once. */
void summary_write_notes(const struct run_set *set, struct database *database, struct text *out);
/* One note, without the line's end. `first_at` may be empty. */
void summary_write_note(const char *category, const char *text, int64_t count, const char *first_at,
                        struct text *out);

#endif
