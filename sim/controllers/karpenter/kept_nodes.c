/* Why each node of a pool is still there when the run ends: the table `kept_nodes`. */
#include "core/api/describe.h"
#include "sim/controllers/karpenter/candidates.h"
#include "sim/controllers/karpenter/consolidation.h"
#include "sim/drain/reasons.h"

struct keeping {
    struct fleet *fleet;
    struct destinations destinations;
    struct trial trial;
    enum standing cause;
    struct text holder;
    struct text reason;
};

static void blame(struct keeping *keeping, const void *object, const char *reason)
{
    text_printf(&keeping->holder, "%s ", kind_name(((const struct object *)object)->kind));
    describe_object(&keeping->holder, keeping->fleet->world->catalog, object);
    text_append(&keeping->reason, reason);
}

static void blame_budget(struct keeping *keeping, const struct pod *pod)
{
    const struct world *world = keeping->fleet->world;
    struct budget_list budgets = api_budgets_of(world->api, pod);

    if (budgets.count > 1) {
        blame(keeping, pod, "cannot be evicted, since it has several budgets: ");
        describe_budgets_of(&keeping->reason, world, pod);
    } else {
        blame(keeping, budgets.items[0], "allows no eviction of ");
        describe_object(&keeping->reason, world->catalog, pod);
    }
    vector_free(&budgets);
}

/* Returns whether there is an objection to consolidating the node. */
static bool tell_objection(struct keeping *keeping, struct fleet_node *node)
{
    static const char *const setbacks[] = {
        [SETBACK_NO_PLACE] = "fits on no other node, nor on a new one",
        [SETBACK_BOOTING_NODE] = "would go to a node that is still booting",
        [SETBACK_SECOND_CLAIM] = "would need a second new node",
        [SETBACK_PRICE] = "fits on no other node, and a new one would be no cheaper",
    };
    const struct trial *trial = &keeping->trial;

    if (node_is_empty(node) || try_consolidation(keeping->fleet, &keeping->destinations,
                                                 &(struct fleet_nodes){&node, 1}, &keeping->trial))
        return false;
    keeping->cause = STANDING_NEEDED;
    if (trial->objection == OBJECTION_SETBACK)
        blame(keeping, trial->pod, setbacks[trial->setback]);
    else if (trial->objection == OBJECTION_UNBALANCED)
        blame(keeping, node->pool->spec, "is Balanced, and the saving is small for the disruption");
    else if (trial->objection == OBJECTION_SPOT)
        text_append(&keeping->reason, "a cheaper spot node would do, but spot for spot needs "
                                      "spotToSpotConsolidation and 15 cheaper types");
    else
        text_append(&keeping->reason, "its pods need a new node, which would be no cheaper");
    return true;
}

static void tell_setting(struct keeping *keeping, const struct fleet_node *node)
{
    const struct karpenter_pool *spec = node->pool->spec;

    if (node->standing == STANDING_NODE_BUDGET)
        blame(keeping, spec, "has a budget that allows no further disruption");
    else if (node->standing == STANDING_POLICY)
        blame(keeping, spec,
              spec->consolidate_after_ns == NEVER ? "has consolidateAfter: Never"
                                                  : "consolidates only empty nodes");
    else if (node->standing == STANDING_NEEDED)
        text_append(&keeping->reason, "it could be consolidated, and its turn has not come");
    else if (settled_ns(node) > fleet_now_ns(node->fleet))
        blame(keeping, spec, "has a consolidateAfter that has not passed since a pod came or went");
    else
        text_append(&keeping->reason, "a pod that has no node is meant for it");
}

static void find_keeper(struct keeping *keeping, struct fleet_node *node)
{
    keeping->cause = node->standing;
    if (node->standing == STANDING_NO_PRICE)
        text_append(&keeping->reason, "its instance type has no price");
    else if (node->standing == STANDING_DO_NOT_DISRUPT)
        blame(keeping, node->is_protected ? (const void *)node->node : protected_pod_of(node),
              "has the annotation " DO_NOT_DISRUPT_KEY);
    else if (node->standing == STANDING_POD_BUDGET)
        blame_budget(keeping, held_pod_of(node));
    else if (node->price == NO_PRICE || !tell_objection(keeping, node))
        tell_setting(keeping, node);
}

void fleet_report_kept_nodes(struct fleet *fleet)
{
    struct keeping keeping = {fleet};

    candidates_survey(fleet);
    /* Every node, so that consolidateAfter is named where waiting would help. */
    destinations_list(fleet, false, &keeping.destinations);
    FOR_EACH (node, fleet->nodes) {
        if ((*node)->standing <= STANDING_DRAINING)
            continue;
        text_clear(&keeping.holder);
        text_clear(&keeping.reason);
        find_keeper(&keeping, *node);

        struct cell cells[] = {
            COLUMN("node", TEXT_CELL((*node)->node->meta.name)),
            COLUMN("cause", TEXT_CELL(standing_name(keeping.cause))),
            COLUMN("holder", keeping.holder.count ? TEXT_CELL(keeping.holder.items) : NULL_CELL),
            COLUMN("reason", TEXT_CELL(text_string(&keeping.reason))),
        };

        world_emit_row(fleet->world, "kept_nodes", cells, COUNT_OF(cells));
    }
    vector_free(&keeping.destinations);
    trial_free(&keeping.trial);
    text_free(&keeping.holder);
    text_free(&keeping.reason);
}
