/* Finds a KubeSchedulerConfiguration where clusters keep it: in a ConfigMap. */
#ifndef SCHEDSIM_SIM_MANIFESTS_EMBEDDED_CONFIG_H
#define SCHEDSIM_SIM_MANIFESTS_EMBEDDED_CONFIG_H

#include "sim/values/value.h"

#define SCHEDULER_CONFIG_KIND "KubeSchedulerConfiguration"

/* Whether the manifest is a configuration, or a ConfigMap that holds one. */
bool holds_scheduler_config(const struct value *manifest);
/*
 * The one configuration among manifests, Lists and lists of them; a lone map is taken for one as it
 * is. It may point into `manifests`. NULL with an error if there is none, or more.
 */
const struct value *find_scheduler_config(struct arena *arena, const struct value *manifests,
                                          struct error *error);

#endif
