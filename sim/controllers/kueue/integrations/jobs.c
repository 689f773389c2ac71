/* Jobs: suspended until they are admitted, when their template gets the flavours' labels. */
#include "sim/controllers/kueue/flavors.h"
#include "sim/controllers/kueue/workloads.h"

/* Kueue queues these as a whole, and leaves their Jobs alone. */
#define QUEUED_OWNERS \
    NAMES("JobSet", "MPIJob", "RayJob", "RayCluster", "TrainJob", "AppWrapper", "PyTorchJob")

/* A Job that the API server has seen without a label has been through Kueue's webhook already. */
static struct queue_choice queue_of_job(const struct kueue *kueue, const struct workload *job)
{
    const struct world *world = kueue->world;
    symbol named = written_label(kueue, &job->meta, kueue->symbols.queue_name);
    bool is_exempt =
        names_include(NAMES("kube-system", "kueue-system"), world_text(world, job->meta.namespace));

    if (!job->template || job->job.finished || job->is_recorded ||
        names_include(QUEUED_OWNERS, world_text(world, job->owner.kind)))
        return (struct queue_choice){SYMBOL_ABSENT};
    if (named != SYMBOL_ABSENT || is_exempt || !kueue_is_installed(kueue))
        return (struct queue_choice){named};
    if (kueue->settings.queue_by != QUEUE_BY_NOTHING)
        return mapped_queue(kueue, job->template);
    if (!value_at(job->meta.manifest, "metadata.uid") &&
        api_get(world->api, KIND_LOCAL_QUEUE, job->meta.namespace, "default"))
        return (struct queue_choice){SYMBOL_DEFAULT};
    return (struct queue_choice){kueue->settings.manages_unlabelled_jobs ? SYMBOL_EMPTY
                                                                         : SYMBOL_ABSENT};
}

static bool is_for_kueue(const struct kueue *kueue, const struct workload *job)
{
    if (queue_of_job(kueue, job).name == SYMBOL_ABSENT)
        return false;
    if (!kueue_is_installed(kueue))
        notes_add(kueue->world->notes, NOTE_WARNING, value_origin(job->meta.manifest), 1,
                  "a Job names a Kueue queue, but the input has none of Kueue's queues: it %s",
                  job->job.suspended ? "stays suspended" : "runs without quota");
    return kueue_is_installed(kueue) || job->job.suspended;
}

void kueue_default_job(struct kueue *kueue, struct workload *job)
{
    job->job.is_queued = is_for_kueue(kueue, job);
    job->job.suspended |= job->job.is_queued;
}

static void take_spec(struct queued *workload, const struct workload *job)
{
    struct kueue *kueue = workload->kueue;
    symbol class = written_label(kueue, &job->meta, kueue->symbols.priority_class);
    struct queue_choice queue = queue_of_job(kueue, job);
    const struct value *annotations = value_at(job->meta.manifest, "metadata.annotations");

    if (queue.name != SYMBOL_ABSENT) {
        workload->local_queue = queue.name;
        workload->is_mapped = queue.is_mapped;
    }
    workload->priority_class = class == SYMBOL_ABSENT ? SYMBOL_EMPTY : class;
    if (!workload->job || workload->job->pod_spec != job->pod_spec) {
        shape_release(workload->template);
        workload->template = shape_retain(job->template);
        workload->is_stale = true;
    }
    if (!workload->job && (value_get(annotations, KUEUE_PREFIX "job-min-parallelism") ||
                           value_get(annotations, KUEUE_PREFIX "elastic-job")))
        notes_add(kueue->world->notes, NOTE_NOT_MODELLED, value_origin(annotations), 1,
                  "Kueue's partial admission and elastic jobs: a Job is admitted whole");
    if (!workload->job && value_get(value_at(job->meta.manifest, "metadata.labels"),
                                    KUEUE_PREFIX "max-exec-time-seconds"))
        notes_add(kueue->world->notes, NOTE_NOT_MODELLED, value_origin(job->meta.manifest), 1,
                  "Kueue's maximum execution time: these jobs run on past it");
}

void kueue_on_job(void *context, const struct change *change)
{
    struct kueue *kueue = context;
    const struct workload *job = as_workload(change->new_object);
    const struct object *meta = latest_version(change->old_object, job);
    struct queued_key key = {QUEUED_JOB, meta->namespace, meta->name};
    struct queued *workload = workload_find(kueue, key);

    if (!change->old_object && (change->loaded ? is_for_kueue(kueue, job) : job->job.is_queued)) {
        workload = workload ? workload : workload_add(kueue, key, &job_integration, meta);
        workload->succeeded = job->job.succeeded;
    } else if (!workload || !workload->job) {
        return;
    }
    if (job && (!workload->job || workload->job->meta.manifest != meta->manifest))
        take_spec(workload, job);
    object_release(workload->job);
    workload->job = object_retain(job);
    workload_mark(workload);
}

static bool is_over(const struct queued *workload)
{
    return !workload->job || workload->job->job.finished || !workload->template;
}

/* Its quota shrinks once fewer completions remain than its parallelism. */
static int32_t pods_needed(const struct queued *workload)
{
    const struct workload *job = workload->job;
    int32_t completions = job->job.runs_a_queue ? job->replicas : job->job.completions;
    int32_t done = job->replicas > 1 ? workload->succeeded : 0;

    return MAX(0, MIN(job->replicas, completions - done));
}

static bool read_job(struct queued *workload, struct pod_sets *sets)
{
    struct pod *pod = pod_new("", shape_retain(workload->template));
    struct pod_set set = {pod_set_of_shape(workload->template, pods_needed(workload))};

    pod->spec = workload->job->pod_spec;
    api_complete_pod(workload->kueue->world->api, pod);
    set.spec.requests = pod->shape->requests;
    workload->priority = pod->shape->priority;
    vector_push(sets, set);
    object_release(pod);
    return true;
}

static void enforce(struct queued *workload)
{
    const struct world *world = workload->kueue->world;
    bool runs = workload->state == QUEUED_ADMITTED;

    if (is_over(workload))
        return;
    if (runs) {
        struct pod_set *set = &workload->sets.items[0];

        set->spare = MAX(0, set->spec.count - pods_needed(workload));
        workload->is_stale |= pods_needed(workload) > set->spec.count;
    }
    if (workload->job->job.is_queued && workload->job->job.suspended != runs)
        return;

    struct workload *next = object_clone(workload->job);
    struct pod_shape draft = *workload->template;

    if (runs)
        flavors_apply(workload->kueue, workload->sets.items[0].flavors, &draft);
    shape_release(next->template);
    next->template = shape_intern(world->catalog, &draft);
    next->job.is_queued = true;
    next->job.suspended = !runs;
    api_update(world->api, next);
}

/* Its terminating pods may hold their nodes for longer. */
static bool has_stopped(const struct queued *workload)
{
    return workload->members.count == (size_t)workload->leaving;
}

static bool is_ready(const struct queued *workload)
{
    const struct workload *job = workload->job;

    return !job || workload->ready + workload->succeeded >=
                       MIN(job->replicas, job->job.runs_a_queue ? INT32_MAX : job->job.completions);
}

const struct integration job_integration = {"Job",   is_over,     read_job,
                                            enforce, has_stopped, is_ready};
