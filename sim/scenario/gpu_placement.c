#include "sim/scenario/gpu_placement.h"

#include "core/plugins/plugins.h"
#include "core/plugins/registry.h"

enum { ALL_NODES_PERCENT = 100 };

static void disable_default_scores(struct catalog *catalog, const struct scheduler_config *config,
                                   struct plugin_set *set)
{
    VECTOR(symbol) disabled = {0};
    const struct plugin *plugin;

    FOR_EACH (name, set->disabled)
        vector_push(&disabled, *name);
    for (size_t i = 0; (plugin = registry.default_at(config, i)); i++) {
        if (plugin->score)
            vector_push(&disabled, symbol_intern(catalog, plugin->name));
    }
    slice_intern(catalog, &set->disabled, disabled.items, disabled.count);
    vector_free(&disabled);
}

/* An entry that the user has written stays, with its weight. */
static void enable_placement(struct catalog *catalog, struct plugin_set *set)
{
    symbol name = symbol_intern(catalog, gpu_placement_plugin.name);
    VECTOR(struct weighted_name) enabled = {0};
    bool is_written = false;

    FOR_EACH (written, set->enabled) {
        vector_push(&enabled, *written);
        is_written |= written->name == name;
    }
    if (!is_written)
        vector_push(&enabled, (struct weighted_name){name});
    slice_intern(catalog, &set->enabled, enabled.items, enabled.count);
    vector_free(&enabled);
}

bool scenario_read_gpu_placement(struct catalog *catalog, const struct value *value,
                                 struct scheduler_config *config, struct error *error)
{
    int choice = GPU_PLACEMENT_NONE;

    if (!value_read_choice(
            value, NAMES("default", "random", "dotprod", "clustering", "packing", "bestfit", "fgd"),
            &choice, error))
        return false;
    config->gpu_placement = (enum gpu_placement)choice;
    if (config->gpu_placement == GPU_PLACEMENT_NONE)
        return true;
    if (!config->percentage_of_nodes)
        config->percentage_of_nodes = ALL_NODES_PERCENT;
    FOR_EACH (profile, config->profiles) {
        disable_default_scores(catalog, config, &profile->plugins[POINT_SCORE]);
        enable_placement(catalog, &profile->plugins[POINT_SCORE]);
        enable_placement(catalog, &profile->plugins[POINT_RESERVE]);
    }
    return true;
}
