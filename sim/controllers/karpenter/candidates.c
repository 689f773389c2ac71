#include "sim/controllers/karpenter/candidates.h"

#include "sim/controllers/scale_down.h"

/* A pod's cost to disrupt is 1, moved by these shares of its deletion cost and its priority. */
#define PER_DELETION_COST 0x1p-27
#define PER_PRIORITY 0x1p-25
#define DEAREST_POD 10.0

static double cost_to_disrupt(const struct pod *pod)
{
    double cost = 1 + (double)pod_deletion_cost(pod) * PER_DELETION_COST +
                  pod->shape->priority * PER_PRIORITY;

    return MIN(MAX(cost, 0), DEAREST_POD);
}

static int64_t protected_until_ns(const struct pod *pod)
{
    return pod_is_active(pod) ? karpenter_may_evict_from_ns(pod, true) : 0;
}

/* Those that a drain would put its eviction to. The caller frees the list. */
static struct budget_list budgets_over(struct fleet *fleet, const struct pod *pod)
{
    struct api_server *api = fleet->world->api;

    if (!api_store(api)->of_kind[KIND_BUDGET].count || !pod_is_active(pod) ||
        karpenter_ignores_from_ns(&fleet->names, pod) == 0)
        return (struct budget_list){0};

    struct budget_list budgets = api_budgets_of(api, pod);

    if (budgets.count == 1 && budgets.items[0]->always_evicts_unhealthy && !pod->ready)
        budgets.count = 0;
    return budgets;
}

static void note_budgets(struct fleet_node *node, const struct pod *pod)
{
    struct budget_list budgets = budgets_over(node->fleet, pod);

    node->has_several_budgets |= budgets.count > 1;
    if (budgets.count) {
        const struct object *budget = &budgets.items[0]->meta;

        vector_push(&node->budgets, store_find(api_store(node->fleet->world->api), KIND_BUDGET,
                                               budget->namespace, budget->name));
    }
    vector_free(&budgets);
}

static void study(struct fleet_node *node)
{
    struct fleet *fleet = node->fleet;

    if (node->studied_at == fleet->budget_set && fleet->world->model.shortcuts)
        return;
    node->studied_at = fleet->budget_set;
    node->movable.count = node->budgets.count = 0;
    node->disruption_cost = 1;
    node->protected_until_ns = 0;
    node->has_several_budgets = false;
    LIST_FOR_EACH (link, api_pods_on_node(fleet->world->api, node->name)) {
        const struct pod *pod = pod_on_node_at(link);

        if (pod->shape->do_not_disrupt_ns)
            node->protected_until_ns = MAX(node->protected_until_ns, protected_until_ns(pod));
        note_budgets(node, pod);
        if (fleet_would_move(fleet, pod)) {
            vector_push(&node->movable, pod);
            node->disruption_cost += cost_to_disrupt(pod);
        }
    }
    node->saving = MAX(node->price, 0) / node->disruption_cost;
}

static bool is_held_by_budgets(const struct fleet_node *node)
{
    FOR_EACH (stored, node->budgets) {
        if (as_budget((*stored)->object)->disruptions_allowed == 0)
            return true;
    }
    return node->has_several_budgets;
}

const struct pod *protected_pod_of(const struct fleet_node *node)
{
    LIST_FOR_EACH (link, api_pods_on_node(node->fleet->world->api, node->name)) {
        if (protected_until_ns(pod_on_node_at(link)) > fleet_now_ns(node->fleet))
            return pod_on_node_at(link);
    }
    return NULL;
}

const struct pod *held_pod_of(const struct fleet_node *node)
{
    LIST_FOR_EACH (link, api_pods_on_node(node->fleet->world->api, node->name)) {
        struct budget_list budgets = budgets_over(node->fleet, pod_on_node_at(link));
        bool is_held =
            budgets.count > 1 || (budgets.count && budgets.items[0]->disruptions_allowed == 0);

        vector_free(&budgets);
        if (is_held)
            return pod_on_node_at(link);
    }
    return NULL;
}

static bool never_allows(const struct budget *budget)
{
    return (budget->max_unavailable.set && budget->max_unavailable.value == 0) ||
           (budget->min_available.percent && budget->min_available.value == PERCENT);
}

