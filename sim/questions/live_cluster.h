/*
 * A cluster that has been loaded and has settled, and can be played on: what every question starts
 * from. To try something and come back, do it in a what-if of sim/run/fork.h.
 */
#ifndef SCHEDSIM_SIM_QUESTIONS_LIVE_CLUSTER_H
#define SCHEDSIM_SIM_QUESTIONS_LIVE_CLUSTER_H

#include "core/placement/placement.h"
#include "results/document/pictures.h"
#include "sim/cluster/api/api_server.h"
#include "sim/run/simulation.h"

struct live_options {
    bool replaces_unknown_owners; /* unless the scenario says otherwise */
    bool launches_no_nodes;
};

/* A pod that was preempted, as it was then. */
struct displacement {
    const struct pod *pod; /* retained */
    symbol namespace;
    struct owner workload; /* all zeros without one */
};

struct live_cluster {
    struct catalog catalog;
    struct notes notes;
    struct recorder recorder;
    struct simulation *simulation;
    struct world *world;
    struct placement placement; /* on the scheduler's view */
    struct arena arena;

    int64_t settled_ns; /* when it was opened */
    bool restless;      /* it was still changing when its time ran out */
    bool unsettled;     /* it had settled then, but did not when it was last played on */
    int64_t changed_ns; /* the last time that an object did */
    int64_t ready_pods;
    struct map
        odd_pods; /* entries by UID, of all pods but those that serve an owner or have ended */

    /* Since `live_cluster_begin_watch`. */
    VECTOR(struct step) ready_history;
    VECTOR(struct displacement) displaced;
    int64_t pods_bound;
    int64_t watched_from_ns;
    int64_t failures_left; /* set it to play no further than so many failed attempts on new pods */
    const struct pod *last_refused; /* that of the last of them, once there; retained */
};

/*
 * Plays the run's scenario until nothing changes any more, or to its `until`, and on to the next
 * whole second: events for that time play here exactly as they would in the scenario. Of `request`
 * it takes what shapes the run. The cluster must not move; free it also after an error.
 */
bool live_cluster_open(struct live_cluster *cluster, struct run_request request,
                       struct live_options options, struct error *error);
void live_cluster_free(struct live_cluster *cluster);

/* Starts the histories above, and each workload's fewest Ready pods, anew. */
void live_cluster_begin_watch(struct live_cluster *cluster);
bool live_cluster_settle(struct live_cluster *cluster, struct error *error);
/* Plays a list of scenario events, none of them in the past, and lets the cluster settle. */
bool live_cluster_play(struct live_cluster *cluster, const struct value *events,
                       struct error *error);
bool live_cluster_play_one(struct live_cluster *cluster, const struct value *event,
                           struct error *error);
/* The same, but it does not wait for the queue's flush. */
bool live_cluster_play_until_quiet(struct live_cluster *cluster, const struct value *event,
                                   struct error *error);
/* Builds the indexes that the scheduler makes on first use, so that not every what-if has to. */
void live_cluster_warm_up(struct live_cluster *cluster);
/* Deletes the nodes with their pods, at once. The cluster has yet to settle. */
void live_cluster_lose(struct live_cluster *cluster, const symbol *nodes, size_t count);

/* Frees the text, and returns a copy that lasts as long as the cluster. */
const char *live_cluster_keep(struct live_cluster *cluster, struct text *text);

/* An event for `later_s` seconds from now, with its verb set to `object`. */
const struct value *live_cluster_event(struct live_cluster *cluster, int64_t later_s,
                                       const char *verb, const struct value *object);
/* How an event names the object. */
const struct value *live_cluster_target(struct live_cluster *cluster, const void *object);
/* An event for now that merges `value` into the object at `path`, as in NAMES("spec", "taints"). */
const struct value *live_cluster_patch(struct live_cluster *cluster, const void *object,
                                       const char *const *path, const struct value *value);

static inline bool pod_is_pending(const struct pod *pod)
{
    return !pod_is_assigned(pod) && !pod_is_terminal(pod) && !pod_is_terminating(pod);
}

#endif
