/* One run: a scenario's sources, the cluster and the scheduler on one clock. */
#ifndef SCHEDSIM_SIM_RUN_SIMULATION_H
#define SCHEDSIM_SIM_RUN_SIMULATION_H

#include "core/api/record.h"
#include "sim/extensions/reads.h"
#include "sim/scenario/scenario.h"

/* Everything that it points to outlives the simulation. */
struct run_request {
    const struct scenario *scenario;
    enum requeue_policy requeue;
    uint64_t seed;
    bool audit;
    bool checks_invariants;  /* of the scheduler, after every step; a broken one fails the run */
    bool outlasts_until;     /* its driver decides when it ends; see `simulation_play` */
    uint64_t most_steps;     /* ends the run there; 0 for no limit */
    struct catalog *catalog; /* fresh; the caller's, since the recorder reads it too */
    struct notes *notes;
    const struct recorder *recorder;
    struct explanation *explanation;   /* an attempt to explain, or NULL */
    const struct read_observer *reads; /* of what loaded plugins ask for, or NULL */
    /* Called every few thousand steps, if not NULL. Returning false ends the run there. */
    bool (*keep_going)(void *context, int64_t now_ns);
    void *context;
};

/* Reads every section of the scenario, and runs nothing. */
struct simulation *simulation_create(const struct run_request *request, struct error *error);
/* Pulls every source that has an end, to find bad input, in place of running. */
bool simulation_validate(struct simulation *simulation, struct error *error);
/* Plays the scenario to its end, and emits the totals. */
bool simulation_run(struct simulation *simulation, struct error *error);
int64_t simulation_now_ns(const struct simulation *simulation);
/* The cluster as it is now; see sim/cluster/api/api_server.h. */
const struct api_server *simulation_api(const struct simulation *simulation);
struct scheduler *simulation_scheduler(const struct simulation *simulation);
void simulation_destroy(struct simulation *simulation);

/* In place of `simulation_run`, a caller may drive the run piece by piece. */

enum play_goal {
    UNTIL_THEN,    /* the limit, whatever happens */
    UNTIL_QUIET,   /* the input is over, and only periodic timers are left */
    UNTIL_SETTLED, /* and those have nothing left to bring about: where a run would end */
};

/* Loads the objects of time 0. */
bool simulation_start(struct simulation *simulation, struct error *error);
/* Plays what is due before `limit_ns`. Returns whether the goal was reached by then. */
bool simulation_play(struct simulation *simulation, enum play_goal goal, int64_t limit_ns,
                     struct error *error);
bool simulation_is_settled(const struct simulation *simulation);
/* Drops what the scenario has yet to bring. */
void simulation_end_input(struct simulation *simulation);
/*
 * Plays on to the last of these scenario events. Their paths start from the working directory, and
 * their errors are at `place`.
 */
bool simulation_play_events(struct simulation *simulation, const struct value *events,
                            const char *place, struct error *error);
struct world *simulation_world(struct simulation *simulation);

#endif
