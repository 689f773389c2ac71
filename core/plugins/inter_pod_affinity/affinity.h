/* InterPodAffinity: places a pod near some pods and away from others, by its terms and theirs. */
#ifndef SCHEDSIM_CORE_PLUGINS_INTER_POD_AFFINITY_AFFINITY_H
#define SCHEDSIM_CORE_PLUGINS_INTER_POD_AFFINITY_AFFINITY_H

#include "core/cache/indexes/placed_terms.h"
#include "core/cache/indexes/pod_counts.h"
#include "core/cache/namespaces.h"
#include "core/framework/plugin.h"
#include "core/plugins/inter_pod_affinity/domain_sum.h"

enum { AFFINITY_REASON_AFFINITY, AFFINITY_REASON_ANTI_AFFINITY, AFFINITY_REASON_EXISTING };

/* The pods that keep the incoming one out of their domains. */
struct conflicts {
    struct domain_sum pods;
    int64_t trial_delta; /* what trials have added for their node */
};

struct affinity {
    const struct handle *handle;
    struct pod_counts counts;
    struct placed_terms placed;

    /* What pre_filter leaves. A peer is a pod that matches all the required affinity terms. */
    struct domain_sum peers; /* a column for each term */
    int64_t peer_total;      /* over all columns */
    int64_t peer_trial_delta;
    bool is_own_peer;
    struct conflicts by_own_terms;
    struct conflicts by_placed_terms;

    /* Scratch for one call of the score. */
    struct domain_sum preferences;
    VECTOR(int64_t) raw_scores;
};

/* Counts the pods that match all of `terms`, by the domains of `key`. */
static inline struct pod_counter *affinity_count(struct affinity *affinity, struct pod_terms terms,
                                                 symbol key)
{
    struct scope_rule rule = {.topology_key = key, .needs_topology_key = true};
    struct pod_query query = {.terms = terms, .scope = pod_counts_scope(&affinity->counts, &rule)};

    return pod_counts_get(&affinity->counts, &query);
}

/* Adds the pods that match one term of the incoming pod. */
static inline void affinity_add_term(struct affinity *affinity, struct domain_sum *sum,
                                     const struct pod_term *term, int32_t weight)
{
    struct pod_counter *counter =
        affinity_count(affinity, (struct pod_terms){term, 1}, term->topology_key);

    domain_sum_add(sum, counter->query.scope->topology, &counter->pods, weight);
}

/* Whether `other` is a peer of `shape`, as the filter sees it. */
static inline bool affinity_is_peer(const struct affinity *affinity, const struct pod_shape *shape,
                                    const struct pod_shape *other)
{
    return pod_terms_all_match(affinity->handle->cache, shape->affinity.required, NAMESPACE_EITHER,
                               other->namespace, other->labels);
}

/* filter.c */
enum status affinity_pre_filter(void *self, const struct pod *pod,
                                struct pre_filter_result *result);
void affinity_try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                      int delta);
void affinity_filter(void *self, const struct pod *pod, struct filter_batch *batch);

/* explain.c */
void affinity_explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                      struct node_refusal *refusal);

/* score.c */
enum scoring affinity_score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                            int32_t *scores);

/* hints.c */
hint_fn affinity_on_pod_changed;
hint_fn affinity_on_node_changed;
hint_fn affinity_corrected_on_pod_changed;
hint_fn affinity_corrected_on_node_changed;

#endif
