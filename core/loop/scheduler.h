/*
 * The scheduler, as the world sees it: a state machine that is told of changes to objects, sets
 * timers on the clock, makes API calls through a client and reports to a recorder.
 */
#ifndef SCHEDSIM_CORE_LOOP_SCHEDULER_H
#define SCHEDSIM_CORE_LOOP_SCHEDULER_H

#include "core/api/record.h"
#include "core/base/notes.h"
#include "core/placement/placement.h"

/* Each outlives the scheduler. */
struct scheduler_host {
    struct catalog *catalog;
    struct clock *clock;
    const struct api_client *client;
    const struct recorder *recorder;
    struct notes *notes;
    struct explanation *explanation; /* an attempt to explain, or NULL */
};

/* `config` outlives the scheduler. Fails if it names a plugin that does not exist. */
struct scheduler *scheduler_create(const struct scheduler_config *config,
                                   const struct scheduler_host *host, struct error *error);
void scheduler_destroy(struct scheduler *scheduler);

/* What plugins get, without the arguments of any profile. */
struct handle scheduler_handle(struct scheduler *scheduler);
/* For questions about the cluster as the scheduler sees it. The caller frees it. */
struct placement scheduler_placement(struct scheduler *scheduler);

/*
 * A watch event arrives, of any kind: `old` is NULL for a creation and `new` for a removal. The
 * scheduler retains what it keeps. It makes no API call before its next timer fires.
 */
void scheduler_observe(struct scheduler *scheduler, const void *old, const void *new);

/*
 * Whether every ungated waiter has failed since the cluster last changed. The pool's flush is a
 * background timer: a run without an end goes on until no foreground timer is set and this holds.
 */
bool scheduler_is_settled(const struct scheduler *scheduler);
/*
 * Whether the flush wakes pods faster than they can be tried, so that the loop's timer is set for
 * good: it has not paused for an hour, and has had ample attempts since the cluster last changed.
 */
bool scheduler_is_swamped(const struct scheduler *scheduler);

/* What is wrong with the scheduler's state, or NULL. It walks all of it. */
const char *scheduler_broken_invariant(struct scheduler *scheduler);

/* Emits the totals, and what is still open. Call it once, when the run ends. */
void scheduler_finish(struct scheduler *scheduler);

#endif
