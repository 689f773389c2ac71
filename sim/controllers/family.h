/*
 * A family is one owner with its pods, kept up to date change by change, so that a controller never
 * lists the cluster. It exists while it has a workload, pods or ReplicaSets: the owner that pods
 * name may be absent, or of a kind that is not modelled.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_FAMILY_H
#define SCHEDSIM_SIM_CONTROLLERS_FAMILY_H

#include "core/api/workload.h"
#include "core/base/random.h"
#include "sim/cluster/api/api_server.h"
#include "sim/controllers/availability.h"
#include "sim/controllers/client.h"
#include "sim/controllers/scale_down.h"

#define WORKLOAD_KINDS                                                     \
    (KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_REPLICA_SET) |              \
     KIND_BIT(KIND_REPLICATION_CONTROLLER) | KIND_BIT(KIND_STATEFUL_SET) | \
     KIND_BIT(KIND_DAEMON_SET) | KIND_BIT(KIND_JOB))

struct family;

/* What one kind of workload does. Only `sync` may write to the API server, and is required. */
struct controller {
    size_t state_size; /* of `family->state`, which starts zeroed */
    int64_t batch_ns;  /* how long a change to a pod waits for a sync, if longer than the model's */
    int64_t first_retry_ns; /* after a refusal; 0 for the usual, like the next */
    int64_t longest_retry_ns;
    void (*sync)(struct family *family);
    /* `old` is NULL when the pod joins, `new` when it leaves, and both are one when it matures. */
    void (*on_pod)(struct family *family, struct pod_entry *entry, const struct pod *old,
                   const struct pod *new);
    void (*free_state)(void *state);
    /* How many more pods it would run if nothing held it; by default, desired less active. */
    int64_t (*lacking_pods)(const struct family *family);
};

extern const struct controller replica_set_controller;
extern const struct controller deployment_controller;
extern const struct controller stateful_set_controller;
extern const struct controller daemon_set_controller;
extern const struct controller job_controller;
extern const struct controller stand_in_controller;

/* Each kind of pod below includes the next. A Deployment counts those of its ReplicaSets. */
struct pod_counts {
    int32_t live;   /* not terminal */
    int32_t active; /* and not terminating */
    int32_t ready;
    int32_t available; /* Ready for minReadySeconds */
};

struct family_key {
    symbol namespace;
    struct owner owner;
};

struct family {
    struct families *families;
    struct world *world;
    struct family_key key;
    struct list_link link;
    const struct workload *workload; /* NULL if it is absent */
    const struct controller *controller;
    void *state;
    struct timer timer;
    struct client_use client;
    struct hold *hold;           /* NULL unless admission holds it; see held.h */
    struct injection *injection; /* or NULL; see injection.h */

    struct list pods; /* in order of joining; see `family_pod_at` */
    struct list active_pods;
    struct list maturing; /* those that are Ready and not yet available */
    struct deletion_order deletion_order;
    struct map crowds; /* see `family_crowds` */
    struct pod_counts counts;
    int32_t desired; /* 0 for a Job */
    struct availability availability;

    struct family *parent; /* a ReplicaSet's Deployment */
    struct list_link sibling;
    struct list children; /* oldest first; see `family_child_at` */
    uint64_t revision;    /* the workload's, or that of the Deployment that adopted it */

    bool presumed;     /* it had pods at time 0 and no workload; those pods are what it desires */
    bool spec_changed; /* since the last sync */
    bool relabelled;   /* a pod's labels have changed since then */
    bool terminating;  /* a finalizer keeps its workload, which no longer acts */
    bool deleted;      /* its pods are to follow the workload */
};

struct families {
    struct world *world;
    struct map by_key;
    struct list all; /* in order of first mention */
    VECTOR(struct family *) daemon_sets;
    struct map cron_injections; /* that of each CronJob's newest Job; see injection.h */
    struct controller_client clients[KIND_JOB + 1]; /* by the kind of workload */
    struct list refused; /* those that are to try again; see `client.refused_link` */
    struct random names;
    struct random lots; /* for ties between pods or nodes */
};

static inline struct pod_entry *family_pod_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct pod_entry, owned.link);
}

static inline struct family *family_child_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct family, sibling);
}

static inline struct family *family_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct family, link);
}

/* The family that is reported for this one: its Deployment, if that is simulated. */
static inline struct family *family_head(struct family *family)
{
    struct family *parent = family->parent;

    return parent && (parent->workload || parent->deleted) ? parent : family;
}

/* By node, where a ranking has counted them: the active pods of it and its siblings, plus one. */
static inline struct map *family_crowds(struct family *family)
{
    return family->parent ? &family->parent->crowds : &family->crowds;
}

static inline bool pod_is_active(const struct pod *pod)
{
    return pod && !pod_is_terminal(pod) && !pod_is_terminating(pod);
}

/* Subscribers, whose context is the `struct families`. */
subscriber_fn families_on_pod;
subscriber_fn families_on_workload;

void families_free(struct families *families);

struct family *family_of_workload(struct families *families, const struct workload *workload);
bool family_is_of_kind(const struct family *family, enum kind kind);
/* Whether it stands for a workload in the results. */
bool family_is_reported(struct family *family);
void family_sync(struct family *family);
/* The same from a timer: the family may be gone afterwards. */
void family_run(struct family *family);
/* Has the controller sync after the model's latency. */
void family_wake(struct family *family);
/* Has it sync by then. A sync forgets the request, so each must repeat it. */
void family_wake_at(struct family *family, int64_t at_ns);
void family_set_desired(struct family *family, int32_t desired);
/* Its row of the `workloads` table; a Deployment has one for all of its ReplicaSets. */
void family_emit_row(struct family *family);

/* Has a DaemonSet look at the node in its next sync. */
void daemon_set_on_node(struct family *family, symbol node);
/* Whether the pods of this absent owner are such that a ReplicaSet could have made them. */
bool stand_in_can_replace(const struct family *family);
/* Gives the workloads of time 0 the pods that are theirs, where the input leaves out a link. */
void families_adopt(struct families *families);

#endif
