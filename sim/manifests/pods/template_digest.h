/* Tells whether two pod templates are the same once the API server has filled in its defaults. */
#ifndef SCHEDSIM_SIM_MANIFESTS_PODS_TEMPLATE_DIGEST_H
#define SCHEDSIM_SIM_MANIFESTS_PODS_TEMPLATE_DIGEST_H

#include "sim/values/value.h"

/* The members of a pod's spec, besides its containers, that say where it may run. */
#define PLACEMENT_KEYS                                                    \
    NAMES("affinity", "nodeSelector", "tolerations", "priorityClassName", \
          "topologySpreadConstraints", "runtimeClassName")

/*
 * What does not count: the order of a map's members, members that are empty or have their default,
 * how a number or a quantity is spelt, and the label pod-template-hash. It serves other parts of a
 * manifest too.
 */
uint64_t template_digest(const struct value *template);

#endif
