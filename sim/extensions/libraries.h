/*
 * The plugin libraries of this process. Like any shared library they belong to the process, not to
 * a run: they are loaded before the first scenario is read, and the list is only read afterwards.
 */
#ifndef SCHEDSIM_SIM_EXTENSIONS_LIBRARIES_H
#define SCHEDSIM_SIM_EXTENSIONS_LIBRARIES_H

#include "core/api/object.h"
#include "include/schedsim/plugin.h"
#include "sim/formats/document.h"

enum { MOST_LIBRARIES = 16 };

struct library {
    const char *path; /* the caller's string */
    struct digest digest;
    const struct schedsim_plugin *plugin; /* with zeros for what its version lacks */
};

bool library_load(const char *path, struct error *error);
/* In the order of loading; NULL past the last. */
const struct library *library_at(size_t index);
/* NULL if no library has a plugin of this name. */
const struct schedsim_plugin *library_plugin_named(const char *name);
/* Of this built-in plugin, or of any if `plugin` is NULL. */
bool libraries_replace_hint_of(const char *plugin);

/* As `kind_name` and `kind_from_name`, with the kinds that the libraries register. */
const char *known_kind_name(enum kind kind); /* NULL past the last */
bool known_kind_from_name(const char *name, enum kind *kind);
bool known_kind_is_namespaced(enum kind kind);

#endif
