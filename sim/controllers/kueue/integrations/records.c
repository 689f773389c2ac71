/*
 * Workload objects. One whose Job or pods are in the input tells their admission, age and priority.
 * Any other is queued for itself: it holds quota, and has no pods.
 */
#include "sim/controllers/kueue/lifecycle.h"
#include "sim/controllers/kueue/queues.h"
#include "sim/controllers/kueue/workloads.h"

static struct queued *described_by(const struct kueue *kueue, const struct kueue_workload *record)
{
    const struct world *world = kueue->world;
    symbol namespace = record->meta.namespace;
    const char *owner = world_text(world, record->owner.name);
    const struct pod *pod = strcmp(world_text(world, record->owner.kind), kind_name(KIND_POD)) == 0
                                ? api_get(world->api, KIND_POD, namespace, owner)
                                : NULL;
    const struct member *member = pod ? map_get(&kueue->members, pod->meta.uid) : NULL;
    struct queued *found =
        workload_find(kueue, (struct queued_key){QUEUED_RECORD, namespace, record->meta.name});

    if (!found && record->owner.kind == kueue->symbols.job)
        found = workload_find(kueue, (struct queued_key){QUEUED_JOB, namespace, owner});
    if (!found && member)
        found = member->workload;
    if (!found && record->owner.kind != SYMBOL_EMPTY)
        found = workload_find(kueue, (struct queued_key){QUEUED_GROUP, namespace, owner});
    return found ? found
                 : workload_find(kueue,
                                 (struct queued_key){QUEUED_GROUP, namespace, record->meta.name});
}

/* Returns the workload that it describes; NULL if that is over. */
static struct queued *take_record(struct kueue *kueue, const struct kueue_workload *record)
{
    struct queued *workload = described_by(kueue, record);
    struct queued_key key = {QUEUED_RECORD, record->meta.namespace, record->meta.name};

    if (!workload && record->finished)
        return NULL;
    if (!workload && record->owner.kind != SYMBOL_EMPTY)
        notes_add(kueue->world->notes, NOTE_NOT_MODELLED, value_origin(record->meta.manifest), 1,
                  "Kueue's Workloads whose %s is not simulated: they take quota, but start and "
                  "stop no pods",
                  world_text(kueue->world, record->owner.kind));
    workload = workload ? workload : workload_add(kueue, key, &record_integration, &record->meta);
    object_release(workload->record);
    workload->record = object_retain(record);
    workload->deactivated = !record->active;
    if (record->has_priority && queued_holds_quota(workload))
        workload->priority = record->priority;
    workload_mark(workload);
    return record->finished ? NULL : workload;
}

void kueue_on_record(void *context, const struct change *change)
{
    struct kueue *kueue = context;
    struct queued *workload = change->new_object ? NULL : described_by(kueue, change->old_object);

    if (change->new_object && kueue->started)
        take_record(kueue, change->new_object);
    if (workload) {
        object_release(workload->record);
        workload->record = NULL;
        workload_mark(workload);
    }
}

/* Those of the record's pod set that has its name, or else its requests, or else the first. */
static struct labels recorded_flavors(const struct kueue_workload *record,
                                      const struct pod_set_spec *own)
{
    symbol name = own->name;

    FOR_EACH (set, record->pod_sets) {
        if (name == SYMBOL_EMPTY &&
            memcmp(&set->requests, &own->requests, sizeof own->requests) == 0)
            name = set->name;
    }
    FOR_EACH (assigned, record->flavors) {
        if (assigned->pod_set == name)
            return assigned->by_resource;
    }
    return record->flavors.count ? record->flavors.items[0].by_resource : (struct labels){0};
}

/* The template of an admitted Job has its flavours merged in, and its Workload has it without. */
static void restore_template(struct queued *workload)
{
    const struct kueue_workload *record = workload->record;

    if (!workload->template || !record->pod_sets.count)
        return;

    struct pod_shape draft = *workload->template;

    draft.node_selector = record->pod_sets.items[0].node_selector;
    draft.tolerations = record->pod_sets.items[0].tolerations;
    shape_release(workload->template);
    workload->template = shape_intern(workload->kueue->world->catalog, &draft);
}

