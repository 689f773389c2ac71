/* All the nodes that refuse one pod, grouped by what stands in the way. A zeroed survey is empty.
 */
#ifndef SCHEDSIM_CORE_PLACEMENT_SURVEY_H
#define SCHEDSIM_CORE_PLACEMENT_SURVEY_H

#include "core/placement/placement.h"

/* Nodes with the same obstacles; if they are closed to the pod, with the same ones that close them.
 */
struct node_group {
    uint64_t signature;
    bool closed;
    int64_t weight; /* of those obstacles: the more, the less the pod is meant to go there */
    struct slot_list nodes; /* in the scheduler's order */
    size_t with_room;       /* closed nodes that have nothing else against the pod */
    node_slot nearest;
    double distance; /* of the nearest: its obstacles, and the share that it is short */
    struct refusal_list refusals; /* on the nearest, without words */
};

struct survey {
    VECTOR_OF(struct node_group); /* the most promising first */
    size_t feasible;
    size_t open; /* nodes that are not closed to the pod, feasible ones included */
};

/* For the pod that `placement_begin` has accepted. */
void survey_nodes(struct placement *placement, struct survey *survey);
void survey_free(struct survey *survey);

#endif
