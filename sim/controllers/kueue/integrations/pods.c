/* Plain pods and groups of them: gated until they are admitted, and deleted when they are evicted.
 */
#include "sim/controllers/kueue/lifecycle.h"
#include "sim/controllers/kueue/workloads.h"
#include "sim/manifests/field.h"
#include "sim/manifests/pods/amounts.h"

#define GATE KUEUE_PREFIX "admission"

/* The shapes of a pod with flavours and without, both retained. */
struct flavored_shape {
    const struct pod_shape *with;
    const struct pod_shape *without;
};

void kueue_free_flavored_shape(void *value)
{
    struct flavored_shape *shapes = value;

    shape_release(shapes->with);
    shape_release(shapes->without);
    free(shapes);
}

static struct queued *job_of(const struct kueue *kueue, const struct pod_shape *shape)
{
    if (shape->owner.kind != kueue->symbols.job || !kueue->workloads.count)
        return NULL;
    return workload_find(kueue, (struct queued_key){QUEUED_JOB, shape->namespace,
                                                    world_text(kueue->world, shape->owner.name)});
}

static const struct workload *owner_named(const struct kueue *kueue, symbol namespace,
                                          struct owner owner)
{
    enum kind kind = KIND_POD;

    if (owner.kind == SYMBOL_EMPTY ||
        !kind_from_name(world_text(kueue->world, owner.kind), &kind) || !kind_is_workload(kind))
        return NULL;
    return api_get(kueue->world->api, kind, namespace, world_text(kueue->world, owner.name));
}

/* Kueue's webhooks copy these labels from a Deployment or a StatefulSet to its template. */
static symbol inherited_label(const struct kueue *kueue, const struct pod_shape *shape, symbol key)
{
    symbol own = labels_get(shape->labels, key);
    const struct workload *owner =
        own == SYMBOL_ABSENT ? owner_named(kueue, shape->namespace, shape->owner) : NULL;

    if (owner && owner->meta.kind == KIND_REPLICA_SET)
        owner = owner_named(kueue, shape->namespace, owner->owner);
    return owner && (owner->meta.kind == KIND_DEPLOYMENT || owner->meta.kind == KIND_STATEFUL_SET)
               ? written_label(kueue, &owner->meta, key)
               : own;
}

static struct queue_choice queue_of_pod(const struct kueue *kueue, const struct pod_shape *shape)
{
    symbol named = inherited_label(kueue, shape, kueue->symbols.queue_name);

    return named != SYMBOL_ABSENT ? (struct queue_choice){named} : mapped_queue(kueue, shape);
}

static bool is_managed(const struct kueue *kueue, const struct pod_shape *shape)
{
    return labels_get(shape->labels, kueue->symbols.managed) == kueue->symbols.yes;
}

static bool writes_the_gate(const struct pod *pod)
{
    return manifest_find_item(value_get(pod_spec(pod), "schedulingGates"), "name", GATE);
}

void kueue_default_pod(struct kueue *kueue, struct pod *pod, bool loaded)
{
    if (!kueue_is_installed(kueue)) {
        if (pod->shape->gate_count && writes_the_gate(pod))
            notes_add(kueue->world->notes, NOTE_WARNING, value_origin(pod->meta.manifest), 1,
                      "a pod has Kueue's gate, but the input has none of Kueue's queues");
        return;
    }

    bool was_managed = is_managed(kueue, pod->shape);

    if ((loaded && was_managed) || pod_is_terminal(pod) || job_of(kueue, pod->shape) ||
        queue_of_pod(kueue, pod->shape).name == SYMBOL_ABSENT)
        return;

    /* A copy of an admitted pod may get other flavours. */
    const struct flavored_shape *copied = map_get(&kueue->unflavored, (uintptr_t)pod->shape);
    struct pod_shape draft = copied && was_managed ? *copied->without : *pod->shape;

    if (!pod_is_assigned(pod) && !(draft.gate_count && (was_managed || writes_the_gate(pod))))
        draft.gate_count++;
    draft.labels = labels_with(kueue->world->catalog, draft.labels, kueue->symbols.managed,
                               kueue->symbols.yes);
    pod_reshape(kueue->world->catalog, pod, &draft);
}

struct group {
    symbol name; /* SYMBOL_ABSENT for a pod alone */
    int64_t size;
    bool serves;
    bool starts_with_one;
};

