#include "results/recording/latencies.h"

#include <math.h>
#include <stdio.h>

#include "results/recording/distribution.h"

enum { TOTAL_NAME_BYTES = 64 };

static const struct {
    const char *name;
    int percent;
} percentiles[] = {{"p50", 50}, {"p90", 90}, {"p99", 99}, {"max", 100}};

struct population {
    int32_t priority;
    struct distribution bound;
    int64_t waiting;
    int64_t abandoned;
};

struct latencies {
    struct sink *sink;
    struct population all;
    double wait_sum_ns; /* of the pods that never bound too */
    VECTOR(struct population *) priorities;
    struct map by_priority;
    struct distribution real;
    int64_t real_placements;
    int64_t same_placements;
};

struct latencies *latencies_create(struct sink *sink)
{
    struct latencies *latencies = NEW(struct latencies);

    latencies->sink = sink;
    return latencies;
}

static struct population *population_of(struct latencies *latencies, int32_t priority)
{
    struct population *population = map_get(&latencies->by_priority, (uint32_t)priority);

    if (!population) {
        population = NEW(struct population);
        population->priority = priority;
        map_put(&latencies->by_priority, (uint32_t)priority, population);
        vector_push(&latencies->priorities, population);
    }
    return population;
}

static void count(struct population *population, int64_t wait_ns, enum wait_end end)
{
    if (end == WAIT_BOUND)
        distribution_add(&population->bound, wait_ns);
    population->waiting += end == WAIT_UNFINISHED;
    population->abandoned += end == WAIT_ABANDONED;
}

void latencies_add(struct latencies *latencies, const struct pod *pod, int64_t wait_ns,
                   enum wait_end end)
{
    count(&latencies->all, wait_ns, end);
    count(population_of(latencies, pod->shape->priority), wait_ns, end);
    latencies->wait_sum_ns += (double)wait_ns;
    if (pod->real_wait_ns != NEVER)
        distribution_add(&latencies->real, pod->real_wait_ns);
    if (pod->real_node != SYMBOL_EMPTY) {
        latencies->real_placements++;
        latencies->same_placements += pod->real_node == pod->node;
    }
}

static void add_distribution_totals(struct sink *sink, const char *prefix,
                                    struct distribution *distribution)
{
    char name[TOTAL_NAME_BYTES];

    snprintf(name, sizeof name, "%s_mean_ns", prefix);
    sink_total(sink, name, round(distribution_mean(distribution)));
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
        snprintf(name, sizeof name, "%s_%s_ns", prefix, percentiles[i].name);
        sink_total(sink, name, distribution_percentile(distribution, percentiles[i].percent));
    }
}

static void add_totals(struct latencies *latencies)
{
    struct sink *sink = latencies->sink;
    struct population *all = &latencies->all;
    int64_t pods = all->bound.count + all->waiting + all->abandoned;

    sink_total(sink, "pods", (double)pods);
    sink_total(sink, "pods_bound", (double)all->bound.count);
    sink_total(sink, "pods_waiting", (double)all->waiting);
    sink_total(sink, "pods_abandoned", (double)all->abandoned);
    sink_total(sink, "wait_total_ns", latencies->wait_sum_ns);
    if (pods)
        sink_total(sink, "wait_mean_ns", round(latencies->wait_sum_ns / (double)pods));
    add_distribution_totals(sink, "latency", &all->bound);
    add_distribution_totals(sink, "real_latency", &latencies->real);
    if (latencies->real_placements) {
        sink_total(sink, "real_placements", (double)latencies->real_placements);
        sink_total(sink, "real_placements_matched", (double)latencies->same_placements);
    }
}

static struct cell duration_cell(double duration_ns)
{
    return isnan(duration_ns) ? NULL_CELL : INTEGER_CELL(llround(duration_ns));
}

static void add_rows(struct sink *sink, struct population *population)
{
    struct staged_table *histogram = staging_table(sink->staging, "latencies");
    struct distribution *bound = &population->bound;
    struct bucket_list buckets = distribution_buckets(bound);
    struct cell cells[] = {
        COLUMN("priority", INTEGER_CELL(population->priority)),
        COLUMN("bound", INTEGER_CELL(bound->count)),
        COLUMN("waiting", INTEGER_CELL(population->waiting)),
        COLUMN("abandoned", INTEGER_CELL(population->abandoned)),
        COLUMN("mean_ns", duration_cell(distribution_mean(bound))),
        COLUMN("p50_ns", duration_cell(distribution_percentile(bound, 50))),
        COLUMN("p90_ns", duration_cell(distribution_percentile(bound, 90))),
        COLUMN("p99_ns", duration_cell(distribution_percentile(bound, 99))),
        COLUMN("max_ns", duration_cell(distribution_percentile(bound, 100))),
    };

    staging_add(staging_table(sink->staging, "priorities"), (struct cells){cells, COUNT_OF(cells)});
    FOR_EACH (bucket, buckets)
        staging_add(histogram, CELLS(COLUMN("priority", INTEGER_CELL(population->priority)),
                                     COLUMN("low_ns", INTEGER_CELL(bucket->low_ns)),
                                     COLUMN("high_ns", INTEGER_CELL(bucket->high_ns)),
                                     COLUMN("pods", INTEGER_CELL(bucket->count))));
    vector_free(&buckets);
}

void latencies_finish(struct latencies *latencies)
{
    add_totals(latencies);
    FOR_EACH (population, latencies->priorities) {
        add_rows(latencies->sink, *population);
        distribution_free(&(*population)->bound);
    }
    distribution_free(&latencies->all.bound);
    distribution_free(&latencies->real);
    vector_free(&latencies->priorities);
    map_free_with(&latencies->by_priority, free);
    free(latencies);
}
