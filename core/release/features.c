/* The table of features: the only code that compares releases. */
#include "core/release/features.h"

#include <string.h>

#include "core/base/clock.h"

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

static enum requeue_policy policy_of_release(enum release release)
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
        .pops_from_backoff = release >= RELEASE_1_33,
        .flush_age_ns = release >= RELEASE_1_31 ? 5 * MINUTE_NS : MINUTE_NS,
    };
}

static struct features row(enum release release)
{
    return (struct features){
        .queue = queue_row(release),
        .async_preemption = release >= RELEASE_1_33,
    };
}

static struct queue_features queue_of_policy(enum requeue_policy policy)
{
    struct queue_features queue = queue_row(release_of_policy[policy]);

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
    struct features features = row(release ? release : RELEASE_1_34);

    if (policy != features.queue.policy)
        features.queue = queue_of_policy(policy);
    if (!release)
        features.async_preemption = row(release_of_policy[policy]).async_preemption;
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
