/* What `run` and the commands like it share: their flags, and playing one run for each policy. */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_POLICIES_H
#define SCHEDSIM_SIM_CLI_PLAYING_POLICIES_H

#include "sim/cli/playing/batch.h"
#include "sim/scenario/operands.h"

/* Its libraries are loaded before any command that has it runs. */
#define PLUGIN_FLAG                                                                  \
    {                                                                                \
        "--plugin", "FILE", "load a plugin library, which runs as part of schedsim", \
            .repeats = true                                                          \
    }

/* --set, --seed, --release, --requeue and --plugin: what shapes a run. */
extern const struct flag scenario_flags[];
/* --db, --record, --audit and --jobs: how runs are played and stored. */
extern const struct flag recording_flags[];
#define FAIL_ON_MISSED_FLAG                                                       \
    {                                                                             \
        "--fail-on-missed", NULL, "audit, and exit with 1 if a wake-up is missed" \
    }
/* Of --record. */
choice_fn level_choice;

/*
 * Loads `paths` with the KEY=VALUE settings of `first` (which may be NULL), and then those that
 * --record and --set stand for.
 */
struct scenario *load_with_flags(const struct arguments *arguments, scenario_loader_fn *load,
                                 struct words paths, const struct words *first,
                                 struct error *error);
/* The same for a command whose operands are CLUSTER...; see `scenario_of_cluster`. */
struct scenario *load_cluster(const struct arguments *arguments, struct error *error);
/* Appends a run for each --release and each policy of --requeue, with --seed and --audit. */
bool plan_policies(const struct arguments *arguments, const struct scenario *scenario,
                   struct plan *plan, struct error *error);
void plan_free(struct plan *plan);
/* Plays those runs, stores them and prints the summary. */
bool play_policies(const struct arguments *arguments, const struct scenario *scenario,
                   struct error *error);

#endif
