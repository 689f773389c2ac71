#include "sim/cluster/operations.h"

#include "sim/cluster/applying.h"
#include "sim/extensions/libraries.h"
#include "sim/manifests/manifest.h"

static enum load_stage stage_of(const struct object *object)
{
    if (object->kind == KIND_POD && !pod_is_assigned(as_pod(object)))
        return LOAD_WAITING_PODS;
    return kind_descriptor(object->kind)->load_stage;
}

static void note_missing_node(struct world *world, const struct operation *load)
{
    if (stage_of(load->object) != LOAD_PLACED_PODS)
        return;

    const struct pod *pod = as_pod(load->object);

    if (!pod_is_terminal(pod) && !api_node(world->api, pod->node))
        notes_add(world->notes, NOTE_WARNING, load->origin, 1,
                  "a pod is placed on a node that is not among the objects");
}

static void load_one(struct world *world, const struct operation *load, struct error *error)
{
    const struct object *object = object_retain(load->object);

    note_missing_node(world, load);

    enum http_status status = api_load(world->api, load->object);

    if (status == HTTP_CONFLICT)
        error_at(error, load->origin, "there is already a %s called %s%s%s",
                 known_kind_name(object->kind), world_text(world, object->namespace),
                 object->namespace == SYMBOL_EMPTY ? "" : "/", object->name);
    else if (status == HTTP_FORBIDDEN)
        error_at(error, load->origin,
                 "there is no PriorityClass %s: add it to the objects, or write spec.priority",
                 world_text(world, as_pod(object)->shape->priority_class));
    object_release(object);
}

bool operations_load(struct world *world, struct operation_list *loads, struct error *error)
{
    FOR_EACH (load, *loads) {
        if (load->object->kind == KIND_POD)
            api_preview(world->api, as_pod(load->object)->shape);
    }
    for (enum load_stage stage = LOAD_CLASSES; stage < LOAD_STAGE_END; stage++) {
        FOR_EACH (load, *loads) {
            if (!load->object || stage_of(load->object) != stage)
                continue;
            if (error_is_set(error))
                object_release(load->object);
            else
                load_one(world, load, error);
            load->object = NULL;
        }
    }
    api_imply_namespace(world->api, SYMBOL_DEFAULT, true);
    return !error_is_set(error);
}

static enum outcome create(struct world *world, const struct operation *operation)
{
    enum kind kind = operation->object->kind;
    enum http_status status = api_create(world->api, operation->object);

    if (status == HTTP_CONFLICT)
        notes_add(world->notes, NOTE_WARNING, operation->origin, 1,
                  "a %s was not created, since one of its name still existed",
                  known_kind_name(kind));
    return status == HTTP_CREATED ? OUTCOME_DONE : OUTCOME_SKIPPED;
}

/* What the recording says of a pod's spec, with what the run has made of its node and status. */
static struct pod *with_recorded_spec(const struct pod *current, struct pod *recorded)
{
    struct pod *next = object_clone(current);

    shape_release(next->shape);
    next->shape = shape_retain(recorded->shape);
    next->annotations = recorded->annotations;
    next->meta.manifest = recorded->meta.manifest;
    object_release(recorded);
    return next;
}

static enum outcome update(struct world *world, const struct operation *operation)
{
    struct object *next = operation->object;
    const void *current = api_get(world->api, next->kind, next->namespace, next->name);

    if (!current) {
        struct operation missed = *operation;

        missed.kind = next->kind;
        world_note_missing_target(world, &missed);
        object_release(next);
        return OUTCOME_SKIPPED;
    }
    if (next->kind == KIND_POD)
        next = &with_recorded_spec(current, as_editable_pod(next))->meta;
    api_update(world->api, next);
    return OUTCOME_DONE;
}

static enum outcome evict(struct world *world, const struct operation *operation)
{
    struct eviction_request request = {.namespace = operation->namespace,
                                       .name = operation->name,
                                       .grace_ns = operation->grace_ns};

    if (api_evict(world->api, &request).status == HTTP_NOT_FOUND)
        world_note_missing_target(world, operation);
    return OUTCOME_DONE;
}

static enum outcome apply_to_target(struct world *world, const struct operation *operation,
                                    struct error *error)
{
    const struct object *target =
        api_get(world->api, operation->kind, operation->namespace, operation->name);

    if (!target) {
        world_note_missing_target(world, operation);
        return OUTCOME_SKIPPED;
    }
    if (operation->type == OPERATION_DELETE) {
        api_delete(world->api, target, operation->grace_ns);
        return OUTCOME_DONE;
    }
    if (operation->type != OPERATION_PATCH)
        return OUTCOME_FOR_PARTS;

    struct object *next = manifest_patch(world->decoder, target, operation->body, error);

    if (!next)
        return OUTCOME_FAILED;
    api_update(world->api, next);
    return OUTCOME_DONE;
}

enum outcome operation_apply(struct world *world, const struct operation *operation,
                             struct error *error)
{
    switch (operation->type) {
    case OPERATION_LOAD:
    case OPERATION_CREATE:
        return create(world, operation);
    case OPERATION_UPDATE:
        return update(world, operation);
    case OPERATION_APPLY:
        return world_apply_decoded(world, operation->object, error);
    case OPERATION_EVICT:
        return evict(world, operation);
    case OPERATION_DRAIN:
        return OUTCOME_FOR_PARTS;
    default:
        return apply_to_target(world, operation, error);
    }
}
