/* Alibaba cluster-trace-gpu-v2025: instances of recommendation services, without nodes. */
#include "sim/traces/reading/task.h"

enum { NAME, ROLE, APP, CPU, GPU, RDMA, MEMORY, DISK, PER_NODE, CREATED, SCHEDULED, DELETED };

static void read_instance(struct reading *reading, struct table_reader *row)
{
    static const struct priority_band roles[] = {{"cn", 0}, {"hn", 0}, {0}};
    struct task task = task_draft();
    int64_t per_node = table_has(row, PER_NODE) ? table_integer(row, PER_NODE, -1, INT32_MAX) : -1;
    int64_t created_ns = row_optional_time_ns(row, CREATED);
    int64_t scheduled_ns = row_optional_time_ns(row, SCHEDULED);

    task.texts[TASK_NAME] = table_text(row, NAME);
    task.texts[TASK_JOB] = table_text(row, APP);
    task.amounts[AMOUNT_CPU_MILLI] = row_amount(row, CPU, MILLI);
    task.amounts[AMOUNT_MEMORY_BYTES] = row_amount(row, MEMORY, GIBIBYTE);
    task.amounts[AMOUNT_GPU_MILLI] = row_optional_amount(row, GPU, MILLI);
    task.amounts[AMOUNT_DISK_BYTES] = row_optional_amount(row, DISK, GIBIBYTE);
    task.amounts[AMOUNT_RDMA_PERCENT] = row_optional_amount(row, RDMA, 1);
    row_named_priority(row, ROLE, roles, &task);
    task.one_per_node = per_node == 1;
    task.running = created_ns == NEVER && scheduled_ns == NEVER;
    if (task.running)
        scheduled_ns = 0;
    task_set_life(&task, created_ns == NEVER ? 0 : created_ns, scheduled_ns,
                  row_optional_time_ns(row, DELETED));
    if (per_node > 1)
        notes_add(reading->notes, NOTE_NOT_MODELLED, row->origin, 1,
                  "max_instance_per_node above 1, which Kubernetes has no field for");
    add_task(reading, &task);
}

static const struct trace_table tables[] = {
    {"instance list",
     {{"instance_sn", "role", "app_name", "cpu_request", "gpu_request", "rdma_request",
       "memory_request", "disk_request", "max_instance_per_node", "creation_time", "scheduled_time",
       "deletion_time"},
      .required = 12},
     read_instance},
    {0},
};

const struct trace_format alibaba_gpu_2025_format = {
    .name = "alibaba-gpu-v2025",
    .title = "Alibaba recommendation serving, 2025 (DLRM)",
    .tables = tables,
};