static void adopt_recorded(struct queued *workload)
{
    const struct kueue_workload *record = workload->record;

    workload->order_ns = record->meta.created_ns;
    if (record->admitted_to == SYMBOL_EMPTY || queued_holds_quota(workload) ||
        workload->integration->is_over(workload))
        return;
    restore_template(workload);
    if (!workload->integration->read(workload, &workload->sets))
        return;
    workload_take_priority(workload);
    FOR_EACH (set, workload->sets)
        set->flavors = recorded_flavors(record, &set->spec);
    workload_take_quota(workload, cluster_queue_named(workload->kueue, record->admitted_to),
                        MIN(record->admitted_ns, 0));
}

static void presume_flavors(const struct queued *workload, const struct resource_group *group,
                            struct pod_set *set)
{
    struct kueue *kueue = workload->kueue;
    symbol chosen = group->flavors.items[0].flavor;

    for (size_t i = group->flavors.count; i-- > 0;) {
        const struct resource_flavor *flavor = flavor_named(kueue, group->flavors.items[i].flavor);

        if (flavor && flavor_is_selected(kueue->world->catalog, flavor, &set->spec))
            chosen = group->flavors.items[i].flavor;
    }
    pod_set_take_flavor(kueue, set, group, chosen);
}

/* It runs, and no Workload says on what quota: the first flavours that its selectors allow. */
static void adopt_running(struct queued *workload)
{
    const struct world *world = workload->kueue->world;
    const struct local_queue *local = api_get(world->api, KIND_LOCAL_QUEUE, workload->key.namespace,
                                              world_text(world, workload->local_queue));
    struct queue_state *queue =
        cluster_queue_named(workload->kueue, local ? local->cluster_queue : workload->local_queue);
    const struct cluster_queue *spec = queue->node.spec;

    if (!workload->integration->read(workload, &workload->sets))
        return;
    workload_take_priority(workload);
    FOR_EACH (set, workload->sets) {
        for (size_t i = 0; spec && i < spec->groups.count; i++)
            presume_flavors(workload, &spec->groups.items[i], set);
    }
    workload_take_quota(workload, queue, MIN(workload->order_ns, 0));
}

static bool is_running(const struct queued *workload)
{
    const struct workload *job = workload->job;

    if (job)
        return !job->job.suspended && (workload->members.count || job->job.start_ns != NEVER);
    return workload->members.count > (size_t)workload->gated;
}

void kueue_adopt_admissions(struct kueue *kueue)
{
    LIST_FOR_EACH (link, api_store(kueue->world->api)->of_kind[KIND_KUEUE_WORKLOAD]) {
        struct queued *workload = take_record(kueue, store_object_at(link));

        if (workload)
            adopt_recorded(workload);
    }
    LIST_FOR_EACH (link, kueue->workloads) {
        struct queued *workload = queued_at(link);

        if (!queued_holds_quota(workload) && is_running(workload))
            adopt_running(workload);
    }
}

static bool is_over(const struct queued *workload)
{
    return !workload->record || workload->record->finished || workload->succeeded;
}

static bool read_record(struct queued *workload, struct pod_sets *sets)
{
    const struct kueue_workload *record = workload->record;

    workload->local_queue = record->queue;
    workload->priority_class = record->has_priority ? SYMBOL_EMPTY : record->priority_class;
    FOR_EACH (set, record->pod_sets)
        vector_push(sets, (struct pod_set){*set});
    return true;
}

/* Its reclaimable pods give their quota back. */
static void enforce(struct queued *workload)
{
    for (size_t i = 0; workload->state == QUEUED_ADMITTED && workload->record &&
                       i < MIN(workload->sets.count, workload->record->pod_sets.count);
         i++) {
        struct pod_set *set = &workload->sets.items[i];

        set->spare = MAX(0, set->spec.count - workload->record->pod_sets.items[i].count);
    }
}

static bool always(const struct queued *workload)
{
    (void)workload;
    return true;
}

const struct integration record_integration = {"Workload", is_over, read_record,
                                               enforce,    always,  always};
