/* Required terms: the pod's affinity, its anti-affinity, and that of placed pods, in this order. */
#include "core/plugins/inter_pod_affinity/affinity.h"

static void count_peers(struct affinity *affinity, const struct pod_shape *shape)
{
    domain_sum_clear(&affinity->peers);
    affinity->peer_total = 0;
    affinity->peer_trial_delta = 0;
    affinity->is_own_peer = affinity_is_peer(affinity, shape, shape);
    FOR_EACH (term, shape->affinity.required) {
        struct pod_counter *counter =
            affinity_count(affinity, shape->affinity.required, term->topology_key);

        domain_sum_append(&affinity->peers, counter->query.scope->topology, &counter->pods);
        affinity->peer_total += counter->pods.total;
    }
}

static void clear_conflicts(struct conflicts *conflicts)
{
    domain_sum_clear(&conflicts->pods);
    conflicts->trial_delta = 0;
}

enum status affinity_pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct affinity *affinity = self;
    const struct pod_shape *shape = pod->shape;
    bool has_terms = shape->affinity.required.count || shape->anti_affinity.required.count;

    if (!has_terms && !placed_terms_exist(&affinity->placed, TERM_FORBIDS))
        return STATUS_SKIP;

    const struct candidates *matches =
        placed_terms_matching(&affinity->placed, TERM_FORBIDS, shape);

    clear_conflicts(&affinity->by_placed_terms);
    FOR_EACH (match, *matches) {
        struct placed_term *placed = *match;

        domain_sum_add(&affinity->by_placed_terms.pods, placed->topology, &placed->pods, 1);
    }
    /* As upstream, this also lets the pod past the anti-affinity of nominated pods. */
    if (!has_terms && !affinity->by_placed_terms.pods.count)
        return STATUS_SKIP;
    pod_counts_trim(&affinity->counts);
    count_peers(affinity, shape);
    clear_conflicts(&affinity->by_own_terms);
    FOR_EACH (term, shape->anti_affinity.required)
        affinity_add_term(affinity, &affinity->by_own_terms.pods, term, 1);
    result->counts_pods_everywhere |= has_terms;
    return STATUS_SUCCESS;
}

/* How many anti-affinity terms of `owner` match `other` and have their key on the node. */
static int64_t conflicts_on(const struct cache *cache, node_slot slot,
                            const struct pod_shape *owner, enum namespace_view view,
                            const struct pod_shape *other)
{
    int64_t conflicts = 0;

    FOR_EACH (term, owner->anti_affinity.required) {
        conflicts +=
            pod_term_matches(cache, term, view, other->namespace, other->labels) &&
            labels_get(cache->nodes.items[slot].node->labels, term->topology_key) != SYMBOL_ABSENT;
    }
    return conflicts;
}

void affinity_try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                      int delta)
{
    struct affinity *affinity = self;
    const struct cache *cache = affinity->handle->cache;

    if (affinity_is_peer(affinity, pod->shape, other->shape))
        affinity->peer_trial_delta += delta;
    affinity->by_own_terms.trial_delta +=
        delta * conflicts_on(cache, slot, pod->shape, NAMESPACE_EITHER, other->shape);
    affinity->by_placed_terms.trial_delta +=
        delta * conflicts_on(cache, slot, other->shape, NAMESPACE_LABELLED, pod->shape);
}

/* A bound on the count of a node's domain, in one column. */
struct column_check {
    const uint32_t *domain_of;
    const int32_t *counts;
    int64_t bound;
    verdict failure;
};

static struct column_check check_of(const struct domain_column *column, int64_t bound,
                                    verdict failure)
{
    return (struct column_check){column->domain_of, column->view.counts, bound, failure};
}

static inline verdict judge_at_least(void *context, const struct pod *pod, node_slot slot)
{
    const struct column_check *check = context;
    uint32_t domain = check->domain_of[slot];

    (void)pod;
    return domain == NO_DOMAIN || check->counts[domain] < check->bound ? check->failure : 0;
}

static inline verdict judge_at_most(void *context, const struct pod *pod, node_slot slot)
{
    const struct column_check *check = context;

    (void)pod;
    return check->counts[check->domain_of[slot]] > check->bound ? check->failure : 0;
}

static void filter_by_peers(const struct affinity *affinity, const struct pod *pod,
                            struct filter_batch *batch)
{
    int64_t delta = affinity->peer_trial_delta;
    /* The first of a group that wants its own company may go wherever the keys are. */
    bool is_first =
        affinity->is_own_peer && affinity->peer_total + delta * (int64_t)affinity->peers.count == 0;

    FOR_EACH (column, affinity->peers) {
        struct column_check check =
            check_of(column, is_first ? 0 : 1 - delta,
                     REASON(AFFINITY_REASON_AFFINITY) | VERDICT_UNRESOLVABLE);

        filter_each(batch, judge_at_least, &check, pod);
    }
}

struct trial_check {
    const struct conflicts *conflicts;
    verdict failure;
};

/* A trial may have changed any column, so only their sum tells. */
static inline verdict judge_on_trial(void *context, const struct pod *pod, node_slot slot)
{
    const struct trial_check *check = context;
    int64_t total = check->conflicts->trial_delta;

    (void)pod;
    FOR_EACH (column, check->conflicts->pods)
        total += domain_column_at(column, slot);
    return total > 0 ? check->failure : 0;
}

static void filter_by_conflicts(const struct conflicts *conflicts, verdict failure,
                                const struct pod *pod, struct filter_batch *batch)
{
    if (conflicts->trial_delta) {
        filter_each(batch, judge_on_trial, &(struct trial_check){conflicts, failure}, pod);
        return;
    }
    FOR_EACH (column, conflicts->pods) {
        struct column_check check = check_of(column, 0, failure);

        filter_each(batch, judge_at_most, &check, pod);
    }
}

void affinity_filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    const struct affinity *affinity = self;

    filter_by_peers(affinity, pod, batch);
    filter_by_conflicts(&affinity->by_own_terms, REASON(AFFINITY_REASON_ANTI_AFFINITY), pod, batch);
    filter_by_conflicts(&affinity->by_placed_terms, REASON(AFFINITY_REASON_EXISTING), pod, batch);
}
