/* Alibaba cluster-trace-gpu-v2023 (openb): a list of nodes and a list of pods. */
#include <string.h>

#include "sim/traces/reading/task.h"

enum { SN, NODE_CPU, NODE_MEMORY, NODE_GPUS, MODEL };
enum { NAME, CPU, MEMORY, GPUS, GPU_MILLI, GPU_SPEC, QOS, CREATED, DELETED, SCHEDULED };

struct state {
    int64_t untimed_pods;
};

static const struct priority_band classes[] = {
    {"be", 0}, {"burstable", 500}, {"guaranteed", 1000}, {"ls", 1000}, {0}};

static void read_node(struct reading *reading, struct table_reader *row)
{
    struct machine machine = {0};

    machine.texts[MACHINE_NAME] = table_text(row, SN);
    machine.texts[MACHINE_GPU_MODEL] = row_optional_text(row, MODEL);
    machine.amounts[AMOUNT_CPU_MILLI] = row_amount(row, NODE_CPU, 1);
    machine.amounts[AMOUNT_MEMORY_BYTES] = row_amount(row, NODE_MEMORY, MEBIBYTE);
    machine.amounts[AMOUNT_GPU_MILLI] = row_optional_amount(row, NODE_GPUS, MILLI);
    add_machine(reading, &machine);
}

static void read_pod(struct reading *reading, struct table_reader *row)
{
    struct state *state = reading->state;
    struct task task = task_draft();
    int64_t per_card_milli =
        table_has(row, GPU_MILLI) ? table_integer(row, GPU_MILLI, 0, MILLI) : 0;

    task.texts[TASK_NAME] = table_text(row, NAME);
    task.texts[TASK_GPU_MODELS] = row_optional_text(row, GPU_SPEC);
    task.amounts[AMOUNT_CPU_MILLI] = row_amount(row, CPU, 1);
    task.amounts[AMOUNT_MEMORY_BYTES] = row_amount(row, MEMORY, MEBIBYTE);
    task.amounts[AMOUNT_GPU_MILLI] = row_optional_amount(row, GPUS, per_card_milli);
    if (table_has(row, QOS))
        row_named_priority(row, QOS, classes, &task);
    if (row->header.positions[CREATED] >= 0) {
        task_set_life(&task, row_time_ns(row, CREATED), row_optional_time_ns(row, SCHEDULED),
                      row_optional_time_ns(row, DELETED));
    } else {
        task.arrival_ns = state->untimed_pods++ * SECOND_NS;
        task.from.repair = "no times: one pod arrives each second, and none ends";
    }
    add_task(reading, &task);
}

static const struct trace_table tables[] = {
    {"node list",
     {{"sn", "cpu_milli", "memory_mib", "gpu", "model"}, .required = 4},
     read_node,
     .has_alternatives = true},
    {"pod list",
     {{"name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli", "gpu_spec", "qos",
       "creation_time", "deletion_time", "scheduled_time", "pod_phase"},
      .required = 5},
     read_pod,
     .has_alternatives = true,
     .warns_of_unused_columns = true},
    {0},
};

const struct trace_format alibaba_gpu_2023_format = {
    .name = "alibaba-gpu-v2023",
    .title = "Alibaba GPU cluster, 2023 (openb)",
    .state_size = sizeof(struct state),
    .tables = tables,
};
