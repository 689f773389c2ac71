#include "tests/support/topology_model.h"

#include <math.h>

#include "core/api/classes.h"
#include "core/plugins/inter_pod_affinity/affinity.h"
#include "core/plugins/plugins.h"
#include "core/plugins/pod_topology_spread/spread.h"

static symbol label_of(const struct node *node, symbol key)
{
    return node ? labels_get(node->labels, key) : SYMBOL_ABSENT;
}

static symbol label_or_empty(const struct node *node, symbol key)
{
    return label_of(node, key) == SYMBOL_ABSENT ? SYMBOL_EMPTY : label_of(node, key);
}

static struct selector selector_of_services(const struct handle *handle,
                                            const struct pod_shape *shape)
{
    struct selector selector = {0};

    LIST_FOR_EACH (link, handle->cache->objects.of_kind[KIND_SERVICE]) {
        const struct service *service = store_object_at(link);

        if (service->meta.namespace == shape->namespace &&
            labels_include(shape->labels, service->selector))
            selector = selector_with_labels(handle->catalog, selector, service->selector);
    }
    return selector;
}

static struct constraint_list constraints_of(const struct handle *handle,
                                             const struct pod_shape *shape, bool hard)
{
    struct selector selector = selector_of_services(handle, shape);
    struct constraint_list list = {0};

    FOR_EACH (constraint, shape->spread) {
        if (constraint->hard == hard)
            vector_push(&list, *constraint);
    }
    if (!shape->spread.count && !hard && selector.count) {
        vector_push(&list,
                    (struct spread_constraint){selector, SYMBOL_HOSTNAME, 3, 1, false, true});
        vector_push(&list, (struct spread_constraint){selector, SYMBOL_ZONE, 5, 1, false, true});
    }
    return list;
}

static bool has_keys(const struct node *node, const struct constraint_list *list)
{
    FOR_EACH (constraint, *list) {
        if (label_of(node, constraint->topology_key) == SYMBOL_ABSENT)
            return false;
    }
    return true;
}

struct spread_view {
    const struct handle *handle;
    const struct pod_shape *shape;
    const struct spread_constraint *constraint;
    const struct constraint_list *needed;
};

static bool is_eligible(const struct spread_view *view, const struct node *node)
{
    return node && has_keys(node, view->needed) &&
           (!view->constraint->honors_node_affinity ||
            node_is_selected_by(view->handle->catalog, node, view->shape)) &&
           (!view->constraint->honors_taints ||
            !taints_untolerated(node->taints, EFFECTS_BLOCKING, view->shape->tolerations));
}

static bool is_selected(const struct spread_view *view, const struct pod *pod)
{
    return pod->shape->namespace == view->shape->namespace &&
           selector_matches(view->constraint->selector, pod->shape->labels);
}

static int pods_on_node(const struct spread_view *view, const struct node_info *info)
{
    int pods = 0;

    FOR_EACH (pod, info->pods)
        pods += is_selected(view, *pod) && !pod_is_terminating(*pod);
    return view->constraint->selector.count ? pods : 0;
}

static int pods_in_domain(const struct spread_view *view, symbol value)
{
    int pods = 0;

    FOR_EACH (info, view->handle->cache->nodes) {
        if (label_or_empty(info->node, view->constraint->topology_key) == value &&
            is_eligible(view, info->node))
            pods += pods_on_node(view, info);
    }
    return pods;
}

static bool is_too_skewed(const struct spread_view *view, const struct node *node,
                          const struct model_trial *trial)
{
    symbol own = label_of(node, view->constraint->topology_key);
    int held = pods_in_domain(view, own);
    int least = INT32_MAX;
    struct map domains = {0};

    FOR_EACH (change, *trial)
        held += is_eligible(view, node) && is_selected(view, change->pod) ? change->delta : 0;
    FOR_EACH (info, view->handle->cache->nodes) {
        symbol value = label_of(info->node, view->constraint->topology_key);

        if (is_eligible(view, info->node) && !map_put(&domains, value, info)) {
            int pods = value == own ? held : pods_in_domain(view, value);

            least = MIN(least, pods);
        }
    }
    if (domains.count < (size_t)view->constraint->min_domains)
        least = 0;
    map_free(&domains);
    return held + selector_matches(view->constraint->selector, view->shape->labels) - least >
           view->constraint->max_skew;
}

