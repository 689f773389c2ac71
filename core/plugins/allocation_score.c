#include "core/plugins/allocation_score.h"

#include "core/plugins/resource_usage.h"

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
};

/* One pass over the nodes. Its switches are constants in each kernel, and so cost nothing. */
struct pass {
    const struct allocation_scorer *scorer;
    const struct node_load *loads;
    enum scoring_strategy strategy;
    bool in_integers;
    struct scored_resource usual[LOAD_RESOURCES];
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

struct allocation_scorer *allocation_scorer_create(const struct handle *handle)
{
    struct allocation_scorer *scorer = NEW(struct allocation_scorer);

    scorer->handle = handle;
    for (int32_t percent = 0; percent <= FULL_PERCENT; percent++)
        scorer->score_at_percent[percent] = interpolate(handle->args, percent);
    return scorer;
}

void allocation_scorer_destroy(struct allocation_scorer *scorer)
{
    vector_free(&scorer->resources);
    free(scorer);
}

/* 0 where the part is not positive. The part must not exceed the whole. */
LANE_INLINE lane_ints percent_of(struct pass *pass, lane_reals part, lane_reals whole)
{
    lane_ints percent = {0};

    if (!pass->in_integers) {
        pass->inexact |= whole >= EXACT_BELOW;
        return LANES_TO_INTS(lanes_where(part > 0, part * FULL_PERCENT / whole));
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        if (part[lane] > 0)
            percent[lane] = (int32_t)((int64_t)part[lane] * FULL_PERCENT / (int64_t)whole[lane]);
    }
    return percent;
}

LANE_INLINE void add_resource(struct pass *pass, struct weighted_sum *sum, struct usage usage,
                              double weight)
{
    /* A sum that has wrapped around is negative. */
    lane_reals part = pass->strategy == LEAST_ALLOCATED
                          ? usage.allocatable - lanes_where(usage.used > 0, usage.used)
                          : lanes_min(usage.used, usage.allocatable);
    lane_ints percent = percent_of(pass, part, usage.allocatable);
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

LANE_INLINE void add_usual(struct pass *pass, struct weighted_sum *sum, const node_slot *slots,
                           size_t index)
{
    const struct scored_resource *resource = &pass->usual[index];

    add_resource(pass, sum, usage_of_load(pass->loads, slots, index, true, resource->request),
                 resource->weight);
}

LANE_INLINE lane_ints score_usual(void *context, const node_slot *slots)
{
    struct weighted_sum sum = {0};

    add_usual(context, &sum, slots, LOAD_CPU);
    add_usual(context, &sum, slots, LOAD_MEMORY);
    return weighted_mean(context, sum);
}

/* Returns whether the scores are exact. */
LANE_INLINE bool run_pass(const struct allocation_scorer *scorer, enum scoring_strategy strategy,
                          bool in_integers, const node_slot *slots, size_t count, int32_t *scores)
{
    struct pass pass = {scorer, scorer->handle->cache->loads.items, strategy, in_integers};

    if (!in_integers && scored_resources_are_usual(&scorer->resources)) {
        pass.usual[LOAD_CPU] = scorer->resources.items[LOAD_CPU];
        pass.usual[LOAD_MEMORY] = scorer->resources.items[LOAD_MEMORY];
        lanes_score_each(slots, count, scores, score_usual, &pass);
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
