/* What the two resource scores share: the resources that they count, and how full each is. */
#ifndef SCHEDSIM_CORE_PLUGINS_RESOURCES_RESOURCE_USAGE_H
#define SCHEDSIM_CORE_PLUGINS_RESOURCES_RESOURCE_USAGE_H

#include "core/cache/lanes.h"
#include "core/framework/plugin.h"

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
    struct load_lanes placed =
        stand_ins ? LOAD_LANES(loads, slots, scored) : LOAD_LANES(loads, slots, requested);

    return (struct usage){LOAD_LANES(loads, slots, allocatable).of[index],
                          placed.of[index] + request};
}

LANE_INLINE struct usage usage_of(const struct scored_resource *resource,
                                  const struct node_load *loads, const node_slot *slots,
                                  bool stand_ins)
{
    const struct scalar_column *column = resource->column;

    if (resource->name == SYMBOL_CPU)
        return usage_of_load(loads, slots, LOAD_CPU, stand_ins, resource->request);
    if (resource->name == SYMBOL_MEMORY)
        return usage_of_load(loads, slots, LOAD_MEMORY, stand_ins, resource->request);

    lane_reals placed = LANES_FROM(lane_reals, column->requested.items, slots, );

    /* A sum that has wrapped around is negative. */
    return (struct usage){LANES_FROM(lane_reals, column->allocatable.items, slots, ),
                          lanes_where(placed > 0, placed) + resource->request};
}

#endif
