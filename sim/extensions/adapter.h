/* Makes each loaded library a plugin of one run's scheduler. */
#ifndef SCHEDSIM_SIM_EXTENSIONS_ADAPTER_H
#define SCHEDSIM_SIM_EXTENSIONS_ADAPTER_H

#include "core/framework/handle.h"
#include "include/schedsim/plugin.h"
#include "sim/extensions/reads.h"

struct adapters {
    VECTOR_OF(schedsim *);
};

/* Adds the libraries' plugins and hints to the configuration. `reads` may be NULL. */
void adapters_create(struct adapters *adapters, struct catalog *catalog,
                     struct scheduler_config *config, const struct read_observer *reads);
/* Fails if a plugin refuses its arguments. */
bool adapters_attach(const struct adapters *adapters, struct scheduler *scheduler,
                     struct error *error);
void adapters_free(struct adapters *adapters);

#endif
