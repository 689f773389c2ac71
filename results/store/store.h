/* Adds finished runs to a database, whole or not at all. */
#ifndef SCHEDSIM_RESULTS_STORE_STORE_H
#define SCHEDSIM_RESULTS_STORE_STORE_H

#include "core/base/notes.h"
#include "results/recording/recording.h"

/* The fields of these two are the columns of `invocations` and `runs`. */
struct invocation {
    int64_t id; /* 0 until it has a row */
    const char *command;
    const char *directory;
    const char *experiment;
    const char *plan_digest;
    const char *baseline;
    int64_t planned_runs;
};

struct finished_run {
    int64_t position;
    const char *scenario;
    const char *variant;
    const char *requeue;
    uint64_t seed;
    int64_t sim_ns;
    int64_t wall_ns;
    struct recording_options options;
    const char *scenario_path;
    const char *overrides;
    const char *settings;
    const char *version;
    struct staging *rows; /* of every other table */
};

void stage_input(struct staging *rows, const char *path, const char *digest);
void stage_notes(struct staging *rows, const struct notes *notes);

/* The invocation of the experiment with this plan, or 0. */
int64_t store_find_plan(struct database *database, const char *plan_digest);
/* Brings the baseline and the count of runs up to date, if the plan is stored already. */
void store_refresh_plan(struct database *database, const struct invocation *invocation);
/* The run at this position of an invocation, or 0. */
int64_t store_find_run(struct database *database, int64_t invocation_id, int64_t position);
/*
 * Stores all of the runs or none, and with the first ones their invocation. A run that another
 * process has stored meanwhile, at the same position of the same plan, is left out.
 */
bool store_runs(struct database *database, struct invocation *invocation,
                const struct finished_run *runs, size_t count, struct error *error);

#endif
