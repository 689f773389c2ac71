/*
 * The cluster around the scheduler: what its parts (kubelets, controllers, drains) share, and how
 * a part joins a run. Parts know nothing of each other; they meet in the API server.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_WORLD_H
#define SCHEDSIM_SIM_CLUSTER_WORLD_H

#include "core/api/record.h"
#include "sim/cluster/model.h"
#include "sim/manifests/source.h"

struct world {
    struct catalog *catalog;
    struct clock *clock;
    struct api_server *api;
    struct scheduler *scheduler; /* from `start` on, for its placement service alone */
    const struct recorder *recorder;
    struct notes *notes;
    struct decoder *decoder;
    const struct value *scenario;  /* its root, where each part finds its own section */
    struct node_pools *node_pools; /* or NULL; drains ask them for replacements */
    struct families *families;     /* or NULL; see sim/controllers/workloads.h */
    struct drains *drains;         /* see sim/drain/status.h */
    struct ledger *ledger;         /* see sim/cluster/costs/ledger.h */
    struct fleet *fleet;           /* see sim/controllers/karpenter/karpenter.h */
    struct label lost_domain;      /* no node can be launched with this label; or all zeros */
    struct model model;
    uint64_t seed;
    int64_t until_ns;    /* or NEVER */
    struct error *error; /* filling it fails the run after the current step */
    int64_t work_done;   /* rises when work ends for good, which shows that the run is no loop */
    bool notes_ahead; /* of all that might come to matter, since what follows time 0 goes unseen */
    bool stopped;     /* setting it ends the run after the current step; add a note on why */
};

/* One part of the cluster, listed in parts.c. Only `create` and `destroy` are required. */
struct world_part {
    /* Reads its settings and subscribes. Returns its state; NULL if it is off, or on an error. */
    void *(*create)(struct world *world, struct error *error);
    /* Timers that are still set need not be cancelled: the clock has stopped. */
    void (*destroy)(void *state);
    /* The objects of time 0 are loaded, and nothing else has happened yet. It may write. */
    void (*start)(void *state);
    /* Sees every operation of the input before it is carried out. */
    void (*foresee)(void *state, const struct operation *operation);
    /* The types of operation that `operate` carries out, as a mask of 1 << type. */
    unsigned operations;
    bool (*operate)(void *state, const struct operation *operation, struct error *error);
    /*
     * Asked when only background timers remain, in a run without an end. While it answers false,
     * they go on firing.
     */
    bool (*is_settled)(void *state);
    /* Emits its rows and totals, when the run ends. */
    void (*finish)(void *state);
};

/* Ends with NULL. */
extern const struct world_part *const world_parts[];

static inline int64_t world_now_ns(const struct world *world)
{
    return world->clock->now_ns;
}

static inline const char *world_text(const struct world *world, symbol name)
{
    return symbol_text(world->catalog, name);
}

/* The Unix time of time 0. */
int64_t world_epoch_ns(const struct world *world);

void world_emit_row(const struct world *world, const char *table, const struct cell *cells,
                    size_t count);
void world_emit_total(const struct world *world, const char *name, double value);

/* Counts a warning that the operation's target does not exist, unless it may be gone. */
void world_note_missing_target(const struct world *world, const struct operation *operation);

#endif
