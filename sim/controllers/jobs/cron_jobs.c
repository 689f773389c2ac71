/* The CronJob controller: a Job at each time of the schedule, or late if one was in the way. */
#include <inttypes.h>

#include "sim/cluster/api/api_server.h"
#include "sim/manifests/cron_job.h"
#include "sim/manifests/manifest.h"

struct workload_list {
    VECTOR_OF(const struct workload *);
};

/* A CronJob, or the name of one that Jobs have for their owner. */
struct timetable {
    struct cron_jobs *cron_jobs;
    const struct cron_job *cron_job; /* NULL while there is none */
    struct workload *pattern;        /* of its Jobs; NULL until it is needed */
    int64_t last_ns;                 /* when it last made one, or else was made itself */
    struct workload_list active;     /* retained, and oldest first, like the next */
    struct workload_list finished;
    bool deleted;
    struct timer tick;
    struct timer sync;
};

struct cron_jobs {
    struct world *world;
    struct map by_name;
    symbol kind;
    int64_t end_ns; /* of the run, or without one, of the scenario's events */
};

static int64_t next_time_ns(const struct timetable *timetable, int64_t after_ns)
{
    int64_t zero_ns = world_epoch_ns(timetable->cron_jobs->world);
    int64_t next_ns = cron_next_ns(&timetable->cron_job->schedule, MAX(zero_ns + after_ns, 0));

    return next_ns == NEVER ? NEVER : next_ns - zero_ns;
}

/* Each deletion takes its Job off the list. */
static void delete_down_to(struct world *world, const struct workload_list *jobs, size_t count)
{
    while (jobs->count > count && api_delete(world->api, jobs->items[0], OWN_GRACE) == HTTP_OK)
        continue;
}

/* Where its pods have no duration, they take as long as a dump shows for the last Job. */
static void make_pattern(struct timetable *timetable)
{
    const struct cron_job *cron_job = timetable->cron_job;
    struct world *world = timetable->cron_jobs->world;
    struct notes repeated = {0};
    struct notes *notes = world->decoder->notes;
    struct object *job = NULL;

    world->decoder->notes = &repeated;
    manifest_decode(world->decoder, cron_job->job, &job, world->error);
    world->decoder->notes = notes;
    notes_free(&repeated);
    timetable->pattern = as_editable_workload(job);
    if (!job)
        return;
    timetable->pattern->owner = (struct owner){timetable->cron_jobs->kind,
                                               symbol_intern(world->catalog, cron_job->meta.name)};
    if (timetable->pattern->pod_duration_ns != NEVER)
        return;
    if (cron_job->last_success_ns != NEVER &&
        cron_job->last_success_ns > cron_job->last_schedule_ns)
        timetable->pattern->pod_duration_ns =
            cron_job->last_success_ns - cron_job->last_schedule_ns;
    else
        notes_add(notes, NOTE_WARNING, value_origin(cron_job->meta.manifest), 1,
                  "a CronJob's pods never end: give its template the annotation schedsim/duration");
}

static void create_job(struct timetable *timetable)
{
    struct world *world = timetable->cron_jobs->world;
    struct text name = {0};

    if (!timetable->pattern)
        make_pattern(timetable);
    if (!timetable->pattern)
        return;
    timetable->last_ns = world_now_ns(world);
    text_printf(&name, "%s-%" PRId64, timetable->cron_job->meta.name,
                (world_epoch_ns(world) + timetable->last_ns) / MINUTE_NS);
    api_create(world->api, object_clone_as(timetable->pattern, text_string(&name)));
    text_free(&name);
}

static bool is_due(const struct timetable *timetable, int64_t now_ns)
{
    const struct cron_job *cron_job = timetable->cron_job;
    int64_t too_late_ns =
        cron_job->deadline_ns == NEVER ? timetable->last_ns : now_ns - cron_job->deadline_ns - 1;

    return next_time_ns(timetable, MAX(timetable->last_ns, too_late_ns)) <= now_ns &&
           !(cron_job->concurrency == CONCURRENCY_FORBID && timetable->active.count);
}

static void sync_cron_job(void *context)
{
    struct timetable *timetable = context;
    const struct cron_job *cron_job = timetable->cron_job;
    struct world *world = timetable->cron_jobs->world;
    int64_t now_ns = world_now_ns(world);

    timer_cancel(world->clock, &timetable->tick);
    if (timetable->deleted) {
        timetable->deleted = false;
        delete_down_to(world, &timetable->active, 0);
        delete_down_to(world, &timetable->finished, 0);
    }
    if (!cron_job || cron_job->is_recorded || cron_job->suspended)
        return;
    if (now_ns >= timetable->cron_jobs->end_ns)
        return;
    delete_down_to(world, &timetable->finished, (size_t)cron_job->history_limit);
    if (is_due(timetable, now_ns)) {
        if (cron_job->concurrency == CONCURRENCY_REPLACE)
            delete_down_to(world, &timetable->active, 0);
        create_job(timetable);
    }

    int64_t next_ns =
        next_time_ns(timetable, cron_job->schedule.every_ns ? timetable->last_ns : now_ns);

    if (next_ns > now_ns && next_ns < timetable->cron_jobs->end_ns)
        timer_set(world->clock, &timetable->tick, next_ns);
}

