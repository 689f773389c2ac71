/* Which waiting pods are nominated to which node. A zeroed nominator is empty. */
#ifndef SCHEDSIM_CORE_CACHE_NOMINATOR_H
#define SCHEDSIM_CORE_CACHE_NOMINATOR_H

#include "core/api/pod.h"

struct nominator_listener {
    void *context;
    /* `delta` is 1 for a node that gains a nominee, and -1 for one that loses it. */
    void (*changed)(void *context, symbol node, int delta);
};

struct nominator {
    struct map by_uid; /* to the nominee: the pod, with `node` set */
    VECTOR(struct pod_list)
    by_node; /* by symbol; each in order of UID, so that a probe leaves it as it was */
    VECTOR(struct nominator_listener) listeners;
};

/* Replaces the pod's nomination; SYMBOL_EMPTY clears it. */
void nominator_set(struct nominator *nominator, const struct pod *pod, symbol node);
/* SYMBOL_EMPTY if the pod is not nominated. */
symbol nominator_node_of(const struct nominator *nominator, const struct pod *pod);
/* Whether the pod is nominated to a node that its status does not name yet. */
bool nominator_is_ahead_of(const struct nominator *nominator, const struct pod *pod);
void nominator_free(struct nominator *nominator);

static inline bool nominator_is_empty(const struct nominator *nominator)
{
    return !nominator->by_uid.count;
}

/* NULL if there are none. */
static inline const struct pod_list *nominator_pods_on(const struct nominator *nominator,
                                                       symbol node)
{
    return node < nominator->by_node.count && nominator->by_node.items[node].count
               ? &nominator->by_node.items[node]
               : NULL;
}

#endif
