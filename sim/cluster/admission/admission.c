#include "sim/cluster/admission/admission.h"
#include "core/release/features.h"

#include "core/base/hash.h"
#include "sim/cluster/admission/limit_ranger.h"
#include "sim/cluster/volumes/volume_admission.h"
#include "sim/cluster/what_if.h"

#define CLUSTER_CRITICAL_PRIORITY 2000000000
#define NODE_CRITICAL_PRIORITY 2000001000
#define DEFAULT_TOLERATION_NS (300 * SECOND_NS)

enum { REMEMBERED_SHAPES = 1024 };

struct priority {
    symbol class_name;
    int32_t value;
    bool known;
    bool never_preempts;
    bool implied; /* by the pods of a class that has no object */
};

struct admitted_shape {
    const struct pod_shape *written;
    const struct pod_shape *admitted;
    uint64_t revision;
};

struct admission {
    struct world *world;
    const struct store *store;
    struct what_if what_if;
    struct quotas quotas;
    struct limit_ranger ranger;
    struct map implied_classes; /* name to struct priority: built in, or learnt from pods */
    struct admitted_shape remembered[REMEMBERED_SHAPES];
};

static void imply_class(struct admission *admission, struct priority priority)
{
    struct priority *copy = NEW(struct priority);

    *copy = priority;
    copy->implied = true;
    map_put(&admission->implied_classes, priority.class_name, copy);
}

struct admission *admission_create(struct world *world, const struct store *store,
                                   struct error *error)
{
    struct admission *admission = NEW(struct admission);

    admission->world = world;
    admission->store = store;
    admission->quotas = (struct quotas){world, store};
    admission->ranger = (struct limit_ranger){world};
    imply_class(admission,
                (struct priority){SYMBOL_CLUSTER_CRITICAL, CLUSTER_CRITICAL_PRIORITY, true, false});
    imply_class(admission,
                (struct priority){SYMBOL_NODE_CRITICAL, NODE_CRITICAL_PRIORITY, true, false});
    if (what_if_read(value_get(world->scenario, "whatIf"), world->decoder, &admission->what_if,
                     error))
        return admission;
    admission_destroy(admission);
    return NULL;
}

static void forget(struct admitted_shape *remembered)
{
    shape_release(remembered->written);
    shape_release(remembered->admitted);
}

void admission_destroy(struct admission *admission)
{
    if (!admission)
        return;
    for (size_t i = 0; i < REMEMBERED_SHAPES; i++)
        forget(&admission->remembered[i]);
    map_free_with(&admission->implied_classes, free);
    what_if_free(&admission->what_if);
    quotas_free(&admission->quotas);
    limit_ranger_free(&admission->ranger);
    free(admission);
}

void admission_finish(struct admission *admission)
{
    what_if_note_unused(&admission->what_if, admission->world->decoder);
}

static struct priority priority_written_in(const struct pod_shape *shape)
{
    return (struct priority){shape->priority_class, shape->priority,
                             shape->flags & SHAPE_PRIORITY_WRITTEN,
                             shape->flags & SHAPE_NEVER_PREEMPTS};
}

void admission_learn(struct admission *admission, const struct pod_shape *shape)
{
    struct priority written = priority_written_in(shape);

    if (written.known && written.class_name != SYMBOL_EMPTY &&
        !map_get(&admission->implied_classes, written.class_name))
        imply_class(admission, written);
}

static struct priority class_named(const struct admission *admission, symbol name)
{
    const struct priority_class *class = store_get(
        admission->store, KIND_PRIORITY_CLASS, SYMBOL_EMPTY, world_text(admission->world, name));
    const struct priority *implied = map_get(&admission->implied_classes, name);

    if (class)
        return (struct priority){name, class->value, true, class->never_preempts};
    return implied ? *implied : (struct priority){.class_name = name};
}

/* Of several global defaults, the API server takes the lowest. */
static symbol default_class_name(const struct admission *admission)
{
    const struct priority_class *lowest = NULL;

    LIST_FOR_EACH (link, admission->store->of_kind[KIND_PRIORITY_CLASS]) {
        const struct priority_class *class = store_object_at(link);

        if (class->global_default && (!lowest || class->value < lowest->value))
            lowest = class;
    }
    return lowest ? symbol_intern(admission->world->catalog, lowest->meta.name) : SYMBOL_EMPTY;
}

