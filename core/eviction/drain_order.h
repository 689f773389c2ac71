/* Which of a node's pods a drain takes, and when: the rules of kubectl and of Karpenter. */
#ifndef SCHEDSIM_CORE_EVICTION_DRAIN_ORDER_H
#define SCHEDSIM_CORE_EVICTION_DRAIN_ORDER_H

#include "core/api/pod.h"

/* The names that the rules look for, interned once. */
struct drain_names {
    symbol daemon_set;
    symbol node;
    struct taint disrupted; /* what Karpenter puts on a node that it drains */
};

struct drain_names drain_names_intern(struct catalog *catalog);

struct kubectl_flags {
    bool ignores_daemon_sets;
    bool deletes_empty_dir_data;
    bool force;
};

/* One refusal keeps kubectl from evicting anything on the node. */
enum kubectl_verdict {
    KUBECTL_EVICTS,
    KUBECTL_SKIPS,
    KUBECTL_REFUSES_DAEMON,
    KUBECTL_REFUSES_EMPTY_DIR,
    KUBECTL_REFUSES_OWNERLESS,
    KUBECTL_VERDICT_COUNT,
};

enum kubectl_verdict kubectl_verdict_on(const struct drain_names *names, struct kubectl_flags flags,
                                        const struct pod *pod);

/* Karpenter queues only the first of these that still has pods on the node. */
enum drain_group {
    GROUP_ORDINARY,
    GROUP_ORDINARY_DAEMON,
    GROUP_CRITICAL,
    GROUP_CRITICAL_DAEMON,
    GROUP_NONE,
};

enum drain_group karpenter_group(const struct drain_names *names, const struct pod *pod);

/*
 * Each of the following gives the first instant at which something holds, or NEVER; so a caller
 * can both test it and sleep until then.
 */

/* The drain no longer waits for the pod. It is 0 for a pod that the drain never waits for. */
int64_t karpenter_ignores_from_ns(const struct drain_names *names, const struct pod *pod);
/* do-not-disrupt no longer protects the pod. Old releases know no duration, only "true". */
int64_t karpenter_may_evict_from_ns(const struct pod *pod, bool knows_durations);
/* The pod's grace period would end after the node's deadline (which may be NEVER). */
int64_t karpenter_must_delete_from_ns(const struct pod *pod, int64_t deadline_ns);

#endif
