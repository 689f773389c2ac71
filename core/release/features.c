/* The table of features: with gates.c, the only code that asks which release it is. */
#include "core/release/features.h"

#include <string.h>

#include "core/base/clock.h"
#include "core/release/gates.h"

const char *const requeue_policy_names[REQUEUE_POLICY_COUNT + 1] = {
    [REQUEUE_UNCONDITIONAL] = "unconditional",
    [REQUEUE_EVENTS] = "events",
    [REQUEUE_HINTS] = "hints",
    [REQUEUE_IDEAL] = "ideal",
};

static const enum release release_of_policy[REQUEUE_POLICY_COUNT] = {
    [REQUEUE_UNCONDITIONAL] = RELEASE_1_20,
    [REQUEUE_EVENTS] = RELEASE_1_31,
    [REQUEUE_HINTS] = RELEASE_1_34,
    [REQUEUE_IDEAL] = RELEASE_1_34,
};

enum requeue_policy policy_of_release(enum release release)
{
    if (release < RELEASE_1_31)
        return REQUEUE_UNCONDITIONAL;
    return release < RELEASE_1_32 ? REQUEUE_EVENTS : REQUEUE_HINTS;
}

static struct queue_features queue_row(enum release release)
{
    return (struct queue_features){
        .policy = policy_of_release(release),
        .registers_without_hints = release == RELEASE_1_31,
        .logs_events_in_flight = release >= RELEASE_1_32,
        .pre_check = release == RELEASE_1_31,
        .labels_events_by_action = release >= RELEASE_1_32,
        .backs_off_by_failures = release >= RELEASE_1_34,
        .activation_skips_pre_enqueue = release >= RELEASE_1_35,
        .gated_pods_hear_rejectors = release == RELEASE_1_32 || release == RELEASE_1_33,
        .tells_of_ended_nominations = release >= RELEASE_1_33,
        .registers_taints_with_nodes = release < RELEASE_1_37,
        .flushes_gated_pods = release >= RELEASE_1_37,
        .flush_age_ns = release >= RELEASE_1_31 ? 5 * MINUTE_NS : MINUTE_NS,

        .limits_hear_csi_node_updates = release >= RELEASE_1_33,
        .affinity_compares_domains = release >= RELEASE_1_33,
        .affinity_hears_own_labels = release >= RELEASE_1_36,
        .affinity_reads_deleted_terms = release >= RELEASE_1_36,
        .anti_affinity_needs_any_term = release >= RELEASE_1_37,
        .nominees_count_as_placed = release >= RELEASE_1_36,
    };
}

static struct features row(enum release release)
{
    struct features features = {
        .queue = queue_row(release),
        .manifests.sidecar_host_ports = release >= RELEASE_1_34,
        .manifests.sidecars_weigh_as_init = release < RELEASE_1_32,
        .manifests.image_volumes = release >= RELEASE_1_36,
        .manifests.default_group_priority = release >= RELEASE_1_36,
        .is_provisional = release >= RELEASE_1_37,

        .oversize_is_unresolvable = release >= RELEASE_1_34,
        .messages_name_taints = release < RELEASE_1_34,
        .messages_count_unnamed_nodes = release >= RELEASE_1_32,
        .terse_volume_affinity_message = release < RELEASE_1_33,
        .terse_exclusive_claim_message = release < RELEASE_1_34,
        .balance_skips_best_effort = release >= RELEASE_1_33,
        .balance_scores_change = release >= RELEASE_1_36,
        .image_volumes_raise_threshold = release >= RELEASE_1_37,

        .devices.scores_alternatives = release >= RELEASE_1_35,
        .devices.needs_whole_pools = release >= RELEASE_1_35,
        .devices.keeps_alternative_of_all = release >= RELEASE_1_36,

        .spares_ending_victims = release >= RELEASE_1_35,
        .gates_until_last_victim = release >= RELEASE_1_35,
        .preempts_in_memory = release >= RELEASE_1_36,

        .groups_take_one_cycle = release >= RELEASE_1_36,
        .groups_preempt_for_any_member = release >= RELEASE_1_36,
        .groups_move_to_spare_victims = release >= RELEASE_1_36,
        .gang_gates_are_merged = release >= RELEASE_1_37,
    };

    for (const struct feature_gate *gate = feature_gates; gate->name; gate++) {
        if (gate->feature)
            *gate_feature(gate, &features) = gate_is_on_by_default(gate, release);
    }
    return features;
}

static struct queue_features queue_of_policy(enum requeue_policy policy)
{
    struct queue_features queue = row(release_of_policy[policy]).queue;

    if (policy == REQUEUE_IDEAL) {
        queue.policy = policy;
        queue.wakes_by_probe = true;
        queue.logs_events_in_flight = false;
        queue.flush_age_ns = NEVER;
    }
    return queue;
}

struct features features_of(enum release release, enum requeue_policy policy)
{
    struct features features = row(release ? release : RELEASE_DEFAULT);

    if (policy != features.queue.policy)
        features.queue = queue_of_policy(policy);
    /* An unmarked victim would leave its preemptor able to preempt, and so tried, until it ends. */
    if (features.queue.wakes_by_probe)
        features.spares_ending_victims = false;
    if (!release) {
        features.async_preemption = row(release_of_policy[policy]).async_preemption;
        features.manifests.pod_groups = true;
        features.manifests.gang_policies = true;
        features.groups_take_one_cycle = true;
    }
    return features;
}

const char *requeue_policy_name(enum requeue_policy policy)
{
    return requeue_policy_names[policy];
}

bool requeue_policy_from_name(const char *name, enum requeue_policy *policy)
{
    for (size_t i = 0; i < REQUEUE_POLICY_COUNT; i++) {
        if (strcmp(requeue_policy_names[i], name) == 0) {
            *policy = (enum requeue_policy)i;
            return true;
        }
    }
    return false;
}
