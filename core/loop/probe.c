#include "core/loop/probe.h"

#include "core/framework/diagnosis.h"
#include "core/loop/gang/group_attempt.h"
#include "core/loop/scheduler_state.h"
#include "core/plugins/default_preemption.h"

struct probe_result probe_pod(void *context, struct queue_entry *entry,
                              const struct slot_list *slots)
{
    struct scheduler *scheduler = context;
    struct attempt *attempt = &scheduler->attempt;
    const struct pod *pod = entry->pod;
    bool may_preempt = scheduler->config->features.queue.wakes_by_probe &&
                       default_preemption_runs_for(entry->profile);

    if (gang_quorum(&scheduler->gangs, gangs_of(&scheduler->gangs, pod->shape)))
        return (struct probe_result){group_probe(scheduler, entry, may_preempt)};
    if (attempt_begin(attempt, entry->profile, pod) && attempt_search_any(attempt, slots))
        return (struct probe_result){.placeable = true};
    attempt_find_rejectors(attempt);
    /* Until the watch shows its nomination, a pod would only choose the same victims again. */
    if (may_preempt && nominator_is_ahead_of(attempt->nominator, pod))
        return (struct probe_result){0};
    if (may_preempt && pod_evaluator_probe(&scheduler->evaluator, attempt))
        return (struct probe_result){.placeable = true};

    /* Whether a nominated pod may preempt elsewhere depends on the node that it is nominated to. */
    bool depends_on_more = pod->nominated_node || pod->shape->group ||
                           (may_preempt && (scheduler->config->preemption.budgets_are_hard ||
                                            scheduler->config->features.workload_aware_preemption));

    return (struct probe_result){.blockers = depends_on_more ? 0 : attempt->rejectors};
}
