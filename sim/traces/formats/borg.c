#include "sim/traces/formats/borg.h"

#include <inttypes.h>

/* Requests exceed capacity, since Borg lends out what tasks ask for and do not use. */
#define BORG_OVERCOMMIT 1.5
/* Time 0 stands for all that came before this, and the largest integer for all that came after. */
#define WINDOW_OPENS_US INT64_C(600000000)
#define LATEST_US (LONGEST_NS / MICROSECOND_NS)

/*
 * An eviction is Borg's own decision, which the simulated scheduler makes anew. So a task is one
 * pod, which runs as long as all its attempts did together.
 */
struct life {
    struct borg_event first;
    struct borg_event request; /* the last stated before it first ran, or else the first after */
    int64_t rows;
    int64_t arrival_ns;
    int64_t first_start_ns; /* or NEVER */
    int64_t machine;        /* the first */
    int64_t running_since_ns;
    int64_t ran_ns;
    int64_t stopped_ns; /* NEVER unless it has stopped and has not been submitted again */
    bool queued;
    bool was_running;
};

bool borg_begin(struct reading *reading)
{
    struct borg *borg = reading->state;

    borg->events = spool_create(SPOOL_MEMORY_BYTES);
    replay_defaults(reading)->overcommit = BORG_OVERCOMMIT;
    replay_defaults(reading)->names_are_unique = true;
    return true;
}

void borg_destroy(void *state)
{
    spool_destroy(((struct borg *)state)->events);
}

static int64_t trace_time_ns(int64_t time_us)
{
    return MAX(time_us - WINDOW_OPENS_US, 0) * MICROSECOND_NS;
}

static bool is_in_window(struct reading *reading, int64_t time_us)
{
    if (time_us > LATEST_US)
        drop_row(reading, "event after the recording stopped");
    return time_us <= LATEST_US && !error_is_set(reading->error);
}

static void name_machine(char *name, int64_t id)
{
    snprintf(name, BORG_NAME_BYTES, "machine-%" PRId64, id);
}

void borg_add_machine(struct reading *reading, struct machine machine, int64_t id, int64_t time_us)
{
    char name[BORG_NAME_BYTES];

    if (!is_in_window(reading, time_us))
        return;
    name_machine(name, id);
    machine.texts[MACHINE_NAME] = name;
    machine.at_ns = trace_time_ns(time_us);
    add_machine(reading, &machine);
}

void borg_add_event(struct reading *reading, const struct borg_event *event)
{
    struct borg *borg = reading->state;

    if (!is_in_window(reading, event->time_us))
        return;
    extend_trace(reading, trace_time_ns(event->time_us));
    spool_add(borg->events, (struct spool_key){{event->job, event->index, event->time_us}}, event,
              sizeof *event, reading->error);
}

static struct life begin_life(const struct borg_event *event)
{
    return (struct life){
        .first = *event,
        .request = *event,
        .arrival_ns = trace_time_ns(event->time_us),
        .first_start_ns = NEVER,
        .running_since_ns = NEVER,
        .stopped_ns = NEVER,
    };
}

static void live_through(struct life *life, const struct borg_event *event)
{
    int64_t now_ns = trace_time_ns(event->time_us);
    bool has_run = life->first_start_ns != NEVER;

    life->rows++;
    if (event->has_request && (!has_run || !life->request.has_request))
        life->request = *event;
    if (event->change == BORG_ENABLE && life->queued && !has_run)
        life->arrival_ns = now_ns;
    life->queued |= event->change == BORG_QUEUE;
    if (event->change == BORG_SCHEDULE && !has_run) {
        life->first_start_ns = now_ns;
        life->machine = event->machine;
        life->was_running = event->time_us == 0;
    }
    if (event->change == BORG_SCHEDULE)
        life->running_since_ns = MIN(life->running_since_ns, now_ns);
    if (event->change == BORG_STOP && life->running_since_ns != NEVER) {
        life->ran_ns += now_ns - life->running_since_ns;
        life->running_since_ns = NEVER;
    }
    if (event->change != BORG_UPDATE)
        life->stopped_ns = event->change == BORG_STOP ? now_ns : NEVER;
}

static void end_life(struct reading *reading, const struct life *life,
                     const struct priority_band *bands)
{
    struct task task = task_draft();
    char job[BORG_NAME_BYTES];
    char name[BORG_NAME_BYTES];
    char machine[BORG_NAME_BYTES] = "";
    bool ran_and_ended = life->first_start_ns != NEVER && life->stopped_ns != NEVER;

    snprintf(job, sizeof job, "job-%" PRId64, life->first.job);
    snprintf(name, sizeof name, "job-%" PRId64 "-%d", life->first.job, life->first.index);
    if (life->machine > 0)
        name_machine(machine, life->machine);
    task.from = (struct provenance){life->first.origin, life->rows};
    task.texts[TASK_JOB] = job;
    task.texts[TASK_NAME] = name;
    task.texts[TASK_REAL_NODE] = machine;
    task.amounts[AMOUNT_CPU_MILLI] = life->request.cpu_milli;
    task.amounts[AMOUNT_MEMORY_BYTES] = life->request.memory_bytes;
    task.one_per_node = life->request.one_per_node;
    task.running = life->was_running;
    task_set_priority(&task, life->request.priority, bands);
    task_set_life(&task, life->arrival_ns, life->first_start_ns,
                  ran_and_ended ? life->first_start_ns + life->ran_ns : life->stopped_ns);
    if (!life->request.has_request)
        task.from.repair = "task without a request: asks for nothing";
    if (life->first.change == BORG_STOP && life->first_start_ns == NEVER)
        drop_rows(reading, task.from, "end of a task whose start is missing");
    else
        add_task(reading, &task);
}

bool borg_join_events(struct reading *reading, const struct priority_band *bands)
{
    struct borg *borg = reading->state;

    if (!spool_seal(borg->events, reading->error))
        return false;

    struct spool_cursor *cursor = spool_open(borg->events);
    const struct borg_event *event = spool_next(cursor, NULL, reading->error);

    while (event) {
        struct life life = begin_life(event);

        do {
            live_through(&life, event);
            event = spool_next(cursor, NULL, reading->error);
        } while (event && event->job == life.first.job && event->index == life.first.index);
        end_life(reading, &life, bands);
    }
    spool_close(cursor);
    spool_destroy(borg->events);
    borg->events = NULL;
    return !error_is_set(reading->error);
}
