/* Karpenter's NodePool. */
#ifndef SCHEDSIM_SIM_MANIFESTS_ADDONS_KARPENTER_POOL_H
#define SCHEDSIM_SIM_MANIFESTS_ADDONS_KARPENTER_POOL_H

#include "core/api/workload.h"
#include "sim/values/cron.h"

#define NODE_POOL_LABEL "karpenter.sh/nodepool"
#define CAPACITY_TYPE_LABEL "karpenter.sh/capacity-type"
#define INSTANCE_TYPE_LABEL "node.kubernetes.io/instance-type"
#define ARCH_LABEL "kubernetes.io/arch"
#define OS_LABEL "kubernetes.io/os"
#define DO_NOT_DISRUPT_KEY "karpenter.sh/do-not-disrupt"

/* A label that Karpenter reads as another. Nodes have both. */
struct label_alias {
    const char *key; /* NULL ends the list */
    const char *current_key;
};

extern const struct label_alias label_aliases[];

struct pool_requirement {
    symbol key;
    enum selector_operator test; /* Gte and Lte are read as Gt and Lt of the next number */
    struct symbols values;
    int64_t bound;
    int64_t min_values; /* 0 without one */
};

enum budget_reason { BUDGET_EMPTY, BUDGET_DRIFTED, BUDGET_UNDERUTILIZED, BUDGET_REASON_COUNT };

struct node_budget {
    struct count_or_percent nodes;
    unsigned reasons;    /* a mask of 1 << enum budget_reason */
    int64_t duration_ns; /* after each time of the schedule; NEVER if it always holds */
    struct cron schedule;
};

enum consolidation_policy { WHEN_EMPTY_OR_UNDERUTILIZED, WHEN_EMPTY, WHEN_BALANCED };

struct karpenter_pool {
    struct object meta;
    /* It launches no node and disrupts none by itself: it has no template, or is recorded. */
    bool is_idle;
    bool is_unready; /* by its status, as when its node class is missing: it launches no node */
    int64_t weight;
    struct scalars limits; /* in written order, with zero amounts; millicores for cpu */

    /* The template. */
    struct labels labels;
    struct taints taints;
    struct taints startup_taints;
    SLICE(struct pool_requirement) requirements;
    bool protects_nodes;     /* by do-not-disrupt */
    int64_t expire_after_ns; /* or NEVER, like the next */
    int64_t termination_grace_ns;
    uint64_t template_digest; /* of all whose change makes a node drift, but the requirements */

    enum consolidation_policy policy;
    int64_t consolidate_after_ns; /* or NEVER */
    SLICE(struct node_budget) budgets;
};

DEFINE_DOWNCASTS(karpenter_pool, kind == KIND_NODE_POOL)

/* Whether a label's value, which may be SYMBOL_ABSENT, meets every requirement on its key. */
bool karpenter_pool_allows(const struct karpenter_pool *pool, const struct catalog *catalog,
                           symbol key, symbol value);
/* How many of its `nodes` may be disrupted at once, at a Unix time. INT32_MAX for any number. */
int32_t karpenter_pool_budget(const struct karpenter_pool *pool, enum budget_reason reason,
                              int32_t nodes, int64_t at_ns);
/* The next Unix time at which a budget that holds now may cease to, or NEVER. */
int64_t karpenter_pool_budget_end_ns(const struct karpenter_pool *pool, int64_t at_ns);

#endif
