/* A user's own tables: one of pods, and perhaps one of nodes. */
#include <inttypes.h>
#include <string.h>

#include "core/api/resources.h"
#include "sim/manifests/manifest.h"
#include "sim/traces/reading/task.h"
#include "sim/values/scalar.h"

enum { MOST_NODES_PER_ROW = 100000, DATE_LENGTH = 10, TIME_BYTES = 64 };

/* The years 2000 and 2050, as spreadsheets count days. */
enum { EARLIEST_SERIAL_DATE = 36526, LATEST_SERIAL_DATE = 54789 };

/* Both tables have their amounts and labels at the same indexes. */
enum { ARRIVAL, CPU, MEMORY, GPU, DISK, LABELS, GPU_MODEL, COUNT, FIRST_OWN_COLUMN };
enum { NODE_NAME = ARRIVAL, ZONE = FIRST_OWN_COLUMN };
enum {
    NAME = FIRST_OWN_COLUMN,
    DURATION,
    START,
    END,
    PRIORITY,
    PRIORITY_CLASS,
    NAMESPACE,
    JOB,
    GANG,
    NODE_SELECTOR,
    NODE,
};

#define SHARED_COLUMNS                                                                         \
    "cpu|cpus|cores|cpu_request", "memory|mem|memory_request", "gpu|gpus|gpu_request", "disk", \
        "labels", "gpuModel", "count|replicas"

struct state {
    int64_t time_unit_ns; /* what a bare number counts */
    int64_t cpu_unit_milli;
    int64_t memory_unit_bytes; /* 0 if it is not set */
    int64_t pods;
    int64_t last_arrival_ns;
    int64_t arriving_together; /* pods, in the latest rows that have that arrival */
    int64_t serial_dates;      /* arrivals that could be a spreadsheet's days since 1900 */
};

static bool read_units(struct reading *reading)
{
    const struct value *units = value_get(reading->section, "units");
    struct state *state = reading->state;
    struct error *error = reading->error;

    *state = (struct state){SECOND_NS, MILLI};
    return !units ||
           (value_check_keys(units, NAMES("time", "cpu", "memory"), error) &&
            value_read_duration(value_get(units, "time"), &state->time_unit_ns, error) &&
            value_read_quantity(value_get(units, "cpu"), true, &state->cpu_unit_milli, error) &&
            value_read_quantity(value_get(units, "memory"), false, &state->memory_unit_bytes,
                                error));
}

static int64_t read_quantity(struct table_reader *row, int column, bool milli, int64_t unit)
{
    int64_t amount = 0;

    if (!table_has(row, column))
        return 0;
    if (table_is_numeric(row, column))
        return row_amount(row, column, unit);
    if (quantity_parse(table_text(row, column), milli, &amount) != PARSE_OK)
        table_fail(row, column, "is not a quantity such as 2, 500m or 4Gi");
    return amount;
}

static int64_t read_bytes(const struct state *state, struct table_reader *row, int column)
{
    int64_t bytes = read_quantity(row, column, false, MAX(state->memory_unit_bytes, 1));

    if (bytes && bytes < (int64_t)MEBIBYTE && !state->memory_unit_bytes &&
        table_is_numeric(row, column))
        table_fail(row, column, "would be bytes; write a unit, or set trace.units.memory to 1Gi");
    return bytes;
}

static void read_amounts(const struct state *state, struct table_reader *row, int64_t *amounts)
{
    amounts[AMOUNT_CPU_MILLI] = read_quantity(row, CPU, true, state->cpu_unit_milli);
    amounts[AMOUNT_MEMORY_BYTES] = read_bytes(state, row, MEMORY);
    amounts[AMOUNT_GPU_MILLI] = read_quantity(row, GPU, true, MILLI);
    amounts[AMOUNT_DISK_BYTES] = read_bytes(state, row, DISK);
}

