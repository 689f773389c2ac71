/* NodeResourcesFit: a node must have room for the pod's requests, and is scored by how much. */
#include "core/api/describe.h"
#include "core/plugins/plugins.h"
#include "core/plugins/resources/allocation_score.h"
#include "core/plugins/resources/resource_fit.h"

struct fit {
    const struct handle *handle;
    struct demand demand;
    struct allocation_scorer *scorer;
    struct pod_list lifted; /* scratch for a trial */
};

static void *create(const struct handle *handle)
{
    struct fit *fit = NEW(struct fit);

    fit->handle = handle;
    fit->scorer = allocation_scorer_create(handle);
    return fit;
}

static void destroy(void *self)
{
    struct fit *fit = self;

    allocation_scorer_destroy(fit->scorer);
    vector_free(&fit->lifted);
    free(fit);
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct fit *fit = self;

    (void)result;
    demand_init(&fit->demand, fit->handle->cache, &pod->shape->requests, fit->handle->args);
    if (!fit->handle->config->features.oversize_is_unresolvable)
        fit->demand.oversize = 0;
    return STATUS_SUCCESS;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    const struct fit *fit = self;

    (void)pod;
    demand_filter(&fit->demand, batch);
}

static symbol resource_of(const struct pod *pod, unsigned reason)
{
    static const symbol names[] = {
        [FIT_TOO_MANY_PODS] = SYMBOL_PODS, [FIT_CPU] = SYMBOL_CPU, [FIT_MEMORY] = SYMBOL_MEMORY};

    return reason < FIT_FIRST_SCALAR
               ? names[reason]
               : pod->shape->requests.scalars.items[reason - FIT_FIRST_SCALAR].name;
}

static void tell_shortage(const struct catalog *catalog, const struct node *node,
                          const struct node_refusal *shortage)
{
    struct text *words = shortage->words;
    symbol name = shortage->subject;
    int64_t allocatable = resources_get(&node->allocatable, name);

    if (!allocatable) {
        text_printf(words, "%s offers no %s, and it asks for ", node->meta.name,
                    resource_noun(catalog, name));
        describe_quantity(words, catalog, name, shortage->wanted);
        return;
    }
    text_printf(words, "%s is ", node->meta.name);
    describe_amount(words, catalog, name, shortage->wanted - shortage->free);
    text_append(words, " short (it asks for ");
    describe_quantity(words, catalog, name, shortage->wanted);
    text_append(words, ", with ");
    describe_quantity(words, catalog, name, shortage->free);
    text_append(words, " of ");
    describe_quantity(words, catalog, name, allocatable);
    text_append(words, " free)");
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct fit *fit = self;
    struct cache *cache = fit->handle->cache;
    const struct node *node = cache->nodes.items[slot].node;
    const struct node_load *load = &cache->loads.items[slot];
    symbol name = resource_of(pod, reason);

    refusal->obstacle = OBSTACLE_RESOURCE;
    refusal->subject = name;
    if (name == SYMBOL_PODS) {
        refusal->wanted = 1;
        if (refusal->words)
            text_printf(refusal->words, "%s runs %d pods, and its limit is %d", node->meta.name,
                        load->pod_count, load->pod_limit);
        return;
    }

    int64_t requested = reason >= FIT_FIRST_SCALAR
                            ? cache_scalar(cache, name)->requested.items[slot]
                            : (int64_t)MIN(load->requested[reason - FIT_CPU], LARGEST_AMOUNT);

    if (reason >= FIT_FIRST_SCALAR && !resources_get(&node->allocatable, name))
        refusal->obstacle = OBSTACLE_NO_RESOURCE;
    refusal->wanted = resources_get(&pod->shape->requests, name);
    refusal->free = MAX(resources_get(&node->allocatable, name) - requested, 0);
    if (refusal->words)
        tell_shortage(cache->catalog, node, refusal);
}

static void describe(void *self, const struct pod *pod, unsigned reason, struct text *text)
{
    const struct fit *fit = self;

    if (reason == FIT_TOO_MANY_PODS) {
        text_append(text, "Too many pods");
        return;
    }
    text_append(text, "Insufficient ");
    text_append(text, symbol_text(fit->handle->catalog, resource_of(pod, reason)));
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct fit *fit = self;

    allocation_score(fit->scorer, pod->shape, slots, count, scores);
    return SCORES_WRITTEN;
}

/* Whether `more` exceeds `less` in any resource that is in `requests`. */
static bool exceeds_in_requested(const struct resources *requests, const struct resources *more,
                                 const struct resources *less)
{
    FOR_EACH (scalar, requests->scalars) {
        if (resources_get(more, scalar->name) > resources_get(less, scalar->name))
            return true;
    }
    return (requests->cpu_milli && more->cpu_milli > less->cpu_milli) ||
           (requests->memory_bytes && more->memory_bytes > less->memory_bytes);
}

