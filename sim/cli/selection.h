/* Which stored runs a command reads: those that its flags name, or else the latest invocation. */
#ifndef SCHEDSIM_SIM_CLI_SELECTION_H
#define SCHEDSIM_SIM_CLI_SELECTION_H

#include "results/analysis/run_set.h"
#include "sim/cli/arguments.h"

/* --runs, --invocation and --baseline. */
extern const struct flag selection_flags[];

/* --run, for a command that reads one run. */
extern const struct flag one_run_flags[];

/* Opens the database that the first operand names, or the default one. */
struct database *open_stored_results(const struct arguments *arguments, struct error *error);
/* Fails rather than leave `set` empty. The caller frees the set either way. */
bool select_runs(const struct arguments *arguments, struct database *database, struct run_set *set,
                 struct error *error);
/* The run that --run names, or else the latest. */
bool select_one_run(const struct arguments *arguments, struct database *database, int64_t *run_id,
                    struct error *error);

#endif
