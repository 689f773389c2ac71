/*
 * The scheduler's view of the cluster: nodes, the pods bound or assumed on them, and the other
 * objects that plugins list.
 *
 * Each node name has a slot, a small number that indexes every per-node array. A slot lasts while
 * the node exists or a pod names it, and may then be reused. The arrays move when slots are added,
 * so take pointers into them afresh in each call.
 */
#ifndef SCHEDSIM_CORE_CACHE_CACHE_H
#define SCHEDSIM_CORE_CACHE_CACHE_H

#include "core/api/node.h"
#include "core/api/pod.h"
#include "core/api/store.h"

typedef uint32_t node_slot;
#define NO_SLOT UINT32_MAX

struct slot_list {
    VECTOR_OF(node_slot);
};

enum { LOAD_CPU, LOAD_MEMORY, LOAD_RESOURCES };

/* What every attempt reads of a node, in one cache line. The doubles hold exact integers. */
struct node_load {
    double allocatable[LOAD_RESOURCES];
    double requested[LOAD_RESOURCES];
    double scored[LOAD_RESOURCES]; /* requested, with stand-ins for missing requests */
    int32_t pod_count;
    int32_t pod_limit;
    int32_t lowest_priority; /* of its pods, trials aside; INT32_MAX without any */
    int32_t host_port_pods;
};

struct node_info {
    symbol name;
    const struct node *node;             /* NULL if pods name a node that does not exist */
    struct pod_list pods;                /* in no particular order */
    VECTOR(struct host_port) host_ports; /* of those pods, with repeats */
    int32_t terminating_pods;

    /* Private. The sums of `node_load` again, so that even an absurd sum can be taken apart. */
    int64_t requested[LOAD_RESOURCES];
    int64_t scored[LOAD_RESOURCES];
    int32_t pods_at_lowest_priority;
};

/* One scalar resource on every slot. */
struct scalar_column {
    VECTOR(int64_t) allocatable;
    VECTOR(int64_t) requested;
};

/*
 * An index that follows the cache. Each call comes after the change. An updated pod is removed and
 * added, unless its shape, node and being terminating all stay the same. Trials are not reported.
 */
struct cache_listener {
    void *context;
    /* Either node may be NULL. */
    void (*node_changed)(void *context, node_slot slot, const struct node *old,
                         const struct node *new);
    /* `delta` is 1 for a pod that joins the slot, and -1 for one that leaves it. */
    void (*pod_changed)(void *context, node_slot slot, const struct pod *pod, int delta);
    /* For the kinds in `objects`. Either version may be NULL. */
    void (*object_changed)(void *context, const struct object *old, const struct object *new);
};

struct cache {
    struct catalog *catalog;
    VECTOR(struct node_info) nodes; /* by slot */
    VECTOR(struct node_load) loads; /* by slot */
    size_t node_count;              /* of nodes that exist */
    struct store objects;           /* every kind but nodes and pods */
    uint64_t revision; /* rises with every change to a node or pod that listeners hear of */

    struct map pods;                        /* by UID */
    VECTOR(struct scalar_column *) scalars; /* all that were asked for */
    struct map scalars_by_name;
    VECTOR(node_slot) slot_after_name; /* by symbol: the slot plus one, or 0 */
    struct slot_list free_slots;
    VECTOR(struct cache_listener) listeners;
    struct node_order *order;
    struct device_inventory *devices; /* the profiles' DynamicResources share and own it */
};

void cache_init(struct cache *cache, struct catalog *catalog);
void cache_free(struct cache *cache);
/* The listener must last as long as the cache changes. Any function may be NULL. */
void cache_subscribe(struct cache *cache, struct cache_listener listener);

/* Adds the node, or replaces the one of its name. Retains it. */
void cache_put_node(struct cache *cache, const struct node *node);
void cache_remove_node(struct cache *cache, symbol name);
/* Adds an assigned pod, or replaces the one with its UID. Retains it. */
void cache_put_pod(struct cache *cache, const struct pod *pod);
/* Does nothing if no pod has this UID. */
void cache_remove_pod(struct cache *cache, uint64_t uid);

/* NULL if the pod is neither bound nor assumed. */
const struct pod *cache_pod(const struct cache *cache, uint64_t uid);
/* NO_SLOT if no node of this name exists. */
node_slot cache_slot(const struct cache *cache, symbol name);
/* Of a pod that is in the cache, whether its node exists or not. */
node_slot cache_slot_of_pod(const struct cache *cache, const struct pod *pod);
/* The nodes as upstream lists them, one from each zone in turn. Lasts until a node changes. */
const struct slot_list *cache_node_order(struct cache *cache);
/* A column that covers every slot; all zeros for a resource that nobody has. */
const struct scalar_column *cache_scalar(struct cache *cache, symbol name);

/*
 * A trial: puts a pod on one node (`delta` 1) or takes it off (-1), in the node's pods and sums
 * alone. Nothing is retained or released, and the caller reverses it before the cache next changes.
 */
void cache_try_pod(struct cache *cache, node_slot slot, const struct pod *pod, int delta);

#endif
