#include "sim/traces/replay/profile.h"

#include <string.h>

#include "core/api/catalog.h"

/* A peak this far over capacity makes pods queue for more than a moment. */
#define QUEUEING_FULLNESS 1.5

static void count_pods(struct trace_profile *profile, const struct task *task)
{
    int64_t gpu_milli = task->amounts[AMOUNT_GPU_MILLI];

    profile->pods += task->replicas;
    profile->pods_in_gangs += task->gang_size > 1 ? task->replicas : 0;
    profile->pods_sharing_a_gpu += gpu_milli && gpu_milli < MILLI ? task->replicas : 0;
    profile->pods_without_end += task->duration_ns == NEVER ? task->replicas : 0;
}

static int compare_classes(const void *left, const void *right)
{
    const struct class_profile *a = left;
    const struct class_profile *b = right;

    return a->highest != b->highest ? COMPARE(b->highest, a->highest) : strcmp(a->name, b->name);
}

static void count_tasks(const struct trace *trace, struct trace_profile *profile,
                        struct error *error)
{
    struct spool_cursor *cursor = spool_open(trace->contents->tasks);
    VECTOR(struct class_profile) by_name = {0};
    struct catalog names = {0};
    struct task task;

    catalog_init(&names);
    while (next_task(trace->contents, cursor, &task, error)) {
        if (replay_select(trace, &task))
            continue;

        symbol name = symbol_intern(&names, task.texts[TASK_PRIORITY_CLASS]);

        vector_extend(&by_name, (size_t)name + 1);

        struct class_profile *class = &by_name.items[name];

        if (!class->name)
            *class = (struct class_profile){memory_copy_string(symbol_text(&names, name)),
                                            task.priority, task.priority};
        class->lowest = MIN(class->lowest, task.priority);
        class->highest = MAX(class->highest, task.priority);
        class->pods += task.replicas;
        class->written |= !task.takes_class_priority;
        count_pods(profile, &task);
    }
    FOR_EACH (class, by_name) {
        if (class->name)
            vector_push(&profile->classes, *class);
    }
    vector_sort(&profile->classes, compare_classes);
    vector_free(&by_name);
    catalog_free(&names);
    spool_close(cursor);
}

static struct load total_capacity(const struct trace *trace)
{
    struct load sum = {(double)trace->first_nodes.count * (double)trace->options.pods_per_node};

    FOR_EACH (machine, trace->first_nodes) {
        for (enum amount i = 0; i < AMOUNT_COUNT; i++)
            sum.amounts[i] += (double)replay_capacity(trace, *machine, i);
    }
    return sum;
}

static double fullness(const struct load *load, const struct load *capacity)
{
    double most = capacity->pods ? load->pods / capacity->pods : 0;

    for (size_t i = 0; i < AMOUNT_COUNT; i++) {
        if (capacity->amounts[i])
            most = MAX(most, load->amounts[i] / capacity->amounts[i]);
    }
    return most;
}

static void suggest_more_load(const struct trace *trace, struct trace_profile *profile,
                              struct error *error)
{
    static const double factors[] = {2, 5, 10, 20, 50, 100, 1000, 10000};
    double nodes = (double)trace->first_nodes.count * profile->peak_fullness / QUEUEING_FULLNESS;
    struct peak_load peak;

    profile->nodes_to_queue = (int64_t)nodes;
    for (size_t i = 0; i < COUNT_OF(factors) && !profile->speedup_to_queue; i++) {
        double speedup = trace->options.window.speedup * factors[i];

        if (replay_measure_peak_load(trace, speedup, &peak, error) &&
            fullness(&peak.peak, &profile->capacity) >= QUEUEING_FULLNESS)
            profile->speedup_to_queue = speedup;
    }
}

bool trace_profile_measure(const struct trace *trace, struct trace_profile *profile,
                           struct error *error)
{
    struct peak_load peak;

    *profile = (struct trace_profile){.capacity = total_capacity(trace)};
    count_tasks(trace, profile, error);
    if (!replay_measure_peak_load(trace, trace->options.window.speedup, &peak, error))
        return false;
    profile->peak = peak.peak;
    profile->peak_fullness = fullness(&peak.peak, &profile->capacity);
    if (profile->peak_fullness > 0 && profile->peak_fullness <= 1)
        suggest_more_load(trace, profile, error);
    return !error_is_set(error);
}

void trace_profile_free(struct trace_profile *profile)
{
    FOR_EACH (class, profile->classes)
        free(class->name);
    vector_free(&profile->classes);
}
