/* A pod: a shape, and the little that tells it apart from others of that shape. */
#ifndef SCHEDSIM_CORE_API_POD_H
#define SCHEDSIM_CORE_API_POD_H

#include "core/api/shape.h"
#include "core/base/clock.h"

enum pod_phase { POD_PENDING, POD_RUNNING, POD_SUCCEEDED, POD_FAILED };

/* The reason of the DisruptionTarget condition. */
enum disruption {
    DISRUPTION_NONE,
    DISRUPTION_PREEMPTED,
    DISRUPTION_EVICTED,
    DISRUPTION_TAINT,
    DISRUPTION_NODE_GONE,
};

struct pod {
    struct object meta;
    const struct pod_shape *shape; /* a counted reference */
    const struct value *spec; /* its template's, or as admission left it; NULL for the manifest's */
    symbol node;              /* spec.nodeName, or SYMBOL_EMPTY */
    symbol nominated_node;    /* status.nominatedNodeName, or SYMBOL_EMPTY */
    enum pod_phase phase;
    enum disruption disruption;
    int64_t start_ns;             /* status.startTime: negative before the run, NEVER if unset */
    int64_t deletion_ns;          /* deletionTimestamp, or NEVER */
    int64_t duration_ns;          /* it succeeds this long after it starts, or NEVER */
    uint64_t annotations;         /* a digest, to notice changes without keeping the text */
    uint64_t failure;             /* a digest of the PodScheduled=False condition; 0 without one */
    int64_t real_wait_ns;         /* creation to binding in the recorded cluster, or NEVER */
    int64_t shutdown_ns;          /* how long it took to exit there once told to, or 0 */
    const struct value *template; /* that it was made from, for loaded plugins; or NULL */
    /* status.resourceClaimStatuses, up to an empty key; or NULL. It and its values are transient.
     */
    const struct label *generated_claims;
    symbol real_node; /* where the recorded cluster placed it, or SYMBOL_EMPTY */
    bool ready;
};

DEFINE_DOWNCASTS(pod, kind == KIND_POD)

void pod_count_references(const void *object, int change);

struct pod_list {
    VECTOR_OF(const struct pod *);
};

/* A pending pod. It takes over the caller's reference to `shape`. */
struct pod *pod_new(const char *name, const struct pod_shape *shape);
/* Gives a pod that is still being edited the shape equal to `draft`. */
void pod_reshape(struct catalog *catalog, struct pod *pod, const struct pod_shape *draft);

/* Gives a pod that is still being edited the status of a new one. */
void pod_reset_status(struct pod *pod);

/* A new, unplaced pod that is to do the same work from the start. */
struct pod *pod_successor(const struct pod *pod, const char *name, const struct value *spec);

/* SYMBOL_ABSENT until it is generated; SYMBOL_EMPTY if the pod turned out to need none. */
symbol pod_claim_name(const struct pod *pod, const struct pod_claim *entry);
/* Both are for a pod that is still being edited. */
void pod_note_generated_claim(struct pod *pod, symbol entry, const char *claim);
void pod_forget_generated_claims(struct pod *pod);

static inline bool pod_is_assigned(const struct pod *pod)
{
    return pod->node != SYMBOL_EMPTY;
}

static inline bool pod_holds_a_node(const struct pod *pod)
{
    return pod_is_assigned(pod) || pod->nominated_node != SYMBOL_EMPTY;
}

/* Either version may be NULL. */
static inline bool pod_became_disrupted(const struct pod *before, const struct pod *after)
{
    return before && after && before->disruption == DISRUPTION_NONE &&
           after->disruption != DISRUPTION_NONE;
}

static inline bool pod_is_terminating(const struct pod *pod)
{
    return pod->deletion_ns != NEVER;
}

static inline bool pod_is_terminal(const struct pod *pod)
{
    return pod->phase == POD_SUCCEEDED || pod->phase == POD_FAILED;
}

#endif
