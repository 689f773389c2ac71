/*
 * Preemption's dry run on one node: which pods would have to go, and how bad that would be.
 *
 * The pods of one workload preempt one after another, on nodes of which few change in between. So
 * while only node-local filters run, each node's result is kept for the next pod of the same shape.
 */
#ifndef SCHEDSIM_CORE_PREEMPTION_DRY_RUN_H
#define SCHEDSIM_CORE_PREEMPTION_DRY_RUN_H

#include "core/framework/attempt.h"
#include "core/framework/node_watch.h"
#include "core/preemption/victims.h"

enum dry_run_outcome {
    DRY_RUN_NO_VICTIMS,
    DRY_RUN_STILL_FAILS,
    DRY_RUN_BUDGET_FORBIDS,
    DRY_RUN_CANDIDATE,
    DRY_RUN_OUTCOMES
};

/* Lower is better, field by field. */
struct rank {
    int64_t budgets_broken;
    double preference; /* of a what-if victim order */
    int64_t top_priority;
    int64_t priority_sum;
    int64_t victims;
    int64_t earliness_ns; /* of the first of the top victims to start */
};

struct dry_run {
    uint64_t generation; /* the runner's, while this holds; otherwise 0 */
    enum dry_run_outcome outcome;
    verdict failure;  /* for DRY_RUN_STILL_FAILS */
    struct rank rank; /* for DRY_RUN_CANDIDATE */
};

struct dry_runner {
    struct victim_rules *rules;
    struct victim_list lower;   /* the pods that a dry run takes off its node */
    struct victim_list victims; /* those of them that it cannot put back */

    VECTOR(struct dry_run) results; /* by slot */
    uint64_t generation;
    const struct pod_shape *shape; /* retained; NULL if this generation serves one attempt only */
    uint64_t budgets_revision;
    /* A filter whose refusals of the pod in hand no victim would change; or NULL. */
    const struct plugin_instance *unmoved_filter;
    struct dry_run foregone; /* the result for a node that it refused */
};

void dry_runner_init(struct dry_runner *runner, struct victim_rules *rules,
                     struct node_watch *watch);
void dry_runner_free(struct dry_runner *runner);

/* Comes before an attempt's first dry run. */
void dry_runner_prepare(struct dry_runner *runner, const struct attempt *attempt);
/* For `dry_run_node`: brings the node's place in `results` up to date. */
void dry_run_renew(struct dry_runner *runner, struct attempt *attempt, node_slot slot);
/* The victims on a candidate node, the most important first. They last until the next call. */
const struct victim_list *dry_run_victims(struct dry_runner *runner, struct attempt *attempt,
                                          node_slot slot);

bool ranks_before(const struct rank *a, const struct rank *b);

/* When a zone is out, its spread pods fail so on every other node, at each attempt. */
static inline bool dry_run_is_bound_to_fail(const struct dry_runner *runner,
                                            const struct attempt *attempt, node_slot slot)
{
    const struct node_info *info = &attempt->cache->nodes.items[slot];

    return runner->unmoved_filter &&
           attempt->verdicts.items[slot] >> VERDICT_PLUGIN_SHIFT == runner->unmoved_filter->index &&
           !info->terminating_pods && !nominator_pods_on(attempt->nominator, info->name);
}

/*
 * Counts the work in the attempt. The result lasts until the next call. It is inlined, since most
 * nodes are settled at a glance.
 */
static inline const struct dry_run *dry_run_node(struct dry_runner *runner, struct attempt *attempt,
                                                 node_slot slot)
{
    static const struct dry_run no_victims = {.outcome = DRY_RUN_NO_VICTIMS};
    const struct dry_run *result = &runner->results.items[slot];

    if (attempt->cache->loads.items[slot].lowest_priority >= attempt->pod->shape->priority) {
        result = &no_victims;
    } else if (dry_run_is_bound_to_fail(runner, attempt, slot)) {
        runner->foregone.failure = attempt->verdicts.items[slot];
        result = &runner->foregone;
    } else if (result->generation != runner->generation) {
        dry_run_renew(runner, attempt, slot);
    }
    ++*(result->outcome == DRY_RUN_NO_VICTIMS ? &attempt->work.empty_dry_runs
                                              : &attempt->work.dry_runs);
    return result;
}

#endif
