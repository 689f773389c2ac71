/*
 * Karpenter, as of v1.14: what its files share.
 *
 *   karpenter.c      the part: settings, and following NodePools and all else that changes
 *   nodes.c          each node's record, from launch to expiry or interruption
 *   options.c        what each pool could launch, kept up with the catalogue and with pods' wishes
 *   listing.c        the making of one pool's options
 *   probes.c         a pod as Karpenter sees it, with its preferences as requirements
 *   node_claim.c     a planned node, which each pod narrows down
 *   packing.c        a plan: pods onto nodes and node claims, by the scheduler's filters
 *   provisioning.c   batches of pods that need a place
 *   refusals.c       why no pool launches a node for a pod
 *   candidates.c     what keeps a node from being disrupted
 *   consolidation.c  whether some nodes could go, and for what
 *   disruption.c     the loop that picks nodes, and hands them to sim/drain
 *   kept_nodes.c     why each node is still there at the end
 *
 * Karpenter binds no pod. Its plans live in a snapshot, which lacks the nodes that are leaving.
 * Nothing polls: a pass is due after a change, or when something that held a node runs out.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_FLEET_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_FLEET_H

#include "sim/cluster/boot.h"
#include "sim/cluster/costs/ledger.h"
#include "sim/cluster/planning.h"
#include "sim/controllers/family.h"
#include "sim/drain/drain.h"
#include "sim/manifests/addons/karpenter_pool.h"

#define POLL_NS (10 * SECOND_NS)

/* One node that a pool could launch. */
struct launch_option {
    const struct instance_type *type;
    struct labels labels;
    double price;
    bool is_spot;
    size_t rank;              /* breaks ties of price */
    struct resources daemons; /* what its DaemonSet pods request */
    int64_t daemon_count;
};

struct option_list {
    VECTOR_OF(const struct launch_option *); /* the cheapest first */
};

struct key_list {
    VECTOR_OF(symbol);
};

struct fleet_pool {
    symbol name;
    const struct karpenter_pool *spec; /* retained */
    int64_t last_number;               /* in a node's name */

    /* See options.h. */
    bool has_options;
    bool has_noted_gaps;
    uint64_t catalogue_revision;
    struct label lost_domain;
    struct arena arena;
    struct option_list options;
    struct key_list open_keys;   /* labels that neither its types nor its template settle */
    VECTOR(struct label) wishes; /* what pods have asked of those; SYMBOL_ABSENT for any value */
    VECTOR(symbol) markers;

    /* From `fleet_count`. */
    int32_t nodes;                 /* that have booted */
    int32_t disrupted;             /* of those: on their way out, or not Ready */
    VECTOR(int64_t) used;          /* of each limit, by the nodes that are not leaving */
    VECTOR(int64_t) planned;       /* the same, in the plan at hand */
    struct option_list affordable; /* within what that leaves, if the next is set */
    bool knows_affordable;

    /* From `candidates_survey`. */
    int32_t allowed[BUDGET_REASON_COUNT]; /* further disruptions */
    double price;
    double disruption_cost;
};

enum node_stage { NODE_BOOTING, NODE_RUNNING, NODE_LEAVING };

/* Any node: those of no pool take pods too. */
struct fleet_node {
    struct fleet *fleet;
    const struct node *node; /* retained; while it boots, as it was launched */
    symbol name;
    node_slot slot; /* in the snapshot, unless it is leaving */
    enum node_stage stage;
    struct fleet_pool *pool; /* or NULL */
    struct boot boot;
    bool is_ready;
    bool was_launched;
    bool took_pods;
    bool is_disrupted; /* it counts against its pool's budgets */
    bool is_protected; /* by its own annotation */
    bool is_on_trial;

    /* Of a node in a pool, as they were when it joined. */
    const struct instance_type *type; /* or NULL */
    struct resources capacity;
    double price; /* or NO_PRICE */
    bool is_spot;
    uint64_t template_digest;
    int64_t termination_grace_ns;

