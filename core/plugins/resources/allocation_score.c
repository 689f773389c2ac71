#include "core/plugins/resources/allocation_score.h"

#include "core/plugins/resources/resource_usage.h"

enum { FULL_PERCENT = 100, SHAPE_SCORE_SCALE = 10 };

/*
 * Below this, 100 * part / whole in doubles truncates as it does in integers: the product is exact,
 * and a quotient that is not whole lies further from the next whole number than it is rounded.
 */
static const double EXACT_BELOW = 0x1p46;

struct allocation_scorer {
    const struct handle *handle;
    struct scored_resources resources;
    double score_at_percent[FULL_PERCENT + 1]; /* RequestedToCapacityRatio */
    int64_t odd_nodes; /* without cpu or memory, or with too much for doubles */
};

/* One pass over the nodes. Its switches are constants in each kernel, and so cost nothing. */
struct pass {
    const struct allocation_scorer *scorer;
    const struct node_load *loads;
    enum scoring_strategy strategy;
    bool in_integers;
    double request[LOAD_RESOURCES];
    lane_words inexact;
};

struct weighted_sum {
    lane_reals scores;
    lane_reals weights;
};

static int32_t interpolate(const struct plugin_args *args, int32_t percent)
{
    const struct utilization_point *below = NULL;

    FOR_EACH (point, args->fit.shape) {
        if (percent > point->utilization) {
            below = point;
            continue;
        }
        if (!below)
            return point->score * SHAPE_SCORE_SCALE;
        return below->score * SHAPE_SCORE_SCALE +
               (point->score - below->score) * SHAPE_SCORE_SCALE * (percent - below->utilization) /
                   (point->utilization - below->utilization);
    }
    return below ? below->score * SHAPE_SCORE_SCALE : 0;
}

static bool is_odd(const struct node *node)
{
    if (!node)
        return false;

    const struct resources *has = &node->allocatable;

    return !MIN(has->cpu_milli, has->memory_bytes) ||
           (double)MAX(has->cpu_milli, has->memory_bytes) >= EXACT_BELOW;
}

static void track_node(void *context, node_slot slot, const struct node *old,
                       const struct node *new)
{
    (void)slot;
    ((struct allocation_scorer *)context)->odd_nodes += is_odd(new) - is_odd(old);
}

struct allocation_scorer *allocation_scorer_create(const struct handle *handle)
{
    struct allocation_scorer *scorer = NEW(struct allocation_scorer);

    scorer->handle = handle;
    cache_subscribe(handle->cache, (struct cache_listener){scorer, track_node});
    for (int32_t percent = 0; percent <= FULL_PERCENT; percent++)
        scorer->score_at_percent[percent] = interpolate(handle->args, percent);
    return scorer;
}

void allocation_scorer_destroy(struct allocation_scorer *scorer)
{
    vector_free(&scorer->resources);
    free(scorer);
}

/* What is free under LeastAllocated, and otherwise what is used: from 0 to all of it. */
LANE_INLINE lane_reals scored_part(const struct pass *pass, struct usage usage)
{
    lane_reals free_part = usage.allocatable - usage.used;

    return pass->strategy == LEAST_ALLOCATED ? lanes_where(free_part > 0, free_part)
                                             : lanes_min(usage.used, usage.allocatable);
}

/* 0 where the whole is. */
LANE_INLINE lane_ints percent_of(struct pass *pass, lane_reals part, lane_reals whole)
{
    lane_ints percent = {0};

    if (!pass->in_integers) {
        pass->inexact |= whole >= EXACT_BELOW;
        return LANES_TO_INTS(lanes_where(whole > 0, part * FULL_PERCENT / whole));
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        if (whole[lane] > 0)
            percent[lane] = (int32_t)((int64_t)part[lane] * FULL_PERCENT / (int64_t)whole[lane]);
    }
    return percent;
}