static struct timetable *timetable_of(struct cron_jobs *cron_jobs, symbol namespace, symbol name)
{
    uint64_t key = (uint64_t) namespace << 32 | name;
    struct timetable *timetable = map_get(&cron_jobs->by_name, key);

    if (!timetable) {
        timetable = NEW(struct timetable);
        timetable->cron_jobs = cron_jobs;
        timetable->tick = (struct timer){.fire = sync_cron_job, .context = timetable};
        timetable->sync = timetable->tick;
        map_put(&cron_jobs->by_name, key, timetable);
    }
    return timetable;
}

static void wake(struct timetable *timetable)
{
    struct world *world = timetable->cron_jobs->world;

    timer_set_by(world->clock, &timetable->sync, world_now_ns(world) + world->model.controller_ns);
}

static void on_cron_job(void *context, const struct change *change)
{
    struct cron_jobs *cron_jobs = context;
    struct world *world = cron_jobs->world;
    const struct cron_job *latest =
        as_cron_job(latest_version(change->old_object, change->new_object));
    struct timetable *timetable = timetable_of(cron_jobs, latest->meta.namespace,
                                               symbol_intern(world->catalog, latest->meta.name));

    timetable->cron_job = as_cron_job(change->new_object);
    timetable->deleted |= !change->new_object && !latest->is_recorded;
    object_release(timetable->pattern);
    timetable->pattern = NULL;
    wake(timetable);
    if (latest->has_time_zone && !latest->suspended && !latest->is_recorded &&
        (cron_jobs->end_ns || world->notes_ahead))
        notes_add(world->notes, NOTE_NOT_MODELLED, value_origin(latest->meta.manifest),
                  !change->old_object, "a CronJob's time zone: its schedule is read in UTC");
    if (change->old_object)
        return;
    timetable->last_ns = change->loaded && latest->last_schedule_ns != NEVER
                             ? latest->last_schedule_ns
                             : latest->meta.created_ns;
    if (world->until_ns == NEVER && !latest->is_recorded && !latest->suspended)
        notes_add(world->notes, NOTE_INFO, value_origin(latest->meta.manifest), 1,
                  "without `until`, CronJobs make no Jobs after the last event");
}

static void remove_job(struct workload_list *jobs, const struct workload *job)
{
    for (size_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i]->meta.uid == job->meta.uid) {
            object_release(jobs->items[i]);
            vector_remove(jobs, i);
            return;
        }
    }
}

static struct workload_list *list_for(struct cron_jobs *cron_jobs, const struct workload *job)
{
    if (!job || job->owner.kind != cron_jobs->kind)
        return NULL;

    struct timetable *timetable = timetable_of(cron_jobs, job->meta.namespace, job->owner.name);

    if (timetable->cron_job)
        wake(timetable);
    return job->job.finished ? &timetable->finished : &timetable->active;
}

static void on_job(void *context, const struct change *change)
{
    struct workload_list *from = list_for(context, as_workload(change->old_object));
    struct workload_list *to = list_for(context, as_workload(change->new_object));

    if (from && from != to)
        remove_job(from, change->old_object);
    if (to && from != to)
        vector_push(to, object_retain(change->new_object));
}

static int64_t last_event_ns(const struct world *world)
{
    struct error checked_elsewhere = {0};
    int64_t last_ns = 0;

    FOR_EACH (event, value_items(value_get(world->scenario, "events"))) {
        int64_t at_ns = 0;

        value_read_duration(value_get(event, "at"), &at_ns, &checked_elsewhere);
        last_ns = MAX(last_ns, at_ns);
    }
    return last_ns;
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct cron_jobs *cron_jobs = NEW(struct cron_jobs);

    cron_jobs->world = world;
    cron_jobs->kind = symbol_intern(world->catalog, kind_name(KIND_CRON_JOB));
    cron_jobs->end_ns = world->until_ns != NEVER ? world->until_ns : last_event_ns(world);
    api_subscribe(world->api, KIND_BIT(KIND_CRON_JOB), on_cron_job, cron_jobs);
    api_subscribe(world->api, KIND_BIT(KIND_JOB), on_job, cron_jobs);
    return cron_jobs;
}

static void free_jobs(struct workload_list *jobs)
{
    FOR_EACH (job, *jobs)
        object_release(*job);
    vector_free(jobs);
}

static void free_timetable(void *value)
{
    struct timetable *timetable = value;

    free_jobs(&timetable->active);
    free_jobs(&timetable->finished);
    object_release(timetable->pattern);
    free(timetable);
}

static void destroy(void *state)
{
    map_free_with(&((struct cron_jobs *)state)->by_name, free_timetable);
    free(state);
}

const struct world_part cron_jobs_part = {.create = create, .destroy = destroy};
