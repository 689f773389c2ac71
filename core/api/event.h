/* Cluster events: what changed about an object, in the terms that plugins register for. */
#ifndef SCHEDSIM_CORE_API_EVENT_H
#define SCHEDSIM_CORE_API_EVENT_H

#include "core/api/node.h"
#include "core/api/pod.h"

/* A set of actions is a mask of these. */
enum action {
    ACTION_ADD = 1 << 0,
    ACTION_DELETE = 1 << 1,
    ACTION_NODE_ALLOCATABLE = 1 << 2,
    ACTION_NODE_LABEL = 1 << 3,
    ACTION_NODE_TAINT = 1 << 4,
    ACTION_NODE_CONDITION = 1 << 5,
    ACTION_NODE_ANNOTATION = 1 << 6,
    ACTION_POD_LABEL = 1 << 7,
    ACTION_POD_SCALE_DOWN = 1 << 8,
    ACTION_POD_TOLERATION = 1 << 9,
    ACTION_POD_GATES_ELIMINATED = 1 << 10,
    /* Any update that has no name above. Only a registration for ACTION_UPDATE receives it. */
    ACTION_OTHER_UPDATE = 1 << 11,
    ACTION_UPDATE = (1 << 12) - (1 << 2),
    ACTION_ALL = ACTION_ADD | ACTION_DELETE | ACTION_UPDATE,
    /* The public ACTION_UPDATE cannot grow, so this comes with one of those. */
    ACTION_POD_GENERATED_CLAIM = 1 << 12,
    ACTION_NODE_DECLARED_FEATURE = 1 << 13, /* only a registration for itself receives it */
};

struct cluster_event {
    enum kind resource;
    enum action action; /* a single one */
    bool own;           /* an update of the waiting pod itself */
    union {             /* NULL for ACTION_ADD */
        const void *old_object;
        const struct pod *old_pod;
        const struct node *old_node;
    };
    union { /* NULL for ACTION_DELETE */
        const void *new_object;
        const struct pod *new_pod;
        const struct node *new_node;
    };
};

#endif