LANE_INLINE void add_resource(struct pass *pass, struct weighted_sum *sum, struct usage usage,
                              double weight)
{
    lane_ints percent = percent_of(pass, scored_part(pass, usage), usage.allocatable);
    lane_reals score = LANES_TO_REALS(percent);
    lane_words counts = usage.allocatable > 0;

    if (pass->strategy == REQUESTED_TO_CAPACITY_RATIO) {
        score = LANES_FROM(lane_reals, pass->scorer->score_at_percent, percent, );
        score = lanes_where(counts, score);
        counts = score > 0;
    }
    sum->scores += score * weight;
    sum->weights += lanes_where(counts, LANES_OF(weight));
}

LANE_INLINE lane_ints weighted_mean(const struct pass *pass, struct weighted_sum sum)
{
    lane_reals mean = lanes_where(sum.weights > 0, sum.scores / sum.weights);

    return LANES_TO_INTS(pass->strategy == REQUESTED_TO_CAPACITY_RATIO ? mean + 0.5 : mean);
}

LANE_INLINE lane_ints score_listed(void *context, const node_slot *slots)
{
    struct pass *pass = context;
    struct weighted_sum sum = {0};

    FOR_EACH (resource, pass->scorer->resources)
        add_resource(pass, &sum, usage_of(resource, pass->loads, slots, true), resource->weight);
    return weighted_mean(pass, sum);
}

LANE_INLINE lane_ints plain_percent(const struct pass *pass, const node_slot *slots, size_t index)
{
    struct usage usage = usage_of_load(pass->loads, slots, index, true, pass->request[index]);

    return LANES_TO_INTS(scored_part(pass, usage) * FULL_PERCENT / usage.allocatable);
}

/* The default case, in which the weighted mean is half a sum. It takes half the time. */
LANE_INLINE lane_ints score_plainly(void *context, const node_slot *slots)
{
    return (plain_percent(context, slots, LOAD_CPU) + plain_percent(context, slots, LOAD_MEMORY)) >>
           1;
}

/* Returns whether the scores are exact. */
LANE_INLINE bool run_pass(const struct allocation_scorer *scorer, enum scoring_strategy strategy,
                          bool in_integers, const node_slot *slots, size_t count, int32_t *scores)
{
    struct pass pass = {scorer, scorer->handle->cache->loads.items, strategy, in_integers};
    const struct scored_resource *resources = scorer->resources.items;

    if (strategy != REQUESTED_TO_CAPACITY_RATIO && !scorer->odd_nodes &&
        scored_resources_are_usual(&scorer->resources) &&
        resources[LOAD_CPU].weight == resources[LOAD_MEMORY].weight) {
        pass.request[LOAD_CPU] = resources[LOAD_CPU].request;
        pass.request[LOAD_MEMORY] = resources[LOAD_MEMORY].request;
        lanes_score_each(slots, count, scores, score_plainly, &pass);
    } else {
        lanes_score_each(slots, count, scores, score_listed, &pass);
    }
    return !lanes_any(LANES_TO_INTS(pass.inexact));
}

LANE_KERNEL bool score_in_doubles(const struct allocation_scorer *scorer, const node_slot *slots,
                                  size_t count, int32_t *scores)
{
    switch (scorer->handle->args->fit.strategy) {
    case LEAST_ALLOCATED:
        return run_pass(scorer, LEAST_ALLOCATED, false, slots, count, scores);
    case MOST_ALLOCATED:
        return run_pass(scorer, MOST_ALLOCATED, false, slots, count, scores);
    default:
        return run_pass(scorer, REQUESTED_TO_CAPACITY_RATIO, false, slots, count, scores);
    }
}

void allocation_score(struct allocation_scorer *scorer, const struct pod_shape *shape,
                      const node_slot *slots, size_t count, int32_t *scores)
{
    const struct handle *handle = scorer->handle;

    scored_resources_fill(&scorer->resources, handle->cache, handle->args->fit.resources,
                          &shape->scored_requests);
    if (!score_in_doubles(scorer, slots, count, scores))
        run_pass(scorer, handle->args->fit.strategy, true, slots, count, scores);
}
