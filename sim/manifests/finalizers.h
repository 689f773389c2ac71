/* Which finalizers keep a deleted object in the API. */
#ifndef SCHEDSIM_SIM_MANIFESTS_FINALIZERS_H
#define SCHEDSIM_SIM_MANIFESTS_FINALIZERS_H

#include "sim/values/value.h"

#define JOB_FINALIZER "batch.kubernetes.io/job-tracking"

/*
 * The first in the manifest that only the scenario can remove, or NULL. Those of Kubernetes itself
 * and of a cluster's usual machinery are taken to be removed at once by their controllers.
 */
const char *manifest_lasting_finalizer(const struct value *manifest);
bool manifest_is_terminating(const struct value *manifest);

#endif
