#include "core/plugins/registry.h"

#include <string.h>

#include "core/plugins/plugins.h"

/* Configurations name it, though it is built into the queue. */
static const struct plugin priority_sort_plugin = {.name = "PrioritySort", .sorts_queue = true};

static const struct plugin *const defaults[] = {
    &scheduling_gates_plugin,    &priority_sort_plugin,       &node_unschedulable_plugin,
    &node_name_plugin,           &taint_toleration_plugin,    &node_affinity_plugin,
    &node_ports_plugin,          &node_resources_fit_plugin,  &gpu_share_plugin,
    &volume_restrictions_plugin, &node_volume_limits_plugin,  &volume_binding_plugin,
    &volume_zone_plugin,         &pod_topology_spread_plugin, &inter_pod_affinity_plugin,
    &dynamic_resources_plugin,   &default_preemption_plugin,  &balanced_allocation_plugin,
    &image_locality_plugin,      &gang_scheduling_plugin,     &default_binder_plugin,
};

static const struct plugin *registry_default(const struct scheduler_config *config, size_t index)
{
    if (index < COUNT_OF(defaults))
        return defaults[index];
    index -= COUNT_OF(defaults);
    if (config->features.manifests.declared_features && index-- == 0)
        return &node_declared_features_plugin;
    return index < config->loaded_plugins.count ? config->loaded_plugins.items[index] : NULL;
}

const struct plugin *registry_find(const struct scheduler_config *config, const char *name)
{
    const struct plugin *plugin;

    if (strcmp(name, "Coscheduling") == 0)
        return &gang_scheduling_plugin;
    if (strcmp(name, service_affinity_plugin.name) == 0)
        return &service_affinity_plugin;
    if (config->gpu_placement != GPU_PLACEMENT_NONE && strcmp(name, gpu_placement_plugin.name) == 0)
        return &gpu_placement_plugin;
    for (size_t i = 0; (plugin = registry_default(config, i)); i++) {
        if (strcmp(plugin->name, name) == 0)
            return plugin;
    }
    return NULL;
}

const struct registry registry = {registry_find, registry_default};
