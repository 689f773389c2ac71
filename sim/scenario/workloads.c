/*
 * Kubernetes 1.35 has no PodGroup objects: a Workload lists the groups, and a pod's workloadRef
 * may add a replica key, which makes a group of its own. Each becomes a PodGroup here.
 */
#include <string.h>

#include "core/base/hash.h"
#include "sim/manifests/readers.h"
#include "sim/scenario/files.h"

struct known_group {
    const char *key; /* namespace/name */
    struct step step;
};

struct expansion {
    struct arena *arena;
    struct map groups;
    struct step_list added;
};

static const struct value *groups_of(const struct step *step)
{
    if (step->kind != KIND_LIMIT ||
        strcmp(value_text(value_get(step->value, "kind"), ""), "Workload") != 0 ||
        manifest_api_group_among(step->value, NAMES("scheduling.k8s.io")) != 0)
        return NULL;
    return value_at(step->value, "spec.podGroups");
}

static const char *key_of(struct arena *arena, const struct value *manifest,
                          const struct value *reference)
{
    struct text key = {0};

    text_printf(&key, "%s/", value_text(value_at(manifest, "metadata.namespace"), "default"));
    manifest_name_referenced_group(reference, &key);

    const char *copy = arena_copy_string(arena, key.items, key.count);

    text_free(&key);
    return copy;
}

static bool has_key(const void *value, const void *key)
{
    return strcmp(((const struct known_group *)value)->key, key) == 0;
}

static const struct known_group *find_group(const struct expansion *expansion, const char *key)
{
    return map_find(&expansion->groups, hash_string(key), has_key, key);
}

/* Adds `step`, with its manifest renamed after `key`. */
static void add_group(struct expansion *expansion, const char *key, struct step step)
{
    struct arena *arena = expansion->arena;
    const struct value *name = value_of_text(arena, strchr(key, '/') + 1, step.value);
    const struct value *metadata =
        value_with(arena, value_get(step.value, "metadata"), "name", name);

    step.kind = KIND_POD_GROUP;
    step.value = value_with(arena, step.value, "metadata", metadata);
    vector_push(&expansion->added, step);
    if (!find_group(expansion, key))
        map_insert(&expansion->groups, hash_string(key),
                   arena_copy(arena, &(struct known_group){key, step}, sizeof(struct known_group)));
}

static bool add_listed_groups(struct expansion *expansion, const struct step *workload,
                              struct error *error)
{
    struct arena *arena = expansion->arena;
    const struct value *name = value_at(workload->value, "metadata.name");

    if (!manifest_expect_maps(groups_of(workload), error))
        return false;
    if (!name)
        return error_at(error, value_origin(workload->value), "a Workload needs metadata.name");
    FOR_EACH (group, *groups_of(workload)) {
        const struct value *reference = value_with(arena, value_with(arena, NULL, "name", name),
                                                   "podGroup", value_require(group, "name", error));
        const struct value *spec =
            value_with(arena, NULL, "schedulingPolicy", value_require(group, "policy", error));
        struct step step = *workload;

        if (error_is_set(error))
            return false;
        step.value = value_with(arena, step.value, "kind", value_of_text(arena, "PodGroup", group));
        step.value = value_with(arena, step.value, "spec", spec);
        add_group(expansion, key_of(arena, workload->value, reference), step);
    }
    return true;
}

/* A replica comes with its Workload, since only then can its pods be scheduled. */
static void add_replica(struct expansion *expansion, const struct value *manifest)
{
    struct arena *arena = expansion->arena;
    const struct value *reference = value_at(manifest, "spec.workloadRef");

    if (!reference)
        reference = value_at(manifest, "spec.template.spec.workloadRef");
    if (!value_get(reference, "podGroupReplicaKey"))
        return;

    const char *key = key_of(arena, manifest, reference);
    const struct known_group *listed =
        find_group(expansion, key_of(arena, manifest,
                                     value_with(arena, reference, "podGroupReplicaKey", NULL)));

    if (listed && !find_group(expansion, key))
        add_group(expansion, key, listed->step);
}

bool scenario_expand_workloads(struct scenario *scenario, struct error *error)
{
    struct step_list *steps = &scenario->files->steps;
    struct expansion expansion = {&scenario->arena};
    size_t kept = 0;
    bool ok = true;

    FOR_EACH (step, *steps) {
        if (groups_of(step))
            ok = ok && add_listed_groups(&expansion, step, error);
        else
            steps->items[kept++] = *step;
    }
    steps->count = kept;
    for (size_t i = 0; i < kept && expansion.groups.count; i++)
        add_replica(&expansion, steps->items[i].value);
    FOR_EACH (step, expansion.added)
        vector_push(steps, *step);
    vector_free(&expansion.added);
    map_free(&expansion.groups);
    return ok;
}
