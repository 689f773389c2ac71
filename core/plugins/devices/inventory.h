/*
 * The scheduler's view of devices: the pools that slices make up, which devices are held, and the
 * claims as far as the scheduler has written them. All profiles of one cache share it.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_INVENTORY_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_INVENTORY_H

#include "core/api/devices/claim.h"
#include "core/cache/node_memo.h"
#include "core/plugins/devices/pool.h"

struct pool_list {
    VECTOR_OF(struct device_pool *);
};

struct device_inventory {
    struct cache *cache;
    size_t users;
    struct map pools;            /* by driver and name */
    struct map local_pools;      /* a node's name to the pool_list of the slices that name it */
    struct pool_list wide_pools; /* those with slices that name no node */
    struct map assumed;          /* by UID: claims as written, until the watch shows that */
    struct map pending;          /* by UID: claims that are allocated, and not yet written */
    struct map reservations;     /* by the pod's UID; see reservation.h */
    struct node_memo *outcomes;  /* of allocations; forgotten when a node's devices change */
};

/* The cache's inventory. The first user must come before its first object. */
struct device_inventory *inventory_acquire(struct cache *cache);
void inventory_release(struct device_inventory *inventory);

/* Replaces `pools` with those that may reach the node, in the order in which they are searched. */
void inventory_pools_for(struct device_inventory *inventory, symbol node, struct pool_list *pools);
/* NULL if there is none. */
const struct resource_claim *inventory_claim(const struct device_inventory *inventory,
                                             symbol namespace, const char *name);
/* Shows a version that has just been written. */
void inventory_assume(struct device_inventory *inventory, const struct resource_claim *written);
/* Takes the claim's devices (`delta` 1) or gives them back (-1). Accepts NULL. */
void inventory_hold(struct device_inventory *inventory, const struct resource_claim *claim,
                    int delta);

#endif
