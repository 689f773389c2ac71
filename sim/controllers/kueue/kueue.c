/* Kueue as a part of the cluster; state.h is the place to start. */
#include "sim/controllers/kueue/cycle.h"
#include "sim/controllers/kueue/history.h"
#include "sim/controllers/kueue/lifecycle.h"
#include "sim/controllers/kueue/queues.h"
#include "sim/controllers/kueue/workloads.h"

#define QUEUE_KINDS                                                                          \
    (KIND_BIT(KIND_RESOURCE_FLAVOR) | KIND_BIT(KIND_CLUSTER_QUEUE) | KIND_BIT(KIND_COHORT) | \
     KIND_BIT(KIND_LOCAL_QUEUE) | KIND_BIT(KIND_WORKLOAD_PRIORITY_CLASS) |                   \
     KIND_BIT(KIND_NAMESPACE))

static void reconcile_marked(struct kueue *kueue)
{
    struct queued_list marked = kueue->marked;

    kueue->marked = (struct queued_list){0};
    FOR_EACH (workload, marked)
        workload_reconcile(*workload);
    vector_free(&marked);
}

static void run(void *context)
{
    struct kueue *kueue = context;

    if (kueue->tree_changed) {
        queues_rebuild(kueue);
        LIST_FOR_EACH (link, kueue->workloads)
            workload_mark(queued_at(link));
    }
    kueue->tree_changed = false;
    reconcile_marked(kueue);
    cycles_run(kueue);
    FOR_EACH (workload, kueue->arrived)
        workload_review_hold(*workload);
    kueue->arrived.count = 0;
}

/* A new namespace has no workloads yet. */
static void on_queue_object(void *context, const struct change *change)
{
    struct kueue *kueue = context;

    if (change->kind == KIND_NAMESPACE && (!change->old_object || !kueue->workloads.count))
        return;
    kueue->tree_changed = true;
    kueue_wake(kueue);
}

static bool read_settings(struct kueue *kueue, const struct object *configuration,
                          struct error *error)
{
    return kueue_settings_read(kueue->world->decoder,
                               configuration ? configuration->manifest : NULL,
                               value_get(kueue->world->scenario, "kueue"), &kueue->settings, error);
}

static void on_configuration(void *context, const struct change *change)
{
    struct kueue *kueue = context;

    read_settings(kueue, change->new_object, kueue->world->error);
    on_queue_object(kueue, change);
}

static void on_creation(void *context, struct object *object, bool loaded)
{
    if (object->kind == KIND_POD)
        kueue_default_pod(context, as_editable_pod(object), loaded);
    else if (object->kind == KIND_JOB && !loaded)
        kueue_default_job(context, as_editable_workload(object));
}

static void *create(struct world *world, struct error *error)
{
    struct catalog *catalog = world->catalog;
    struct kueue *kueue = NEW(struct kueue);

    kueue->world = world;
    if (!read_settings(kueue, NULL, error) || !world->model.controllers) {
        free(kueue);
        return NULL;
    }
    /* A trace's pod stands for a job, which goes back to its queue when it is evicted. */
    if (kueue->settings.queue_by != QUEUE_BY_NOTHING &&
        !value_at(world->scenario, "model.resubmitOwnerless"))
        world->model.resubmits_ownerless = true;
    kueue->timer = (struct timer){.fire = run, .context = kueue};
    kueue->symbols.queue_name = symbol_intern(catalog, KUEUE_QUEUE_LABEL);
    kueue->symbols.managed = symbol_intern(catalog, KUEUE_PREFIX "managed");
    kueue->symbols.priority_class = symbol_intern(catalog, KUEUE_PREFIX "priority-class");
    kueue->symbols.group_name = symbol_intern(catalog, KUEUE_PREFIX "pod-group-name");
    kueue->symbols.yes = symbol_intern(catalog, "true");
    kueue->symbols.job = symbol_intern(catalog, kind_name(KIND_JOB));
    api_on_creation(world->api, on_creation, kueue);
    api_subscribe(world->api, KIND_BIT(KIND_POD), kueue_on_pod, kueue);
    api_subscribe(world->api, KIND_BIT(KIND_JOB), kueue_on_job, kueue);
    api_subscribe(world->api, KIND_BIT(KIND_KUEUE_WORKLOAD), kueue_on_record, kueue);
    api_subscribe(world->api, KIND_BIT(KIND_KUEUE_CONFIGURATION), on_configuration, kueue);
    api_subscribe(world->api, QUEUE_KINDS, on_queue_object, kueue);
    return kueue;
}

/* Before the Job controller starts, which must find the Jobs that are to wait suspended. */
static void start(void *state)
{
    struct kueue *kueue = state;
    const struct value *queue_by = value_at(kueue->world->scenario, "kueue.queueBy");

    if (queue_by && !kueue_is_installed(kueue))
        error_at(kueue->world->error, value_origin(queue_by),
                 "queueBy needs ClusterQueues among the objects, named after what it maps");
    queues_rebuild(kueue);
    kueue->started = true;
    kueue_adopt_admissions(kueue);
    LIST_FOR_EACH (link, kueue->workloads) {
        if (!queued_at(link)->integration->is_over(queued_at(link)))
            queued_at(link)->integration->enforce(queued_at(link));
    }
}

static void finish(void *state)
{
    struct kueue *kueue = state;

    LIST_FOR_EACH (link, kueue->workloads)
        workload_record_victims(queued_at(link), NULL);
    history_finish(kueue);
}

static void destroy(void *state)
{
    struct kueue *kueue = state;

    LIST_FOR_EACH (link, kueue->workloads)
        workload_free(queued_at(link));
    queues_free(kueue);
    map_free(&kueue->workloads_by_key);
    map_free(&kueue->members);
    map_free_with(&kueue->unflavored, kueue_free_flavored_shape);
    vector_free(&kueue->marked);
    vector_free(&kueue->arrived);
    vector_free(&kueue->awake);
    free(kueue);
}

const struct world_part kueue_part = {
    .create = create,
    .destroy = destroy,
    .start = start,
    .finish = finish,
};
