#include "tests/support/node_model.h"

#include <math.h>

#include "core/plugins/plugins.h"
#include "core/plugins/resources/resource_fit.h"

enum { MEBIBYTE = 1 << 20, MOST_SCORED_RESOURCES = 8 };

static verdict cordon_filter(const struct handle *handle, const struct pod_shape *shape,
                             const struct node_info *info)
{
    struct taint cordon = {SYMBOL_TAINT_UNSCHEDULABLE, SYMBOL_EMPTY, EFFECT_NO_SCHEDULE};

    (void)handle;
    return info->node->unschedulable && !toleration_for(shape->tolerations, &cordon)
               ? REASON(0) | VERDICT_UNRESOLVABLE
               : 0;
}

static verdict taint_filter(const struct handle *handle, const struct pod_shape *shape,
                            const struct node_info *info)
{
    (void)handle;
    return taints_untolerated(info->node->taints, EFFECTS_BLOCKING, shape->tolerations)
               ? REASON(0) | VERDICT_UNRESOLVABLE
               : 0;
}

static int64_t taint_score(const struct handle *handle, const struct pod_shape *shape,
                           const struct node_info *info)
{
    (void)handle;
    return taints_untolerated(info->node->taints, EFFECT_PREFER_NO_SCHEDULE, shape->tolerations);
}

static verdict affinity_filter(const struct handle *handle, const struct pod_shape *shape,
                               const struct node_info *info)
{
    if (!node_terms_match(handle->catalog, handle->args->added_affinity.required, info->name,
                          info->node->labels))
        return REASON(0) | VERDICT_UNRESOLVABLE;
    return node_is_selected_by(handle->catalog, info->node, shape)
               ? 0
               : REASON(1) | VERDICT_UNRESOLVABLE;
}

static int64_t affinity_score(const struct handle *handle, const struct pod_shape *shape,
                              const struct node_info *info)
{
    const struct node_affinity *both[] = {&handle->args->added_affinity, &shape->node_affinity};
    int64_t sum = 0;

    for (size_t i = 0; i < COUNT_OF(both); i++) {
        FOR_EACH (term, both[i]->preferred)
            sum += term->weight *
                   node_term_matches(handle->catalog, &term->term, info->name, info->node->labels);
    }
    return sum;
}

static verdict port_filter(const struct handle *handle, const struct pod_shape *shape,
                           const struct node_info *info)
{
    (void)handle;
    FOR_EACH (pod, info->pods) {
        FOR_EACH (taken, (*pod)->shape->host_ports) {
            FOR_EACH (wanted, shape->host_ports) {
                bool apart = taken->address != wanted->address &&
                             taken->address != SYMBOL_ANY_ADDRESS &&
                             wanted->address != SYMBOL_ANY_ADDRESS;

                if (taken->port == wanted->port && taken->protocol == wanted->protocol && !apart)
                    return REASON(0);
            }
        }
    }
    return 0;
}

static int64_t placed(const struct node_info *info, symbol name, bool stand_ins)
{
    int64_t sum = 0;

    FOR_EACH (pod, info->pods) {
        const struct pod_shape *shape = (*pod)->shape;

        if (stand_ins && name == SYMBOL_CPU)
            sum += shape->placed_cpu_milli;
        else if (stand_ins && name == SYMBOL_MEMORY)
            sum += shape->placed_memory_bytes;
        else
            sum += resources_get(&shape->requests, name);
    }
    return sum;
}

static verdict shortage(const struct pod_shape *shape, const struct node_info *info, symbol name,
                        size_t reason)
{
    int64_t wanted = resources_get(&shape->requests, name);
    int64_t allocatable = resources_get(&info->node->allocatable, name);

    if (!wanted || wanted <= allocatable - placed(info, name, false))
        return 0;
    return REASON(reason) | (wanted > allocatable ? VERDICT_UNRESOLVABLE : 0);
}

static verdict fit_filter(const struct handle *handle, const struct pod_shape *shape,
                          const struct node_info *info)
{
    verdict found = shortage(shape, info, SYMBOL_CPU, FIT_CPU) |
                    shortage(shape, info, SYMBOL_MEMORY, FIT_MEMORY);

    if ((int64_t)info->pods.count >= info->node->pod_limit)
        found |= REASON(FIT_TOO_MANY_PODS);
    for (size_t i = 0; i < shape->requests.scalars.count; i++) {
        symbol name = shape->requests.scalars.items[i].name;

        if (name != SYMBOL_GPU || !handle->args->fit.ignored_resource_groups.count)
            found |= shortage(shape, info, name, FIT_FIRST_SCALAR + i);
    }
    return found;
}

