/* Alibaba cluster-trace-v2018: machine_meta, container_meta and batch_task, without headers. */
#include <string.h>

#include "core/base/hash.h"
#include "sim/traces/reading/task.h"

/* CPU and memory are in hundredths: of a core, and of the largest machine. */
enum { HUNDREDTHS = 100, ONLINE_PRIORITY = 1000 };

enum { MACHINE_ID, MACHINE_TIME, DOMAIN_1, DOMAIN_2, MACHINE_CPUS, MACHINE_MEMORY };
enum { CONTAINER, HOST, CONTAINER_TIME, APP, CONTAINER_STATUS, REQUEST, LIMIT, CONTAINER_MEMORY };
enum { TASK, INSTANCES, JOB, TASK_TYPE, STATUS, STARTED, ENDED, CPU, MEMORY };

struct state {
    struct map containers_seen; /* by the hash of the name */
};

/* The trace writes -1 or 101 for a value that is not valid. */
static bool read_memory(struct reading *reading, struct table_reader *row, int column,
                        int64_t *amounts)
{
    long double share = table_has(row, column) ? table_number(row, column) : -1;
    bool valid = share >= 0 && share <= HUNDREDTHS;

    if (valid)
        amounts[AMOUNT_MEMORY_BYTES] =
            (int64_t)(share * fraction_scale(reading)[AMOUNT_MEMORY_BYTES] / HUNDREDTHS);
    return valid;
}

static void read_request(struct reading *reading, struct table_reader *row, int cpu, int memory,
                         struct task *task)
{
    bool has_cpu = table_has(row, cpu) && table_number(row, cpu) >= 0;

    if (has_cpu)
        task->amounts[AMOUNT_CPU_MILLI] = row_amount(row, cpu, MILLI / HUNDREDTHS);
    if (!read_memory(reading, row, memory, task->amounts) || !has_cpu)
        task->from.repair = "request missing or not valid: taken as 0";
}

/* A row only says that the machine was seen then, so each is there from the start. */
static void read_machine(struct reading *reading, struct table_reader *row)
{
    struct machine machine = {0};

    machine.texts[MACHINE_NAME] = table_text(row, MACHINE_ID);
    machine.texts[MACHINE_ZONE] = row_optional_text(row, DOMAIN_1);
    machine.texts[MACHINE_RACK] = row_optional_text(row, DOMAIN_2);
    machine.amounts[AMOUNT_CPU_MILLI] = row_amount(row, MACHINE_CPUS, MILLI);
    machine.size_unknown = !read_memory(reading, row, MACHINE_MEMORY, machine.amounts);
    add_machine(reading, &machine);
}

static void read_container(struct reading *reading, struct table_reader *row)
{
    struct state *state = reading->state;
    struct task task = task_draft();

    task.texts[TASK_NAME] = table_text(row, CONTAINER);
    task.texts[TASK_JOB] = table_text(row, APP);
    task.texts[TASK_REAL_NODE] = table_text(row, HOST);
    task.texts[TASK_PRIORITY_CLASS] = "online";
    task.priority = ONLINE_PRIORITY;
    task.arrival_ns = row_time_ns(row, CONTAINER_TIME);
    task.running = task.arrival_ns == 0;
    read_request(reading, row, REQUEST, CONTAINER_MEMORY, &task);
    if (error_is_set(reading->error))
        return;
    if (map_put(&state->containers_seen, hash_string(task.texts[TASK_NAME]), state))
        drop_row(reading, "container listed again");
    else
        add_task(reading, &task);
}

static void read_batch_task(struct reading *reading, struct table_reader *row)
{
    struct task task = task_draft();
    char name[TRACE_NAME_BYTES];
    int64_t started_ns = row_optional_time_ns(row, STARTED);
    int64_t ended_ns = row_optional_time_ns(row, ENDED);
    bool has_end = ended_ns && ended_ns != NEVER;

    if (!started_ns || started_ns == NEVER) {
        drop_row(reading, "task without a start time");
        return;
    }
    if (!has_end && strcasecmp(table_text(row, STATUS), "Running") != 0) {
        drop_row(reading, "task that is not running and has no end time");
        return;
    }
    task.texts[TASK_JOB] = table_text(row, JOB);
    task.texts[TASK_NAME] = prefixed_name(name, task.texts[TASK_JOB], table_text(row, TASK));
    task.texts[TASK_PRIORITY_CLASS] = "batch";
    if (table_has(row, INSTANCES))
        task.replicas = (int32_t)table_integer(row, INSTANCES, 0, MOST_TASK_REPLICAS);
    task_set_life(&task, started_ns, started_ns, has_end ? ended_ns : NEVER);
    task.real_wait_ns = NEVER; /* the trace has no submission times */
    read_request(reading, row, CPU, MEMORY, &task);
    add_task(reading, &task);
}

static void destroy(void *state)
{
    map_free(&((struct state *)state)->containers_seen);
}

static const struct trace_table tables[] = {
    {"machine_meta table",
     {{"machine_id", "time_stamp", "failure_domain_1", "failure_domain_2", "cpu_num", "mem_size",
       "status"},
      .required = 6,
      .pattern = "tnxxnnt"},
     read_machine},
    {"container_meta table",
     {{"container_id", "machine_id", "time_stamp", "app_du", "status", "cpu_request", "cpu_limit",
       "mem_size"},
      .required = 8,
      .pattern = "ttnttnnn"},
     read_container},
    {"batch_task table",
     {{"task_name", "instance_num", "job_name", "task_type", "status", "start_time", "end_time",
       "plan_cpu", "plan_mem"},
      .required = 9,
      .pattern = "tntxtnnnn"},
     read_batch_task},
    {0},
};

const struct trace_format alibaba_2018_format = {
    .name = "alibaba-v2018",
    .title = "Alibaba services and batch jobs, 2018",
    .state_size = sizeof(struct state),
    .tables = tables,
    .destroy = destroy,
};
