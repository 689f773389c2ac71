/* Stored runs with their totals, read for showing or comparing. A zeroed set is empty. */
#ifndef SCHEDSIM_RESULTS_ANALYSIS_RUN_SET_H
#define SCHEDSIM_RESULTS_ANALYSIS_RUN_SET_H

#include "results/database/database.h"
#include "results/text/figures.h"

struct stored_run {
    int64_t id;
    int64_t invocation_id;
    uint64_t seed;
    int64_t wall_ns;
    int64_t window_from_ns;
    int64_t window_until_ns; /* or NEVER */
    const char *scenario;
    const char *variant;
    const char *requeue;
    const char *version;
    uint64_t inputs_hash;   /* of the contents of its files */
    uint64_t settings_hash; /* overrides included */
    bool lists_misses;      /* audited, at a level that keeps each missed wake-up */
    VECTOR(double) values;  /* see `run_value` */
};

/* A figure that at least one run of the set has. */
struct measure {
    struct figure figure;
    size_t index;
    bool all_zero;
};

struct run_set {
    VECTOR(struct stored_run) runs;
    VECTOR(struct measure) measures; /* in the order of their lines */
    struct map ids;                  /* of the runs, to anything but NULL */
    struct arena arena;
};

/* The invocation of the run stored last; 0 if there are no runs. */
int64_t latest_invocation(struct database *database);

/* Both append the runs that the set lacks, and return whether the database has any such. */
bool run_set_add_invocation(struct run_set *set, struct database *database, int64_t invocation_id);
bool run_set_add_run(struct run_set *set, struct database *database, int64_t run_id);
void run_set_free(struct run_set *set);

/* Appends the runs' numbers as a JSON list, for `json_each` in a query. */
void run_set_write_ids(const struct run_set *set, struct text *json);

/* NULL if no run has a total of this name. `sim_ns` and the counts of workloads pass for totals. */
const struct measure *run_set_measure(const struct run_set *set, const char *name);
/* NAN if this run has no value. */
double run_value(const struct stored_run *run, const struct measure *measure);
/* Whether a table that shows figures up to this prominence has a line for the measure. */
bool measure_is_shown(const struct measure *measure, enum prominence least);

struct measure_list {
    VECTOR_OF(const struct measure *);
};

/* Those of the set that a table of figures up to this prominence shows. The caller frees it. */
struct measure_list measures_shown(const struct run_set *set, enum prominence least);

/* Appends `, measured from ... until ...` if the run has a window. */
void run_write_window(const struct stored_run *run, struct text *out);

#endif
