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

static void write_public(const struct value *list, const char *key, const struct value *value,
                         struct json_writer *json)
{
    bool is_map = value->type == VALUE_MAP;

    if (value_is_scalar(value)) {
        json_value(json, key, value);
        return;
    }
    (is_map ? json_open_object : json_open_array)(json, key);
    FOR_EACH (item, *value) {
        if (!is_map)
            write_public(value, NULL, item, json);
        else if (!is_private(list, value, item))
            write_public(NULL, item->key, item, json);
    }
    (is_map ? json_close_object : json_close_array)(json);
}

/* The paths among `objects`; NULL if there are none. */
static const struct value *only_paths(struct arena *arena, const struct value *objects)
{
    if (!objects || objects->type != VALUE_LIST)
        return value_is_scalar(objects) ? objects : NULL;

    VECTOR(struct value) paths = {0};

    FOR_EACH (item, *objects) {
        if (value_is_scalar(item))
            vector_push(&paths, *item);
    }

    const struct value *list =
        paths.count ? value_of_items(arena, paths.items, paths.count, objects) : NULL;

    vector_free(&paths);
    return list;
}

void scenario_write_settings(const struct scenario *scenario, struct text *text)
{
    struct arena arena = {0};
    struct json_writer json = json_begin(text, JSON_COMPACT);
    const struct value *root = value_with(&arena, scenario->root, "events", NULL);

    root = value_with(&arena, root, "objects", only_paths(&arena, value_get(root, "objects")));
    root =
        value_with(&arena, root, "instanceTypes", value_get(scenario->own_root, "instanceTypes"));
    write_public(NULL, NULL, root, &json);
    json_end(&json);
    arena_free(&arena);
}
