/*
 * What holds up one node's drain, and for how long. A blocker's time runs while it holds at least
 * one pod, so two pods that one budget holds for the same minute count as one minute.
 */
#ifndef SCHEDSIM_SIM_DRAIN_BLOCKERS_H
#define SCHEDSIM_SIM_DRAIN_BLOCKERS_H

#include "core/api/object.h"

enum blocker_kind {
    BLOCKER_BUDGET,          /* named after the budget */
    BLOCKER_SEVERAL_BUDGETS, /* named after the pod, like the next */
    BLOCKER_DO_NOT_DISRUPT,
};

/* Runs while anything holds it. */
struct stopwatch {
    int64_t holders;
    int64_t since_ns;
    int64_t total_ns; /* up to `since_ns` */
};

struct blocker {
    enum blocker_kind kind;
    const struct object *object; /* retained */
    int64_t refusals;
    struct stopwatch time;
};

/* A zeroed set is empty. */
struct blockers {
    VECTOR_OF(struct blocker *); /* in order of first hold */
    struct stopwatch time;       /* while any of them holds a pod */
};

struct blocker *blockers_hold(struct blockers *blockers, enum blocker_kind kind, const void *object,
                              int64_t now_ns);
/* Undoes one hold. Accepts NULL. */
void blockers_release(struct blockers *blockers, struct blocker *blocker, int64_t now_ns);
/* Undoes every hold of this kind. */
void blockers_release_kind(struct blockers *blockers, enum blocker_kind kind, int64_t now_ns);
/* Brings every total up to now, for the last time. The holders stay, to be named. */
void blockers_stop(struct blockers *blockers, int64_t now_ns);
void blockers_free(struct blockers *blockers);

#endif
