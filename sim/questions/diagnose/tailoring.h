/* Changes a kind of node until it suits a pod. */
#ifndef SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_TAILORING_H
#define SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_TAILORING_H

#include "core/placement/snapshot.h"
#include "sim/cluster/world.h"

/*
 * Gives `model` the labels that the pod and its volumes ask for, and room for the pod beside the
 * DaemonSets. Appends what it changed: `pool=big and 9 CPUs`. The snapshot is left as it was.
 */
void tailor_node(const struct world *world, struct snapshot *snapshot, struct node *model,
                 const struct pod *pod, struct text *differences);

#endif
