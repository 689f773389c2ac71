#include "results/recording/samples.h"

#include <math.h>

enum { MOST_SAMPLES = 512 };

enum sampled_resource { SAMPLED_CPU, SAMPLED_MEMORY, SAMPLED_GPU, SAMPLED_RESOURCES };

/* The first ones are the places. */
enum gauge {
    GAUGE_PLACED = PLACE_COUNT,
    GAUGE_NODES,
    GAUGE_REQUESTED,
    GAUGE_ALLOCATABLE = GAUGE_REQUESTED + SAMPLED_RESOURCES,
    GAUGE_COUNT = GAUGE_ALLOCATABLE + SAMPLED_RESOURCES,
};

static const char *const gauge_columns[GAUGE_COUNT] = {
    [GAUGE_PLACED] = "placed",
    [GAUGE_NODES] = "nodes",
    [GAUGE_REQUESTED + SAMPLED_CPU] = "cpu_requested_milli",
    [GAUGE_REQUESTED + SAMPLED_MEMORY] = "memory_requested_bytes",
    [GAUGE_REQUESTED + SAMPLED_GPU] = "gpu_requested",
    [GAUGE_ALLOCATABLE + SAMPLED_CPU] = "cpu_allocatable_milli",
    [GAUGE_ALLOCATABLE + SAMPLED_MEMORY] = "memory_allocatable_bytes",
    [GAUGE_ALLOCATABLE + SAMPLED_GPU] = "gpu_allocatable",
};

static const char *const utilization_totals[SAMPLED_RESOURCES] = {
    "cpu_utilization", "memory_utilization", "gpu_utilization"};

/* A gauge's integral over a span of time, up to its last change. */
struct areas {
    double of[GAUGE_COUNT];
};

struct interval {
    struct areas areas;
    int64_t waiting_peak;
};

struct samples {
    struct sink *sink;
    double values[GAUGE_COUNT];
    int64_t changed_ns[GAUGE_COUNT]; /* areas are complete up to here */
    int64_t waiting;
    struct areas window;
    int64_t interval_ns;
    int64_t current_end_ns;
    VECTOR(struct interval) intervals;
};

struct samples *samples_create(struct sink *sink)
{
    struct samples *samples = NEW(struct samples);

    samples->sink = sink;
    samples->interval_ns = MILLISECOND_NS;
    samples->current_end_ns = samples->interval_ns;
    vector_extend(&samples->intervals, 1);
    return samples;
}

static struct interval *current_interval(struct samples *samples)
{
    return &samples->intervals.items[samples->intervals.count - 1];
}

static void integrate(struct samples *samples, int gauge, int64_t at_ns)
{
    const struct recording_options *options = &samples->sink->options;
    int64_t since_ns = samples->changed_ns[gauge];
    int64_t measured_ns = MIN(at_ns, options->until_ns) - MAX(since_ns, options->from_ns);
    double value = samples->values[gauge];

    current_interval(samples)->areas.of[gauge] += value * (double)(at_ns - since_ns);
    samples->window.of[gauge] += value * (double)MAX(measured_ns, 0);
    samples->changed_ns[gauge] = at_ns;
}

static void join_pairs(struct samples *samples)
{
    struct interval *intervals = samples->intervals.items;

    samples->intervals.count /= 2;
    samples->interval_ns *= 2;
    for (size_t i = 0; i < samples->intervals.count; i++) {
        const struct interval *second = &intervals[2 * i + 1];

        intervals[i] = intervals[2 * i];
        intervals[i].waiting_peak = MAX(intervals[i].waiting_peak, second->waiting_peak);
        for (int gauge = 0; gauge < GAUGE_COUNT; gauge++)
            intervals[i].areas.of[gauge] += second->areas.of[gauge];
    }
}

static void advance(struct samples *samples, int64_t at_ns)
{
    while (at_ns > samples->current_end_ns) {
        for (int gauge = 0; gauge < GAUGE_COUNT; gauge++)
            integrate(samples, gauge, samples->current_end_ns);
        if (samples->intervals.count == MOST_SAMPLES)
            join_pairs(samples);
        vector_push(&samples->intervals, (struct interval){.waiting_peak = samples->waiting});
        samples->current_end_ns += samples->interval_ns;
    }
}

static void adjust(struct samples *samples, int64_t at_ns, int gauge, double delta)
{
    advance(samples, at_ns);
    integrate(samples, gauge, at_ns);
    samples->values[gauge] += delta;
}

