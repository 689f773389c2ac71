/*
 * What the files of sim/drain share.
 *
 * A `drain` event makes a rollout, which gives each of its nodes a turn: cordon, wait for a
 * replacement, let the tool (kubectl or Karpenter) empty the node, then keep, uncordon or delete
 * it.
 *
 * Nothing here polls. A tool's periodic look at a node is a timer set for the first tick after a
 * change, and retries fall asleep once nothing has changed for long (retry.h). So a drain that
 * cannot end has no timer, and lets the run end.
 */
#ifndef SCHEDSIM_SIM_DRAIN_DRAIN_H
#define SCHEDSIM_SIM_DRAIN_DRAIN_H

#include "sim/cluster/api/api_server.h"
#include "sim/cluster/pools/node_pool.h"
#include "sim/drain/blockers.h"
#include "sim/drain/retry.h"
#include "sim/drain/settings.h"

enum drain_outcome {
    DRAIN_OPEN,
    DRAIN_DONE,
    DRAIN_FAILED,
    DRAIN_NODE_GONE,
    DRAIN_SUPERSEDED, /* by a later drain of the node */
};

/* The statuses of the Eviction API, in the order of their columns. */
enum { CALLS_201, CALLS_403, CALLS_404, CALLS_409, CALLS_429, CALLS_500, CALL_STATUSES };

struct drain_counts {
    int64_t sent; /* calls of either verb */
    int64_t calls[CALL_STATUSES];
    int64_t deletes;             /* pods given a plain one, which no budget can refuse */
    int64_t wrong_pod_evictions; /* of a later pod with the name of the one meant */
    int64_t worker_wait_ns;      /* summed over attempts, like the next */
    int64_t client_wait_ns;
};

/* One node's drain. It lasts to the end of the run, so calls in flight may outlive its turn. */
struct drain {
    struct drains *drains;
    struct rollout *rollout;
    const struct drain_settings *settings;
    int64_t id; /* from 1 */
    symbol node;
    symbol replacement; /* or SYMBOL_EMPTY */

    int64_t requested_ns;
    int64_t start_ns;    /* its turn came; NEVER until then, like the next two */
    int64_t evicting_ns; /* the tool began */
    int64_t end_ns;
    enum drain_outcome outcome;
    struct text failure; /* why, for DRAIN_FAILED */
    struct drain_counts counts;
    struct blockers blockers;

    struct timer step; /* to the tool's start, and later to the sequel */
    void *work;        /* the tool's state for this node; NULL until it begins */
};

/* kubectl or Karpenter. */
struct tool {
    /* Keeps new pods off the node, by editing a copy of it. Returns whether it had to. */
    bool (*cordon)(const struct drains *drains, struct node *node);
    /* Sets `drain->work`. Then, or later, it calls `drain_end`. */
    void (*begin)(struct drain *drain);
    /* A pod on the node has changed. As a subscriber, it must not write. */
    void (*pod_changed)(struct drain *drain, const struct change *change);
    /* The drain has ended, perhaps from outside: cancel what need not go on. */
    void (*stop)(struct drain *drain);
    /* Frees `work`, once the clock has stopped. */
    void (*destroy)(void *work);
};

extern const struct tool kubectl_tool;
extern const struct tool karpenter_tool;

/* Whoever manages some of the nodes, and so has a say in drains by Karpenter. */
struct node_keeper {
    void *context;
    /* Whether an event's drain may have its turn now. If it says no, it calls `drains_resume`
     * later. */
    bool (*grants_turn)(void *context, symbol node);
    /* Launches what the node's pods need. `pool` is NULL if the node is not one of its own. */
    struct replacement (*replace)(void *context, symbol node);
};

/* The part's state. */
struct drains {
    struct world *world;
    struct drain_names names;
    VECTOR(struct rollout *) rollouts;
    VECTOR(struct drain *) all;
    struct map by_node;          /* the drains whose turn it is */
    struct map refusing_budgets; /* a set, by UID, of those that ever refused a call */
    struct retries retries;
    VECTOR(struct karpenter *) karpenters;
    struct node_keeper keeper;     /* all zeros without one */
    VECTOR(struct rollout *) held; /* by the keeper */
};

static inline int64_t drain_now_ns(const struct drain *drain)
{
    return world_now_ns(drain->drains->world);
}

/* Drains the nodes, as an event with these settings would. Eviction waits for `replacement`. */
void drains_start(struct drains *drains, const struct drain_settings *settings,
                  struct symbols nodes, struct replacement replacement);
/* Lets the drains that the keeper has held back ask again. */
void drains_resume(struct drains *drains);
void drain_end(struct drain *drain, enum drain_outcome outcome);

/* karpenter_queue.c */
void karpenter_destroy(struct karpenter *karpenter);
/* results.c: emits the rows, totals and notes of every drain. */
void drains_report(struct drains *drains);

#endif
