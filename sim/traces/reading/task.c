#include "sim/traces/reading/task.h"

#include <strings.h>

#include "core/api/resources.h"

struct task task_draft(void)
{
    return (struct task){.duration_ns = NEVER, .real_wait_ns = NEVER, .replicas = 1};
}

void task_set_priority(struct task *task, int32_t priority, const struct priority_band *bands)
{
    task->priority = priority;
    for (; bands->name && bands->priority <= priority; bands++)
        task->texts[TASK_PRIORITY_CLASS] = bands->name;
}

void task_set_life(struct task *task, int64_t created_ns, int64_t started_ns, int64_t ended_ns)
{
    task->arrival_ns = created_ns;
    if (started_ns == NEVER) {
        started_ns = created_ns;
        if (ended_ns != NEVER)
            task->from.repair = "never scheduled: runs as long as it existed";
    } else {
        if (started_ns < created_ns)
            task->from.repair = "starts before it is created: no recorded wait";
        task->real_wait_ns = MAX(started_ns - created_ns, 0);
    }
    if (ended_ns < started_ns)
        task->from.repair = "ends before it starts: runs for no time";
    if (ended_ns != NEVER)
        task->duration_ns = MAX(ended_ns - started_ns, 0);
}

const char *prefixed_name(char *buffer, const char *prefix, const char *name)
{
    snprintf(buffer, TRACE_NAME_BYTES, "%s-%s", prefix, name);
    return buffer;
}

int64_t row_amount(struct table_reader *row, int column, int64_t unit)
{
    return table_scaled(row, column, unit, LARGEST_AMOUNT);
}

int64_t row_optional_amount(struct table_reader *row, int column, int64_t unit)
{
    return table_has(row, column) ? row_amount(row, column, unit) : 0;
}

int64_t row_time_ns(struct table_reader *row, int column)
{
    return table_scaled(row, column, SECOND_NS, LATEST_TRACE_NS);
}

int64_t row_optional_time_ns(struct table_reader *row, int column)
{
    return table_has(row, column) ? row_time_ns(row, column) : NEVER;
}

const char *row_optional_text(const struct table_reader *row, int column)
{
    return table_has(row, column) ? table_text(row, column) : "";
}

void row_named_priority(struct table_reader *row, int column, const struct priority_band *bands,
                        struct task *task)
{
    for (const struct priority_band *band = bands; band->name; band++) {
        if (strcasecmp(band->name, table_text(row, column)) == 0) {
            task->texts[TASK_PRIORITY_CLASS] = band->name;
            task->priority = band->priority;
            return;
        }
    }

    struct text problem = {0};

    for (const struct priority_band *band = bands; band->name; band++)
        text_printf(&problem, "%s %s", band == bands ? "is none of" : ",", band->name);
    table_fail(row, column, text_string(&problem));
    text_free(&problem);
}
