/* Alibaba cluster-trace-gpu-v2020 (PAI): machines, and a job's tasks as one gang. */
#include <string.h>

#include "core/base/hash.h"
#include "sim/traces/reading/task.h"

enum { PERCENT = 100, ID_BYTES = 64 };

enum { MACHINE, GPU_TYPE, MACHINE_CPUS, MACHINE_MEMORY, MACHINE_GPUS };
enum { JOB_NAME, INSTANCE_ID, USER, JOB_STATUS, JOB_STARTED, JOB_ENDED };
enum { JOB, TASK, INSTANCES, STATUS, STARTED, ENDED, CPU, MEMORY, GPU };

/* A row of the job table or of the task table. */
struct entry {
    struct origin origin;
    int64_t started_ns; /* a job starts when it is submitted */
    int64_t ended_ns;
    int64_t amounts[AMOUNT_COUNT];
    int32_t instances; /* 0 for a job */
    bool has_plan;
    bool is_over; /* by its status */
    char job[ID_BYTES];
    char name[ID_BYTES]; /* of a task, or of a job's user */
};

struct state {
    struct spool *entries; /* by job, and the job's own row first */
};

struct job {
    struct entry row; /* zeroed if the job table lacks it */
    VECTOR(struct entry) tasks;
};

static void read_machine(struct reading *reading, struct table_reader *row)
{
    struct machine machine = {0};

    machine.texts[MACHINE_NAME] = table_text(row, MACHINE);
    machine.amounts[AMOUNT_CPU_MILLI] = row_amount(row, MACHINE_CPUS, MILLI);
    machine.amounts[AMOUNT_MEMORY_BYTES] = row_amount(row, MACHINE_MEMORY, GIBIBYTE);
    machine.amounts[AMOUNT_GPU_MILLI] = row_amount(row, MACHINE_GPUS, MILLI);
    if (machine.amounts[AMOUNT_GPU_MILLI])
        machine.texts[MACHINE_GPU_MODEL] = table_text(row, GPU_TYPE);
    add_machine(reading, &machine);
}

static void read_id(struct table_reader *row, int column, char *id)
{
    int length = snprintf(id, ID_BYTES, "%s", table_text(row, column));

    if (!length || length >= ID_BYTES)
        table_fail(row, column, "is too long");
}

static void add_entry(struct reading *reading, const struct entry *entry)
{
    struct state *state = reading->state;
    struct spool_key key = {{(int64_t)hash_string(entry->job), entry->instances > 0}};

    if (!error_is_set(reading->error))
        spool_add(state->entries, key, entry, sizeof *entry, reading->error);
}

static void read_job(struct reading *reading, struct table_reader *row)
{
    struct entry entry = {.origin = row->origin};

    read_id(row, JOB_NAME, entry.job);
    read_id(row, USER, entry.name);
    entry.started_ns = row_optional_time_ns(row, JOB_STARTED);
    entry.ended_ns = row_optional_time_ns(row, JOB_ENDED);
    add_entry(reading, &entry);
}

static void read_task(struct reading *reading, struct table_reader *row)
{
    struct entry entry = {.origin = row->origin};

    read_id(row, JOB, entry.job);
    read_id(row, TASK, entry.name);
    entry.instances = (int32_t)table_integer(row, INSTANCES, 0, MOST_TASK_REPLICAS);
    entry.started_ns = row_optional_time_ns(row, STARTED);
    entry.ended_ns = row_optional_time_ns(row, ENDED);
    entry.is_over = names_include(NAMES("Failed", "Terminated"), table_text(row, STATUS));
    entry.has_plan = table_has(row, CPU) && table_has(row, MEMORY);
    entry.amounts[AMOUNT_CPU_MILLI] = row_optional_amount(row, CPU, MILLI / PERCENT);
    entry.amounts[AMOUNT_MEMORY_BYTES] = row_optional_amount(row, MEMORY, GIBIBYTE);
    entry.amounts[AMOUNT_GPU_MILLI] = row_optional_amount(row, GPU, MILLI / PERCENT);
    if (!entry.instances || entry.started_ns == NEVER)
        drop_row(reading, "task that never started");
    else
        add_entry(reading, &entry);
}