/* Upstream does not look at sizes: any deletion wakes every pod that lacked room. */
static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    (void)self, (void)waiting;
    return hint_if(pod_holds_a_node(event->old_pod));
}

static enum hint on_scale_down(void *self, const struct pod_shape *waiting,
                               const struct cluster_event *event)
{
    (void)self;
    return hint_if(event->own ||
                   (pod_is_assigned(event->new_pod) &&
                    exceeds_in_requested(&waiting->requests, &event->old_pod->shape->requests,
                                         &event->new_pod->shape->requests)));
}

static bool node_grew_for(const struct pod_shape *waiting, const struct cluster_event *event)
{
    const struct node *old = event->old_node;
    const struct node *new = event->new_node;

    return !old || new->pod_limit > old->pod_limit ||
           exceeds_in_requested(&waiting->requests, &new->allocatable, &old->allocatable);
}

/* Upstream tests the node as if it were empty, and forgets the ignored resources. */
static enum hint on_node_changed(void *self, const struct pod_shape *waiting,
                                 const struct cluster_event *event)
{
    const struct node *node = event->new_node;

    (void)self;
    return hint_if(node->pod_limit > 0 &&
                   !resources_exceed(&waiting->requests, &node->allocatable) &&
                   node_grew_for(waiting, event));
}

static bool fits_without_lower_pods(struct fit *fit, const struct demand *demand, node_slot slot,
                                    int32_t priority)
{
    struct cache *cache = fit->handle->cache;

    fit->lifted.count = 0;
    FOR_EACH (pod, cache->nodes.items[slot].pods) {
        if ((*pod)->shape->priority < priority)
            vector_push(&fit->lifted, *pod);
    }
    FOR_EACH (pod, fit->lifted)
        cache_try_pod(cache, slot, *pod, -1);

    bool fits = !demand_verdict(demand, slot);

    FOR_EACH (pod, fit->lifted)
        cache_try_pod(cache, slot, *pod, 1);
    return fits;
}

/* Whether the pod fits the node as it is now, or would after preempting there. */
static bool could_use_node(struct fit *fit, const struct pod_shape *waiting, symbol node)
{
    struct cache *cache = fit->handle->cache;
    node_slot slot = cache_slot(cache, node);
    struct demand demand;

    if (slot == NO_SLOT)
        return false;
    demand_init(&demand, cache, &waiting->requests, fit->handle->args);

    verdict found = demand_verdict(&demand, slot);

    if (!found)
        return true;
    if ((found & VERDICT_UNRESOLVABLE) || (waiting->flags & SHAPE_NEVER_PREEMPTS) ||
        cache->loads.items[slot].lowest_priority >= waiting->priority)
        return false;
    return fits_without_lower_pods(fit, &demand, slot, waiting->priority);
}

static enum hint on_pod_deleted_by_size(void *self, const struct pod_shape *waiting,
                                        const struct cluster_event *event)
{
    const struct pod *pod = event->old_pod;

    return hint_if((pod_is_assigned(pod) && could_use_node(self, waiting, pod->node)) ||
                   (pod->nominated_node != SYMBOL_EMPTY &&
                    could_use_node(self, waiting, pod->nominated_node)));
}

static enum hint on_scale_down_by_size(void *self, const struct pod_shape *waiting,
                                       const struct cluster_event *event)
{
    return hint_if(on_scale_down(self, waiting, event) == HINT_QUEUE &&
                   (event->own || could_use_node(self, waiting, event->new_pod->node)));
}

static enum hint on_node_changed_by_size(void *self, const struct pod_shape *waiting,
                                         const struct cluster_event *event)
{
    return hint_if(node_grew_for(waiting, event) &&
                   could_use_node(self, waiting, event->new_node->name));
}

const struct plugin node_resources_fit_plugin = {
    .name = "NodeResourcesFit",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .describe = describe,
    .node_local = true,
    .score = score,
    .default_weight = 1,
    .events = {{KIND_POD, ACTION_DELETE}, {KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted},
              {KIND_POD, ACTION_POD_SCALE_DOWN, on_scale_down},
              {KIND_NODE, ACTION_ADD | ACTION_NODE_ALLOCATABLE, on_node_changed}},
    .corrected_hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted_by_size},
                        {KIND_POD, ACTION_POD_SCALE_DOWN, on_scale_down_by_size},
                        {KIND_NODE, ACTION_ADD | ACTION_NODE_ALLOCATABLE, on_node_changed_by_size}},
};