static struct priority edited(struct admission *admission, struct priority priority)
{
    const struct class_edit *edit = what_if_edit(&admission->what_if, priority.class_name);

    if (edit && edit->sets_value) {
        priority.value = edit->value;
        priority.known = true;
    }
    if (edit && edit->sets_policy)
        priority.never_preempts = edit->never_preempts;
    return priority;
}

static struct priority resolve(struct admission *admission, struct priority priority,
                               symbol namespace, struct labels labels)
{
    if (priority.class_name == SYMBOL_EMPTY && !priority.known)
        priority.class_name = default_class_name(admission);

    const struct reassignment *rule =
        what_if_reassignment(&admission->what_if, namespace, labels, priority.class_name);

    if (rule) {
        priority = edited(admission, class_named(admission, rule->to));
        if (!priority.known)
            error_at(admission->world->error, rule->origin,
                     "there is no PriorityClass %s; give its value under whatIf.priorityClasses",
                     world_text(admission->world, rule->to));
        return priority;
    }
    if (priority.class_name != SYMBOL_EMPTY) {
        struct priority class = class_named(admission, priority.class_name);

        /* What one pod writes says nothing of another that writes its own priority. */
        if (!priority.known || !class.implied)
            priority.never_preempts |= class.never_preempts;
        priority.value = priority.known ? priority.value : class.value;
        priority.known |= class.known;
    }
    return edited(admission, priority);
}

static void set_priority(struct pod_shape *draft, struct priority priority)
{
    draft->priority_class = priority.class_name;
    draft->priority = priority.value;
    draft->flags &= ~(uint32_t)SHAPE_NEVER_PREEMPTS;
    draft->flags |= priority.never_preempts ? SHAPE_NEVER_PREEMPTS : 0;
}

static void add_overhead(struct catalog *catalog, struct pod_shape *draft,
                         const struct resources *overhead)
{
    resources_add(catalog, &draft->requests, overhead);
    resources_add(catalog, &draft->scored_requests, overhead);
    draft->placed_cpu_milli += overhead->cpu_milli;
    draft->placed_memory_bytes += overhead->memory_bytes;
    draft->flags |= SHAPE_OVERHEAD_INCLUDED;
}

static void apply_runtime_class(struct admission *admission, struct pod_shape *draft)
{
    struct world *world = admission->world;
    const char *name = world_text(world, draft->runtime_class);
    const struct runtime_class *class =
        store_get(admission->store, KIND_RUNTIME_CLASS, SYMBOL_EMPTY, name);

    if (!class) {
        notes_add(world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "there is no RuntimeClass %s: its pods are taken as written", name);
        return;
    }
    if (!(draft->flags & SHAPE_OVERHEAD_INCLUDED))
        add_overhead(world->catalog, draft, &class->overhead);
    FOR_EACH (label, class->node_selector)
        draft->node_selector =
            labels_with(world->catalog, draft->node_selector, label->key, label->value);
    FOR_EACH (toleration, class->tolerations)
        draft->tolerations = tolerations_with(world->catalog, draft->tolerations, *toleration);
}

/* Pods from traces and generators have not been through the manifest reader's defaulting. */
static void tolerate_for_a_while(struct catalog *catalog, struct pod_shape *draft, symbol key)
{
    FOR_EACH (toleration, draft->tolerations) {
        if ((toleration->key == key || toleration->key == SYMBOL_EMPTY) &&
            toleration->effects & EFFECT_NO_EXECUTE)
            return;
    }
    draft->tolerations = tolerations_with(
        catalog, draft->tolerations,
        (struct toleration){key, SYMBOL_ABSENT, EFFECT_NO_EXECUTE, DEFAULT_TOLERATION_NS});
}

static struct toleration toleration_of_resource(symbol name)
{
    return (struct toleration){name, SYMBOL_ABSENT, EFFECT_NO_SCHEDULE, NEVER};
}

static bool is_extended_resource(const struct catalog *catalog, symbol name)
{
    const char *text = symbol_text(catalog, name);

    return strchr(text, '/') && !strstr(text, "kubernetes.io/");
}

