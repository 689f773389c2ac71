/* The nodes that an event is about: the one that it names, or those that its selector matches. */
#ifndef SCHEDSIM_SIM_CLUSTER_NODE_TARGET_H
#define SCHEDSIM_SIM_CLUSTER_NODE_TARGET_H

#include "sim/cluster/world.h"

struct node_names {
    VECTOR_OF(symbol);
};

/* Appends them in order of name, as the API server lists them. Warns if there are none. */
void node_target_find(const struct world *world, const struct operation *operation,
                      struct node_names *names);

#endif
