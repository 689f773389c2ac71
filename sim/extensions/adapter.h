/* Makes each loaded library a plugin of one run's scheduler. */
#ifndef SCHEDSIM_SIM_EXTENSIONS_ADAPTER_H
#define SCHEDSIM_SIM_EXTENSIONS_ADAPTER_H

#include "core/framework/attempt.h"
#include "include/schedsim/plugin.h"

struct adapted_event {
    schedsim *run;
    const struct schedsim_event *event;
};

struct schedsim {
    const struct schedsim_plugin *loaded;
    void *state;
    struct handle handle;

    struct plugin plugin;
    const char *reasons[1];
    struct adapted_event events[MOST_REGISTRATIONS];

    struct attempt *failed_attempt; /* during `post_filter` */
    bool may_activate;
    struct pod_list waiting;
};

struct adapters {
    VECTOR_OF(schedsim *);
};

/* Adds the libraries' plugins and hints to the configuration. */
void adapters_create(struct adapters *adapters, struct catalog *catalog,
                     struct scheduler_config *config);
void adapters_attach(const struct adapters *adapters, struct scheduler *scheduler);
void adapters_free(struct adapters *adapters);

static inline const schedsim_object *as_public(const void *object)
{
    return object;
}

#endif
