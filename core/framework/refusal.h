/* What stands between one pod and one node, in quantities and names. Filters fill it in. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_REFUSAL_H
#define SCHEDSIM_CORE_FRAMEWORK_REFUSAL_H

#include "core/api/pod.h"
#include "core/base/text.h"

enum obstacle {
    OBSTACLE_OTHER,
    OBSTACLE_RESOURCE, /* `subject` may also be SYMBOL_PODS */
    OBSTACLE_GPU_SHARE,
    OBSTACLE_DEVICES, /* `subject` is a phrase that names the request, as for all on devices */
    OBSTACLE_HOST_PORT,
    OBSTACLE_SKEW, /* `subject` is the topology key, as in the next three */
    OBSTACLE_POD_AFFINITY,
    OBSTACLE_ANTI_AFFINITY,
    OBSTACLE_REPELLED, /* by the anti-affinity of a placed pod */
    OBSTACLE_VOLUME_IN_USE,
    OBSTACLE_ATTACH_LIMIT,

    /* From here on the node is closed to the pod, whatever runs in the cluster. */
    OBSTACLE_CORDON,
    OBSTACLE_TAINT,         /* `subject` is its key */
    OBSTACLE_NO_RESOURCE,   /* it offers none of the extended resource `subject` */
    OBSTACLE_NO_TOPOLOGY,   /* the node lacks the label that the pod spreads by */
    OBSTACLE_NODE_SELECTOR, /* `subject` is the label */
    OBSTACLE_NODE_AFFINITY,
    OBSTACLE_ADDED_AFFINITY, /* the profile's */
    OBSTACLE_NODE_FEATURE,   /* `subject` is its name */
    OBSTACLE_VOLUME_ELSEWHERE,
    OBSTACLE_NO_VOLUME,
    OBSTACLE_NO_DEVICE,
    OBSTACLE_FEW_DEVICES,
    OBSTACLE_DEVICES_ELSEWHERE,
    OBSTACLE_DEVICE_ERROR,
    OBSTACLE_COUNT,
};

static inline bool obstacle_closes_node(enum obstacle obstacle)
{
    return obstacle >= OBSTACLE_CORDON;
}

struct node_refusal {
    symbol plugin;
    bool resolvable; /* preemption might remove it */
    enum obstacle obstacle;
    symbol subject;
    int64_t wanted; /* of a resource; for a skew, what it would be */
    int64_t free;   /* of a resource; for a skew, what is allowed */
    /*
     * NULL if only the fields above are wanted. Otherwise the filter appends a clause that starts
     * with the node's name and calls the pod `it`: `n7 is 300m CPU short`.
     */
    struct text *words;
};

struct refusal_list {
    VECTOR_OF(struct node_refusal);
};

#endif
