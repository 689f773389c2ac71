/* What a NodePool's requirements and budgets allow. */
#include "core/base/clock.h"
#include "sim/manifests/addons/karpenter_pool.h"

const struct label_alias label_aliases[] = {
    {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
    {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"},
    {"topology.ebs.csi.aws.com/zone", "topology.kubernetes.io/zone"},
    {"beta.kubernetes.io/arch", ARCH_LABEL},
    {"beta.kubernetes.io/os", OS_LABEL},
    {"beta.kubernetes.io/instance-type", INSTANCE_TYPE_LABEL},
    {NULL},
};

static bool meets(const struct pool_requirement *requirement, const struct catalog *catalog,
                  symbol value)
{
    long long number;

    if (requirement->test < SELECT_GREATER_THAN)
        return set_requirement_holds(
            &(struct requirement){requirement->key, requirement->test, requirement->values}, value);
    if (value == SYMBOL_ABSENT || !label_value_as_integer(symbol_text(catalog, value), &number))
        return false;
    return requirement->test == SELECT_GREATER_THAN ? number > requirement->bound
                                                    : number < requirement->bound;
}

bool karpenter_pool_allows(const struct karpenter_pool *pool, const struct catalog *catalog,
                           symbol key, symbol value)
{
    FOR_EACH (requirement, pool->requirements) {
        if (requirement->key == key && !meets(requirement, catalog, value))
            return false;
    }
    return true;
}

/* When the earliest window that is open at this time began; NEVER if none is. */
static int64_t opened_ns(const struct node_budget *budget, int64_t at_ns)
{
    int64_t hit_ns = cron_next_ns(&budget->schedule, MAX(at_ns - budget->duration_ns, 0));

    return hit_ns <= at_ns ? hit_ns : NEVER;
}

int32_t karpenter_pool_budget(const struct karpenter_pool *pool, enum budget_reason reason,
                              int32_t nodes, int64_t at_ns)
{
    int32_t allowed = INT32_MAX;

    FOR_EACH (budget, pool->budgets) {
        if (budget->reasons & 1U << reason &&
            (budget->duration_ns == NEVER || opened_ns(budget, at_ns) != NEVER))
            allowed = MIN(allowed, count_rounded_up(budget->nodes, nodes));
    }
    return allowed;
}

int64_t karpenter_pool_budget_end_ns(const struct karpenter_pool *pool, int64_t at_ns)
{
    int64_t end_ns = NEVER;

    FOR_EACH (budget, pool->budgets) {
        int64_t start_ns = budget->duration_ns == NEVER ? NEVER : opened_ns(budget, at_ns);

        if (start_ns != NEVER)
            end_ns = MIN(end_ns, start_ns + budget->duration_ns);
    }
    return end_ns;
}
