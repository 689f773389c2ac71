/* The peak load of a trace, by a sweep over its arrivals and ends. */
#include "sim/traces/replay/replay.h"

struct ending {
    struct heap_link link;
    struct load load;
};

static struct load load_of(const struct task *task)
{
    struct load load = {.pods = task->replicas};

    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        load.amounts[i] = (double)task->amounts[i] * task->replicas;
    return load;
}

static void add_load(struct load *sum, const struct load *load, double sign)
{
    sum->pods += sign * load->pods;
    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        sum->amounts[i] += sign * load->amounts[i];
}

static void end_tasks(struct heap *endings, struct load *current, int64_t now_ns)
{
    while (endings->count && heap_top(endings)->key.words[0] <= now_ns) {
        struct ending *ending = CONTAINER_OF(heap_pop(endings), struct ending, link);

        add_load(current, &ending->load, -1);
        free(ending);
    }
}

static void raise_peaks(struct peak_load *peak, const struct load *current, const struct task *task)
{
    peak->peak.pods = MAX(peak->peak.pods, current->pods);
    for (size_t i = 0; i < AMOUNT_COUNT; i++) {
        peak->peak.amounts[i] = MAX(peak->peak.amounts[i], current->amounts[i]);
        peak->largest[i] = MAX(peak->largest[i], task->amounts[i]);
    }
}

bool replay_measure_peak_load(const struct trace *trace, double speedup, struct peak_load *peak,
                              struct error *error)
{
    struct spool_cursor *cursor = spool_open(trace->contents->tasks);
    struct trace_window window = trace->options.window;
    struct heap endings = {0};
    struct load current = {0};
    struct task task;

    window.speedup = speedup;
    *peak = (struct peak_load){0};
    while (next_task(trace->contents, cursor, &task, error)) {
        if (replay_select(trace, &task))
            continue;

        int64_t now_ns = trace_window_time_ns(&window, task.arrival_ns);
        struct load load = load_of(&task);

        end_tasks(&endings, &current, now_ns);
        add_load(&current, &load, 1);
        raise_peaks(peak, &current, &task);
        if (task.duration_ns != NEVER) {
            struct ending *ending = NEW(struct ending);

            ending->load = load;
            heap_push(&endings, &ending->link, (struct heap_key){{now_ns + task.duration_ns}});
        }
    }
    end_tasks(&endings, &current, NEVER);
    vector_free(&endings);
    spool_close(cursor);
    return !error_is_set(error);
}
