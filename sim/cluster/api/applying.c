#include "sim/cluster/api/applying.h"

#include <string.h>

#include "core/api/workload.h"
#include "sim/extensions/libraries.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/manifest.h"
#include "sim/manifests/refusals.h"

/* Releases the object. */
static enum outcome refuse(struct world *world, struct object *object, const struct value *manifest,
                           const char *fault)
{
    notes_add(world->notes, NOTE_WARNING, value_origin(manifest), 1,
              "a %s " NOT_APPLIED ", since the API server refuses %s",
              known_kind_name(object->kind), fault);
    object_release(object);
    return OUTCOME_SKIPPED;
}

static enum outcome update(struct world *world, const struct object *current,
                           const struct value *manifest, struct error *error)
{
    struct object *next = manifest_apply(world->decoder, current, manifest, error);

    if (!next)
        return OUTCOME_FAILED;

    const char *fault = update_fault(current, next);

    if (fault)
        return refuse(world, next, manifest, fault);
    api_update(world->api, next);
    return OUTCOME_DONE;
}

/* `helm template` often writes no namespace, and leaves it to `kubectl apply -n`. */
static void note_namesake_elsewhere(struct world *world, const struct object *object)
{
    if (!kind_is_workload(object->kind) || value_at(object->manifest, "metadata.namespace"))
        return;
    LIST_FOR_EACH (link, api_store(world->api)->of_kind[object->kind]) {
        const struct object *other = store_object_at(link);

        if (strcmp(other->name, object->name) != 0)
            continue;
        notes_add(world->notes, NOTE_WARNING, value_origin(object->manifest), 1,
                  "an applied %s names no namespace, so a new one is made in default; write "
                  "`namespace: %s` to change the one of its name there",
                  kind_name(object->kind), world_text(world, other->namespace));
        return;
    }
}

enum outcome world_apply_decoded(struct world *world, struct object *object, struct error *error)
{
    const struct value *manifest = object->manifest;
    const struct object *current =
        api_get(world->api, object->kind, object->namespace, object->name);
    struct operation creation = {
        .type = OPERATION_CREATE, .origin = value_origin(manifest), .object = object};

    if (current) {
        object_release(object);
        return update(world, current, manifest, error);
    }

    const char *fault = object_fault(object);

    if (fault)
        return refuse(world, object, manifest, fault);
    note_namesake_elsewhere(world, object);
    object->manifest = manifest_marked_as_applied(&world->decoder->arena, manifest);
    return operation_apply(world, &creation, error);
}

enum outcome world_apply(struct world *world, const struct value *manifest, struct error *error)
{
    struct object *object = NULL;

    if (!manifest_decode(world->decoder, manifest, &object, error))
        return OUTCOME_FAILED;
    return object ? world_apply_decoded(world, object, error) : OUTCOME_SKIPPED;
}

static const struct workload *owner_of(const struct world *world, symbol namespace,
                                       struct owner owner)
{
    enum kind kind = KIND_POD;

    if (!kind_from_name(world_text(world, owner.kind), &kind) || !kind_is_workload(kind))
        return NULL;
    return as_workload(api_get(world->api, kind, namespace, world_text(world, owner.name)));
}

static const struct value *from_template(const struct world *world, const struct pod *pod,
                                         struct arena *arena)
{
    const struct workload *owner = owner_of(world, pod->meta.namespace, pod->shape->owner);

    if (owner && !owner->meta.manifest)
        owner = owner_of(world, pod->meta.namespace, owner->owner);

    const struct value *manifest = owner ? value_at(owner->meta.manifest, "spec.template") : NULL;

    if (!manifest)
        return NULL;
    manifest = value_with(arena, manifest, "apiVersion", value_of_text(arena, "v1", manifest));
    manifest = value_with(arena, manifest, "kind", value_of_text(arena, "Pod", manifest));
    FOR_EACH (label, pod->shape->labels)
        manifest = value_with_path(arena, manifest,
                                   NAMES("metadata", "labels", world_text(world, label->key)),
                                   value_of_text(arena, world_text(world, label->value), manifest));
    return manifest;
}

const struct value *world_manifest_of(const struct world *world, const struct object *object,
                                      struct arena *arena)
{
    const struct value *manifest = object->manifest;

    if (!manifest && object->kind == KIND_POD)
        manifest = from_template(world, as_pod(object), arena);
    if (!manifest)
        return NULL;
    manifest = value_with_path(arena, manifest, NAMES("metadata", "name"),
                               value_of_text(arena, object->name, manifest));
    if (kind_is_namespaced(object->kind))
        manifest =
            value_with_path(arena, manifest, NAMES("metadata", "namespace"),
                            value_of_text(arena, world_text(world, object->namespace), manifest));
    return manifest_as_written(arena, manifest);
}
