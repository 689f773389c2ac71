/* An object's manifest as the API server would show it now, and paths into it. */
#ifndef SCHEDSIM_SIM_EXTENSIONS_LIVE_MANIFEST_H
#define SCHEDSIM_SIM_EXTENSIONS_LIVE_MANIFEST_H

#include "core/api/object.h"
#include "sim/values/value.h"

/*
 * The value at `path` in what was written, with what the run has made of the object laid over it;
 * or NULL. Only the parts that the path touches are built, in `arena`.
 */
const struct value *live_manifest_at(struct arena *arena, const struct catalog *catalog,
                                     const struct object *object, const char *path);

/* As `value_at`, but a key may hold dots, and a number picks an item of a list. */
const struct value *value_along(const struct value *value, const char *path);
/* What follows `start` and its dot in `path`: "" if they are equal, NULL if it starts otherwise. */
const char *path_after(const char *path, const char *start);
/* The first map in `list` whose `key` has the text `wanted`, or NULL. */
const struct value *item_where(const struct value *list, const char *key, const char *wanted);

#endif
