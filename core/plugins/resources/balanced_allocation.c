/* NodeResourcesBalancedAllocation: prefers nodes whose resources would be equally full. */
#include <math.h>

#include "core/plugins/plugins.h"
#include "core/plugins/resources/resource_usage.h"

struct balanced_allocation {
    const struct handle *handle;
    struct scored_resources resources;
    VECTOR(double) fractions; /* scratch: LANES for each resource */
    VECTOR(int32_t) before;   /* scratch: the scores without the pod */
};

struct usual_pass {
    const struct node_load *loads;
    double request[LOAD_RESOURCES];
};

static void *create(const struct handle *handle)
{
    struct balanced_allocation *plugin = NEW(struct balanced_allocation);

    plugin->handle = handle;
    vector_extend(&plugin->fractions, handle->args->balanced_resources.count * LANES);
    return plugin;
}

static void destroy(void *self)
{
    struct balanced_allocation *plugin = self;

    vector_free(&plugin->resources);
    vector_free(&plugin->fractions);
    vector_free(&plugin->before);
    free(plugin);
}

LANE_INLINE lane_reals fraction_used(struct usage usage)
{
    return lanes_min(usage.used, usage.allocatable) / usage.allocatable;
}

LANE_INLINE lane_reals deviation_of_two(lane_reals a, lane_reals b)
{
    return lanes_abs((a - b) * 0.5);
}

LANE_INLINE lane_ints score_of(lane_reals deviation)
{
    return LANES_TO_INTS((1 - deviation) * (double)MAX_NODE_SCORE);
}

LANE_INLINE lane_ints score_usual(void *context, const node_slot *slots)
{
    const struct usual_pass *pass = context;
    struct usage cpu = usage_of_load(pass->loads, slots, LOAD_CPU, false, pass->request[LOAD_CPU]);
    struct usage memory =
        usage_of_load(pass->loads, slots, LOAD_MEMORY, false, pass->request[LOAD_MEMORY]);
    lane_words has_both = cpu.allocatable * memory.allocatable > 0;

    return score_of(
        lanes_where(has_both, deviation_of_two(fraction_used(cpu), fraction_used(memory))));
}

/* Upstream has a formula of its own for two fractions, which may round otherwise. */
static double deviation(const double *fractions, size_t count)
{
    double total = 0;
    double squares = 0;

    if (count <= 2)
        return count == 2 ? fabs((fractions[0] - fractions[1]) / 2) : 0;
    for (size_t i = 0; i < count; i++)
        total += fractions[i];

    double mean = total / (double)count;

    for (size_t i = 0; i < count; i++)
        squares += (fractions[i] - mean) * (fractions[i] - mean);
    return sqrt(squares / (double)count);
}

LANE_INLINE lane_ints score_listed(void *context, const node_slot *slots)
{
    struct balanced_allocation *plugin = context;
    const struct node_load *loads = plugin->handle->cache->loads.items;
    size_t stride = plugin->resources.count;
    size_t counts[LANES] = {0};
    lane_reals deviations = {0};

    FOR_EACH (resource, plugin->resources) {
        struct usage usage = usage_of(resource, loads, slots, false);
        lane_reals fraction = fraction_used(usage);

        for (size_t lane = 0; lane < LANES; lane++) {
            if (usage.allocatable[lane] > 0)
                plugin->fractions.items[lane * stride + counts[lane]++] = fraction[lane];
        }
    }
    for (size_t lane = 0; lane < LANES; lane++)
        deviations[lane] = deviation(&plugin->fractions.items[lane * stride], counts[lane]);
    return score_of(deviations);
}

LANE_KERNEL void score_nodes(struct balanced_allocation *plugin, const node_slot *slots,
                             size_t count, int32_t *scores)
{
    const struct scored_resource *resources = plugin->resources.items;

    if (!scored_resources_are_usual(&plugin->resources)) {
        lanes_score_each(slots, count, scores, score_listed, plugin);
        return;
    }

    struct usual_pass pass = {plugin->handle->cache->loads.items,
                              {resources[LOAD_CPU].request, resources[LOAD_MEMORY].request}};

    lanes_score_each(slots, count, scores, score_usual, &pass);
}

/* Turns each node's balance with the pod into how much the pod improves it: 75 for not at all. */
static void score_change(struct balanced_allocation *plugin, const node_slot *slots, size_t count,
                         int32_t *scores)
{
    const int32_t half = MAX_NODE_SCORE / 2;

    FOR_EACH (resource, plugin->resources)
        resource->request = 0;
    vector_reserve(&plugin->before, count);
    score_nodes(plugin, slots, count, plugin->before.items);
    for (size_t i = 0; i < count; i++)
        scores[i] = half + (half + scores[i] - plugin->before.items[i]) / 2;
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct balanced_allocation *plugin = self;
    const struct features *features = &plugin->handle->config->features;
    bool requests_any = false;

    scored_resources_fill(&plugin->resources, plugin->handle->cache,
                          plugin->handle->args->balanced_resources, &pod->shape->requests);
    FOR_EACH (resource, plugin->resources)
        requests_any |= resource->request > 0;
    if (!requests_any && features->balance_skips_best_effort)
        return SCORES_SKIPPED;
    score_nodes(plugin, slots, count, scores);
    if (features->balance_scores_change)
        score_change(plugin, slots, count, scores);
    return SCORES_WRITTEN;
}

const struct plugin balanced_allocation_plugin = {
    .name = "NodeResourcesBalancedAllocation",
    .create = create,
    .destroy = destroy,
    .score = score,
    .default_weight = 1,
};
