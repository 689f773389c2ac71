#include "core/framework/probe.h"

#include "core/framework/diagnosis.h"
#include "core/gang/group_attempt.h"
#include "core/plugins/default_preemption.h"
#include "core/scheduler_state.h"

struct prospect probe_pod(void *context, struct queue_entry *entry, const struct slot_list *slots)
{
    struct scheduler *scheduler = context;
    struct attempt *attempt = &scheduler->attempt;
    const struct pod *pod = entry->pod;
    bool may_preempt = scheduler->config->requeue == REQUEUE_IDEAL &&
                       default_preemption_runs_for(scheduler, entry->profile);

    if (gang_shortfall(gangs_of(&scheduler->gangs, pod->shape)))
        return (struct prospect){group_probe(scheduler, entry, may_preempt)};
    if (attempt_begin(attempt, entry->profile, pod) && attempt_search_any(attempt, slots))
        return (struct prospect){.placeable = true};
    attempt_find_rejectors(attempt);
    /* Until the watch shows its nomination, a pod would only choose the same victims again. */
    if (may_preempt && nominator_is_ahead_of(attempt->nominator, pod))
        return (struct prospect){0};
    if (may_preempt && pod_evaluator_probe(&scheduler->evaluator, attempt))
        return (struct prospect){.placeable = true};

    /* Whether a nominated pod may preempt elsewhere depends on the node that it is nominated to. */
    bool depends_on_more = pod->nominated_node || pod->shape->group ||
                           (may_preempt && (scheduler->config->preemption.budgets_are_hard ||
                                            scheduler->config->workload_aware_preemption));

    return (struct prospect){.blockers = depends_on_more ? 0 : attempt->rejectors};
}
