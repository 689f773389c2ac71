/* A profile: the plugins that serve one scheduler name, in the order of each extension point. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_PROFILE_H
#define SCHEDSIM_CORE_FRAMEWORK_PROFILE_H

#include "core/framework/plugin.h"

enum { MOST_PLUGINS = 64 };

/* Some of one profile's plugins: a bit for each index. */
typedef uint64_t plugin_mask;

struct plugin_instance {
    const struct plugin *plugin;
    void *self;
    symbol name;
    unsigned index;
    int32_t weight;
    VECTOR(struct registration) registrations; /* under the run's policy */
};

struct instance_list {
    const struct plugin_instance *items[MOST_PLUGINS];
    size_t count;
};

struct profile {
    symbol name;
    int32_t percentage_of_nodes;
    struct handle handle;
    struct plugin_instance instances[MOST_PLUGINS];
    size_t instance_count;
    struct instance_list points[POINT_COUNT];
    plugin_mask filters;    /* those at POINT_FILTER */
    plugin_mask node_local; /* see struct plugin */
    plugin_mask concluders; /* those that have `conclude` */
    unsigned registered_actions[KIND_LIMIT];
    struct map *rejector_names; /* a cache, from plugin_mask to a symbol */
};

struct profile_list {
    VECTOR_OF(struct profile *);
};

/* `handle` is copied, and given the profile's arguments. */
struct profile *profile_create(const struct scheduler_config *config,
                               const struct profile_config *own, const struct handle *handle,
                               struct error *error);
void profile_destroy(struct profile *profile);

/* NULL if no profile serves this scheduler name. */
struct profile *profile_named(const struct profile_list *profiles, symbol name);

/* The plugin's bit in this profile; 0 if the profile lacks it. */
plugin_mask profile_bit_of(const struct profile *profile, const struct plugin *plugin);
/* Those of another profile's plugins that this one has too. */
plugin_mask profile_translate(const struct profile *profile, const struct profile *other,
                              plugin_mask plugins);

/* Appends the plugins' names in alphabetical order. */
void profile_name_plugins(const struct profile *profile, plugin_mask plugins, const char *separator,
                          struct text *text);

/* The same, joined by commas and interned. */
symbol profile_rejector_names(const struct profile *profile, plugin_mask plugins);

static inline plugin_mask plugin_bit(const struct plugin_instance *instance)
{
    return (plugin_mask)1 << instance->index;
}

/* The plugin of the lowest bit. */
static inline const struct plugin_instance *profile_first_of(const struct profile *profile,
                                                             plugin_mask plugins)
{
    return &profile->instances[__builtin_ctzll(plugins)];
}

#endif
