/* Merges a profile's plugin sets with the defaults, as KubeSchedulerConfiguration v1 does. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_PLUGIN_ORDER_H
#define SCHEDSIM_CORE_FRAMEWORK_PLUGIN_ORDER_H

#include "core/framework/plugin.h"

struct plugin_choice {
    const struct plugin *plugin;
    int32_t weight;
};

struct plugin_choices {
    VECTOR_OF(struct plugin_choice);
};

/* Fills `order` with the plugins that run at `point`. The caller frees it, also after an error. */
bool plugin_order_at(const struct handle *handle, const struct profile_config *profile,
                     enum extension_point point, struct plugin_choices *order, struct error *error);

#endif