bool admission_learn_toleration(struct world *world, const struct pod_shape *shape,
                                const struct toleration *toleration)
{
    struct toleration expected = toleration_of_resource(toleration->key);

    if (memcmp(toleration, &expected, sizeof expected) != 0 ||
        !is_extended_resource(world->catalog, expected.key) ||
        !resources_get(&shape->requests, expected.key))
        return false;
    if (!world->model.tolerates_extended_resources &&
        !value_at(world->scenario, "model.extendedResourceToleration")) {
        world->model.tolerates_extended_resources = true;
        notes_add(world->notes, NOTE_INFO, (struct origin){0}, 1,
                  "pods tolerate %s although their template does not: the admission plugin "
                  "ExtendedResourceToleration is taken to be on",
                  world_text(world, expected.key));
    }
    return true;
}

static void tolerate_extended_resources(struct catalog *catalog, struct pod_shape *draft)
{
    FOR_EACH (scalar, draft->requests.scalars) {
        if (is_extended_resource(catalog, scalar->name))
            draft->tolerations =
                tolerations_with(catalog, draft->tolerations, toleration_of_resource(scalar->name));
    }
}

static void complete(struct admission *admission, struct pod *pod, struct priority priority)
{
    struct catalog *catalog = admission->world->catalog;
    struct pod_shape draft = *pod->shape;

    draft.flags |= SHAPE_ADMITTED;
    set_priority(&draft, priority);
    tolerate_for_a_while(catalog, &draft, SYMBOL_TAINT_NOT_READY);
    tolerate_for_a_while(catalog, &draft, SYMBOL_TAINT_UNREACHABLE);
    if (admission->world->model.tolerates_extended_resources)
        tolerate_extended_resources(catalog, &draft);
    if (draft.runtime_class != SYMBOL_EMPTY)
        apply_runtime_class(admission, &draft);
    pod_reshape(catalog, pod, &draft);
}

static bool admit_pod(struct admission *admission, struct pod *pod, struct barrier *barrier)
{
    const struct pod_shape *written = pod->shape;
    uint64_t revision = admission->store->revisions[KIND_PRIORITY_CLASS] +
                        admission->world->model.tolerates_extended_resources;
    struct admitted_shape *remembered =
        &admission->remembered[hash_word((uintptr_t)written) % REMEMBERED_SHAPES];

    if (written->flags & SHAPE_ADMITTED)
        return true;
    if (remembered->written == written && remembered->revision == revision) {
        pod->shape = shape_retain(remembered->admitted);
        shape_release(written);
        return true;
    }
    admission_learn(admission, written);

    struct priority priority =
        resolve(admission, priority_written_in(written), written->namespace, written->labels);

    if (!priority.known && priority.class_name != SYMBOL_EMPTY) {
        barrier_set(barrier, kind_name(KIND_PRIORITY_CLASS), SYMBOL_EMPTY, priority.class_name);
        text_printf(&barrier->cause, "there is no PriorityClass %s",
                    world_text(admission->world, priority.class_name));
        return false;
    }
    /* A missing RuntimeClass is counted for each pod, so such shapes are not remembered. */
    if (written->runtime_class != SYMBOL_EMPTY) {
        complete(admission, pod, priority);
        return true;
    }
    forget(remembered);
    remembered->written = shape_retain(written);
    remembered->revision = revision;
    complete(admission, pod, priority);
    remembered->admitted = shape_retain(pod->shape);
    return true;
}

void admit_pod_update(struct admission *admission, struct pod *next, const struct pod *current)
{
    if (next->shape != current->shape)
        complete(admission, next, priority_written_in(current->shape));
}

void admit_group(struct admission *admission, struct pod_group *group)
{
    struct priority written = {group->priority_class, group->priority, group->has_priority,
                               group->never_preempts};

    bool takes_default = group->form == GROUP_IN_TREE &&
                         admission->world->catalog->manifest_features->default_group_priority;

    /* Otherwise a group that says nothing has the priority of its pods. */
    if (written.class_name == SYMBOL_EMPTY && !written.known && !takes_default)
        return;

    struct priority priority =
        resolve(admission, written, group->meta.namespace, (struct labels){0});

    if (!priority.known)
        notes_add(admission->world->notes, NOTE_WARNING, value_origin(group->meta.manifest), 1,
                  "there is no PriorityClass %s: its PodGroups have no priority of their own",
                  world_text(admission->world, priority.class_name));
    group->priority_class = priority.class_name;
    group->priority = priority.value;
    group->has_priority = priority.known;
    group->never_preempts = priority.never_preempts;
}

