/* What the two resource scores share: the resources that they count, and how full each is. */
#ifndef SCHEDSIM_CORE_PLUGINS_RESOURCE_USAGE_H
#define SCHEDSIM_CORE_PLUGINS_RESOURCE_USAGE_H

#include "core/framework/plugin.h"
#include "core/plugins/lanes.h"

struct scored_resource {
    symbol name;
    double weight;
    double request;                     /* of the incoming pod */
    const struct scalar_column *column; /* NULL for cpu and memory */
};

struct scored_resources {
    VECTOR_OF(struct scored_resource);
};

/* Lists the configured resources in order, but for extended ones that the pod does not request. */
void scored_resources_fill(struct scored_resources *list, struct cache *cache,
                           struct weighted_names configured, const struct resources *requests);

/* Whether the list is cpu and then memory, as it is by default. */
static inline bool scored_resources_are_usual(const struct scored_resources *list)
{
    return list->count == LOAD_RESOURCES && list->items[LOAD_CPU].name == SYMBOL_CPU &&
           list->items[LOAD_MEMORY].name == SYMBOL_MEMORY;
}

struct usage {
    lane_reals allocatable;
    lane_reals used; /* with the incoming pod */
};

LANE_INLINE struct usage usage_of_load(const struct node_load *loads, const node_slot *slots,
                                       size_t index, bool stand_ins, double request)
{
    lane_reals placed = stand_ins ? LANES_FROM(lane_reals, loads, slots, .scored[index])
                                  : LANES_FROM(lane_reals, loads, slots, .requested[index]);

    return (struct usage){LANES_FROM(lane_reals, loads, slots, .allocatable[index]),
                          placed + request};
}

LANE_INLINE struct usage usage_of(const struct scored_resource *resource,
                                  const struct node_load *loads, const node_slot *slots,
                                  bool stand_ins)
{
    const struct scalar_column *column = resource->column;

    if (!column) {
        size_t index = resource->name == SYMBOL_CPU ? LOAD_CPU : LOAD_MEMORY;

        return usage_of_load(loads, slots, index, stand_ins, resource->request);
    }
    return (struct usage){LANES_FROM(lane_reals, column->allocatable.items, slots, ),
                          LANES_FROM(lane_reals, column->requested.items, slots, ) +
                              resource->request};
}

#endif
