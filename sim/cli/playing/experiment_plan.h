/* An experiment made ready to play: a checked scenario for each variant, and every run. */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_EXPERIMENT_PLAN_H
#define SCHEDSIM_SIM_CLI_PLAYING_EXPERIMENT_PLAN_H

#include "sim/cli/playing/batch.h"
#include "sim/scenario/experiment.h"

enum { MOST_SHARDS = 100000 };

/* --seeds, --set and --plugin. */
extern const struct flag experiment_flags[];

struct experiment_plan {
    struct experiment experiment;
    struct scenario *base;
    VECTOR(struct scenario *) scenarios; /* of the variants; they share the base's files */
    struct plan runs;                    /* seed by seed, so that more seeds only add runs */
    struct text digest; /* the same wherever the same runs are planned, for any count of seeds */
};

/* Takes --seeds, --set, --record and --audit. The caller frees the plan, also after an error. */
bool experiment_plan_load(struct experiment_plan *plan, const struct arguments *arguments,
                          const char *path, struct error *error);
/* Calls `check_run` on each variant. `notes`, unless NULL, gets those of the first. */
bool experiment_plan_check(const struct experiment_plan *plan, bool pulls_sources,
                           struct notes *notes, struct error *error);
void experiment_plan_free(struct experiment_plan *plan);

#endif
