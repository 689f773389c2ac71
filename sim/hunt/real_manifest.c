#include "sim/hunt/real_manifest.h"

#include <inttypes.h>

#include "sim/values/scalar.h"

#define IMAGE "registry.k8s.io/pause:3.10"

static const struct value *with_text(struct arena *arena, const struct value *map,
                                     const char *const *path, const char *text)
{
    return value_with_path(arena, map, path, value_of_text(arena, text, &(struct value){0}));
}

static const struct value *with_images(struct arena *arena, const struct value *spec,
                                       const char *key)
{
    const struct value *containers = value_get(spec, key);

    if (!containers || containers->type != VALUE_LIST)
        return spec;

    struct value *items = arena_copy(arena, containers->items, containers->count * sizeof *items);

    for (size_t i = 0; i < containers->count; i++) {
        if (!value_get(&items[i], "image"))
            items[i] = *with_text(arena, &items[i], NAMES("image"), IMAGE);
    }
    return value_with(arena, spec, key,
                      value_of_items(arena, items, containers->count, containers));
}

/* Admission takes a pod's priority and preemption policy from its class, and refuses others. */
static const struct value *with_class(struct arena *arena, const struct value *spec,
                                      const struct value **class)
{
    static const struct value zero = {.text = "0", .type = VALUE_NUMBER};
    const struct value *priority = value_get(spec, "priority");
    const struct value *policy = value_get(spec, "preemptionPolicy");
    bool never = strcmp(value_text(policy, ""), "Never") == 0;
    struct text name = {0};
    int64_t number = 0;

    if (value_get(spec, "priorityClassName") ||
        (priority && !scalar_to_integer(priority, &number)) || (!number && !never))
        return spec;
    text_printf(&name, "schedsim-%s%" PRId64, never ? "never-" : "", number);
    *class = with_text(arena, NULL, NAMES("apiVersion"), "scheduling.k8s.io/v1");
    *class = with_text(arena, *class, NAMES("kind"), "PriorityClass");
    *class = with_text(arena, *class, NAMES("metadata", "name"), name.items);
    *class = value_with(arena, *class, "value", priority ? priority : &zero);
    *class = value_with(arena, *class, "preemptionPolicy", policy);
    spec = with_text(arena, spec, NAMES("priorityClassName"), name.items);
    text_free(&name);
    return spec;
}

/* Pods and their templates, however deep, are what has containers. */
static const struct value *with_real_pods(struct arena *arena, const struct value *value,
                                          const struct value **class)
{
    if (value_get(value, "containers"))
        return with_class(
            arena, with_images(arena, with_images(arena, value, "containers"), "initContainers"),
            class);
    for (const char *const *key = NAMES("spec", "template", "jobTemplate"); *key; key++) {
        if (value_get(value, *key))
            value = value_with(arena, value, *key,
                               with_real_pods(arena, value_get(value, *key), class));
    }
    return value;
}

const struct value *real_manifest(struct arena *arena, const struct value *manifest,
                                  const struct value **priority_class)
{
    *priority_class = NULL;
    for (const char *const *key =
             NAMES("uid", "resourceVersion", "creationTimestamp", "managedFields");
         *key; key++)
        manifest = value_with_path(arena, manifest, NAMES("metadata", *key), NULL);
    return with_real_pods(arena, manifest, priority_class);
}
