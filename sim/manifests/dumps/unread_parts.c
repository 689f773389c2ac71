#include "sim/manifests/dumps/unread_parts.h"

#include <string.h>

#include "sim/extensions/libraries.h"
#include "sim/manifests/apply.h"

#define TOKEN_PREFIX "kube-api-access-"

static const char *name_of(const struct value *item)
{
    return value_text(value_get(item, "name"), "");
}

static const char *token_volume_of(const struct value *spec)
{
    FOR_EACH (volume, value_items(value_get(spec, "volumes"))) {
        if (strncmp(name_of(volume), TOKEN_PREFIX, strlen(TOKEN_PREFIX)) == 0 &&
            value_get(volume, "projected") && volume->count == 2)
            return name_of(volume);
    }
    return NULL;
}

/* Gives a list or map items of its own, to be edited. */
static struct value *own_items(struct arena *arena, struct value *container)
{
    struct value *items = arena_copy(arena, container->items, container->count * sizeof *items);

    container->items = items;
    return items;
}

static void remove_named(struct arena *arena, struct value *list, const char *name)
{
    struct value *items = own_items(arena, list);
    uint32_t kept = 0;

    FOR_EACH (item, *list) {
        if (strcmp(name_of(item), name) != 0)
            items[kept++] = *item;
    }
    list->count = kept;
}

/* In a pod's spec, or in one of its containers. */
static void remove_volume(struct arena *arena, struct value *map, const char *name)
{
    struct value *members = own_items(arena, map);

    for (struct value *list = members; list < members + map->count; list++) {
        if (list->type != VALUE_LIST)
            continue;
        if (names_include(NAMES("volumes", "volumeMounts"), list->key)) {
            remove_named(arena, list, name);
        } else if (names_include(NAMES("containers", "initContainers"), list->key)) {
            struct value *containers = own_items(arena, list);

            for (size_t i = 0; i < list->count; i++) {
                if (containers[i].type == VALUE_MAP && containers[i].count)
                    remove_volume(arena, &containers[i], name);
            }
        }
    }
}

const struct value *manifest_without_unread_parts(struct arena *arena, const struct value *manifest)
{
    const struct value *spec = value_get(manifest, "spec");
    const char *token = library_at(0) ? NULL : token_volume_of(spec);

    if (token && manifest_is_dumped(manifest)) {
        struct value lean = *spec;

        remove_volume(arena, &lean, token);
        manifest = value_with(arena, manifest, "spec", &lean);
    }
    if (value_member(value_get(manifest, "metadata"), "managedFields"))
        manifest = value_with_path(arena, manifest, NAMES("metadata", "managedFields"), NULL);
    return manifest;
}
