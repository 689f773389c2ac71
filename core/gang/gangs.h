/* The scheduler's view of each PodGroup: its object, its pods and how many of them hold a node. */
#ifndef SCHEDSIM_CORE_GANG_GANGS_H
#define SCHEDSIM_CORE_GANG_GANGS_H

#include "core/api/classes.h"
#include "core/cache/cache.h"
#include "core/framework/config.h"

struct gang_member {
    struct list_link link;
    const struct pod *pod; /* as it first came: look up its state by UID */
};

struct gang {
    uint64_t key;
    const struct pod_group *group; /* NULL until the object is seen */
    struct list members;           /* in order of arrival; terminating pods do not count */
    int32_t placed;                /* bound or assumed, and not terminating */

    /* At Permit. */
    bool is_gathering;    /* some member may be waiting */
    int64_t deadline_ns;  /* that the waiters share */
    int64_t activated_at; /* the queue's `sequence` when the members were last activated */

    /* One probe answers for all the members, while the count of changes stays the same. */
    uint64_t probed_at;
    bool is_placeable;
};

struct gangs {
    const struct scheduler_config *config;
    struct map by_key;
    struct map members; /* by UID */
};

static inline uint64_t gang_key(symbol namespace, symbol name)
{
    return (uint64_t) namespace << 32 | name;
}

static inline const struct pod *gang_member_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct gang_member, link)->pod;
}

static inline bool are_siblings(const struct pod_shape *a, const struct pod_shape *b)
{
    return a->group && a->group == b->group && a->namespace == b->namespace;
}

void gangs_init(struct gangs *gangs, const struct scheduler_config *config, struct cache *cache);
void gangs_free(struct gangs *gangs);

/* Either version may be NULL. */
void gangs_observe_group(struct gangs *gangs, struct catalog *catalog, const struct pod_group *old,
                         const struct pod_group *new);
/* Returns the gang that the pod has just joined, or NULL. */
struct gang *gangs_observe_pod(struct gangs *gangs, const struct pod *old, const struct pod *new);

/* NULL for a pod that is in no group. */
struct gang *gangs_of(const struct gangs *gangs, const struct pod_shape *shape);

/* Whether the PodGroup exists, with enough pods to try. */
bool gang_is_complete(const struct gang *gang);
/* How many more pods must hold a node before any may be bound. */
int32_t gang_shortfall(const struct gang *gang);
/* How many must be placed when its pods are tried together; 0 if each is tried alone. */
int32_t gang_quorum(const struct gangs *gangs, const struct gang *gang);
/* Whether it is placed in one cycle, and not pod by pod at Permit. */
bool gang_takes_one_cycle(const struct gangs *gangs, const struct gang *gang);

#endif
