#include "sim/traces/replay/replay.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/api/resources.h"
#include "core/base/random.h"

/* Time for the last pod to be tried, where its arrival is the last thing recorded. */
#define LAST_ARRIVAL_GRACE_NS SECOND_NS

enum { MOST_NODE_SIZES = 64 };

/* The largest nodes. If there are too many, the last stands for a node that holds all the rest. */
struct node_sizes {
    int64_t items[MOST_NODE_SIZES][AMOUNT_COUNT];
    size_t count;
};

static bool is_sampled(const struct task *task, double sample)
{
    const char *job = task->texts[*task->texts[TASK_JOB] ? TASK_JOB : TASK_NAME];
    struct random random = random_stream(0, job);

    return random_unit(&random) < sample;
}

static const char *carry_into_window(struct task *task, int64_t from_ns)
{
    int64_t start_ns = task->arrival_ns + (task->real_wait_ns == NEVER ? 0 : task->real_wait_ns);

    if (start_ns <= from_ns) {
        if (task->duration_ns <= from_ns - start_ns)
            return "over before the window";
        if (task->duration_ns != NEVER)
            task->duration_ns -= from_ns - start_ns;
        task->running = true;
    }
    task->arrival_ns = from_ns;
    task->real_wait_ns = NEVER;
    task->gang_size = 0; /* others of its gang may be over */
    return NULL;
}

const char *replay_select(const struct trace *trace, struct task *task)
{
    const struct replay_options *options = &trace->options;

    if (options->sample < 1 && !is_sampled(task, options->sample))
        return "job not in the sample";
    if (task->arrival_ns >= options->window.to_ns)
        return "after the window";
    if (!options->pack &&
        trace_window_time_ns(&options->window, task->arrival_ns) > trace->until_ns)
        return "after the end of the run";
    if (!options->gangs)
        task->gang_size = 0;
    if (task->arrival_ns < options->window.from_ns)
        return carry_into_window(task, options->window.from_ns);
    return NULL;
}

bool replay_keeps_in_place(const struct trace *trace, const struct task *task)
{
    return task->running && task->arrival_ns == trace->options.window.from_ns &&
           trace->options.keep_placements &&
           map_get(&trace->first_nodes_by_name, hash_string(task->texts[TASK_REAL_NODE]));
}

int64_t replay_capacity(const struct trace *trace, const struct machine *machine,
                        enum amount amount)
{
    bool is_elastic = amount == AMOUNT_CPU_MILLI || amount == AMOUNT_MEMORY_BYTES;
    double capacity = (double)machine->amounts[amount] * (is_elastic ? trace->overcommit : 1);

    return llround(MIN(capacity, (double)LARGEST_AMOUNT));
}

void replay_count_rows(struct trace *trace, struct provenance from, const char *cause,
                       const char *use)
{
    if (!from.rows)
        return;
    if (cause)
        notes_add(&trace->notes, NOTE_ROWS_DROPPED, from.origin, from.rows, "%s", cause);
    else if (from.repair)
        notes_add(&trace->notes, NOTE_ROWS_REPAIRED, from.origin, from.rows, "%s", from.repair);
    else
        notes_add(&trace->notes, NOTE_ROWS_USED, (struct origin){0}, from.rows, "%s", use);
}

static void note_count(struct trace *trace, enum note_category category, int64_t count,
                       const char *text)
{
    if (count)
        notes_add(&trace->notes, category, (struct origin){0}, count, "%s", text);
}

static bool holds(const int64_t *room, const int64_t *amounts)
{
    for (size_t i = 0; i < AMOUNT_COUNT; i++) {
        if (amounts[i] > room[i])
            return false;
    }
    return true;
}

static bool some_size_holds(const struct node_sizes *sizes, const int64_t *amounts)
{
    for (size_t i = 0; i < sizes->count; i++) {
        if (holds(sizes->items[i], amounts))
            return true;
    }
    return false;
}

static void add_size(const struct trace *trace, const struct machine *machine,
                     struct node_sizes *sizes)
{
    int64_t size[AMOUNT_COUNT];