/* 0 for a resource that is left out. */
static int64_t scored_allocatable(const struct resources *requests, const struct node_info *info,
                                  symbol name)
{
    return name == SYMBOL_GPU && !resources_get(requests, name)
               ? 0
               : resources_get(&info->node->allocatable, name);
}

static int64_t on_shape(const struct plugin_args *args, int64_t percent)
{
    const struct utilization_point *points = args->fit.shape.items;
    const int64_t scale = 10;
    size_t i = 0;

    while (i < args->fit.shape.count && percent > points[i].utilization)
        i++;
    if (i == 0 || i == args->fit.shape.count)
        return points[i ? i - 1 : 0].score * scale;
    return points[i - 1].score * scale + (points[i].score * scale - points[i - 1].score * scale) *
                                             (percent - points[i - 1].utilization) /
                                             (points[i].utilization - points[i - 1].utilization);
}

static int64_t fit_score(const struct handle *handle, const struct pod_shape *shape,
                         const struct node_info *info)
{
    enum scoring_strategy strategy = handle->args->fit.strategy;
    int64_t sum = 0;
    int64_t weights = 0;

    FOR_EACH (resource, handle->args->fit.resources) {
        int64_t allocatable = scored_allocatable(&shape->scored_requests, info, resource->name);
        int64_t used = MIN(allocatable, placed(info, resource->name, true) +
                                            resources_get(&shape->scored_requests, resource->name));

        if (!allocatable)
            continue;

        int64_t score =
            (strategy == LEAST_ALLOCATED ? allocatable - used : used) * 100 / allocatable;

        if (strategy == REQUESTED_TO_CAPACITY_RATIO && !(score = on_shape(handle->args, score)))
            continue;
        sum += score * resource->weight;
        weights += resource->weight;
    }
    if (!weights)
        return 0;
    return strategy == REQUESTED_TO_CAPACITY_RATIO ? llround((double)sum / (double)weights)
                                                   : sum / weights;
}

static int64_t balance_score(const struct handle *handle, const struct pod_shape *shape,
                             const struct node_info *info)
{
    double fractions[MOST_SCORED_RESOURCES];
    size_t count = 0;
    int64_t requested = 0;
    double total = 0;
    double squares = 0;

    FOR_EACH (resource, handle->args->balanced_resources) {
        int64_t allocatable = scored_allocatable(&shape->requests, info, resource->name);
        int64_t wanted = resources_get(&shape->requests, resource->name);
        int64_t used = wanted + placed(info, resource->name, false);

        requested += wanted;
        if (allocatable)
            total += fractions[count++] = fmin(1, (double)used / (double)allocatable);
    }
    for (size_t i = 0; i < count; i++)
        squares += (fractions[i] - total / (double)count) * (fractions[i] - total / (double)count);

    double deviation = count > 2 ? sqrt(squares / (double)count) : 0;

    if (count == 2)
        deviation = fabs((fractions[0] - fractions[1]) / 2);
    return requested ? (int64_t)((1 - deviation) * 100) : 0;
}

static int64_t image_size_on(const struct node *node, symbol name)
{
    FOR_EACH (image, node->images) {
        if (image->name == name)
            return image->size_bytes;
    }
    return 0;
}

static int64_t image_score(const struct handle *handle, const struct pod_shape *shape,
                           const struct node_info *info)
{
    int64_t least = INT64_C(23) * MEBIBYTE;
    int64_t most = (int64_t)shape->images.count * 1000 * MEBIBYTE;
    int64_t sum = 0;

    FOR_EACH (name, shape->images) {
        double holders = 0;

        FOR_EACH (other, handle->cache->nodes)
            holders += other->node && image_size_on(other->node, *name);
        sum += (int64_t)((double)image_size_on(info->node, *name) *
                         (holders / (double)handle->cache->node_count));
    }
    return sum < least ? 0 : 100 * (MIN(sum, most) - least) / (most - least);
}

const struct node_model node_models[NODE_MODEL_COUNT] = {
    {&node_unschedulable_plugin, cordon_filter},
    {&taint_toleration_plugin, taint_filter, taint_score, SCALED_AND_REVERSED},
    {&node_affinity_plugin, affinity_filter, affinity_score, SCALED_TO_HIGHEST},
    {&node_ports_plugin, port_filter},
    {&node_resources_fit_plugin, fit_filter, fit_score},
    {&balanced_allocation_plugin, NULL, balance_score},
    {&image_locality_plugin, NULL, image_score},
};
