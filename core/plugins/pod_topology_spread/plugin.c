/* PodTopologySpread's instance, events and hints. */
#include "core/plugins/plugins.h"
#include "core/plugins/pod_topology_spread/spread.h"

enum { NODE_ACTIONS = ACTION_ADD | ACTION_DELETE | ACTION_NODE_LABEL | ACTION_NODE_TAINT };

static void *create(const struct handle *handle)
{
    struct spread *spread = NEW(struct spread);

    spread->handle = handle;
    spread->counts.cache = handle->cache;
    spread_name_owner_kinds(spread);
    return spread;
}

static void destroy(void *self)
{
    struct spread *spread = self;

    pod_counts_free(&spread->counts);
    service_index_free(&spread->services);
    vector_free(&spread->hard);
    FOR_EACH (check, spread->checks)
        tally_view_free(&check->pods);
    vector_free(&spread->checks);
    vector_free(&spread->constraints);
    vector_free(&spread->keys);
    tally_view_free(&spread->view);
    vector_free(&spread->raw_scores);
    vector_free(&spread->domain_seen);
    free(spread);
}

static bool is_bystander(const struct spread *spread, const struct pod *pod,
                         const struct pod_shape *waiting)
{
    bool counts_nominees = spread->handle->config->features.queue.nominees_count_as_placed;

    return pod && (!(counts_nominees ? pod_holds_a_node(pod) : pod_is_assigned(pod)) ||
                   pod->shape->namespace != waiting->namespace);
}

static bool selects(const struct spread_constraint *constraint, const struct pod *pod)
{
    return pod && selector_matches(constraint->selector, pod->shape->labels);
}

static enum hint on_pod_changed(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    struct spread *spread = self;
    const struct pod *before = event->old_pod;
    const struct pod *after = event->new_pod;

    if (!event->own &&
        (is_bystander(spread, before, waiting) || is_bystander(spread, after, waiting)))
        return HINT_SKIP;

    bool own_tolerations_changed =
        event->own && before && after &&
        !SLICES_EQUAL(before->shape->tolerations, after->shape->tolerations);

    spread_constraints_of(spread, waiting, true, &spread->constraints);
    FOR_EACH (constraint, spread->constraints) {
        if ((own_tolerations_changed && constraint->honors_taints) ||
            selects(constraint, before) != selects(constraint, after))
            return HINT_QUEUE;
    }
    return HINT_SKIP;
}

static bool has_all_keys(const struct node *node, const struct constraint_list *constraints)
{
    if (!node)
        return false;
    FOR_EACH (constraint, *constraints) {
        if (labels_get(node->labels, constraint->topology_key) == SYMBOL_ABSENT)
            return false;
    }
    return true;
}

static enum hint on_node_changed(void *self, const struct pod_shape *waiting,
                                 const struct cluster_event *event)
{
    struct spread *spread = self;
    const struct node *before = event->old_node;
    const struct node *after = event->new_node;

    spread_constraints_of(spread, waiting, true, &spread->constraints);

    bool had_keys = has_all_keys(before, &spread->constraints);

    if (had_keys != has_all_keys(after, &spread->constraints))
        return HINT_QUEUE;
    if (!had_keys)
        return HINT_SKIP;
    assert(before && after); /* an absent node has no keys */
    FOR_EACH (constraint, spread->constraints) {
        symbol key = constraint->topology_key;

        if (labels_get(before->labels, key) != labels_get(after->labels, key))
            return HINT_QUEUE;
    }
    return SLICES_EQUAL(before->taints, after->taints) ? HINT_SKIP : HINT_QUEUE;
}

/*
 * A pod stops counting when it starts to terminate, a nominee when it gives up its node, and a
 * waiter's labels choose its defaults.
 */
static enum hint on_pod_changed_corrected(void *self, const struct pod_shape *waiting,
                                          const struct cluster_event *event)
{
    struct cluster_event as_deletion = {KIND_POD, ACTION_DELETE, .old_pod = event->old_pod};

    if (event->own && event->action == ACTION_POD_LABEL)
        return HINT_QUEUE;
    if (event->action == ACTION_DELETE && !pod_is_assigned(event->old_pod))
        return hint_if(pod_holds_a_node(event->old_pod) &&
                       event->old_pod->shape->namespace == waiting->namespace);
    if (event->old_pod && event->new_pod && !pod_is_terminating(event->old_pod) &&
        pod_is_terminating(event->new_pod))
        return on_pod_changed(self, waiting, &as_deletion);
    return on_pod_changed(self, waiting, event);
}

/* Any label can take a node's domain into the count, or out of it. */
static enum hint on_node_changed_corrected(void *self, const struct pod_shape *waiting,
                                           const struct cluster_event *event)
{
    const struct catalog *catalog = ((const struct spread *)self)->handle->catalog;

    if (event->old_node && event->new_node &&
        node_is_selected_by(catalog, event->old_node, waiting) !=
            node_is_selected_by(catalog, event->new_node, waiting))
        return HINT_QUEUE;
    return on_node_changed(self, waiting, event);
}

static enum hint on_service_changed(void *self, const struct pod_shape *waiting,
                                    const struct cluster_event *event)
{
    const struct object *service = latest_version(event->old_object, event->new_object);

    (void)self;
    return hint_if(!waiting->spread.count && service->namespace == waiting->namespace);
}

static const char *const reasons[] = {
    [SPREAD_REASON_SKEW] = "node(s) didn't match pod topology spread constraints",
    [SPREAD_REASON_MISSING_LABEL] =
        "node(s) didn't match pod topology spread constraints (missing required label)",
};

static bool reaches_other_nodes(void *self, const struct pod_shape *waiting,
                                const struct pod_shape *placed)
{
    struct spread *spread = self;

    spread_constraints_of(spread, waiting, true, &spread->constraints);
    FOR_EACH (constraint, spread->constraints) {
        if (selector_matches(constraint->selector, placed->labels))
            return true;
    }
    return false;
}

const struct plugin pod_topology_spread_plugin = {
    .name = "PodTopologySpread",
    .create = create,
    .destroy = destroy,
    .pre_filter = spread_pre_filter,
    .try_pod = spread_try_pod,
    .filter = spread_filter,
    .counts_lower_pods = spread_counts_lower_pods,
    .explain = spread_explain,
    .reaches_other_nodes = reaches_other_nodes,
    .reasons = reasons,
    .score = spread_score,
    .default_weight = 2,
    .events = {{KIND_POD, ACTION_ADD | ACTION_POD_LABEL | ACTION_DELETE}, {KIND_NODE, ACTION_ALL}},
    .hints = {{KIND_POD, ACTION_ADD | ACTION_POD_LABEL | ACTION_POD_TOLERATION | ACTION_DELETE,
               on_pod_changed},
              {KIND_NODE, NODE_ACTIONS, on_node_changed}},
    .corrected_hints = {{KIND_POD, ACTION_ALL, on_pod_changed_corrected},
                        {KIND_NODE, NODE_ACTIONS, on_node_changed_corrected},
                        {KIND_SERVICE, ACTION_ALL, on_service_changed}},
};
