/* The plugins that a profile can name. */
#ifndef SCHEDSIM_CORE_PLUGINS_REGISTRY_H
#define SCHEDSIM_CORE_PLUGINS_REGISTRY_H

#include "core/framework/plugin.h"

extern const struct registry registry;

/* NULL if there is none of this name. */
const struct plugin *registry_find(const struct scheduler_config *config, const char *name);

#endif
