#include "core/eviction/rules.h"

#define STALE_BUDGET_RETRY_NS (10 * SECOND_NS)
/* The server makes 20 tries, 500 ms apart, when a deletion meets a conflict. */
#define CONFLICT_RETRIES_NS (19 * (500 * MILLISECOND_NS))

static bool ignores_budgets(const struct pod *pod)
{
    return pod->phase != POD_RUNNING || pod_is_terminating(pod);
}

static bool goes_free_as_unhealthy(const struct pod *pod, const struct budget *budget)
{
    if (pod->ready)
        return false;
    return budget->always_evicts_unhealthy ||
           (budget->current_healthy >= budget->desired_healthy && budget->desired_healthy > 0);
}

static struct eviction_verdict refusal(enum http_status status, int64_t retry_after_ns)
{
    return (struct eviction_verdict){
        .status = status, .refused_by_budget = true, .retry_after_ns = retry_after_ns};
}

struct eviction_verdict eviction_judge(const struct pod *pod, uint64_t uid,
                                       const struct budget *budget, size_t budget_count)
{
    bool other_pod = uid && uid != pod->meta.uid;
    struct eviction_verdict deletion = {.status = other_pod ? HTTP_CONFLICT : HTTP_CREATED};

    if (ignores_budgets(pod)) {
        deletion.held_ns = other_pod ? CONFLICT_RETRIES_NS : 0;
        return deletion;
    }
    if (budget_count == 0)
        return deletion;
    if (budget_count > 1)
        return refusal(HTTP_SERVER_ERROR, 0);
    if (goes_free_as_unhealthy(pod, budget))
        return other_pod ? refusal(HTTP_TOO_MANY_REQUESTS, STALE_BUDGET_RETRY_NS) : deletion;
    if (budget->observed_generation < budget->meta.generation)
        return refusal(HTTP_TOO_MANY_REQUESTS, STALE_BUDGET_RETRY_NS);
    if (budget->disruptions_allowed < 0 || budget->disrupted_pods.count > MOST_DISRUPTED_PODS)
        return refusal(HTTP_FORBIDDEN, 0);
    if (budget->disruptions_allowed == 0)
        return refusal(HTTP_TOO_MANY_REQUESTS, 0);
    deletion.charges_budget = true;
    return deletion;
}

bool budget_needs_scale(const struct budget *budget)
{
    return budget->max_unavailable.set || budget->min_available.percent;
}

void budget_set_status(struct budget *budget, struct budget_census census)
{
    int32_t expected = 0;
    int32_t desired = 0;

    if (budget_needs_scale(budget) && census.scale_unknown) {
        /* The controller fails safe, and leaves the rest of the status as it was. */
        budget->disruptions_allowed = 0;
        return;
    }
    if (budget->max_unavailable.set) {
        expected = census.scale;
        desired = MAX(0, expected - count_rounded_up(budget->max_unavailable, expected));
    } else if (budget->min_available.set) {
        expected = budget->min_available.percent ? census.scale : census.selected;
        desired = count_rounded_up(budget->min_available, expected);
    }
    budget->observed_generation = budget->meta.generation;
    budget->expected_pods = expected;
    budget->desired_healthy = desired;
    budget->current_healthy = census.healthy;
    budget->disruptions_allowed = expected > 0 ? MAX(0, census.healthy - desired) : 0;
}

static bool counts_equal(struct count_or_percent a, struct count_or_percent b)
{
    return a.set == b.set && a.percent == b.percent && a.value == b.value;
}

bool budget_specs_equal(const struct budget *a, const struct budget *b)
{
    return SLICES_EQUAL(a->selector, b->selector) &&
           counts_equal(a->min_available, b->min_available) &&
           counts_equal(a->max_unavailable, b->max_unavailable) &&
           a->always_evicts_unhealthy == b->always_evicts_unhealthy;
}

bool budget_statuses_equal(const struct budget *a, const struct budget *b)
{
    return a->observed_generation == b->observed_generation &&
           a->disruptions_allowed == b->disruptions_allowed &&
           a->current_healthy == b->current_healthy && a->desired_healthy == b->desired_healthy &&
           a->expected_pods == b->expected_pods &&
           SLICES_EQUAL(a->disrupted_pods, b->disrupted_pods);
}