/* H:MM:SS, as spreadsheets and batch systems write a length of time. */
static bool parse_clock(const char *text, int64_t *out_ns)
{
    char hours[7];
    char minutes[3];
    char seconds[13];
    char duration[TIME_BYTES];
    int length = 0;

    if (sscanf(text, "%6[0-9]:%2[0-9]:%12[0-9.]%n", hours, minutes, seconds, &length) != 3 ||
        text[length])
        return false;
    snprintf(duration, sizeof duration, "%sh%sm%ss", hours, minutes, seconds);
    return duration_parse(duration, out_ns) == PARSE_OK;
}

/* RFC 3339, where a space may part date and time, and the seconds and the zone may be left out. */
static bool parse_date(const char *text, int64_t *out_ns)
{
    char stamp[TIME_BYTES];

    for (const char *const *rest = NAMES("", "Z", ":00Z", "T00:00:00Z"); *rest; rest++) {
        if (snprintf(stamp, sizeof stamp, "%s%s", text, *rest) <= DATE_LENGTH)
            continue;
        if (stamp[DATE_LENGTH] == ' ')
            stamp[DATE_LENGTH] = 'T';
        if (timestamp_parse(stamp, out_ns) == PARSE_OK)
            return *out_ns <= LATEST_TRACE_NS;
    }
    return false;
}

static int64_t read_time_ns(const struct state *state, struct table_reader *row, int column)
{
    const char *text = table_text(row, column);
    int64_t time_ns = 0;

    if (column != ARRIVAL && !table_has(row, column))
        return NEVER;
    if (table_is_numeric(row, column))
        return table_scaled(row, column, state->time_unit_ns, LATEST_TRACE_NS);
    if (duration_parse(text, &time_ns) == PARSE_OK || parse_clock(text, &time_ns) ||
        (column != DURATION && parse_date(text, &time_ns)))
        return time_ns;
    table_fail(row, column,
               column == DURATION ? "is not a duration such as 90, 1m30s or 0:01:30"
                                  : "is not a time such as 90, 1m30s or 2025-03-01 08:30:00");
    return 0;
}

static void read_life(const struct state *state, struct table_reader *row, struct task *task)
{
    int64_t arrival_ns = read_time_ns(state, row, ARRIVAL);
    int64_t start_ns = read_time_ns(state, row, START);
    int64_t end_ns = read_time_ns(state, row, END);
    int64_t duration_ns = read_time_ns(state, row, DURATION);
    bool starts_unrecorded = row->header.positions[START] < 0;

    task_set_life(task, arrival_ns, starts_unrecorded ? arrival_ns : start_ns,
                  duration_ns == NEVER ? end_ns : NEVER);
    if (starts_unrecorded)
        task->real_wait_ns = NEVER;
    if (duration_ns != NEVER)
        task->duration_ns = duration_ns;
}

static void read_priority(struct table_reader *row, struct task *task, char *class)
{
    task->texts[TASK_PRIORITY_CLASS] = row_optional_text(row, PRIORITY_CLASS);
    task->takes_class_priority = !table_has(row, PRIORITY);
    if (task->takes_class_priority)
        return;
    task->priority = (int32_t)table_integer(row, PRIORITY, INT32_MIN, INT32_MAX);
    if (!*task->texts[TASK_PRIORITY_CLASS]) {
        snprintf(class, TRACE_NAME_BYTES, "priority-%d", task->priority);
        task->texts[TASK_PRIORITY_CLASS] = class;
    }
}

/* Before the run fills the memory with them. */
static void check_crowd(struct state *state, struct table_reader *row, const struct task *task)
{
    if (task->arrival_ns != state->last_arrival_ns)
        state->arriving_together = 0;
    state->last_arrival_ns = task->arrival_ns;
    state->arriving_together += task->replicas;
    if (state->arriving_together > MOST_LIVE_OBJECTS)
        error_at(row->error, row->origin, "more than %d pods arrive at once", MOST_LIVE_OBJECTS);
}

