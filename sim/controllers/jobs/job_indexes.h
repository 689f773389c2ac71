/* The completion indexes of an Indexed Job: which is to run next, and how often each has failed. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_JOBS_JOB_INDEXES_H
#define SCHEDSIM_SIM_CONTROLLERS_JOBS_JOB_INDEXES_H

#include "core/base/clock.h"
#include "core/base/map.h"
#include "core/base/vector.h"

struct index_range {
    int32_t first;
    int32_t last;
};

struct index_set {
    VECTOR_OF(struct index_range);
};

/* Adds those of a text such as `1,3-5`, up to the first thing that is not of that form. */
void index_set_read(struct index_set *set, const char *text);
bool index_set_contains(const struct index_set *set, int32_t index);
int64_t index_set_size(const struct index_set *set);
/* How many indexes are in both. */
int64_t index_sets_overlap(const struct index_set *a, const struct index_set *b);

struct lost_index {
    int32_t index;
    int64_t resume_ns;
};

/* A zeroed one starts at index 0. */
struct job_indexes {
    int32_t next;                   /* every lower one has had a pod */
    struct index_set used;          /* higher ones that have had a pod before the run */
    VECTOR(struct lost_index) lost; /* those that need another */
    bool in_order;                  /* `lost` is, and `used`: the lowest last */
    struct map failures;            /* by index */
};

/* Returns how many the index has had, with these. */
int64_t job_indexes_add_failures(struct job_indexes *indexes, int32_t index, int64_t count);
void job_indexes_give_back(struct job_indexes *indexes, int32_t index, int64_t resume_ns);
/*
 * Takes the lowest index below `completions` that may have a pod now. Without one it is negative,
 * and `*resume_ns` is when there will be one, or NEVER.
 */
int32_t job_indexes_take(struct job_indexes *indexes, int32_t completions, int64_t now_ns,
                         int64_t *resume_ns);
void job_indexes_free(struct job_indexes *indexes);

#endif