static bool is_true(const struct value *annotations, const char *key)
{
    return strcmp(value_text(value_get(annotations, key), ""), "true") == 0;
}

static struct group group_of(const struct kueue *kueue, const struct pod *pod, bool is_mapped)
{
    const struct world *world = kueue->world;
    const struct pod_shape *shape = pod->shape;
    const struct value *annotations = value_at(pod->meta.manifest, "metadata.annotations");
    const struct workload *owner = owner_named(kueue, shape->namespace, shape->owner);
    const struct pod_group *gang =
        api_get(world->api, KIND_POD_GROUP, shape->namespace, world_text(world, shape->group));
    struct group group = {labels_get(shape->labels, kueue->symbols.group_name), 0,
                          is_true(annotations, KUEUE_PREFIX "pod-group-serving"),
                          is_true(annotations, KUEUE_PREFIX "pod-group-fast-admission")};
    const char *annotated = value_text(value_get(annotations, KUEUE_PREFIX "pod-group-name"), "");

    if (owner && owner->meta.kind == KIND_STATEFUL_SET)
        return (struct group){shape->owner.name, owner->replicas, true, true};
    if (group.name == SYMBOL_ABSENT && *annotated)
        group.name = symbol_intern(world->catalog, annotated);
    if (group.name == SYMBOL_ABSENT && gang && is_mapped)
        return (struct group){shape->group, gang->min_count};
    value_read_integer(value_get(annotations, KUEUE_PREFIX "pod-group-total-count"), 1,
                       MOST_REPLICAS, &group.size, world->error);
    return group;
}

/* A pod that its group has no room for waits alone. */
static struct queued *workload_for(struct kueue *kueue, const struct pod *pod, bool is_mapped)
{
    struct group group = group_of(kueue, pod, is_mapped);
    struct queued_key key = {
        QUEUED_GROUP, pod->meta.namespace,
        world_text(kueue->world, group.name == SYMBOL_ABSENT ? 0 : group.name)};
    struct queued *workload = *key.name ? workload_find(kueue, key) : NULL;
    int64_t present =
        workload ? (int64_t)workload->members.count - workload->leaving + workload->succeeded : 0;

    if (!*key.name || present >= (workload ? workload->size : group.size)) {
        if (*key.name && !is_mapped)
            notes_add(kueue->world->notes, NOTE_WARNING, value_origin(pod->meta.manifest), 1,
                      "a pod is beyond its Kueue group's pod-group-total-count, and waits alone");
        group = (struct group){.size = 1};
        key = (struct queued_key){QUEUED_POD, key.namespace, pod->meta.name};
        workload = workload_find(kueue, key);
    }
    if (workload)
        return workload;
    workload = workload_add(
        kueue, key, key.type == QUEUED_POD ? &pod_integration : &group_integration, &pod->meta);
    workload->size = (int32_t)group.size;
    workload->has_controller = owner_named(kueue, key.namespace, pod->shape->owner);
    workload->serves = group.serves;
    workload->starts_with_one = group.starts_with_one;
    return workload;
}

static void add_plain_pod(struct kueue *kueue, const struct change *change)
{
    const struct pod *pod = change->new_pod;
    struct queue_choice queue = queue_of_pod(kueue, pod->shape);
    symbol class = inherited_label(kueue, pod->shape, kueue->symbols.priority_class);
    bool was_let_go = change->loaded && !writes_the_gate(pod) &&
                      written_label(kueue, &pod->meta, kueue->symbols.managed) != SYMBOL_ABSENT;

    if (queue.name == SYMBOL_ABSENT || pod->phase == POD_FAILED)
        return;

    struct queued *workload = workload_for(kueue, pod, queue.is_mapped);

    workload->local_queue = queue.name;
    workload->is_mapped = queue.is_mapped;
    workload->priority_class = class == SYMBOL_ABSENT ? SYMBOL_EMPTY : class;
    workload->is_stale |= workload->key.type == QUEUED_POD;
    workload_mark(workload);
    if (pod->phase == POD_SUCCEEDED)
        workload->succeeded++;
    else
        workload_add_member(workload, change->entry, pod->shape->gate_count && !was_let_go);
}

