/* Each match between the pod and a placed one adds its term's weight to the placed pod's domain. */
#include <string.h>

#include "core/plugins/inter_pod_affinity/affinity.h"

static void add_placed_terms(struct affinity *affinity, enum term_role role,
                             const struct pod_shape *shape)
{
    int32_t hard_weight = affinity->handle->args->affinity.hard_weight;

    if (!placed_terms_exist(&affinity->placed, role) || (role == TERM_REQUIRES && hard_weight <= 0))
        return;

    const struct candidates *matches = placed_terms_matching(&affinity->placed, role, shape);

    FOR_EACH (match, *matches) {
        struct placed_term *placed = *match;
        int32_t weight = role == TERM_REQUIRES ? hard_weight : placed->term.weight;

        domain_sum_add(&affinity->preferences, placed->topology, &placed->pods,
                       role == TERM_REPELS ? -weight : weight);
    }
}

static void sum_preferences(struct affinity *affinity, const struct pod_shape *shape)
{
    bool has_terms = shape->affinity.preferred.count || shape->anti_affinity.preferred.count;

    domain_sum_clear(&affinity->preferences);
    if (!has_terms && affinity->handle->args->affinity.ignores_preferred_terms_of_existing_pods)
        return;
    if (has_terms)
        pod_counts_trim(&affinity->counts);
    FOR_EACH (term, shape->affinity.preferred)
        affinity_add_term(affinity, &affinity->preferences, term, term->weight);
    FOR_EACH (term, shape->anti_affinity.preferred)
        affinity_add_term(affinity, &affinity->preferences, term, -term->weight);
    add_placed_terms(affinity, TERM_REQUIRES, shape);
    add_placed_terms(affinity, TERM_ATTRACTS, shape);
    add_placed_terms(affinity, TERM_REPELS, shape);
}

static enum scoring normalize(const int64_t *raw, size_t count, int32_t *scores)
{
    int64_t lowest = INT64_MAX;
    int64_t highest = INT64_MIN;

    for (size_t i = 0; i < count; i++) {
        lowest = MIN(lowest, raw[i]);
        highest = MAX(highest, raw[i]);
    }
    if (lowest == highest) {
        scores[0] = 0;
        return SCORES_EQUAL;
    }
    for (size_t i = 0; i < count; i++)
        scores[i] =
            (int32_t)(MAX_NODE_SCORE * ((double)(raw[i] - lowest) / (double)(highest - lowest)));
    return SCORES_WRITTEN;
}

enum scoring affinity_score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                            int32_t *scores)
{
    struct affinity *affinity = self;

    sum_preferences(affinity, pod->shape);
    if (!affinity->preferences.count)
        return SCORES_SKIPPED;
    vector_reserve(&affinity->raw_scores, count);

    int64_t *raw = memset(affinity->raw_scores.items, 0, count * sizeof(int64_t));

    FOR_EACH (column, affinity->preferences) {
        for (size_t i = 0; i < count; i++)
            raw[i] += (int64_t)column->weight * domain_column_at(column, slots[i]);
    }
    return normalize(raw, count, scores);
}
