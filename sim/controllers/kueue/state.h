/*
 * Kueue, as of v0.19: a controller ahead of the scheduler, which lets jobs start as quota allows.
 *
 * Whatever it queues (a Job, a pod, a group of pods, a Workload of a dump) is a `struct queued`.
 * Changes only mark one; a controller's latency later it is reconciled, and then admission cycles
 * run until nothing more moves. This header is what the files of this folder share.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_STATE_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_STATE_H

#include "core/api/workload.h"
#include "sim/cluster/admission/holds.h"
#include "sim/cluster/api/api_server.h"
#include "sim/controllers/kueue/quota_tree.h"
#include "sim/controllers/kueue/settings.h"

/* A ClusterQueue, or a cohort, which uses only what a root needs. */
struct queue_state {
    struct quota_node node;
    struct kueue *kueue;
    struct list admitted; /* oldest first; see `admitted_at` */
    struct heap lines;    /* those that are not parked, by their first workloads */
    struct list parked;
    struct map lines_by_shape;
    size_t waiting;
    struct queued *preemptor; /* stays the head while its victims leave; or NULL */
    struct head *head;        /* during a cycle, or NULL */
    struct queue_history *history;

    /* Of a root. */
    bool is_awake;      /* its tree is due for a cycle */
    struct timer retry; /* brings back the tree's parked workloads */
};

struct pod_set {
    struct pod_set_spec spec;
    struct labels flavors; /* by resource, while it is admitted */
    int32_t running;       /* of a group: pods that were let go, and are not leaving */
    int32_t spare;         /* pods whose quota is to be given back */
    uint8_t next_flavor[MOST_RESOURCE_GROUPS]; /* where the next search in each group starts */
};

struct pod_sets {
    VECTOR_OF(struct pod_set);
};

enum queued_state {
    QUEUED_FORMING, /* it is not whole, such as a group that lacks pods */
    QUEUED_BLOCKED, /* no queue takes it; see `cluster_queue_for` */
    QUEUED_WAITING, /* in its queue */
    QUEUED_ADMITTED,
    QUEUED_EVICTED, /* it holds its quota until its pods have stopped */
    QUEUED_BACKOFF, /* after its pods were not ready in time */
};

enum queued_type { QUEUED_JOB, QUEUED_POD, QUEUED_GROUP, QUEUED_RECORD };

struct queued_key {
    enum queued_type type;
    symbol namespace;
    const char *name;
};

/* A pod of a workload, until it is terminal or gone. */
struct member {
    struct list_link link;
    struct queued *workload;
    struct pod_entry *entry;
    size_t set; /* in a group, once it is let go */
    bool gated;
    bool leaving;
};

struct victim_pod {
    const struct pod *pod; /* retained */
    int64_t at_ns;
};

struct queued {
    struct kueue *kueue;
    struct queued_key key;
    struct list_link link;
    const struct integration *integration;
    uint64_t uid; /* of its Job, first pod or Workload; it orders equals */
    enum queued_state state;
    bool is_marked;

    /* What it asks for. */
    symbol local_queue;
    symbol priority_class; /* a WorkloadPriorityClass, or SYMBOL_EMPTY */
    int32_t priority;
    struct pod_sets sets;
    bool is_mapped;   /* by `queueBy`: the name may be a ClusterQueue's */
    bool is_stale;    /* its spec has changed since its admission */
    bool deactivated; /* by spec.active, or after too many timeouts */

    /* Its wait. */
    struct queue_state *queue; /* where it waits, or holds quota */
    int64_t order_ns;          /* its creation, or its last timeout */
    int64_t queued_ns;         /* when this wait began */
    struct line *line;
    struct heap_link in_line;
    struct hold *hold;
    VECTOR(struct victim_pod) victims; /* recorded once it has a pod to be their preemptor */

    /* Its admission. */
    struct list_link in_queue;
    struct amounts usage;
    int64_t admitted_ns;
    bool borrowed;
    int64_t evicted_ns;
    const char *eviction; /* why, as the table `admissions` says it */
    struct text preempted_by;
    double lost_gpu_seconds;
    bool is_ready;
    int64_t timeouts;
    struct timer timer; /* for the pods to be ready, the backoff, or a Workload's duration */

    /* What it stands for. */
    const struct kueue_workload *record; /* retained, or NULL */
    const struct workload *job;          /* retained; NULL once it is gone */
    const struct pod_shape *template;    /* a Job's, without flavours; retained */
    struct list members;                 /* see `member_at` */
    int32_t size;                        /* how many pods make a group whole */
    bool serves;                         /* a pod that succeeds is replaced */
    bool has_controller;                 /* which replaces evicted pods, as a new workload */
    bool starts_with_one;                /* the first pod stands for all of the group */
    int32_t ready;
    int32_t succeeded;
    int32_t gated;
    int32_t leaving;
};

/* How one type of workload is read, started and stopped. */
struct integration {
    const char *kind;
    /* Whether it has finished or is gone. */
    bool (*is_over)(const struct queued *workload);
    /* The pod sets that it needs quota for now. False if it is not whole. */
    bool (*read)(struct queued *workload, struct pod_sets *sets);
    /* Has its pods run if it is admitted, and otherwise not. It may find some of them spare. */
    void (*enforce)(struct queued *workload);
    /* Whether it no longer counts as running, once it is evicted. */
    bool (*has_stopped)(const struct queued *workload);
    /* Whether all of its pods are ready or have succeeded. */
    bool (*is_ready)(const struct queued *workload);
};

extern const struct integration job_integration;
extern const struct integration pod_integration;
extern const struct integration group_integration;
extern const struct integration record_integration;

struct queued_list {
    VECTOR_OF(struct queued *);
};

struct kueue {
    struct world *world;
    struct kueue_settings settings;
    struct quota_tree tree;
    bool started;
    bool tree_changed;
    struct timer timer;

    struct map workloads_by_key;
    struct list workloads; /* oldest first; see `queued_at` */
    struct map members;    /* by UID */
    struct queued_list marked;
    struct queued_list arrived; /* began to wait since the last cycles */
    VECTOR(struct queue_state *) awake;
    int64_t admissions;
    int64_t preemptions;
    int64_t timeouts;
    double waited_ns;
    int64_t unready; /* admitted workloads whose pods are not */

    struct map unflavored; /* an admitted pod's shape to the one that it had; see pods.c */
    struct {
        symbol queue_name;
        symbol managed;
        symbol priority_class;
        symbol group_name;
        symbol yes;
        symbol job;
    } symbols;
};

static inline struct queue_state *queue_of(const struct quota_node *node)
{
    return CONTAINER_OF(node, struct queue_state, node);
}

static inline struct queued *admitted_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct queued, in_queue);
}

static inline struct queued *queued_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct queued, link);
}

static inline struct member *member_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct member, link);
}

static inline bool queued_holds_quota(const struct queued *workload)
{
    return workload->state == QUEUED_ADMITTED || workload->state == QUEUED_EVICTED;
}

#endif
