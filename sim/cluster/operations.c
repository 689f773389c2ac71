#include "sim/cluster/operations.h"

#include "core/api/workload.h"
#include "sim/cluster/api/applying.h"
#include "sim/cluster/gaps.h"
#include "sim/cluster/node_target.h"
#include "sim/cluster/version_note.h"
#include "sim/extensions/libraries.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/finalizers.h"
#include "sim/manifests/manifest.h"
#include "sim/manifests/refusals.h"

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
                  "a pod is placed on a node that is not among the objects%s",
                  api_store(world->api)->of_kind[KIND_NODE].count
                      ? ""
                      : "; add the output of `kubectl get nodes -o json`");
}

static void note_invalid_workload(struct world *world, const struct operation *load)
{
    const struct object *object = load->object;
    const char *fault = kind_is_workload(object->kind) && !manifest_is_dumped(object->manifest)
                            ? object_fault(object)
                            : NULL;

    if (fault)
        notes_add(world->notes, NOTE_WARNING, load->origin, 1,
                  "a %s is taken as written, though the API server refuses %s",
                  kind_name(object->kind), fault);
}

/* As when the output of `kubectl get all` and of `kubectl get pods` are in one file. */
static bool is_listed_again(const struct world *world, const struct object *object)
{
    const struct object *first = api_get(world->api, object->kind, object->namespace, object->name);
    const struct value *uid = value_at(object->manifest, "metadata.uid");

    return first && uid && value_equal(uid, value_at(first->manifest, "metadata.uid"));
}

static void load_one(struct world *world, const struct operation *load, struct error *error)
{
    const struct object *object = object_retain(load->object);

    note_missing_node(world, load);
    note_invalid_workload(world, load);

    enum http_status status = api_load(world->api, load->object);

    if (status == HTTP_CONFLICT && !is_listed_again(world, object))
        error_at(error, load->origin, "there is already a %s called %s%s%s",
                 known_kind_name(object->kind), world_text(world, object->namespace),
                 object->namespace == SYMBOL_EMPTY ? "" : "/", object->name);
    else if (status == HTTP_FORBIDDEN)
        error_at(error, load->origin,
                 "there is no PriorityClass %s: add it to the objects, or write spec.priority",
                 world_text(world, as_pod(object)->shape->priority_class));
    object_release(object);
}

static bool suits_every_node(const struct pod_shape *template)
{
    return template && !template->node_selector.count && !template->node_affinity.required.count;
}

static int64_t pods_wanted_by(const struct workload *workload, int64_t node_count)
{
    const struct job_policy *job = &workload->job;
    enum kind kind = workload->meta.kind;

    if (kind != KIND_DAEMON_SET && kind != KIND_JOB)
        return workload->owner.name == SYMBOL_EMPTY ? workload->replicas : 0;
    /* A real cluster has borne it, as under a quota. */
    if (manifest_is_dumped(workload->meta.manifest))
        return 0;
    if (kind == KIND_DAEMON_SET)
        return suits_every_node(workload->template) ? node_count : 0;
    if (job->suspended || job->finished)
        return 0;
    return job->runs_a_queue ? workload->replicas : MIN(workload->replicas, job->completions);
}

/* Before the controllers fill the memory with them. */
static void check_wanted_pods(const struct operation_list *loads, struct error *error)
{
    int64_t node_count = 0;
    int64_t wanted = 0;

    FOR_EACH (load, *loads)
        node_count += load->object->kind == KIND_NODE;
    FOR_EACH (load, *loads) {
        if (!kind_is_workload(load->object->kind))
            continue;
        wanted += pods_wanted_by(as_workload(load->object), node_count);
        if (wanted > MOST_LIVE_OBJECTS)
            error_at(error, load->origin, "the workloads want more than %d pods in all",
                     MOST_LIVE_OBJECTS);
    }
}

bool operations_load(struct world *world, struct operation_list *loads, struct error *error)
{
    check_wanted_pods(loads, error);
    note_other_version(world, loads);
    gaps_fill(world, loads, error);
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

/* It only marks the object. Pods have their own way; see `api_remove_pod`. */
static enum outcome await_finalizer(struct world *world, const struct operation *operation,
                                    const struct object *target, struct error *error)
{
    struct arena *arena = &world->decoder->arena;
    const struct value *mark =
        value_with_path(arena, NULL, NAMES("metadata", "deletionTimestamp"),
                        value_of_text(arena, "1970-01-01T00:00:00Z", target->manifest));
    struct object *next = manifest_patch(world->decoder, target, mark, error);

    if (!next)
        return OUTCOME_FAILED;
    notes_add(world->notes, NOTE_WARNING, operation->origin, 1,
              "a deleted %s stays until an event removes its finalizer %s",
              known_kind_name(target->kind), manifest_lasting_finalizer(target->manifest));
    api_update(world->api, next);
    return OUTCOME_DONE;
}

static bool has_finalizer(const struct object *object)
{
    return object->kind != KIND_POD && manifest_lasting_finalizer(object->manifest);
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
        if (has_finalizer(target))
            return await_finalizer(world, operation, target, error);
        api_delete(world->api, target, operation->grace_ns);
        return OUTCOME_DONE;
    }
    if (operation->type != OPERATION_PATCH)
        return OUTCOME_FOR_PARTS;

    struct object *next = manifest_patch(world->decoder, target, operation->body, error);

    if (!next)
        return OUTCOME_FAILED;

    bool is_let_go =
        has_finalizer(target) && !has_finalizer(next) && manifest_is_terminating(next->manifest);

    api_update(world->api, next);
    if (is_let_go)
        api_delete(world->api, next, OWN_GRACE);
    return OUTCOME_DONE;
}

static enum outcome aim_at_nodes(struct world *world, const struct operation *operation)
{
    struct node_names names = {0};

    node_target_find(world, operation, &names);

    bool found = names.count > 0;

    vector_free(&names);
    return found ? OUTCOME_FOR_PARTS : OUTCOME_SKIPPED;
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
        return operation->name ? apply_to_target(world, operation, error)
                               : aim_at_nodes(world, operation);
    }
}