void admission_observe(struct admission *admission, const void *old, const void *new)
{
    const struct object *object = latest_version(old, new);

    if (object->kind == KIND_LIMIT_RANGE)
        limit_ranger_observe(&admission->ranger, old, new);
    if (admission->quotas.by_namespace.count || object->kind == KIND_RESOURCE_QUOTA)
        quotas_observe(&admission->quotas, old, new);
}

bool admission_has_limit_range(const struct admission *admission, symbol namespace)
{
    return limit_ranger_acts_in(&admission->ranger, namespace);
}

void admission_complete_pod(struct admission *admission, struct pod *pod)
{
    struct barrier barrier = {0};

    if (admission_has_limit_range(admission, pod->meta.namespace))
        limit_ranger_set_defaults(&admission->ranger, pod);
    admit_pod(admission, pod, &barrier);
    barrier_free(&barrier);
}

static bool has_policies(const struct admission *admission, symbol namespace)
{
    return (admission->ranger.by_namespace.count || admission->quotas.by_namespace.count) &&
           (admission_has_limit_range(admission, namespace) ||
            map_get(&admission->quotas.by_namespace, namespace));
}

static int64_t room_for(struct admission *admission, const struct object *object,
                        enum admission_mode mode, struct barrier *barrier)
{
    if (!limit_ranger_allows(&admission->ranger, object, barrier))
        return 0;
    return quotas_room(&admission->quotas, object, mode == ADMIT_DRY_RUN, barrier);
}

static int64_t admit_policed_pod(struct admission *admission, struct pod *pod,
                                 enum admission_mode mode, struct barrier *barrier)
{
    const struct pod_shape *written = shape_retain(pod->shape);
    const struct value *spec = pod->spec;

    if (!(written->flags & SHAPE_ADMITTED))
        limit_ranger_set_defaults(&admission->ranger, pod);

    int64_t room =
        admit_pod(admission, pod, barrier) ? room_for(admission, &pod->meta, mode, barrier) : 0;

    if (!room) {
        pod_reshape(admission->world->catalog, pod, written);
        pod->spec = spec;
    }
    shape_release(written);
    return room;
}

static void note_unpoliced_pod(const struct admission *admission, const struct pod *pod)
{
    const struct value *manifest = pod->meta.manifest;

    if (manifest && !pod_is_assigned(pod) && !value_at(manifest, "metadata.uid") &&
        !value_get(manifest, "status"))
        notes_add(admission->world->notes, NOTE_WARNING, value_origin(manifest), 1,
                  "a pod among the objects exists already, so no ResourceQuota or LimitRange acts "
                  "on it: a `create` event would submit it");
}

/* A Deployment's own ReplicaSets are counted, and never refused. */
static int64_t room_for_other(struct admission *admission, const struct object *object,
                              enum admission_mode mode, struct barrier *barrier)
{
    int64_t room = room_for(admission, object, mode, barrier);

    if (room || object->kind != KIND_REPLICA_SET || object->manifest)
        return room;
    barrier_free(barrier);
    notes_add(admission->world->notes, NOTE_NOT_MODELLED, (struct origin){0}, 1,
              "a quota on ReplicaSets: a rollout goes ahead that it would stop");
    return UNLIMITED;
}

int64_t admit(struct admission *admission, struct object *object, enum admission_mode mode,
              struct barrier *barrier)
{
    bool policed = has_policies(admission, object->namespace);

    if (object->kind == KIND_POD) {
        struct pod *pod = as_editable_pod(object);

        if (policed && mode != ADMIT_LOADED)
            return admit_policed_pod(admission, pod, mode, barrier);
        if (policed)
            note_unpoliced_pod(admission, pod);
        return admit_pod(admission, pod, barrier) ? UNLIMITED : 0;
    }
    if (object->kind == KIND_POD_GROUP)
        admit_group(admission, as_editable_pod_group(object));
    if (object->kind == KIND_CLAIM)
        admit_volumes(admission->store, admission->world->catalog, object);
    return policed && mode != ADMIT_LOADED ? room_for_other(admission, object, mode, barrier)
                                           : UNLIMITED;
}
