/* The Standard Workload Format of the Parallel Workloads Archive: a job is a gang of pods. */
#include <math.h>
#include <string.h>

#include "core/api/resources.h"
#include "sim/traces/reading/options.h"

enum { KIBIBYTE = 1024, MOST_PROCESSORS = 100000000 };
enum { FIRST_PARTIAL_STATUS = 2, LAST_PARTIAL_STATUS = 4 };

enum field {
    JOB,
    SUBMITTED,
    WAIT,
    RUN,
    PROCESSORS_USED,
    CPU_TIME,
    MEMORY_USED,
    PROCESSORS_ASKED,
    TIME_ASKED,
    MEMORY_ASKED,
    STATUS,
    USER,
    GROUP,
    EXECUTABLE,
    QUEUE,
    PARTITION,
    PRECEDING_JOB,
    THINK_TIME,
    FIELD_COUNT,
};

/* The header's figures; 0 if it lacks one. */
struct state {
    int64_t nodes;
    int64_t processors;
};

/* Returns how many numbers the line starts with, up to FIELD_COUNT. */
static int scan_fields(const char *line, long double *fields)
{
    int count = 0;

    for (char *end; count < FIELD_COUNT; line = end, count++) {
        line += strspn(line, " \t");
        if (!*line || !strchr("0123456789-.", *line))
            break;
        fields[count] = strtold(line, &end);
        if (end == line || !isfinite(fields[count]) || (*end && !strchr(" \t\r\n", *end)))
            break;
    }
    return count;
}

static bool recognises(const struct stream *stream)
{
    const char *line = stream_head(stream);
    long double fields[FIELD_COUNT];

    while (*(line += strspn(line, " \t\r\n")) == ';')
        line += strcspn(line, "\r\n");
    return scan_fields(line, fields) == FIELD_COUNT;
}

static void read_header_figure(const char *line, const char *key, int64_t most, int64_t *figure)
{
    line += strspn(line, "; \t");
    if (strncasecmp(line, key, strlen(key)) != 0)
        return;

    int64_t written = strtoll(line + strlen(key), NULL, 10);

    if (written > 0 && written <= most)
        *figure = written;
}

static int64_t processors_per_node(const struct state *state)
{
    return state->nodes ? MAX(state->processors / state->nodes, 1) : 1;
}

/* -1 stands for unknown. */
static int64_t time_ns(struct reading *reading, struct origin origin, long double seconds)
{
    if (seconds * SECOND_NS <= LATEST_TRACE_NS)
        return seconds < 0 ? NEVER : llrintl(seconds * SECOND_NS);
    error_at(reading->error, origin, "the time %Lg is too large", seconds);
    return 0;
}

static void spread_over_pods(const struct state *state, const long double *fields,
                             int64_t processors, struct task *task)
{
    int64_t pods = (processors + processors_per_node(state) - 1) / processors_per_node(state);
    long double memory_bytes = MAX(fields[MEMORY_ASKED], 0) * KIBIBYTE * processors / pods;

    task->replicas = task->gang_size = (int32_t)pods;
    task->amounts[AMOUNT_CPU_MILLI] = processors * MILLI / pods;
    task->amounts[AMOUNT_MEMORY_BYTES] = (int64_t)MIN(memory_bytes, LARGEST_AMOUNT);
}

static void read_job(struct reading *reading, struct origin origin, const long double *fields)
{
    long double processors =
        fields[fields[PROCESSORS_ASKED] > 0 ? PROCESSORS_ASKED : PROCESSORS_USED];
    struct task task = task_draft();
    char name[TRACE_NAME_BYTES];
    char class[TRACE_NAME_BYTES] = "batch";

    snprintf(name, sizeof name, "job-%.15Lg", fields[JOB]);
    if (fields[QUEUE] >= 0)
        snprintf(class, sizeof class, "queue-%.15Lg", fields[QUEUE]);
    task.texts[TASK_NAME] = task.texts[TASK_JOB] = name;
    task.texts[TASK_PRIORITY_CLASS] = class;
    task.arrival_ns = time_ns(reading, origin, fields[SUBMITTED]);
    task.real_wait_ns = time_ns(reading, origin, fields[WAIT]);
    task.duration_ns = time_ns(reading, origin, fields[RUN]);
    if (fields[STATUS] >= FIRST_PARTIAL_STATUS && fields[STATUS] <= LAST_PARTIAL_STATUS) {
        drop_row(reading, "part of a job that another row sums up");
    } else if (task.arrival_ns == NEVER || task.duration_ns == NEVER || processors < 1) {
        drop_row(reading, "job without a submit time, a run time or a size");
    } else if (processors > MOST_PROCESSORS ||
               processors / processors_per_node(reading->state) > MOST_TASK_REPLICAS) {
        error_at(reading->error, origin, "the job needs more than %d nodes", MOST_TASK_REPLICAS);
    } else {
        spread_over_pods(reading->state, fields, (int64_t)ceill(processors), &task);
        add_task(reading, &task);
    }
}

static bool read_log(struct reading *reading, struct stream *stream)
{
    struct state *state = reading->state;
    struct replay_defaults *defaults = replay_defaults(reading);
    long double fields[FIELD_COUNT];
    size_t length;

    for (const char *line; (line = stream_read_line(stream, &length, reading->error));) {
        line += strspn(line, " \t");
        if (!*line || *line == ';') {
            read_header_figure(line, "MaxNodes:", MOST_TRACE_NODES, &state->nodes);
            read_header_figure(line, "MaxProcs:", MOST_PROCESSORS, &state->processors);
            continue;
        }
        begin_row(reading, stream_origin(stream));
        if (scan_fields(line, fields) == FIELD_COUNT)
            read_job(reading, stream_origin(stream), fields);
        else
            error_at(reading->error, stream_origin(stream), "a job needs %d numbers", FIELD_COUNT);
        if (!end_row(reading))
            break;
    }
    defaults->node_count = state->nodes ? state->nodes : state->processors;
    defaults->node_size[AMOUNT_CPU_MILLI] = processors_per_node(state) * MILLI;
    return !error_is_set(reading->error);
}

const struct trace_format swf_format = {
    .name = "swf",
    .title = "Standard Workload Format (Parallel Workloads Archive)",
    .state_size = sizeof(struct state),
    .recognises = recognises,
    .read = read_log,
};