bool pod_may_leave(struct fleet *fleet, const struct pod *pod)
{
    if (!fleet_would_move(fleet, pod) || protected_until_ns(pod) > fleet_now_ns(fleet))
        return false;

    struct budget_list budgets = budgets_over(fleet, pod);
    bool is_stuck = budgets.count > 1 || (budgets.count && never_allows(budgets.items[0]));

    vector_free(&budgets);
    return !is_stuck;
}

int64_t settled_ns(const struct fleet_node *node)
{
    int64_t wait_ns = node->pool ? node->pool->spec->consolidate_after_ns : NEVER;

    return wait_ns == NEVER || wait_ns == 0 ? 0 : node->pod_event_ns + wait_ns;
}

int32_t pool_allowance(struct fleet *fleet, const struct fleet_pool *pool,
                       enum budget_reason reason)
{
    fleet_count(fleet);

    int32_t budget = karpenter_pool_budget(pool->spec, reason, pool->nodes,
                                           world_epoch_ns(fleet->world) + fleet_now_ns(fleet));

    return MAX(budget - pool->disrupted, 0);
}

static bool is_nominated(const struct fleet_node *node)
{
    return node->nominees || node->nominated_until_ns > fleet_now_ns(node->fleet);
}

bool node_may_drift(const struct fleet_node *node)
{
    if (node->drifted_ns == NEVER || node->standing <= STANDING_DRAINING || node->is_protected ||
        is_nominated(node))
        return false;
    return node->termination_grace_ns != NEVER ||
           (node->standing != STANDING_DO_NOT_DISRUPT && node->standing != STANDING_POD_BUDGET);
}

static enum standing standing_of(const struct fleet_node *node)
{
    const struct karpenter_pool *spec = node->pool->spec;
    int64_t now_ns = fleet_now_ns(node->fleet);
    bool is_empty = node_is_empty(node);

    if (node->is_protected || node->protected_until_ns > now_ns)
        return STANDING_DO_NOT_DISRUPT;
    if (is_held_by_budgets(node))
        return STANDING_POD_BUDGET;
    if (spec->consolidate_after_ns == NEVER || (spec->policy == WHEN_EMPTY && !is_empty))
        return STANDING_POLICY;
    if (is_nominated(node) || settled_ns(node) > now_ns)
        return STANDING_UNSETTLED;
    if (node->price == NO_PRICE && !is_empty)
        return STANDING_NO_PRICE;
    return node->pool->allowed[is_empty ? BUDGET_EMPTY : BUDGET_UNDERUTILIZED]
               ? STANDING_NEEDED
               : STANDING_NODE_BUDGET;
}

static int64_t sooner_if_to_come(int64_t next_ns, int64_t at_ns, int64_t now_ns)
{
    return at_ns > now_ns ? MIN(next_ns, at_ns) : next_ns;
}

static int64_t survey_node(struct fleet_node *node, int64_t next_ns)
{
    int64_t now_ns = fleet_now_ns(node->fleet);
    enum standing standing = STANDING_FIXED;

    if (node->stage == NODE_BOOTING) {
        standing = STANDING_BOOTING;
    } else if (node->stage == NODE_LEAVING || node->is_disrupted) {
        standing = STANDING_DRAINING;
    } else if (node->pool && !node->pool->spec->is_idle) {
        study(node);
        standing = standing_of(node);
        node->pool->price += MAX(node->price, 0);
        node->pool->disruption_cost += node->disruption_cost;
        next_ns = sooner_if_to_come(next_ns, node->protected_until_ns, now_ns);
        next_ns = sooner_if_to_come(next_ns, node->nominated_until_ns, now_ns);
        next_ns = sooner_if_to_come(next_ns, settled_ns(node), now_ns);
    }
    fleet_set_standing(node, standing);
    return next_ns;
}

int64_t candidates_survey(struct fleet *fleet)
{
    int64_t next_ns = NEVER;

    FOR_EACH (pool, fleet->pools) {
        (*pool)->price = (*pool)->disruption_cost = 0;
        for (enum budget_reason reason = 0; reason < BUDGET_REASON_COUNT; reason++)
            (*pool)->allowed[reason] = pool_allowance(fleet, *pool, reason);
    }
    FOR_EACH (node, fleet->nodes)
        next_ns = survey_node(*node, next_ns);
    return next_ns;
}
