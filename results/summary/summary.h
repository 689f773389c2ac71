/* What a command prints once its runs are stored. A failure sticks to the database. */
#ifndef SCHEDSIM_RESULTS_SUMMARY_SUMMARY_H
#define SCHEDSIM_RESULTS_SUMMARY_SUMMARY_H

#include "results/analysis/run_set.h"

/* The table of a set that is not empty, with its runs side by side, and then their notes. */
void summary_write(const struct run_set *set, struct database *database, struct text *out);
/* The notes of the runs, each once, and their preemption loops. */
void summary_write_notes(const struct run_set *set, struct database *database, struct text *out);
/* One note, without the line's end. `first_at` may be empty. */
void summary_write_note(const char *category, const char *text, int64_t count, const char *first_at,
                        struct text *out);
/* Appends `, measured from ... until ...` if the run has a window. */
void summary_write_window(const struct stored_run *run, struct text *out);

#endif
