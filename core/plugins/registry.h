/* The plugins that a profile can name. */
#ifndef SCHEDSIM_CORE_PLUGINS_REGISTRY_H
#define SCHEDSIM_CORE_PLUGINS_REGISTRY_H

#include "core/framework/plugin.h"

/* NULL if there is none of this name. */
const struct plugin *registry_find(const struct scheduler_config *config, const char *name);
/* The plugins that are on unless disabled, in multiPoint order; NULL past the last. */
const struct plugin *registry_default(const struct scheduler_config *config, size_t index);

#endif
