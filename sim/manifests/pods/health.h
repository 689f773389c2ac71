/* What a dumped pod's status says of its containers. */
#ifndef SCHEDSIM_SIM_MANIFESTS_PODS_HEALTH_H
#define SCHEDSIM_SIM_MANIFESTS_PODS_HEALTH_H

#include "sim/values/value.h"

/* Why one waits for more than its turn, such as ImagePullBackOff; or NULL. */
const char *manifest_container_failure(const struct value *pod);

#endif
