/* A node fails if the pod would put its domain more than maxSkew above the emptiest. */
#include "core/plugins/pod_topology_spread/spread.h"

/* `held` is what the domain of the node on trial holds without the trial. */
static void set_most_pods(struct skew_check *check, const struct spread_constraint *constraint,
                          int32_t held)
{
    size_t domains = check->counter->query.scope->nodes.occupied;
    int64_t least = 0;

    if (domains && domains >= (size_t)constraint->min_domains)
        least = check->trial_delta
                    ? pod_counter_least_if(check->counter, held, held + check->trial_delta)
                    : pod_counter_least(check->counter);
    check->most_pods = least + constraint->max_skew - check->self - check->trial_delta;
}

enum status spread_pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct spread *spread = self;

    spread_constraints_of(spread, pod->shape, true, &spread->hard);
    if (!spread->hard.count)
        return STATUS_SKIP;

    struct symbols keys = spread_topology_keys(spread, &spread->hard);

    pod_counts_trim(&spread->counts);
    vector_extend(&spread->checks, spread->hard.count);
    for (size_t i = 0; i < spread->hard.count; i++) {
        const struct spread_constraint *constraint = &spread->hard.items[i];
        struct skew_check *check = &spread->checks.items[i];
        struct pod_counter *counter = spread_count_by_domain(spread, pod->shape, constraint, keys);
        const struct topology *topology = counter->query.scope->topology;

        check->counter = counter;
        check->domain_of = topology->domain_of.items;
        check->self = selector_matches(constraint->selector, pod->shape->labels);
        check->trial_delta = 0;
        tally_view_show(&check->pods, &counter->pods, topology->domains.count);
        set_most_pods(check, constraint, 0);
    }
    result->counts_pods_everywhere = true;
    return STATUS_SUCCESS;
}

/* As upstream, a trial counts even a terminating pod, and any pod for the empty selector. */
void spread_try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    struct spread *spread = self;

    if (other->shape->namespace != pod->shape->namespace)
        return;
    for (size_t i = 0; i < spread->hard.count; i++) {
        const struct spread_constraint *constraint = &spread->hard.items[i];
        struct skew_check *check = &spread->checks.items[i];

        if (!node_scope_includes(check->counter->query.scope, slot) ||
            !selector_matches(constraint->selector, other->shape->labels))
            continue;
        check->trial_delta += delta;
        set_most_pods(check, constraint, check->pods.counts[check->domain_of[slot]]);
    }
}

bool spread_counts_lower_pods(void *self, const struct pod *pod)
{
    const struct spread *spread = self;

    for (size_t i = 0; i < spread->hard.count; i++) {
        if (!spread->hard.items[i].selector.count ||
            spread->checks.items[i].counter->lowest_priority < pod->shape->priority)
            return true;
    }
    return false;
}

static inline verdict judge(void *context, const struct pod *pod, node_slot slot)
{
    const struct skew_check *check = context;
    uint32_t domain = check->domain_of[slot];

    (void)pod;
    if (domain == NO_DOMAIN)
        return REASON(SPREAD_REASON_MISSING_LABEL) | VERDICT_UNRESOLVABLE;
    return check->pods.counts[domain] > check->most_pods ? REASON(SPREAD_REASON_SKEW) : 0;
}

void spread_filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    const struct spread *spread = self;

    for (size_t i = 0; i < spread->hard.count; i++) {
        /* A copy, which the compiler can keep in registers. */
        struct skew_check check = spread->checks.items[i];

        filter_each(batch, judge, &check, pod);
    }
}
