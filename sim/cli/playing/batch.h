/*
 * Plays runs on several threads, and stores them in the order of the plan, so that the database is
 * the same for any number of threads. The first failure, or a signal to stop, ends every run under
 * way; those that had finished are stored.
 */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_BATCH_H
#define SCHEDSIM_SIM_CLI_PLAYING_BATCH_H

#include "sim/cli/arguments.h"
#include "sim/cli/playing/play.h"
#include "sim/cli/playing/releases.h"

enum { MOST_THREADS = 1024 };

struct plan {
    VECTOR_OF(struct planned_run);
    struct scenario_list releases; /* the scenarios that `plan_policies` derived for its runs */
    struct arena names;            /* of its variants */
};

/* The cores that this process may use. */
int64_t available_cores(void);

/* Opens the database of --db for writing, unless it is one of the plan's inputs. */
struct database *batch_open_database(const struct arguments *arguments, const struct plan *plan,
                                     struct error *error);
/* Fills in the invocation's command and directory, and its id once a run is stored. */
bool batch_play(const struct arguments *arguments, const struct plan *plan, int64_t threads,
                struct database *database, struct invocation *invocation, struct error *error);

#endif
