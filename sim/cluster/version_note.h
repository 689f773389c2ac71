/* Tells of a dump whose nodes run another release than the one that plays it by default. */
#ifndef SCHEDSIM_SIM_CLUSTER_VERSION_NOTE_H
#define SCHEDSIM_SIM_CLUSTER_VERSION_NOTE_H

#include "sim/cluster/operations.h"

void note_other_version(struct world *world, const struct operation_list *loads);

#endif
