/* The manifests with which a fix creates the nodes that it has imagined, and their devices. */
#ifndef SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_NEW_MANIFESTS_H
#define SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_NEW_MANIFESTS_H

#include "core/api/devices/slice.h"
#include "sim/questions/live_cluster.h"

const struct value *new_node_manifest(struct live_cluster *cluster, const struct node *node);
/* The devices of `model`, on another node; NULL if it has no manifest. */
const struct value *new_slice_manifest(struct live_cluster *cluster,
                                       const struct resource_slice *model, const char *node);

#endif
