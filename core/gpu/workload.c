#include "core/gpu/workload.h"

#include "core/base/hash.h"

enum {
    MOST_COUNTED_REQUESTS = 4096,
    TYPICAL_PERCENT = 95, /* of the pods, as in the paper's simulator */
    PERCENT = 100,
};

/* As in the paper, requests that differ only in memory are one. */
struct request_count {
    const struct pod_shape *shape; /* the first with this request; retained */
    int64_t pods;
    size_t order;
    double memory_bytes; /* of them all */
};

static bool choose_nodes_alike(const struct pod_shape *a, const struct pod_shape *b)
{
    return SLICES_EQUAL(a->node_selector, b->node_selector) &&
           SLICES_EQUAL(a->node_affinity.required, b->node_affinity.required);
}

static bool counts_shape(const void *value, const void *key)
{
    const struct pod_shape *a = ((const struct request_count *)value)->shape;
    const struct pod_shape *b = key;

    return a->requests.cpu_milli == b->requests.cpu_milli && gpu_milli_of(a) == gpu_milli_of(b) &&
           choose_nodes_alike(a, b);
}

static void count_request(struct gpu_workload *workload, const struct pod_shape *shape)
{
    const int64_t key[] = {shape->requests.cpu_milli, gpu_milli_of(shape)};
    uint64_t hash = hash_bytes(key, sizeof key);
    struct request_count *count = map_find(&workload->counts_by_hash, hash, counts_shape, shape);

    workload->gpu_pods++;
    if (count) {
        count->pods++;
        count->memory_bytes += (double)shape->requests.memory_bytes;
    } else if (workload->counts.count < MOST_COUNTED_REQUESTS) {
        count = NEW(struct request_count);
        *count = (struct request_count){shape_retain(shape), 1, workload->counts.count,
                                        (double)shape->requests.memory_bytes};
        map_insert(&workload->counts_by_hash, hash, count);
        vector_push(&workload->counts, count);
    }
}

void gpu_workload_add(struct gpu_workload *workload, const struct pod_shape *shape)
{
    workload->pods++;
    if (!gpu_milli_of(shape))
        return;
    count_request(workload, shape);
    if (workload->pods > workload->reviewed_pods + workload->reviewed_pods / 2)
        gpu_workload_review(workload);
}

static int by_popularity(const void *a, const void *b)
{
    const struct request_count *first = *(struct request_count *const *)a;
    const struct request_count *second = *(struct request_count *const *)b;

    return first->pods == second->pods ? COMPARE(first->order, second->order)
                                       : COMPARE(second->pods, first->pods);
}

static int by_gpu_request(const void *a, const void *b)
{
    return COMPARE(((const struct typical_request *)a)->gpu_milli,
                   ((const struct typical_request *)b)->gpu_milli);
}

static void add_typical(struct gpu_workload *workload, const struct request_count *count)
{
    const struct pod_shape *shape = count->shape;
    unsigned choice = 0;

    while (choice < workload->node_choices.count &&
           !choose_nodes_alike(workload->node_choices.items[choice], shape))
        choice++;
    if (choice == MOST_NODE_CHOICES)
        return;
    if (choice == workload->node_choices.count)
        vector_push(&workload->node_choices, shape);
    vector_push(&workload->typical,
                (struct typical_request){gpu_milli_of(shape), shape->requests.cpu_milli,
                                         (int64_t)(count->memory_bytes / (double)count->pods),
                                         count->pods, choice});
    workload->typical_pods += count->pods;
}

void gpu_workload_review(struct gpu_workload *workload)
{
    workload->reviewed_pods = workload->pods;
    workload->gpu_pod_ratio = (double)workload->gpu_pods / (double)MAX(workload->pods, 1);
    workload->typical.count = 0;
    workload->typical_pods = 0;
    workload->node_choices.count = 0;
    vector_sort(&workload->counts, by_popularity);
    FOR_EACH (count, workload->counts) {
        if (workload->typical.count < MOST_TYPICAL_REQUESTS &&
            workload->typical_pods * PERCENT < workload->gpu_pods * TYPICAL_PERCENT)
            add_typical(workload, *count);
    }
    vector_sort(&workload->typical, by_gpu_request);
    for (size_t milli = 0, below = 0; milli < CARD_MILLI; milli++) {
        while (below < workload->typical.count &&
               workload->typical.items[below].gpu_milli <= (int64_t)milli)
            below++;
        workload->typical_up_to[milli] = (uint16_t)below;
    }
}

void gpu_workload_free(struct gpu_workload *workload)
{
    FOR_EACH (count, workload->counts) {
        shape_release((*count)->shape);
        free(*count);
    }
    vector_free(&workload->counts);
    map_free(&workload->counts_by_hash);
    vector_free(&workload->typical);
    vector_free(&workload->node_choices);
}

uint64_t gpu_workload_choosing(const struct gpu_workload *workload, const struct catalog *catalog,
                               const struct node *node)
{
    uint64_t choosing = 0;

    for (size_t i = 0; i < workload->node_choices.count; i++)
        choosing |= (uint64_t)node_is_selected_by(catalog, node, workload->node_choices.items[i])
                    << i;
    return choosing;
}

void takers_count(struct takers *takers, const struct gpu_workload *workload, uint64_t choosing,
                  int64_t cpu_milli, int64_t memory_bytes)
{
    int64_t *next = takers->among_first;
    int64_t pods = 0;

    takers->workload = workload;
    *next++ = 0;
    FOR_EACH (request, workload->typical) {
        /* Without branches, which would be mispredicted half of the time. */
        pods += request->pods * (int64_t)((choosing >> request->node_choice) &
                                          (request->cpu_milli <= cpu_milli) &
                                          (request->memory_bytes <= memory_bytes));
        *next++ = pods;
    }
}

int64_t takers_use_of(const struct takers *takers, int64_t free_milli)
{
    const struct gpu_workload *workload = takers->workload;

    if (free_milli <= 0)
        return 0;
    if (free_milli < CARD_MILLI)
        return free_milli * takers->among_first[workload->typical_up_to[free_milli]];

    size_t small_enough = workload->typical.count;

    while (small_enough && workload->typical.items[small_enough - 1].gpu_milli > free_milli)
        small_enough--;
    return free_milli * takers->among_first[small_enough];
}

int64_t takers_use_of_room(const struct takers *takers, const struct gpu_room *room)
{
    int64_t use = takers_use_of(takers, room->untouched * CARD_MILLI);

    FOR_EACH (used, room->used_milli)
        use += *used ? takers_use_of(takers, CARD_MILLI - *used) : 0;
    return use;
}
