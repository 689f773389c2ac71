#include "sim/extensions/libraries.h"

#include <dlfcn.h>
#include <string.h>

#include "core/plugins/registry.h"

static struct {
    struct library libraries[MOST_LIBRARIES];
    struct schedsim_plugin plugins[MOST_LIBRARIES];
    size_t library_count;
    const char *kinds[MOST_CUSTOM_KINDS];
    bool cluster_scoped[MOST_CUSTOM_KINDS];
    size_t kind_count;
    bool taken_over[KIND_FIRST_CUSTOM]; /* built-in kinds whose name a custom one has */
} loaded;

const struct library *library_at(size_t index)
{
    return index < loaded.library_count ? &loaded.libraries[index] : NULL;
}

const struct schedsim_plugin *library_plugin_named(const char *name)
{
    for (size_t i = 0; i < loaded.library_count; i++) {
        if (strcmp(loaded.plugins[i].name, name) == 0)
            return &loaded.plugins[i];
    }
    return NULL;
}

const char *known_kind_name(enum kind kind)
{
    if (kind < KIND_FIRST_CUSTOM)
        return loaded.taken_over[kind] ? "" : kind_name(kind);
    return kind < KIND_FIRST_CUSTOM + loaded.kind_count ? loaded.kinds[kind - KIND_FIRST_CUSTOM]
                                                        : NULL;
}

bool known_kind_from_name(const char *name, enum kind *kind)
{
    const char *known;

    for (enum kind candidate = 0; (known = known_kind_name(candidate)); candidate++) {
        if (strcmp(known, name) == 0) {
            *kind = candidate;
            return true;
        }
    }
    return false;
}

bool known_kind_is_namespaced(enum kind kind)
{
    return kind < KIND_FIRST_CUSTOM ? kind_is_namespaced(kind)
                                    : !loaded.cluster_scoped[kind - KIND_FIRST_CUSTOM];
}

static bool is_built_in(const char *plugin)
{
    return registry_find(&(struct scheduler_config){0}, plugin);
}

static bool check_identity(const struct schedsim_plugin *plugin, struct origin origin,
                           struct error *error)
{
    if (plugin->version < 1 || plugin->version > SCHEDSIM_PLUGIN_VERSION)
        return error_at(error, origin, "its version is %d, and this schedsim loads 1 to %d",
                        plugin->version, SCHEDSIM_PLUGIN_VERSION);
    if (!plugin->name || !*plugin->name || strchr(plugin->name, ','))
        return error_at(error, origin, "a plugin needs a name, without a comma");
    if (is_built_in(plugin->name) || library_plugin_named(plugin->name))
        return error_at(error, origin, "there is a plugin %s already", plugin->name);
    return true;
}

static bool register_kinds(const char *const *names, bool cluster_scoped, struct origin origin,
                           struct error *error)
{
    enum kind kind;

    for (const char *const *name = names; name && *name; name++) {
        /* It may not have been built in when the plugin was written. Its name is then free again.
         */
        if (known_kind_from_name(*name, &kind) && kind_descriptor(kind)->of_add_on)
            loaded.taken_over[kind] = true;
        if (known_kind_from_name(*name, &kind)) {
            if (kind >= KIND_FIRST_CUSTOM && known_kind_is_namespaced(kind) == cluster_scoped)
                return error_at(error, origin,
                                "the kind %s is listed both with and without namespaces", *name);
            continue;
        }
        if (loaded.kind_count == MOST_CUSTOM_KINDS)
            return error_at(error, origin, "there can be at most %d custom kinds",
                            MOST_CUSTOM_KINDS);
        loaded.cluster_scoped[loaded.kind_count] = cluster_scoped;
        loaded.kinds[loaded.kind_count++] = *name;
    }
    return true;
}

static bool check_events(const struct schedsim_plugin *plugin, struct origin origin,
                         struct error *error)
{
    enum kind kind;

    for (const struct schedsim_event *event = plugin->events; event && event->kind; event++) {
        if (event - plugin->events == MOST_REGISTRATIONS)
            return error_at(error, origin, "a plugin can have at most %d events",
                            MOST_REGISTRATIONS);
        if (!known_kind_from_name(event->kind, &kind))
            return error_at(error, origin, "an event has the unknown kind %s; list it in `kinds`",
                            event->kind);
        if (!event->actions || (event->actions & ~(unsigned)ACTION_ALL))
            return error_at(error, origin, "an event of %s has no valid actions", event->kind);
        if (event->replaces && !is_built_in(event->replaces))
            return error_at(error, origin, "there is no built-in plugin %s to replace a hint of",
                            event->replaces);
    }
    return true;
}

/* A library's structure ends where that of its version did. */
static const struct schedsim_plugin *widen(const struct schedsim_plugin *plugin)
{
    struct schedsim_plugin *whole = &loaded.plugins[loaded.library_count];

    *whole = (struct schedsim_plugin){0};
    return memcpy(whole, plugin,
                  plugin->version == 2 ? sizeof *whole
                                       : offsetof(struct schedsim_plugin, cluster_kinds));
}

static const struct schedsim_plugin *open_library(const char *path, struct error *error)
{
    struct text local = {0};

    /* Without a slash, dlopen would search the system's libraries and not the directory. */
    text_printf(&local, "%s%s", strchr(path, '/') ? "" : "./", path);

    void *library = dlopen(text_string(&local), RTLD_NOW | RTLD_LOCAL);
    const struct schedsim_plugin *plugin = library ? dlsym(library, "schedsim_plugin") : NULL;

    text_free(&local);
    if (!plugin)
        error_at(error, (struct origin){path}, "%s",
                 library ? "it defines no `schedsim_plugin`" : dlerror());
    return plugin ? widen(plugin) : NULL;
}

bool library_load(const char *path, struct error *error)
{
    struct origin origin = {path};
    struct library library = {path};

    if (loaded.library_count == MOST_LIBRARIES)
        return error_at(error, origin, "at most %d plugins can be loaded", MOST_LIBRARIES);
    if (!digest_file(path, &library.digest, error) ||
        !(library.plugin = open_library(path, error)) ||
        !check_identity(library.plugin, origin, error) ||
        !register_kinds(library.plugin->kinds, false, origin, error) ||
        !register_kinds(library.plugin->cluster_kinds, true, origin, error) ||
        !check_events(library.plugin, origin, error))
        return false;
    loaded.libraries[loaded.library_count++] = library;
    return true;
}

bool libraries_replace_hint_of(const char *plugin)
{
    for (size_t i = 0; library_at(i); i++) {
        for (const struct schedsim_event *event = library_at(i)->plugin->events;
             event && event->kind; event++) {
            if (event->replaces && (!plugin || strcmp(event->replaces, plugin) == 0))
                return true;
        }
    }
    return false;
}
