/* A scenario's settings as they are stored with its results, which may be passed around. */
#include <string.h>

#include "sim/scenario/scenario.h"

static bool has_key(const struct value *value, const char *const *keys)
{
    return value->key && names_include(keys, value->key);
}

/* Keeps out what may be secret and has no bearing on a run. `list` holds `map`, or is NULL. */
static bool is_private(const struct value *list, const struct value *map,
                       const struct value *member)
{
    if (list && has_key(list, NAMES("containers", "initContainers", "ephemeralContainers")))
        return !has_key(member, NAMES("name", "image", "resources", "ports", "restartPolicy"));
    if (has_key(map, NAMES("annotations")))
        return strncmp(member->key, "schedsim/", strlen("schedsim/")) != 0 &&
               !has_key(member, NAMES("karpenter.sh/do-not-disrupt", "scheduling.k8s.io/group-name",
                                      "scheduling.volcano.sh/group-name"));
    return has_key(member, NAMES("env", "data", "stringData", "binaryData", "managedFields",
                                 "tlsConfig", "urlPrefix", "volumeAttributes", "options")) &&
           !has_key(map, NAMES("labels", "matchLabels", "nodeSelector", "selector"));
}

static void write_public(const struct value *list, const struct value *value, struct text *json)
{
    bool is_map = value->type == VALUE_MAP;
    const char *separator = "";

    if (value_is_scalar(value)) {
        value_write_json(value, json);
        return;
    }
    text_append(json, is_map ? "{" : "[");
    FOR_EACH (item, *value) {
        if (is_map && is_private(list, value, item))
            continue;
        text_append(json, separator);
        separator = ",";
        if (is_map) {
            text_append_json(json, item->key);
            text_append(json, ":");
        }
        write_public(is_map ? NULL : value, item, json);
    }
    text_append(json, is_map ? "}" : "]");
}

/* The paths among `objects`; NULL if there are none. */
static const struct value *only_paths(struct arena *arena, const struct value *objects)
{
    if (!objects || objects->type != VALUE_LIST)
        return value_is_scalar(objects) ? objects : NULL;

    VECTOR(struct value) paths = {0};
    struct value list = *objects;

    FOR_EACH (item, *objects) {
        if (value_is_scalar(item))
            vector_push(&paths, *item);
    }
    list.items = arena_copy(arena, paths.items, paths.count * sizeof *paths.items);
    list.count = (uint32_t)paths.count;
    vector_free(&paths);
    return list.count ? arena_copy(arena, &list, sizeof list) : NULL;
}

void scenario_write_settings(const struct scenario *scenario, struct text *json)
{
    struct arena arena = {0};
    const struct value *root = value_with(&arena, scenario->root, "events", NULL);

    root = value_with(&arena, root, "objects", only_paths(&arena, value_get(root, "objects")));
    write_public(NULL, root, json);
    arena_free(&arena);
}
