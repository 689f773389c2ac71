/* The queueing hints of each release, faults included, and the same with the faults mended. */
#include "core/plugins/inter_pod_affinity/affinity.h"

static enum hint queue_if(bool condition)
{
    return condition ? HINT_QUEUE : HINT_SKIP;
}

static bool matches_all(const struct affinity *affinity, struct pod_terms terms,
                        const struct pod *pod)
{
    return pod && pod_terms_all_match(affinity->handle->cache, terms, NAMESPACE_UNLABELLED,
                                      pod->shape->namespace, pod->shape->labels);
}

static const struct queue_features *features_in(const struct affinity *affinity)
{
    return &affinity->handle->config->features.queue;
}

/* Whether upstream takes these anti-affinity terms to keep their pod away from this one. */
static bool shuns(const struct affinity *affinity, struct pod_terms terms,
                  const struct pod_shape *other)
{
    struct cache *cache = affinity->handle->cache;

    if (!features_in(affinity)->anti_affinity_needs_any_term)
        return pod_terms_all_match(cache, terms, NAMESPACE_UNLABELLED, other->namespace,
                                   other->labels);
    FOR_EACH (term, terms) {
        if (pod_term_matches(cache, term, NAMESPACE_UNLABELLED, other->namespace, other->labels))
            return true;
    }
    return false;
}

static bool is_unplaced(const struct affinity *affinity, const struct pod *pod)
{
    return pod && !(features_in(affinity)->nominees_count_as_placed ? pod_holds_a_node(pod)
                                                                    : pod_is_assigned(pod));
}

enum hint affinity_on_pod_changed(void *self, const struct pod_shape *waiting,
                                  const struct cluster_event *event)
{
    const struct pod *before = event->old_pod;
    const struct pod *after = event->new_pod;
    struct pod_terms wanted = waiting->affinity.required;
    struct pod_terms shunned = waiting->anti_affinity.required;

    if (event->own && features_in(self)->affinity_hears_own_labels)
        return HINT_QUEUE;
    if (is_unplaced(self, before) || is_unplaced(self, after))
        return HINT_SKIP;
    if (matches_all(self, wanted, after) && !matches_all(self, wanted, before))
        return HINT_QUEUE;
    if (!before)
        return HINT_SKIP;
    if (after)
        return queue_if(shuns(self, shunned, before->shape) && !shuns(self, shunned, after->shape));
    return queue_if(shuns(self, shunned, before->shape) ||
                    (features_in(self)->affinity_reads_deleted_terms &&
                     shuns(self, before->shape->anti_affinity.required, waiting)));
}

static symbol domain_on(const struct node *node, const struct pod_term *term)
{
    return node ? labels_get(node->labels, term->topology_key) : SYMBOL_ABSENT;
}

static bool leaves_a_domain(const struct cluster_event *event, const struct pod_term *term)
{
    symbol before = domain_on(event->old_node, term);

    return before != SYMBOL_ABSENT && before != domain_on(event->new_node, term);
}

static bool joins_a_domain(const struct cluster_event *event, const struct pod_term *term)
{
    symbol after = domain_on(event->new_node, term);

    return after != SYMBOL_ABSENT && after != domain_on(event->old_node, term);
}

static enum hint on_domain_changed(const struct pod_shape *waiting,
                                   const struct cluster_event *event)
{
    FOR_EACH (term, waiting->affinity.required) {
        if (joins_a_domain(event, term))
            return HINT_QUEUE;
    }
    FOR_EACH (term, waiting->anti_affinity.required) {
        if (!event->old_node || leaves_a_domain(event, term))
            return HINT_QUEUE;
    }
    return HINT_SKIP;
}

static bool has_a_domain(const struct node *node, struct pod_terms terms)
{
    FOR_EACH (term, terms) {
        if (domain_on(node, term) != SYMBOL_ABSENT)
            return true;
    }
    return false;
}

enum hint affinity_on_node_changed(void *self, const struct pod_shape *waiting,
                                   const struct cluster_event *event)
{
    if (features_in(self)->affinity_compares_domains)
        return on_domain_changed(waiting, event);
    return queue_if(has_a_domain(event->new_node, waiting->affinity.required) ||
                    has_a_domain(event->new_node, waiting->anti_affinity.required));
}

static bool term_matches(const struct affinity *affinity, const struct pod_term *term,
                         enum namespace_view view, const struct pod_shape *shape)
{
    return shape &&
           pod_term_matches(affinity->handle->cache, term, view, shape->namespace, shape->labels);
}

/* `before` or `after` is NULL for a pod that was not there, or is gone. */
static bool ends_a_conflict(const struct affinity *affinity, const struct pod_shape *waiting,
                            const struct pod_shape *before, const struct pod_shape *after)
{
    /* Any one term blocks a node; upstream waits for a pod that matches all of them. */
    FOR_EACH (term, waiting->anti_affinity.required) {
        if (term_matches(affinity, term, NAMESPACE_EITHER, before) &&
            !term_matches(affinity, term, NAMESPACE_EITHER, after))
            return true;
    }
    if (!before || after)
        return false;
    /* Upstream overlooks the terms of the deleted pod. */
    FOR_EACH (term, before->anti_affinity.required) {
        if (term_matches(affinity, term, NAMESPACE_LABELLED, waiting))
            return true;
    }
    return false;
}

enum hint affinity_corrected_on_pod_changed(void *self, const struct pod_shape *waiting,
                                            const struct cluster_event *event)
{
    const struct pod_shape *before = event->old_pod ? event->old_pod->shape : NULL;
    const struct pod_shape *after = event->new_pod ? event->new_pod->shape : NULL;

    /* New labels may free the pod from a placed pod's terms, or make it its own peer. */
    if (event->own)
        return HINT_QUEUE;
    if (after && !pod_is_assigned(event->new_pod))
        return HINT_SKIP;

    bool was_peer = before && affinity_is_peer(self, waiting, before);
    bool is_peer = after && affinity_is_peer(self, waiting, after);

    /* With the last peer gone, a pod that is its own peer may start afresh anywhere. */
    if (was_peer != is_peer && (is_peer || affinity_is_peer(self, waiting, waiting)))
        return HINT_QUEUE;
    return queue_if(ends_a_conflict(self, waiting, before, after));
}

enum hint affinity_corrected_on_node_changed(void *self, const struct pod_shape *waiting,
                                             const struct cluster_event *event)
{
    struct affinity *affinity = self;

    if (on_domain_changed(waiting, event) == HINT_QUEUE)
        return HINT_QUEUE;
    /* Upstream forgets that placed pods' terms may be all that holds the pod back. */
    if (!event->old_node && !waiting->affinity.required.count)
        return HINT_QUEUE;

    const struct candidates *matches =
        placed_terms_matching(&affinity->placed, TERM_FORBIDS, waiting);

    FOR_EACH (match, *matches) {
        if (leaves_a_domain(event, &((const struct placed_term *)*match)->term))
            return HINT_QUEUE;
    }
    /* The node may take the last peer with it. */
    FOR_EACH (term, waiting->affinity.required) {
        if (leaves_a_domain(event, term))
            return queue_if(affinity_is_peer(affinity, waiting, waiting));
    }
    return HINT_SKIP;
}