void samples_count_waiting(struct samples *samples, int64_t at_ns, enum place place, int delta)
{
    adjust(samples, at_ns, (int)place, delta);
    samples->waiting += delta;

    struct interval *interval = current_interval(samples);

    interval->waiting_peak = MAX(interval->waiting_peak, samples->waiting);
}

double samples_waiting(const struct samples *samples, enum place place)
{
    return samples->values[place];
}

static void count_amounts(struct samples *samples, int64_t at_ns, int first_gauge,
                          const struct resources *resources, double gpus, int sign)
{
    adjust(samples, at_ns, first_gauge + SAMPLED_CPU, sign * (double)resources->cpu_milli);
    adjust(samples, at_ns, first_gauge + SAMPLED_MEMORY, sign * (double)resources->memory_bytes);
    /* In thousandths, which add up without rounding. */
    adjust(samples, at_ns, first_gauge + SAMPLED_GPU, sign * round(gpus * MILLI_PER_GPU));
}

static void count_node(struct samples *samples, int64_t at_ns, const struct node *node, int sign)
{
    if (!node)
        return;
    adjust(samples, at_ns, GAUGE_NODES, sign);
    count_amounts(samples, at_ns, GAUGE_ALLOCATABLE, &node->allocatable,
                  (double)resources_get(&node->allocatable, SYMBOL_GPU), sign);
}

static void count_pod(struct samples *samples, int64_t at_ns, const struct pod_shape *shape,
                      int sign)
{
    if (!shape)
        return;
    adjust(samples, at_ns, GAUGE_PLACED, sign);
    count_amounts(samples, at_ns, GAUGE_REQUESTED, &shape->requests, gpus_of(shape), sign);
}

/* NULL unless the pod holds resources. */
static const struct pod_shape *placed_shape(const struct pod *pod)
{
    return pod && pod_is_assigned(pod) && !pod_is_terminal(pod) ? pod->shape : NULL;
}

void samples_observe(struct samples *samples, int64_t at_ns, const struct cluster_event *change)
{
    if (change->resource == KIND_NODE) {
        count_node(samples, at_ns, change->old_node, -1);
        count_node(samples, at_ns, change->new_node, 1);
    } else if (placed_shape(change->old_pod) != placed_shape(change->new_pod)) {
        count_pod(samples, at_ns, placed_shape(change->old_pod), -1);
        count_pod(samples, at_ns, placed_shape(change->new_pod), 1);
    }
}

static void add_row(const struct samples *samples, struct staged_table *table,
                    const struct interval *interval, int64_t start_ns, int64_t end_ns)
{
    enum { LEADING_CELLS = 3 };
    struct cell cells[LEADING_CELLS + GAUGE_COUNT] = {
        COLUMN("start_ns", INTEGER_CELL(start_ns)),
        COLUMN("end_ns", INTEGER_CELL(end_ns)),
        COLUMN("waiting_peak", INTEGER_CELL(interval->waiting_peak)),
    };

    for (int gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        bool is_gpu =
            gauge == GAUGE_REQUESTED + SAMPLED_GPU || gauge == GAUGE_ALLOCATABLE + SAMPLED_GPU;
        double mean = end_ns > start_ns ? interval->areas.of[gauge] / (double)(end_ns - start_ns)
                                        : samples->values[gauge];

        cells[LEADING_CELLS + gauge] =
            COLUMN(gauge < PLACE_COUNT ? place_name(gauge) : gauge_columns[gauge],
                   REAL_CELL(is_gpu ? mean / MILLI_PER_GPU : mean));
    }
    staging_add(table, (struct cells){cells, COUNT_OF(cells)});
}

void samples_finish(struct samples *samples, int64_t end_ns)
{
    struct staged_table *table = staging_table(samples->sink->staging, "samples");
    int64_t start_ns = 0;

    for (int gauge = 0; gauge < GAUGE_COUNT; gauge++)
        adjust(samples, end_ns, gauge, 0);
    FOR_EACH (interval, samples->intervals) {
        add_row(samples, table, interval, start_ns, MIN(start_ns + samples->interval_ns, end_ns));
        start_ns += samples->interval_ns;
    }
    for (int i = 0; i < SAMPLED_RESOURCES; i++) {
        double offered = samples->window.of[GAUGE_ALLOCATABLE + i];

        if (offered > 0)
            sink_total(samples->sink, utilization_totals[i],
                       samples->window.of[GAUGE_REQUESTED + i] / offered);
    }
    vector_free(&samples->intervals);
    free(samples);
}