static void add_gang(struct reading *reading, const struct job *job)
{
    bool has_row = job->row.origin.file;
    int64_t arrival_ns = has_row ? job->row.started_ns : NEVER;
    int64_t size = 0;

    FOR_EACH (entry, job->tasks) {
        arrival_ns = MIN(arrival_ns, entry->started_ns);
        size += entry->instances;
    }
    FOR_EACH (entry, job->tasks) {
        struct task task = task_draft();
        char name[TRACE_NAME_BYTES];

        task.from = (struct provenance){entry->origin, 1 + (has_row && entry == job->tasks.items)};
        task.texts[TASK_NAME] = prefixed_name(name, entry->job, entry->name);
        task.texts[TASK_JOB] = entry->job;
        task.texts[TASK_NAMESPACE] = job->row.name;
        task.texts[TASK_PRIORITY_CLASS] = "batch";
        task.replicas = entry->instances;
        task.gang_size = (int32_t)MIN(size, INT32_MAX);
        memcpy(task.amounts, entry->amounts, sizeof task.amounts);

        int64_t ended_ns =
            entry->ended_ns == NEVER && has_row ? job->row.ended_ns : entry->ended_ns;
        bool lacks_end = ended_ns == NEVER && entry->is_over;

        task_set_life(&task, arrival_ns, entry->started_ns,
                      lacks_end ? entry->started_ns : ended_ns);
        if (lacks_end)
            task.from.repair = "task that is over and has no end: runs for no time";
        if (!has_row)
            task.from.repair = "task without a job: arrives as its job's first task starts";
        if (!entry->has_plan)
            task.from.repair = "request missing: taken as 0";
        add_task(reading, &task);
    }
    if (!job->tasks.count)
        drop_rows(reading, (struct provenance){job->row.origin}, "job without a task that started");
}

static bool join_jobs(struct reading *reading)
{
    struct state *state = reading->state;

    if (!spool_seal(state->entries, reading->error))
        return false;

    struct spool_cursor *cursor = spool_open(state->entries);
    const struct entry *entry = spool_next(cursor, NULL, reading->error);

    while (entry) {
        struct job job = {0};
        uint64_t hash = hash_string(entry->job);

        for (; entry && hash_string(entry->job) == hash;
             entry = spool_next(cursor, NULL, reading->error)) {
            if (entry->instances)
                vector_push(&job.tasks, *entry);
            else if (job.row.origin.file)
                drop_rows(reading, (struct provenance){entry->origin}, "job listed again");
            else
                job.row = *entry;
        }
        add_gang(reading, &job);
        vector_free(&job.tasks);
    }
    spool_close(cursor);
    return !error_is_set(reading->error);
}

static bool begin(struct reading *reading)
{
    ((struct state *)reading->state)->entries = spool_create(SPOOL_MEMORY_BYTES);
    return true;
}

static void destroy(void *state)
{
    spool_destroy(((struct state *)state)->entries);
}

static const struct trace_table tables[] = {
    {"pai_machine_spec table",
     {{"machine", "gpu_type", "cap_cpu", "cap_mem", "cap_gpu"}, .required = 5, .pattern = "ttnnn"},
     read_machine},
    {"pai_job_table",
     {{"job_name", "inst_id", "user", "status", "start_time", "end_time"},
      .required = 6,
      .pattern = "ttxtnn"},
     read_job},
    {"pai_task_table",
     {{"job_name", "task_name", "inst_num", "status", "start_time", "end_time", "plan_cpu",
       "plan_mem", "plan_gpu", "gpu_type"},
      .required = 9,
      .pattern = "ttntnnnnnt"},
     read_task},
    {0},
};

const struct trace_format alibaba_gpu_2020_format = {
    .name = "alibaba-gpu-v2020",
    .title = "Alibaba machine learning platform, 2020 (PAI)",
    .state_size = sizeof(struct state),
    .tables = tables,
    .begin = begin,
    .finish = join_jobs,
    .destroy = destroy,
};
