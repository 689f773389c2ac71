/*
 * Waits that the scheduler never sees: a workload whose pods the API server refuses, a suspended
 * Job, a job in a queue. Whoever makes a workload wait begins a hold, keeps it up to date and ends
 * it. Each hold becomes a row of the table `holds`, when it ends or when the run does.
 *
 * To ask what is held now, walk `holds_now`. To ask what admission would make of a pod that does
 * not exist yet, see `api_dry_run`.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_ADMISSION_HOLDS_H
#define SCHEDSIM_SIM_CLUSTER_ADMISSION_HOLDS_H

#include "core/api/pod.h"
#include "core/base/list.h"
#include "sim/cluster/admission/barrier.h"
#include "sim/cluster/world.h"

struct hold {
    struct list_link link;
    symbol namespace;
    const char *kind; /* of what waits: Deployment, Job, Pod and so on */
    char *name;
    int64_t since_ns;
    int64_t pods;      /* that it lacks now */
    int64_t most_pods; /* that it lacked at one time */
    int64_t refusals;  /* calls that the API server answered with 403 */
    struct barrier barrier;

    const void *refused;    /* the last pod or claim that was, as it was submitted; or NULL */
    VECTOR(uint64_t) gated; /* the UIDs of its pods, where they exist and a gate holds them */
    /* If set, it brings the hold up to date, for a holder who does not at each change. */
    void (*explain)(void *context);
    void *context;
};

enum hold_outcome {
    HOLD_ADMITTED,
    HOLD_WITHDRAWN, /* the pods are no longer wanted */
    HOLD_REFUSED,   /* for good: nothing submits the object again */
    HOLD_WAITING,   /* still, when the run ended */
};

struct holds *holds_create(struct world *world);
void holds_destroy(struct holds *holds);
/* Emits the totals, and the rows of those that have not ended. */
void holds_finish(struct holds *holds);

/* `kind` must last as long as the run. */
struct hold *hold_begin(struct holds *holds, symbol namespace, const char *kind, const char *name);
void hold_set_pods(struct hold *hold, int64_t pods);
/* Counts a refusal, and takes over the barrier. `object` is retained, and may be NULL. */
void hold_add_refusal(struct hold *hold, const void *object, struct barrier *barrier);
/* Frees the hold. */
void hold_end(struct holds *holds, struct hold *hold, enum hold_outcome outcome);
/* The whole hold of an object that was refused and has no controller to try again. */
void holds_add_refused(struct holds *holds, const struct object *object, struct barrier *barrier);

/* Brings its barrier up to date. */
void hold_review(const struct holds *holds, struct hold *hold);
/* Whether the API server would now take the object that it last refused. */
bool hold_would_lift(const struct holds *holds, const struct hold *hold);
/*
 * The holds of this moment, oldest first, with their barriers as they are now; see `hold_at`. The
 * first thousand objects that were refused for good are among them.
 */
struct list holds_now(struct holds *holds);

static inline const struct hold *hold_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct hold, link);
}

#endif
