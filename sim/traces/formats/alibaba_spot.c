/* Alibaba cluster-trace-v2026-spot-gpu: nodes, and jobs whose workers start together. */
#include "sim/traces/reading/task.h"

enum { NODE, NODE_MODEL, NODE_GPUS, NODE_CPUS };
enum { JOB, ORGANIZATION, MODEL, CPU, GPU, WORKERS, SUBMITTED, DURATION, TYPE };

static void read_node(struct reading *reading, struct table_reader *row)
{
    struct machine machine = {0};
    char name[TRACE_NAME_BYTES];

    machine.texts[MACHINE_NAME] = prefixed_name(name, "node", table_text(row, NODE));
    machine.texts[MACHINE_GPU_MODEL] = row_optional_text(row, NODE_MODEL);
    machine.amounts[AMOUNT_CPU_MILLI] = row_amount(row, NODE_CPUS, MILLI);
    machine.amounts[AMOUNT_GPU_MILLI] = row_amount(row, NODE_GPUS, MILLI);
    add_machine(reading, &machine);
}

static void read_job(struct reading *reading, struct table_reader *row)
{
    static const struct priority_band types[] = {{"spot", 0}, {"hp", 1000}, {0}};
    struct task task = task_draft();
    char name[TRACE_NAME_BYTES];
    char namespace[TRACE_NAME_BYTES];

    task.texts[TASK_NAME] = task.texts[TASK_JOB] = prefixed_name(name, "job", table_text(row, JOB));
    task.texts[TASK_NAMESPACE] = prefixed_name(namespace, "org", table_text(row, ORGANIZATION));
    task.texts[TASK_GPU_MODELS] = row_optional_text(row, MODEL);
    task.amounts[AMOUNT_CPU_MILLI] = row_amount(row, CPU, MILLI);
    task.amounts[AMOUNT_GPU_MILLI] = row_amount(row, GPU, MILLI);
    task.replicas = task.gang_size = (int32_t)table_integer(row, WORKERS, 0, MOST_TASK_REPLICAS);
    task.arrival_ns = row_time_ns(row, SUBMITTED);
    task.duration_ns = row_optional_time_ns(row, DURATION);
    row_named_priority(row, TYPE, types, &task);
    add_task(reading, &task);
}

static const struct trace_table tables[] = {
    {"node list",
     {{"node_name", "gpu_model", "gpu_capacity_num", "cpu_num"}, .required = 4},
     read_node},
    {"job list",
     {{"job_name", "organization", "gpu_model", "cpu_request", "gpu_request", "worker_num",
       "submit_time", "duration", "job_type"},
      .required = 9},
     read_job},
    {0},
};

const struct trace_format alibaba_spot_format = {
    .name = "alibaba-spot",
    .title = "Alibaba spot GPU cluster, 2026",
    .tables = tables,
};
