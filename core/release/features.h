/*
 * What each Kubernetes release does. Code asks a feature, never which release or policy it is.
 *
 * A feature is a field here, and a line that says in which releases it is on: in gates.c if a
 * feature gate switches it, and otherwise in features.c.
 */
#ifndef SCHEDSIM_CORE_RELEASE_FEATURES_H
#define SCHEDSIM_CORE_RELEASE_FEATURES_H

#include <stdint.h>

#include "core/release/release.h"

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
    bool activation_skips_pre_enqueue; /* for a pod that comes from backoff */
    bool gated_pods_hear_rejectors;    /* and not only the events that their gate registered */
    bool tells_of_ended_nominations;   /* as of deleted pods */
    bool registers_taints_with_nodes;  /* a plugin that listens for new nodes hears of taints too */
    bool flushes_gated_pods;
    int64_t flush_age_ns; /* NEVER turns the pool's flush off */

    /* The mends that upstream has made to its hints. */
    bool limits_hear_csi_node_updates;
    bool affinity_compares_domains; /* of a node, before and after its update */
    bool affinity_hears_own_labels;
    bool affinity_reads_deleted_terms; /* a deleted pod's own anti-affinity */
    bool anti_affinity_needs_any_term; /* to have matched, where it needed all */
    bool nominees_count_as_placed;     /* for InterPodAffinity and PodTopologySpread */
};

/* Which fields of a manifest count. */
struct manifest_features {
    bool sidecar_host_ports;
    bool sidecars_weigh_as_init; /* in what NodeResourcesFit scores for a placed pod */
    bool in_place_resize;
    bool pod_level_resources;
    bool volume_attributes_classes;
    bool image_volumes;
    bool declared_features;
    bool pod_groups;             /* of scheduling.k8s.io; those of add-on schedulers always count */
    bool gang_policies;          /* their minCount */
    bool default_group_priority; /* the default class's, where it was that of the group's pods */

    /* Of dynamic resource allocation. */
    bool resource_claims;
    bool admin_access;
    bool partitionable_devices;
    bool device_taints;
    bool extended_resources;
};

/* How devices are allocated. */
struct device_features {
    bool prioritized_lists;
    bool scores_alternatives;
    bool needs_whole_pools;        /* it passes over those that are incomplete or invalid */
    bool keeps_alternative_of_all; /* and does not fall back to the first after one device */
};

struct features {
    struct queue_features queue;
    struct manifest_features manifests;
    struct device_features devices;
    bool is_provisional;

    bool oversize_is_unresolvable; /* preemption passes over a node that is too small when empty */
    bool messages_name_taints;
    bool messages_count_unnamed_nodes; /* those that PreFilter has ruled out */
    bool terse_volume_affinity_message;
    bool terse_exclusive_claim_message; /* of ReadWriteOncePod */
    bool balance_skips_best_effort;
    bool balance_scores_change;
    bool image_volumes_raise_threshold;
    bool scores_storage_capacity;
    bool opportunistic_batching;

    bool async_preemption;
    bool spares_ending_victims;    /* a terminating one gets no call, and a gone one no error */
    bool gates_until_last_victim;  /* has been deleted, and not only until its calls begin */
    bool preempts_in_memory;       /* a victim at Permit or in PreBind only goes to backoff */
    bool nominates_before_waiting; /* at Permit or in PreBind */

    bool groups_take_one_cycle;
    bool groups_preempt_for_any_member; /* also under the basic policy, or past their minimum */
    bool groups_move_to_spare_victims;  /* where members stayed on the nodes first found */
    bool workload_aware_preemption;
    bool gang_gates_are_merged; /* into GenericWorkload */
};

enum requeue_policy policy_of_release(enum release release);
/* The release's defaults. A policy other than its own brings the queue of that policy's release. */
struct features features_of(enum release release, enum requeue_policy policy);

const char *requeue_policy_name(enum requeue_policy policy);
bool requeue_policy_from_name(const char *name, enum requeue_policy *policy);

#endif
