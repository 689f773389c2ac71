/* The built-in plugins, each defined in the file of its name. */
#ifndef SCHEDSIM_CORE_PLUGINS_PLUGINS_H
#define SCHEDSIM_CORE_PLUGINS_PLUGINS_H

#include "core/framework/plugin.h"

extern const struct plugin scheduling_gates_plugin;
extern const struct plugin node_unschedulable_plugin;
extern const struct plugin node_name_plugin;
extern const struct plugin taint_toleration_plugin;
extern const struct plugin node_affinity_plugin;
extern const struct plugin node_ports_plugin;
extern const struct plugin node_resources_fit_plugin;
extern const struct plugin gpu_share_plugin;
extern const struct plugin gpu_placement_plugin;
extern const struct plugin volume_restrictions_plugin;
extern const struct plugin node_volume_limits_plugin;
extern const struct plugin volume_binding_plugin;
extern const struct plugin volume_zone_plugin;
extern const struct plugin pod_topology_spread_plugin;
extern const struct plugin inter_pod_affinity_plugin;
extern const struct plugin service_affinity_plugin;
extern const struct plugin dynamic_resources_plugin;
extern const struct plugin default_preemption_plugin;
extern const struct plugin balanced_allocation_plugin;
extern const struct plugin image_locality_plugin;
extern const struct plugin gang_scheduling_plugin;
extern const struct plugin default_binder_plugin;
extern const struct plugin node_declared_features_plugin;

/* `reaches_other_nodes` of the volume plugins. */
static inline bool placed_pod_has_volumes(void *self, const struct pod_shape *waiting,
                                          const struct pod_shape *placed)
{
    (void)self, (void)waiting;
    return placed->volumes.count;
}

#endif
