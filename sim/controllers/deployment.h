/* What adoption needs of the Deployment controller. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_DEPLOYMENT_H
#define SCHEDSIM_SIM_CONTROLLERS_DEPLOYMENT_H

#include "sim/controllers/family.h"

/*
 * Creates an empty ReplicaSet of the Deployment's template, with `hash` as its pod-template-hash
 * (or SYMBOL_ABSENT). NULL if the name is taken.
 */
struct family *deployment_add_replica_set(struct family *family, const char *name, symbol hash);
/* Sets the replicas of a ReplicaSet, which acts on them at its next sync. */
void deployment_resize(struct family *child, int32_t replicas);

#endif
