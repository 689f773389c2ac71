/*
 * What a pool could launch: each offering of the catalogue that meets its requirements. Where they
 * leave a label open and pods ask about it, there is an option for each value.
 *
 * Karpenter spreads pods over the zones that it could launch in, and the scheduler's filter knows
 * only those with nodes. So the snapshot has a marker in each: a node that takes no pod.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_OPTIONS_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_OPTIONS_H

#include "sim/controllers/karpenter/fleet.h"

/* Lists each pool's options anew, if need be. No plan may be at hand. */
void options_refresh(struct fleet *fleet);
/* Notes the labels that a pod asks about, for the next refresh. */
void options_hear(struct fleet *fleet, const struct pod_shape *shape);
/* Takes the markers out of the snapshot too. */
void options_free(struct fleet *fleet, struct fleet_pool *pool);

/* Whether so many kinds of node are left as the pool's `minValues` ask for. */
bool options_are_varied(const struct fleet *fleet, const struct fleet_pool *pool,
                        const struct option_list *options);

/* Appends those of its topology keys that `keys` lacks, other than the hostname. */
void list_topology_keys(const struct pod_shape *shape, struct key_list *keys);
/* Equal for options that agree on these labels. */
uint64_t option_site(const struct launch_option *option, const struct key_list *keys);

/* Beside its DaemonSet pods. */
static inline int64_t option_room_for(const struct launch_option *option, symbol resource)
{
    return resources_get(&option->type->allocatable, resource) -
           resources_get(&option->daemons, resource);
}

static inline bool key_list_has(const struct key_list *keys, symbol key)
{
    return symbols_contain((struct symbols){keys->items, keys->count}, key);
}

static inline void key_list_add(struct key_list *keys, symbol key)
{
    if (!key_list_has(keys, key))
        vector_push(keys, key);
}

/* Leaves out the hostname, which no two nodes share. */
static inline void key_list_add_shared(struct key_list *keys, symbol key)
{
    if (key != SYMBOL_HOSTNAME)
        key_list_add(keys, key);
}

#endif