static verdict filter_spread(const struct handle *handle, const struct pod_shape *shape,
                             node_slot slot, const struct model_trial *trial)
{
    const struct node *node = handle->cache->nodes.items[slot].node;
    struct constraint_list list = constraints_of(handle, shape, true);
    verdict found = 0;

    for (size_t i = 0; i < list.count && !found; i++) {
        if (label_of(node, list.items[i].topology_key) == SYMBOL_ABSENT)
            found = REASON(SPREAD_REASON_MISSING_LABEL) | VERDICT_UNRESOLVABLE;
        else if (is_too_skewed(&(struct spread_view){handle, shape, &list.items[i], &list}, node,
                               trial))
            found = REASON(SPREAD_REASON_SKEW);
    }
    vector_free(&list);
    return found;
}

static double spread_term(const struct spread_view *view, const struct slot_list *slots,
                          const struct node_info *info)
{
    symbol key = view->constraint->topology_key;
    struct map domains = {0};

    if (label_of(info->node, key) == SYMBOL_ABSENT)
        return 0;
    FOR_EACH (slot, *slots) {
        const struct node *node = view->handle->cache->nodes.items[*slot].node;

        if (has_keys(node, view->needed))
            map_put(&domains, key == SYMBOL_HOSTNAME ? node->name : label_or_empty(node, key),
                    slot);
    }

    double weight = log((double)domains.count + 2);
    int pods = key == SYMBOL_HOSTNAME ? pods_on_node(view, info)
                                      : pods_in_domain(view, label_of(info->node, key));

    map_free(&domains);
    return pods * weight + (view->constraint->max_skew - 1);
}

static bool score_spread(const struct handle *handle, const struct pod_shape *shape,
                         const struct slot_list *slots, int32_t *scores)
{
    struct constraint_list list = constraints_of(handle, shape, false);
    struct constraint_list needed = shape->spread.count ? list : (struct constraint_list){0};
    bool speaks = list.count > 0;
    int32_t lowest = INT32_MAX;
    int32_t highest = 0;

    for (size_t i = 0; i < slots->count; i++) {
        const struct node_info *info = &handle->cache->nodes.items[slots->items[i]];
        double raw = 0;

        scores[i] = -1;
        if (!speaks || !has_keys(info->node, &needed))
            continue;
        FOR_EACH (constraint, list)
            raw +=
                spread_term(&(struct spread_view){handle, shape, constraint, &needed}, slots, info);
        scores[i] = (int32_t)round(raw);
        lowest = MIN(lowest, scores[i]);
        highest = MAX(highest, scores[i]);
    }
    for (size_t i = 0; i < slots->count; i++) {
        if (scores[i] < 0)
            scores[i] = 0;
        else
            scores[i] = highest ? MAX_NODE_SCORE * (highest + lowest - scores[i]) / highest
                                : MAX_NODE_SCORE;
    }
    vector_free(&list);
    return speaks;
}

/* One placed pod, seen from the node under test. */
struct pairing {
    const struct cache *cache;
    const struct pod_shape *incoming;
    const struct node *node;
    const struct pod_shape *placed;
    const struct node *host;
};

static bool share_domain(const struct pairing *pair, const struct pod_term *term)
{
    symbol value = label_of(pair->host, term->topology_key);

    return value != SYMBOL_ABSENT && value == label_of(pair->node, term->topology_key);
}

/* The weights of the terms that tie the two pods in one domain; 1 for a required term. */
static int ties(const struct pairing *pair, struct pod_terms terms, bool of_incoming)
{
    const struct pod_shape *target = of_incoming ? pair->placed : pair->incoming;
    int sum = 0;

    FOR_EACH (term, terms) {
        if (share_domain(pair, term) &&
            pod_term_matches(pair->cache, term, of_incoming ? NAMESPACE_EITHER : NAMESPACE_LABELLED,
                             target->namespace, target->labels))
            sum += term->weight ? term->weight : 1;
    }
    return sum;
}

