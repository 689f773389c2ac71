#include "results/recording/distribution.h"

#include <math.h>

/* Each doubling is cut into this many buckets. */
enum { STEP_BITS = 7, STEPS = 1 << STEP_BITS };

static int width_bits(int64_t value_ns)
{
    return 63 - __builtin_clzll((uint64_t)value_ns | STEPS) - STEP_BITS;
}

static struct bucket bucket_of(int64_t value_ns, int64_t count)
{
    int bits = width_bits(value_ns);
    int64_t low_ns = value_ns >> bits << bits;

    return (struct bucket){low_ns, low_ns + (INT64_C(1) << bits), count};
}

static void add_to_histogram(struct bucket_list *histogram, int64_t value_ns)
{
    int bits = width_bits(value_ns);
    size_t index = (size_t)bits * STEPS + (size_t)(value_ns >> bits);

    if (index >= histogram->count)
        vector_extend(histogram, index + 1);
    histogram->items[index] = bucket_of(value_ns, histogram->items[index].count + 1);
}

void distribution_add(struct distribution *distribution, int64_t value_ns)
{
    value_ns = MAX(value_ns, 0);
    if (distribution->count == 0)
        distribution->sorted = true;
    else if (value_ns < distribution->max_ns)
        distribution->sorted = false;
    distribution->max_ns = MAX(distribution->max_ns, value_ns);
    distribution->sum_ns += (double)value_ns;
    if (++distribution->count <= MOST_EXACT_VALUES) {
        vector_push(&distribution->values, value_ns);
        return;
    }
    FOR_EACH (earlier_ns, distribution->values)
        add_to_histogram(&distribution->histogram, *earlier_ns);
    vector_free(&distribution->values);
    add_to_histogram(&distribution->histogram, value_ns);
}

double distribution_mean(const struct distribution *distribution)
{
    return distribution->count ? distribution->sum_ns / (double)distribution->count : NAN;
}

static int compare_values(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void sort_values(struct distribution *distribution)
{
    if (!distribution->sorted)
        vector_sort(&distribution->values, compare_values);
    distribution->sorted = true;
}

double distribution_percentile(struct distribution *distribution, int percent)
{
    int64_t rank = (distribution->count * percent + 99) / 100;

    if (distribution->count == 0)
        return NAN;
    if (rank == distribution->count)
        return (double)distribution->max_ns;
    if (distribution->values.count) {
        sort_values(distribution);
        return (double)distribution->values.items[rank - 1];
    }

    const struct bucket *bucket = distribution->histogram.items;

    for (; rank > bucket->count; bucket++)
        rank -= bucket->count;

    int64_t middle_ns = bucket->low_ns + (bucket->high_ns - bucket->low_ns) / 2;

    return (double)MIN(middle_ns, distribution->max_ns);
}

struct bucket_list distribution_buckets(struct distribution *distribution)
{
    struct bucket_list buckets = {0};

    sort_values(distribution);
    FOR_EACH (value_ns, distribution->values) {
        if (buckets.count && *value_ns < buckets.items[buckets.count - 1].high_ns)
            buckets.items[buckets.count - 1].count++;
        else
            vector_push(&buckets, bucket_of(*value_ns, 1));
    }
    FOR_EACH (bucket, distribution->histogram) {
        if (bucket->count)
            vector_push(&buckets, *bucket);
    }
    return buckets;
}

void distribution_free(struct distribution *distribution)
{
    vector_free(&distribution->values);
    vector_free(&distribution->histogram);
}
