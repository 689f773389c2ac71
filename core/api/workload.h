/* The owners of pods, and the budgets that protect them. */
#ifndef SCHEDSIM_CORE_API_WORKLOAD_H
#define SCHEDSIM_CORE_API_WORKLOAD_H

#include "core/api/shape.h"

/* An IntOrString. */
struct count_or_percent {
    int32_t value;
    bool percent;
    bool set;
};

enum { PERCENT = 100 };

static inline int32_t count_rounded_up(struct count_or_percent count, int32_t total)
{
    return count.percent ? (int32_t)(((int64_t)count.value * total + PERCENT - 1) / PERCENT)
                         : count.value;
}

static inline int32_t count_rounded_down(struct count_or_percent count, int32_t total)
{
    return count.percent ? (int32_t)((int64_t)count.value * total / PERCENT) : count.value;
}

/* Readers refuse more replicas, or more parallelism. */
enum { MOST_REPLICAS = 5000000 };

enum update_strategy { UPDATE_ROLLING, UPDATE_RECREATE, UPDATE_ON_DELETE };

/* How pods of an earlier template give way. */
struct update_policy {
    enum update_strategy strategy;
    struct count_or_percent max_surge;
    struct count_or_percent max_unavailable;
    int32_t partition;
    bool paused;
};

/* What a Job's podFailurePolicy makes of a disrupted pod. */
enum disruption_rule {
    DISRUPTION_COUNTS,
    DISRUPTION_IS_IGNORED,
    DISRUPTION_FAILS_JOB,
    DISRUPTION_FAILS_INDEX,
};

struct job_policy {
    int32_t completions; /* 0 if `runs_a_queue` */
    int32_t backoff_limit;
    int32_t backoff_limit_per_index; /* negative without one */
    int32_t max_failed_indexes;
    int64_t deadline_ns; /* activeDeadlineSeconds, or NEVER */
    bool runs_a_queue;   /* no completions are written: the first success ends it */
    bool indexed;
    bool suspended;
    bool is_queued;            /* a queue decides when it is suspended */
    bool waits_for_failure;    /* podReplacementPolicy Failed */
    bool is_managed_elsewhere; /* managedBy names another controller */
    enum disruption_rule on_disruption;

    /* The status that it was read with. */
    int32_t succeeded;
    int32_t failed;
    int64_t start_ns; /* or NEVER */
    bool finished;
};

/* A Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet or Job. */
struct workload {
    struct object meta;
    struct owner owner;
    struct selector selector;
    const struct pod_shape *template; /* a counted reference, without owner; may be NULL */
    const struct value *pod_spec;     /* what it was read from, or NULL */
    const struct value *pod_template; /* all of that, with the metadata */
    symbol template_node;             /* its spec.nodeName */
    int64_t pod_duration_ns;
    int32_t replicas;  /* a Job's parallelism */
    uint64_t revision; /* a digest of the template as written, without pod-template-hash */
    int64_t min_ready_ns;
    struct update_policy update;
    int32_t first_ordinal; /* of a StatefulSet, like the next */
    bool parallel;
    struct job_policy job;
    bool is_recorded; /* its pods come from a recording, and no controller acts for it */
};

#define TEMPLATE_HASH_LABEL "pod-template-hash"

static inline bool kind_is_workload(enum kind kind)
{
    return kind >= KIND_DEPLOYMENT && kind <= KIND_JOB;
}

DEFINE_DOWNCASTS(workload, kind_is_workload(kind))

void workload_count_references(const void *object, int change);

struct disrupted_pod {
    symbol name;
    uint32_t unused;
    int64_t since_ns;
};

/* A PodDisruptionBudget. */
struct budget {
    struct object meta;
    struct selector selector; /* selector_of_nothing() if null */
    struct count_or_percent min_available;
    struct count_or_percent max_unavailable;
    bool always_evicts_unhealthy;

    int64_t observed_generation;
    int32_t disruptions_allowed;
    int32_t current_healthy;
    int32_t desired_healthy;
    int32_t expected_pods;
    SLICE(struct disrupted_pod) disrupted_pods;
};

DEFINE_DOWNCASTS(budget, kind == KIND_BUDGET)

#endif
