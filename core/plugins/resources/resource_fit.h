/*
 * Whether a pod's requests fit a node: the rule of NodeResourcesFit's filter, hints and preCheck.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_RESOURCES_RESOURCE_FIT_H
#define SCHEDSIM_CORE_PLUGINS_RESOURCES_RESOURCE_FIT_H

#include "core/framework/plugin.h"

/* The reason for a scalar is FIT_FIRST_SCALAR plus its position in the pod's requests. */
enum { FIT_TOO_MANY_PODS, FIT_CPU, FIT_MEMORY, FIT_FIRST_SCALAR };

struct scalar_demand {
    const struct scalar_column *column;
    int64_t amount;
    verdict reason;
    bool is_left_to_devices; /* on a node that has none of it */
};

/* A pod's requests, made ready for testing many nodes. */
struct demand {
    const struct cache *cache;
    double amounts[LOAD_RESOURCES]; /* minus infinity for none, which fits even an overfull node */
    verdict oversize;               /* joins a shortage that an empty node would have too */
    size_t scalar_count;
    struct scalar_demand scalars[MOST_SCALARS_PER_POD];
};

/* `args` names the resources to ignore; NULL ignores none. */
void demand_init(struct demand *demand, struct cache *cache, const struct resources *requests,
                 const struct plugin_args *args);
void demand_filter(const struct demand *demand, struct filter_batch *batch);
verdict demand_verdict(const struct demand *demand, node_slot slot);

#endif
