/*
 * What each Kubernetes release does. Code asks a feature, never which release or policy it is.
 *
 * A feature is a field here and a line in features.c, which says in which releases it is on. If a
 * feature gate switches it, it also has a line in gates.c.
 */
#ifndef SCHEDSIM_CORE_RELEASE_FEATURES_H
#define SCHEDSIM_CORE_RELEASE_FEATURES_H

#include <stdbool.h>
#include <stdint.h>

/* The minor version, so that a later release compares greater. */
enum release {
    RELEASE_UNNAMED, /* 1.34's plugins, with the queue and gates of the requeue policy's release */
    RELEASE_1_20 = 20, /* only its queue is modelled */
    RELEASE_1_31 = 31,
    RELEASE_1_32,
    RELEASE_1_33,
    RELEASE_1_34,
    RELEASE_1_35,
    RELEASE_1_36,
    RELEASE_1_37,
};

enum requeue_policy {
    REQUEUE_UNCONDITIONAL,
    REQUEUE_EVENTS,
    REQUEUE_HINTS,
    REQUEUE_IDEAL,
    REQUEUE_POLICY_COUNT
};

/* By policy, and then NULL. */
extern const char *const requeue_policy_names[REQUEUE_POLICY_COUNT + 1];

/* The part of a release that another requeue policy replaces. */
struct queue_features {
    enum requeue_policy policy; /* which file of core/queue moves the pods */
    bool wakes_by_probe;        /* a pod is tried when, and only when, a probe says that it helps */
    bool registers_without_hints; /* plugins register their `events`, and not their `hints` */
    bool logs_events_in_flight;   /* and replays them for a pod whose attempt failed */
    bool pre_check;
    bool labels_events_by_action; /* NodeUpdateNodeLabel, where it was NodeLabelChange */
    bool backs_off_by_failures;   /* counts rejections or errors, where it counted attempts */
    bool pops_from_backoff;
    int64_t flush_age_ns; /* NEVER turns the pool's flush off */
};

struct features {
    struct queue_features queue;

    bool async_preemption;
    bool workload_aware_preemption;
};

/* The release's defaults. A policy other than its own brings the queue of that policy's release. */
struct features features_of(enum release release, enum requeue_policy policy);

const char *requeue_policy_name(enum requeue_policy policy);
bool requeue_policy_from_name(const char *name, enum requeue_policy *policy);

#endif
