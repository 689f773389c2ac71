/* Google clusterdata-2011: machine_events and task_events, as CSV without headers. */
#include "sim/traces/formats/borg.h"

enum { MACHINE_TIME, MACHINE_ID, MACHINE_EVENT, PLATFORM, MACHINE_CPU, MACHINE_MEMORY };
enum { TIME, MISSING, JOB, INDEX, MACHINE, EVENT, USER, CLASS, PRIORITY, CPU, MEMORY, DISK, APART };

static void read_machine_event(struct reading *reading, struct table_reader *row)
{
    static const enum machine_change changes[] = {MACHINE_ADD, MACHINE_REMOVE, MACHINE_UPDATE};
    const int64_t *scale = fraction_scale(reading);
    struct machine machine = {
        .change = changes[table_integer(row, MACHINE_EVENT, 0, COUNT_OF(changes) - 1)],
        .size_unknown = !table_has(row, MACHINE_CPU) || !table_has(row, MACHINE_MEMORY),
    };
    int64_t id = table_integer(row, MACHINE_ID, 0, INT64_MAX);

    machine.amounts[AMOUNT_CPU_MILLI] =
        row_optional_amount(row, MACHINE_CPU, scale[AMOUNT_CPU_MILLI]);
    machine.amounts[AMOUNT_MEMORY_BYTES] =
        row_optional_amount(row, MACHINE_MEMORY, scale[AMOUNT_MEMORY_BYTES]);
    borg_add_machine(reading, machine, id, table_integer(row, MACHINE_TIME, 0, INT64_MAX));
}

static void read_task_event(struct reading *reading, struct table_reader *row)
{
    static const enum borg_change changes[] = {BORG_SUBMIT, BORG_SCHEDULE, BORG_STOP,
                                               BORG_STOP,   BORG_STOP,     BORG_STOP,
                                               BORG_STOP,   BORG_UPDATE,   BORG_UPDATE};
    const int64_t *scale = fraction_scale(reading);
    struct borg_event event = {.origin = row->origin};

    event.time_us = table_integer(row, TIME, 0, INT64_MAX);
    event.job = table_integer(row, JOB, 0, INT64_MAX);
    event.index = (int32_t)table_integer(row, INDEX, 0, INT32_MAX);
    event.machine = table_has(row, MACHINE) ? table_integer(row, MACHINE, 0, INT64_MAX) : 0;
    event.change = changes[table_integer(row, EVENT, 0, COUNT_OF(changes) - 1)];
    event.priority = (int32_t)table_integer(row, PRIORITY, 0, HIGHEST_TRACE_PRIORITY);
    event.has_request = table_has(row, CPU) || table_has(row, MEMORY);
    event.cpu_milli = row_optional_amount(row, CPU, scale[AMOUNT_CPU_MILLI]);
    event.memory_bytes = row_optional_amount(row, MEMORY, scale[AMOUNT_MEMORY_BYTES]);
    event.one_per_node = table_has(row, APART) && table_integer(row, APART, 0, 1);
    borg_add_event(reading, &event);
}

static bool finish(struct reading *reading)
{
    static const struct priority_band bands[] = {
        {"free", 0}, {"middle", 2}, {"production", 9}, {"monitoring", 10}, {0}};

    return borg_join_events(reading, bands);
}

static const struct trace_table tables[] = {
    {"machine events",
     {{"time|timestamp", "machine_id", "event_type", "platform_id", "cpus", "memory"},
      .required = 6,
      .pattern = "nnntnn"},
     read_machine_event,
     .look_alike = "task_constraints"},
    {"task events",
     {{"time|timestamp", "missing_info", "job_id", "task_index", "machine_id", "event_type", "user",
       "scheduling_class", "priority", "cpu_request", "memory_request", "disk_space_request",
       "different_machines_restriction"},
      .required = 11,
      .pattern = "nnnnnnxnnnnnn"},
     read_task_event},
    {0},
};

const struct trace_format borg_2011_format = {
    .name = "borg-2011",
    .title = "Google Borg, 2011",
    .state_size = sizeof(struct borg),
    .tables = tables,
    .begin = borg_begin,
    .finish = finish,
    .destroy = borg_destroy,
};
