/* InterPodAffinity's instance and registrations. */
#include "core/plugins/inter_pod_affinity/affinity.h"
#include "core/plugins/plugins.h"

enum {
    POD_ACTIONS = ACTION_ADD | ACTION_POD_LABEL | ACTION_DELETE,
    NODE_ACTIONS = ACTION_ADD | ACTION_NODE_LABEL,
};

static void *create(const struct handle *handle)
{
    struct affinity *affinity = NEW(struct affinity);

    affinity->handle = handle;
    affinity->counts.cache = handle->cache;
    placed_terms_init(&affinity->placed, handle->cache);
    return affinity;
}

static void destroy(void *self)
{
    struct affinity *affinity = self;

    pod_counts_free(&affinity->counts);
    placed_terms_free(&affinity->placed);
    domain_sum_free(&affinity->peers);
    domain_sum_free(&affinity->by_own_terms.pods);
    domain_sum_free(&affinity->by_placed_terms.pods);
    domain_sum_free(&affinity->preferences);
    vector_free(&affinity->raw_scores);
    free(affinity);
}

static const char *const reasons[] = {
    [AFFINITY_REASON_AFFINITY] = "node(s) didn't match pod affinity rules",
    [AFFINITY_REASON_ANTI_AFFINITY] = "node(s) didn't match pod anti-affinity rules",
    [AFFINITY_REASON_EXISTING] = "node(s) didn't satisfy existing pods anti-affinity rules",
};

static bool any_selector_matches(struct pod_terms terms, const struct pod_shape *shape)
{
    FOR_EACH (term, terms) {
        if (selector_matches(term->selector, shape->labels))
            return true;
    }
    return false;
}

static bool reaches_other_nodes(void *self, const struct pod_shape *waiting,
                                const struct pod_shape *placed)
{
    (void)self;
    return any_selector_matches(waiting->affinity.required, placed) ||
           any_selector_matches(waiting->anti_affinity.required, placed) ||
           any_selector_matches(placed->anti_affinity.required, waiting);
}

const struct plugin inter_pod_affinity_plugin = {
    .name = "InterPodAffinity",
    .create = create,
    .destroy = destroy,
    .pre_filter = affinity_pre_filter,
    .try_pod = affinity_try_pod,
    .filter = affinity_filter,
    .explain = affinity_explain,
    .reaches_other_nodes = reaches_other_nodes,
    .reasons = reasons,
    .score = affinity_score,
    .default_weight = 2,
    .events = {{KIND_POD, POD_ACTIONS}, {KIND_NODE, NODE_ACTIONS | ACTION_NODE_TAINT}},
    .hints = {{KIND_POD, POD_ACTIONS, affinity_on_pod_changed},
              {KIND_NODE, NODE_ACTIONS, affinity_on_node_changed}},
    .corrected_hints = {{KIND_POD, POD_ACTIONS, affinity_corrected_on_pod_changed},
                        {KIND_NODE, NODE_ACTIONS | ACTION_DELETE,
                         affinity_corrected_on_node_changed},
                        {KIND_NAMESPACE, ACTION_ALL}},
};