static bool is_peer(const struct pairing *pair, const struct pod_shape *shape)
{
    return pod_terms_all_match(pair->cache, pair->incoming->affinity.required, NAMESPACE_EITHER,
                               shape->namespace, shape->labels);
}

enum { MOST_MODEL_TERMS = 8 };

struct affinity_counts {
    int peers_near[MOST_MODEL_TERMS];
    int peers_anywhere;
    int own_conflicts;
    int placed_conflicts;
};

static void count_pair(const struct pairing *pair, int delta, struct affinity_counts *counts)
{
    struct pod_terms required = pair->incoming->affinity.required;

    for (size_t i = 0; i < required.count && is_peer(pair, pair->placed); i++) {
        counts->peers_near[i] += delta * share_domain(pair, &required.items[i]);
        counts->peers_anywhere +=
            delta * (label_of(pair->host, required.items[i].topology_key) != SYMBOL_ABSENT);
    }
    counts->own_conflicts += delta * ties(pair, pair->incoming->anti_affinity.required, true);
    counts->placed_conflicts += delta * ties(pair, pair->placed->anti_affinity.required, false);
}

static verdict filter_affinity(const struct handle *handle, const struct pod_shape *shape,
                               node_slot slot, const struct model_trial *trial)
{
    const struct node *node = handle->cache->nodes.items[slot].node;
    struct pairing pair = {handle->cache, shape, node};
    struct affinity_counts counts = {0};

    FOR_EACH (info, handle->cache->nodes) {
        FOR_EACH (pod, info->pods)
            count_pair(&(struct pairing){pair.cache, shape, node, (*pod)->shape, info->node}, 1,
                       &counts);
    }
    FOR_EACH (change, *trial)
        count_pair(&(struct pairing){pair.cache, shape, node, change->pod->shape, node},
                   change->delta, &counts);
    for (size_t i = 0; i < shape->affinity.required.count; i++) {
        if (label_of(node, shape->affinity.required.items[i].topology_key) == SYMBOL_ABSENT ||
            (counts.peers_near[i] <= 0 && (counts.peers_anywhere || !is_peer(&pair, shape))))
            return REASON(AFFINITY_REASON_AFFINITY) | VERDICT_UNRESOLVABLE;
    }
    if (counts.own_conflicts > 0)
        return REASON(AFFINITY_REASON_ANTI_AFFINITY);
    return counts.placed_conflicts > 0 ? REASON(AFFINITY_REASON_EXISTING) : 0;
}

static int32_t raw_affinity(const struct handle *handle, const struct pod_shape *shape,
                            const struct node *node)
{
    int32_t raw = 0;

    FOR_EACH (info, handle->cache->nodes) {
        FOR_EACH (pod, info->pods) {
            const struct pod_shape *placed = (*pod)->shape;
            struct pairing pair = {handle->cache, shape, node, placed, info->node};

            raw +=
                ties(&pair, shape->affinity.preferred, true) -
                ties(&pair, shape->anti_affinity.preferred, true) +
                ties(&pair, placed->affinity.preferred, false) -
                ties(&pair, placed->anti_affinity.preferred, false) +
                ties(&pair, placed->affinity.required, false) * handle->args->affinity.hard_weight;
        }
    }
    return raw;
}

static bool score_affinity(const struct handle *handle, const struct pod_shape *shape,
                           const struct slot_list *slots, int32_t *scores)
{
    int32_t lowest = INT32_MAX;
    int32_t highest = INT32_MIN;

    for (size_t i = 0; i < slots->count; i++) {
        scores[i] = raw_affinity(handle, shape, handle->cache->nodes.items[slots->items[i]].node);
        lowest = MIN(lowest, scores[i]);
        highest = MAX(highest, scores[i]);
    }
    for (size_t i = 0; i < slots->count; i++) {
        double share = highest > lowest ? (double)(scores[i] - lowest) / (highest - lowest) : 0;

        scores[i] = (int32_t)(MAX_NODE_SCORE * share);
    }
    return highest > lowest;
}

const struct topology_model spread_model = {&pod_topology_spread_plugin, filter_spread,
                                            score_spread};
const struct topology_model affinity_model = {&inter_pod_affinity_plugin, filter_affinity,
                                              score_affinity};
