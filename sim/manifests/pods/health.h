/* What a dumped pod's status says of its containers. */
#ifndef SCHEDSIM_SIM_MANIFESTS_PODS_HEALTH_H
#define SCHEDSIM_SIM_MANIFESTS_PODS_HEALTH_H

#include "sim/values/value.h"

/* Whether one waits for more than its turn, as in ImagePullBackOff or CrashLoopBackOff. */
bool manifest_shows_failing_container(const struct value *pod);

#endif
