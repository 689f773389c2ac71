/* Copies the runs of several databases into one. */
#ifndef SCHEDSIM_RESULTS_STORE_MERGE_H
#define SCHEDSIM_RESULTS_STORE_MERGE_H

#include "results/database/database.h"

struct merge_counts {
    int64_t copied;
    int64_t known; /* runs that the target had already */
};

/*
 * In one transaction. The shards of an experiment become one invocation, with its runs numbered in
 * the order of its plan, as if one process had played them. Merging again changes nothing.
 */
bool merge_databases(struct database *target, const char *const *paths, size_t path_count,
                     struct merge_counts *counts, struct error *error);

#endif