void kueue_on_pod(void *context, const struct change *change)
{
    struct kueue *kueue = context;

    if (change->old_pod) {
        struct member *member =
            kueue->members.count ? map_get(&kueue->members, change->old_pod->meta.uid) : NULL;

        if (member)
            member_follow(member, change);
        return;
    }

    const struct pod *pod = change->new_pod;
    struct queued *job = job_of(kueue, pod->shape);

    if (job && !pod_is_terminal(pod)) {
        workload_add_member(job, change->entry, false);
        workload_record_victims(job, pod);
    } else if (!job && kueue_is_installed(kueue) && is_managed(kueue, pod->shape)) {
        add_plain_pod(kueue, change);
    }
}

/* The set of pods that ask for the same, or the count of sets if there is none. */
static size_t find_set(const struct pod_sets *sets, const struct pod_shape *shape)
{
    size_t index = 0;

    for (; index < sets->count; index++) {
        struct pod_set_spec spec = pod_set_of_shape(shape, sets->items[index].spec.count);

        if (memcmp(&spec, &sets->items[index].spec, sizeof spec) == 0)
            break;
    }
    return index;
}

static bool read_pods(struct queued *workload, struct pod_sets *sets)
{
    int64_t present = (int64_t)workload->members.count - workload->leaving;
    int32_t wanted = workload->key.type == QUEUED_POD ? 1 : workload->size - workload->succeeded;

    /* Pods that have been let go, as in a dump, show that the group was whole. */
    if (!present || (present < wanted && !workload->starts_with_one && present == workload->gated))
        return false;
    LIST_FOR_EACH (link, workload->members) {
        struct member *member = member_at(link);
        const struct pod_shape *shape = member->entry->pod->shape;
        size_t index = workload->starts_with_one ? 0 : find_set(sets, shape);

        if (member->leaving)
            continue;
        if (index == sets->count)
            vector_push(sets, (struct pod_set){pod_set_of_shape(shape, 0)});
        sets->items[index].spec.count++;
        sets->items[index].running += !member->gated;
        member->set = member->gated ? SIZE_MAX : index;
        workload->priority = shape->priority;
    }
    if (workload->starts_with_one && sets->count)
        sets->items[0].spec.count = wanted;
    return true;
}

static void let_go(struct member *member, size_t index)
{
    struct queued *workload = member->workload;
    struct kueue *kueue = workload->kueue;
    struct catalog *catalog = kueue->world->catalog;
    struct pod *next = object_clone(member->entry->pod);
    struct pod_shape plain = *next->shape;

    plain.gate_count -= plain.gate_count > 0;

    struct pod_shape draft = plain;

    flavors_apply(kueue, workload->sets.items[index].flavors, &draft);
    pod_reshape(catalog, next, &draft);
    if (memcmp(&draft, &plain, sizeof draft) != 0 &&
        !map_get(&kueue->unflavored, (uintptr_t)next->shape)) {
        struct flavored_shape *shapes = NEW(struct flavored_shape);

        *shapes = (struct flavored_shape){shape_retain(next->shape), shape_intern(catalog, &plain)};
        map_put(&kueue->unflavored, (uintptr_t)next->shape, shapes);
    }
    member->gated = false;
    member->set = index;
    workload->gated--;
    workload->sets.items[index].running++;
    api_update_pod(kueue->world->api, member->entry, next);
}

static void enforce(struct queued *workload)
{
    bool lets_go = workload->state == QUEUED_ADMITTED && workload->gated && !workload->is_stale;

    if (!lets_go && workload->state != QUEUED_EVICTED)
        return;
    LIST_FOR_EACH (link, workload->members) {
        struct member *member = member_at(link);
        const struct pod *pod = member->entry->pod;
        size_t index = workload->starts_with_one ? 0 : find_set(&workload->sets, pod->shape);
        const struct pod_set *set =
            index < workload->sets.count ? &workload->sets.items[index] : NULL;

        if (!lets_go && !member->gated && !member->leaving)
            api_delete(workload->kueue->world->api, pod, OWN_GRACE);
        else if (lets_go && member->gated && set && set->running < set->spec.count - set->spare)
            let_go(member, index);
    }
}

static bool is_over(const struct queued *workload)
{
    return workload->members.count == 0;
}

static bool has_stopped(const struct queued *workload)
{
    return workload->members.count == (size_t)workload->gated;
}

static bool is_ready(const struct queued *workload)
{
    return workload->ready + workload->succeeded >= workload->size;
}

const struct integration pod_integration = {"Pod",   is_over,     read_pods,
                                            enforce, has_stopped, is_ready};
const struct integration group_integration = {"PodGroup", is_over,     read_pods,
                                              enforce,    has_stopped, is_ready};
