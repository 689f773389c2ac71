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

/* A Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet or Job. */
struct workload {
    struct object meta;
    struct owner owner;
    struct selector selector;
    const struct pod_shape *template; /* a counted reference, without owner; may be NULL */
    int64_t pod_duration_ns;
    int32_t replicas; /* a Job's parallelism */
};

static inline bool kind_is_workload(enum kind kind)
{
    return kind >= KIND_DEPLOYMENT && kind <= KIND_JOB;
}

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

#endif