    int64_t drifted_ns;   /* or NEVER */
    int64_t pod_event_ns; /* from which consolidateAfter counts */
    int64_t nominees;     /* pods that the standing plan puts here */
    int64_t nominated_until_ns;
    struct timer ending; /* expiry, or a deletion that is due */
    enum drain_cause ending_cause;
    struct timer interruption;

    /* See candidates.h. */
    uint64_t studied_at; /* the fleet's `budget_set` when the next fields were found; or 0 */
    struct pod_list movable;
    double disruption_cost;
    double saving; /* its price for that cost */
    int64_t protected_until_ns;
    bool has_several_budgets; /* for one pod */
    VECTOR(const struct store_entry *) budgets;
    enum standing standing;
};

struct fleet_nodes {
    VECTOR_OF(struct fleet_node *);
};

struct fleet_settings {
    int64_t boot_ns;
    bool ignores_preferences;
    bool swaps_spot_for_spot;
    double interruptions_per_hour;
};

struct fleet {
    struct world *world;
    struct fleet_settings settings;
    const struct catalogue *catalogue;
    struct drain_names names;
    symbol pool_label;
    symbol stateful_set;
    symbol node_limit;       /* the name of the limit on their number */
    struct timer activation; /* follows the first NodePool; until then the rest is empty */

    struct snapshot *snapshot;
    VECTOR(struct fleet_pool *) pools; /* in the order in which they are tried */
    struct fleet_nodes nodes;          /* by name */
    struct map nodes_by_name;
    bool is_counted;
    uint64_t budget_set;    /* rises when a PodDisruptionBudget comes, goes or gets another spec */
    struct map kins;        /* see probes.h */
    uint64_t kins_revision; /* of the catalogue */
    uint64_t packings;
    int64_t launched;

    struct provisioning *provisioning;
    struct disruption_loop *disruption;
};

static inline int64_t fleet_now_ns(const struct fleet *fleet)
{
    return world_now_ns(fleet->world);
}

static inline struct fleet_node *fleet_node_named(const struct fleet *fleet, symbol name)
{
    return map_get(&fleet->nodes_by_name, name);
}

static inline bool fleet_is_daemon(const struct fleet *fleet, const struct pod *pod)
{
    return pod->shape->owner.kind == fleet->names.daemon_set;
}

/* Whether the pod would need another node, were its own to go. */
static inline bool fleet_would_move(const struct fleet *fleet, const struct pod *pod)
{
    symbol owner = pod->shape->owner.kind;

    return (pod_is_active(pod) || (owner == fleet->stateful_set && pod_is_terminating(pod))) &&
           owner != fleet->names.daemon_set && owner != fleet->names.node &&
           !(pod->shape->flags & SHAPE_MIRROR);
}

/* nodes.c. Either version may be NULL. */
void fleet_follow_node(struct fleet *fleet, const struct node *old, const struct node *new);
void fleet_follow_pod(struct fleet *fleet, const struct pod *old, const struct pod *new);
/* A pool has come, changed or gone: `old` is NULL for a new one, and its `spec` for one that went.
 */
void fleet_follow_pool(struct fleet *fleet, struct fleet_pool *pool,
                       const struct karpenter_pool *old);
/* The caller releases it. */
struct node *fleet_model_node(const struct fleet *fleet, const struct fleet_pool *pool,
                              const struct launch_option *option, const char *name);
struct fleet_node *fleet_launch(struct fleet *fleet, struct fleet_pool *pool,
                                const struct launch_option *option);
/* Drains and deletes the node, once `replacement` (which may be NULL) has booted. */
void fleet_drain(struct fleet_node *node, enum drain_cause cause,
                 const struct fleet_node *replacement);
void fleet_set_standing(struct fleet_node *node, enum standing standing);
/* Brings the pools' counts up to date. */
void fleet_count(struct fleet *fleet);
/* What a node of this capacity uses of a limit. */
int64_t fleet_limit_use(const struct fleet *fleet, const struct resources *capacity,
                        int64_t pod_limit, symbol limit);
void fleet_node_free(struct fleet_node *node);

/* kept_nodes.c */
void fleet_report_kept_nodes(struct fleet *fleet);

#endif
