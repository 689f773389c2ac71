/* A run in a database, set up to be played again exactly as it was. */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_STORED_RUN_H
#define SCHEDSIM_SIM_CLI_PLAYING_STORED_RUN_H

#include "sim/cli/playing/play.h"

bool file_is_a_database(const char *path);

/*
 * Takes the latest run if `run_id` is 0. Moves to the directory that the run was made in, and
 * refuses inputs that have changed since. The caller frees the scenario, which `plan` points to.
 */
struct scenario *stored_run_load(const char *database_path, int64_t run_id,
                                 struct planned_run *plan, struct error *error);

#endif