static void read_pod(struct reading *reading, struct table_reader *row)
{
    struct state *state = reading->state;
    struct task task = task_draft();
    char name[TRACE_NAME_BYTES];
    char class[TRACE_NAME_BYTES];

    snprintf(name, sizeof name, "pod-%" PRId64, ++state->pods);
    task.texts[TASK_NAME] = *table_text(row, NAME) ? table_text(row, NAME) : name;
    task.texts[TASK_NAMESPACE] = row_optional_text(row, NAMESPACE);
    task.texts[TASK_JOB] = row_optional_text(row, JOB);
    task.texts[TASK_LABELS] = row_optional_text(row, LABELS);
    task.texts[TASK_NODE_SELECTOR] = row_optional_text(row, NODE_SELECTOR);
    task.texts[TASK_GPU_MODELS] = row_optional_text(row, GPU_MODEL);
    task.texts[TASK_REAL_NODE] = row_optional_text(row, NODE);
    read_life(state, row, &task);
    state->serial_dates += task.arrival_ns >= EARLIEST_SERIAL_DATE * SECOND_NS &&
                           task.arrival_ns <= LATEST_SERIAL_DATE * SECOND_NS;
    read_amounts(state, row, task.amounts);
    if (!table_has(row, CPU) || (row->header.positions[MEMORY] >= 0 && !table_has(row, MEMORY)))
        task.from.repair = "request missing: taken as 0";
    read_priority(row, &task, class);
    if (table_has(row, COUNT))
        task.replicas = (int32_t)table_integer(row, COUNT, 0, MOST_TASK_REPLICAS);
    if (table_has(row, GANG))
        task.gang_size = (int32_t)table_integer(row, GANG, 0, MOST_TASK_REPLICAS);
    if (!*task.texts[TASK_JOB] && (task.replicas > 1 || task.gang_size > 1))
        task.texts[TASK_JOB] = task.texts[TASK_NAME];
    check_crowd(state, row, &task);
    add_task(reading, &task);
}

static void read_node(struct reading *reading, struct table_reader *row)
{
    struct machine machine = {0};

    machine.texts[MACHINE_NAME] = table_text(row, NODE_NAME);
    machine.texts[MACHINE_GPU_MODEL] = row_optional_text(row, GPU_MODEL);
    machine.texts[MACHINE_ZONE] = row_optional_text(row, ZONE);
    machine.texts[MACHINE_LABELS] = row_optional_text(row, LABELS);
    for (int column = CPU; column <= MEMORY; column++) {
        if (!table_has(row, column))
            table_fail(row, column, "is no size, and a node needs one");
    }
    read_amounts(reading->state, row, machine.amounts);

    int64_t count = table_has(row, COUNT) ? table_integer(row, COUNT, 1, MOST_NODES_PER_ROW) : 1;

    add_machines(reading, &machine, count);
}

static bool warn_of_serial_dates(struct reading *reading)
{
    const struct state *state = reading->state;

    if (state->pods && state->serial_dates == state->pods &&
        !value_at(reading->section, "units.time"))
        notes_add(reading->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "arrivals are read as seconds, and look like a spreadsheet's dates; if they are, "
                  "save them as 2025-03-01 08:30:00");
    return true;
}

static const struct trace_table tables[] = {
    {"table of pods",
     {{"arrival|arrival_time|submit|submit_time|created|creation_time", SHARED_COLUMNS,
       "name|pod|pod_name", "duration|runtime", "start|start_time|scheduled_time",
       "end|end_time|deletion_time", "priority", "priorityClass|priorityClassName|class",
       "namespace", "job|job_name", "gang|minCount", "nodeSelector", "node|node_name"},
      .required = 2},
     read_pod,
     .warns_of_unused_columns = true},
    {"table of nodes",
     {{"node|node_name", SHARED_COLUMNS, "zone"}, .required = 3},
     read_node,
     .warns_of_unused_columns = true},
    {0},
};

const struct trace_format csv_format = {
    .name = "csv",
    .title = "your own tables of pods and nodes",
    .keys = NAMES("units"),
    .state_size = sizeof(struct state),
    .tables = tables,
    .begin = read_units,
    .finish = warn_of_serial_dates,
};
