/*
 * Kueue's objects, v1beta1 and v1beta2. Amounts are in thousandths for CPU and for nvidia.com/gpu,
 * since a pod may share a card, and otherwise in whole units.
 */
#ifndef SCHEDSIM_SIM_MANIFESTS_ADDONS_KUEUE_H
#define SCHEDSIM_SIM_MANIFESTS_ADDONS_KUEUE_H

#include "core/api/classes.h"
#include "core/api/quota.h"
#include "sim/manifests/source.h"

#define KUEUE_PREFIX "kueue.x-k8s.io/"
#define KUEUE_QUEUE_LABEL KUEUE_PREFIX "queue-name"

/* Kueue's own limits. */
enum { MOST_RESOURCE_GROUPS = 16, MOST_FLAVORS_PER_GROUP = 64, MOST_RESOURCES_PER_GROUP = 64 };

static inline bool kueue_counts_thousandths(symbol resource)
{
    return resource == SYMBOL_CPU || resource == SYMBOL_GPU;
}

enum preemption_policy { PREEMPT_NEVER, PREEMPT_LOWER, PREEMPT_LOWER_OR_NEWER, PREEMPT_ANY };
enum stop_policy { STOP_NONE, STOP_HOLD, STOP_DRAIN };

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

struct flavor_quota {
    symbol resource;
    uint32_t unused;
    int64_t nominal;
    int64_t borrowing_limit; /* or NOT_WRITTEN, like the next */
    int64_t lending_limit;
};

struct flavor_quotas {
    symbol flavor;
    uint32_t unused;
    SLICE(struct flavor_quota) quotas;
};

struct resource_group {
    struct symbols resources;
    SLICE(struct flavor_quotas) flavors; /* in the order in which they are tried */
};

/* Pods that are alike to Kueue. */
struct pod_set_spec {
    symbol name;
    int32_t count;
    struct resources requests; /* of each pod */
    int64_t gpu_share_milli;
    struct labels node_selector;
    struct node_terms node_affinity;
    struct tolerations tolerations;
};

/* What an admission gave one pod set. */
struct assigned_flavors {
    symbol pod_set;
    uint32_t unused;
    struct labels by_resource;
};

#pragma GCC diagnostic pop

struct resource_flavor {
    struct object meta;
    struct labels node_labels;
    struct taints node_taints;
    struct tolerations tolerations;
};

DEFINE_DOWNCASTS(resource_flavor, kind == KIND_RESOURCE_FLAVOR)

/* A ClusterQueue, or a Cohort, which has only the first three of these. */
struct cluster_queue {
    struct object meta;
    symbol cohort; /* its parent, or SYMBOL_EMPTY */
    SLICE(struct resource_group) groups;
    double weight;

    struct selector namespace_selector;
    enum stop_policy stop;
    bool strict; /* StrictFIFO */
    enum preemption_policy within_queue;
    enum preemption_policy reclaim;
    bool preempts_while_borrowing;
    int32_t borrowing_threshold; /* the highest priority that it may then preempt */
    bool borrowing_tries_next;   /* the next flavour */
    bool preempting_tries_next;
    bool prefers_preempting; /* to borrowing */
};

DEFINE_DOWNCASTS(cluster_queue, kind == KIND_CLUSTER_QUEUE || kind == KIND_COHORT)

struct local_queue {
    struct object meta;
    symbol cluster_queue;
    enum stop_policy stop;
};

DEFINE_DOWNCASTS(local_queue, kind == KIND_LOCAL_QUEUE)

struct workload_priority_class {
    struct object meta;
    int32_t value;
};

DEFINE_DOWNCASTS(workload_priority_class, kind == KIND_WORKLOAD_PRIORITY_CLASS)

/* A Workload, as Kueue makes one for each job. */
struct kueue_workload {
    struct object meta;
    struct owner owner; /* the first, which need be no controller */
    symbol queue;
    symbol priority_class;
    int32_t priority;
    bool has_priority;
    bool active;
    bool finished;
    int64_t duration_ns;                 /* from its admission, or NEVER */
    SLICE(struct pod_set_spec) pod_sets; /* less the pods that are reclaimable */
    symbol admitted_to;                  /* a ClusterQueue, or SYMBOL_EMPTY */
    int64_t admitted_ns;
    SLICE(struct assigned_flavors) flavors;
};

DEFINE_DOWNCASTS(kueue_workload, kind == KIND_KUEUE_WORKLOAD)

static inline struct pod_set_spec pod_set_of_shape(const struct pod_shape *shape, int32_t count)
{
    return (struct pod_set_spec){.count = count,
                                 .requests = shape->requests,
                                 .gpu_share_milli = shape->gpu_share_milli,
                                 .node_selector = shape->node_selector,
                                 .node_affinity = shape->node_affinity.required,
                                 .tolerations = shape->tolerations};
}

#endif
