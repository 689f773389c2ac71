#include "core/eviction/drain_order.h"

/* How long after its deletionTimestamp Karpenter stops waiting for a pod. */
#define STUCK_TERMINATING_NS MINUTE_NS

struct drain_names drain_names_intern(struct catalog *catalog)
{
    struct drain_names names = {.disrupted = {.effect = EFFECT_NO_SCHEDULE}};

    names.daemon_set = symbol_intern(catalog, kind_name(KIND_DAEMON_SET));
    names.node = symbol_intern(catalog, kind_name(KIND_NODE));
    names.disrupted.key = symbol_intern(catalog, "karpenter.sh/disrupted");
    return names;
}

static bool is_static(const struct drain_names *names, const struct pod *pod)
{
    return (pod->shape->flags & SHAPE_MIRROR) || pod->shape->owner.kind == names->node;
}

enum kubectl_verdict kubectl_verdict_on(const struct drain_names *names, struct kubectl_flags flags,
                                        const struct pod *pod)
{
    const struct pod_shape *shape = pod->shape;

    if (is_static(names, pod))
        return KUBECTL_SKIPS;
    if (pod_is_terminal(pod))
        return KUBECTL_EVICTS;
    if (shape->owner.kind == names->daemon_set)
        return flags.ignores_daemon_sets ? KUBECTL_SKIPS : KUBECTL_REFUSES_DAEMON;
    if ((shape->flags & SHAPE_USES_EMPTY_DIR) && !flags.deletes_empty_dir_data)
        return KUBECTL_REFUSES_EMPTY_DIR;
    if (shape->owner.kind == SYMBOL_EMPTY && !flags.force)
        return KUBECTL_REFUSES_OWNERLESS;
    return KUBECTL_EVICTS;
}

enum drain_group karpenter_group(const struct drain_names *names, const struct pod *pod)
{
    symbol class = pod->shape->priority_class;
    bool daemon = pod->shape->owner.kind == names->daemon_set;

    /* The class's name decides, not the priority. */
    if (class == SYMBOL_CLUSTER_CRITICAL || class == SYMBOL_NODE_CRITICAL)
        return daemon ? GROUP_CRITICAL_DAEMON : GROUP_CRITICAL;
    return daemon ? GROUP_ORDINARY_DAEMON : GROUP_ORDINARY;
}

int64_t karpenter_ignores_from_ns(const struct drain_names *names, const struct pod *pod)
{
    if (pod_is_terminal(pod) || is_static(names, pod) ||
        toleration_for(pod->shape->tolerations, &names->disrupted))
        return 0;
    return pod_is_terminating(pod) ? pod->deletion_ns + STUCK_TERMINATING_NS + 1 : NEVER;
}

int64_t karpenter_may_evict_from_ns(const struct pod *pod, bool knows_durations)
{
    int64_t protected_ns = pod->shape->do_not_disrupt_ns;

    if (protected_ns == 0 || (protected_ns != NEVER && !knows_durations))
        return 0;
    if (protected_ns == NEVER || pod->start_ns == NEVER)
        return NEVER;
    return pod->start_ns + protected_ns;
}

int64_t karpenter_must_delete_from_ns(const struct pod *pod, int64_t deadline_ns)
{
    if (deadline_ns == NEVER)
        return NEVER;
    if (pod_is_terminating(pod))
        return pod->deletion_ns > deadline_ns ? 0 : NEVER;
    return deadline_ns - pod->shape->grace_ns + 1;
}
