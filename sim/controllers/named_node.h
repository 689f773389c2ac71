/* A template's `nodeName` goes round the scheduler, so nothing else tells when it cannot work. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_NAMED_NODE_H
#define SCHEDSIM_SIM_CONTROLLERS_NAMED_NODE_H

#include "sim/cluster/world.h"

/* Before the pod is created: notes a node that is missing, or has no room. */
void note_named_node(const struct world *world, const struct pod *pod);

#endif
