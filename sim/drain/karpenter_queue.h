/* One Karpenter process: its API client, its eviction queue, and what the queue's workers do. */
#ifndef SCHEDSIM_SIM_DRAIN_KARPENTER_QUEUE_H
#define SCHEDSIM_SIM_DRAIN_KARPENTER_QUEUE_H

#include "sim/drain/call.h"

struct karpenter {
    struct client_settings client_settings;
    struct client client;
    struct eviction_queue queue;
};

/* The work on one node. */
struct karpenter_node {
    struct drain *drain;
    struct karpenter *karpenter;
    int64_t deadline_ns;   /* or NEVER */
    int64_t next_event_ns; /* no FailedDraining event names the node before this */
    int64_t last_pass_ns;
    int64_t arrivals;        /* pods that came to the node during the drain */
    struct timer pass;       /* the next drain pass that can find anything new */
    struct call pass_delete; /* old releases delete at the deadline from within the pass */
};

/* Drains with equal queue and client settings share one process, and so compete. */
struct karpenter *karpenter_for(struct drains *drains, const struct drain_settings *settings);
/* Does nothing if the queue has the pod already. */
void karpenter_enqueue(struct karpenter_node *node, const struct pod *pod);

/* karpenter.c: runs the first further drain pass that falls at or after `at_ns`, which may be
 * NEVER. */
void karpenter_pass_by(struct karpenter_node *node, int64_t at_ns);

static inline bool karpenter_is_current(const struct karpenter *karpenter)
{
    return karpenter->queue.config.preset == PRESET_CURRENT;
}

/* What is left until the deadline, cut to whole seconds as a grace period is. */
static inline int64_t karpenter_time_left_ns(const struct karpenter_node *node)
{
    return (node->deadline_ns - drain_now_ns(node->drain)) / SECOND_NS * SECOND_NS;
}

#endif
