/* Finds the scheduler's configuration, and Kueue's, where clusters keep them: in ConfigMaps. */
#ifndef SCHEDSIM_SIM_MANIFESTS_DUMPS_EMBEDDED_CONFIG_H
#define SCHEDSIM_SIM_MANIFESTS_DUMPS_EMBEDDED_CONFIG_H

#include "sim/values/value.h"

#define SCHEDULER_CONFIG_KIND "KubeSchedulerConfiguration"
#define KUEUE_CONFIG_GROUP "config.kueue.x-k8s.io/"

/* Whether the manifest is a configuration, or a ConfigMap that holds one. */
bool holds_scheduler_config(const struct value *manifest);
/*
 * The one configuration among manifests, Lists and lists of them; a lone map is taken for one as it
 * is. It may point into `manifests`. NULL with an error if there is none, or more.
 */
const struct value *find_scheduler_config(struct arena *arena, const struct value *manifests,
                                          struct error *error);
/*
 * Kueue's Configuration, bare or in its ConfigMap, as a manifest of KIND_KUEUE_CONFIGURATION. Any
 * other value is returned as it is, also on an error.
 */
const struct value *kueue_config_as_manifest(struct arena *arena, const struct value *manifest,
                                             struct error *error);

#endif