    for (enum amount i = 0; i < AMOUNT_COUNT; i++)
        size[i] = replay_capacity(trace, machine, i);
    if (some_size_holds(sizes, size))
        return;
    sizes->count = MIN(sizes->count + 1, (size_t)MOST_NODE_SIZES);
    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        sizes->items[sizes->count - 1][i] = MAX(sizes->items[sizes->count - 1][i], size[i]);
}

static struct node_sizes sizes_of_nodes(const struct trace *trace)
{
    struct node_sizes sizes = {0};

    FOR_EACH (machine, trace->first_nodes)
        add_size(trace, *machine, &sizes);
    FOR_EACH (machine, trace->node_changes)
        add_size(trace, *machine, &sizes);
    return sizes;
}

static bool reshapes_tasks(const struct replay_options *options)
{
    return options->sample < 1 || options->overcommit || (options->nodes && options->node_count);
}

static bool count_tasks(struct trace *trace, struct error *error)
{
    const struct trace_contents *contents = trace->contents;
    struct spool_cursor *cursor = spool_open(contents->tasks);
    struct node_sizes sizes = sizes_of_nodes(trace);
    struct task task;
    int64_t pods = 0;
    int64_t too_large = 0;
    int64_t in_place = 0;
    int64_t displaced = 0;
    int64_t with_models = 0;

    while (next_task(contents, cursor, &task, error)) {
        const char *cause = replay_select(trace, &task);

        replay_count_rows(trace, task.from, cause, "workload");
        if (cause)
            continue;
        pods += task.replicas;
        if (task.running && !trace->options.pack)
            *(replay_keeps_in_place(trace, &task) ? &in_place : &displaced) += task.replicas;
        too_large += sizes.count && !some_size_holds(&sizes, task.amounts) ? task.replicas : 0;
        with_models += *task.texts[TASK_GPU_MODELS] ? task.replicas : 0;
    }
    spool_close(cursor);
    note_count(trace, NOTE_INFO, in_place, "pods that were running at time 0 start on their nodes");
    note_count(trace, NOTE_INFO, displaced, "pods that were running at time 0 are scheduled anew");
    note_count(trace, NOTE_WARNING, too_large, "pods are larger than every node of the trace");
    note_count(trace, NOTE_WARNING, trace->is_sized ? with_models : 0,
               "pods ask for a GPU model, which is ignored on a sized cluster");
    note_count(trace, NOTE_WARNING, !pods && !contents_has_operations(contents),
               contents->task_count ? "the window or the sample leaves no pods"
                                    : "the trace has no workload");
    note_count(trace, NOTE_WARNING,
               !contents->task_count && !contents->machine_count && reshapes_tasks(&trace->options),
               "sample, overcommit and a cut of nodes do nothing to Kubernetes objects");
    return !error_is_set(error);
}

static int64_t workload_end_ns(const struct trace *trace)
{
    const struct trace_contents *contents = trace->contents;
    const struct trace_window *window = &trace->options.window;

    if (window->to_ns <= contents->end_ns)
        return trace_window_time_ns(window, window->to_ns);

    int64_t end_ns = trace_window_time_ns(window, contents->end_ns);
    bool ends_on_arrival = end_ns == trace_window_time_ns(window, contents->last_arrival_ns);

    return end_ns + (ends_on_arrival ? LAST_ARRIVAL_GRACE_NS : 0);
}

bool replay_plan(struct trace *trace, struct error *error)
{
    double usual_overcommit = trace->contents->defaults.overcommit;

    if (trace->options.pack && !trace->contents->task_count)
        return error_at(error, value_origin(trace->options.pack),
                        "packing needs a trace that lists its pods in a table");
    trace->end_ns = workload_end_ns(trace);
    trace->overcommit = trace->options.overcommit;
    if (!trace->overcommit)
        trace->overcommit = usual_overcommit ? usual_overcommit : 1;
    if (!replay_plan_nodes(trace, error))
        return false;
    if (trace->overcommit != 1 && trace->first_nodes.count)
        notes_add(&trace->notes, NOTE_INFO, (struct origin){0}, 1,
                  "nodes offer %g times their CPU and memory (trace.overcommit)",
                  trace->overcommit);
    return count_tasks(trace, error);
}
