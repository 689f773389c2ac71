/* The score of NodeResourcesFit: LeastAllocated, MostAllocated or RequestedToCapacityRatio. */
#ifndef SCHEDSIM_CORE_PLUGINS_RESOURCES_ALLOCATION_SCORE_H
#define SCHEDSIM_CORE_PLUGINS_RESOURCES_ALLOCATION_SCORE_H

#include "core/framework/plugin.h"

struct allocation_scorer *allocation_scorer_create(const struct handle *handle);
void allocation_scorer_destroy(struct allocation_scorer *scorer);
void allocation_score(struct allocation_scorer *scorer, const struct pod_shape *shape,
                      const node_slot *slots, size_t count, int32_t *scores);

#endif
