#include "core/preemption/pod_evaluator.h"

#include "core/framework/diagnosis.h"

enum { PERCENT = 100 };

static const struct slot_list *list_resolvable_nodes(struct pod_evaluator *evaluator,
                                                     const struct attempt *attempt)
{
    bool filtered = attempt->pre_filter_status == STATUS_SUCCESS;
    const struct slot_list *slots = filtered ? attempt->searched : cache_node_order(attempt->cache);
    struct slot_list *resolvable = &evaluator->resolvable;

    resolvable->count = 0;
    if (!attempt->resolvable_nodes)
        return resolvable;
    dry_runner_prepare(&evaluator->runner, attempt);
    if (attempt->resolvable_nodes == slots->count)
        return slots;
    vector_reserve(resolvable, slots->count);

    const verdict *verdicts = attempt->verdicts.items;
    node_slot *end = resolvable->items;

    FOR_EACH (slot, *slots) {
        *end = *slot;
        end += !filtered || !(verdicts[*slot] & VERDICT_UNRESOLVABLE);
    }
    resolvable->count = (size_t)(end - resolvable->items);
    return resolvable;
}

/* The reason why the pod may not preempt, or NULL. */
static const char *ineligibility(const struct pod_evaluator *evaluator,
                                 const struct attempt *attempt)
{
    const struct pod *pod = attempt->pod;

    if (pod->shape->flags & SHAPE_NEVER_PREEMPTS)
        return NOT_ELIGIBLE_BY_POLICY;
    if (!victims_are_still_ending(evaluator->runner.rules, pod, pod->shape->priority))
        return NULL;

    verdict at_nominated = attempt->verdicts.items[cache_slot(attempt->cache, pod->nominated_node)];
    bool hopeless =
        attempt->pre_filter_status == STATUS_UNRESOLVABLE || (at_nominated & VERDICT_UNRESOLVABLE);

    return hopeless ? NULL : NOT_ELIGIBLE_WHILE_VICTIMS_END;
}

static size_t enough_candidates(const struct plugin_args *args, size_t nodes)
{
    size_t share = nodes * (size_t)args->preemption.min_candidate_percentage / PERCENT;

    return MIN(MAX(share, (size_t)args->preemption.min_candidates), nodes);
}

/* The state of a search for the best candidate. */
struct search {
    size_t wanted;
    size_t sparing_budgets;
    size_t breaking_budgets;
    node_slot best; /* or NO_SLOT */
    struct rank best_rank;
    size_t outcomes[DRY_RUN_OUTCOMES];
};

static void consider(struct search *search, node_slot slot, const struct rank *rank)
{
    size_t *list = rank->budgets_broken ? &search->breaking_budgets : &search->sparing_budgets;

    if (*list >= search->wanted)
        return;
    ++*list;
    if (search->best == NO_SLOT || ranks_before(rank, &search->best_rank)) {
        search->best = slot;
        search->best_rank = *rank;
    }
}

static void search_nodes(struct pod_evaluator *evaluator, struct attempt *attempt,
                         struct search *search)
{
    size_t count = attempt->resolvable_nodes;
    size_t index = random_below(&evaluator->offsets, count);

    attempt->tally.count = 0;
    if (attempt->has_no_victims) {
        search->outcomes[DRY_RUN_NO_VICTIMS] = count;
        attempt->work.empty_dry_runs += (int64_t)count;
        return;
    }

    const node_slot *slots = list_resolvable_nodes(evaluator, attempt)->items;

    search->wanted = MAX(enough_candidates(attempt->profile->handle.args, count), 1);
    for (size_t left = count; left; left--, index = index + 1 == count ? 0 : index + 1) {
        node_slot slot = slots[index];
        const struct dry_run *run = dry_run_node(&evaluator->runner, attempt, slot);

        search->outcomes[run->outcome]++;
        if (run->outcome == DRY_RUN_STILL_FAILS)
            ++*verdict_tally_count(&attempt->tally, run->failure);
        if (run->outcome != DRY_RUN_CANDIDATE)
            continue;
        consider(search, slot, &run->rank);
        if (search->sparing_budgets &&
            search->sparing_budgets + search->breaking_budgets >= search->wanted)
            return;
    }
}

/* Upstream puts commas between the remarks of PostFilter plugins. */
static void begin_remark(struct text *message)
{
    bool follows_remark = message->count && message->items[message->count - 1] != '.';

    text_append(message, follows_remark ? ", preemption: " : " preemption: ");
}

bool pod_evaluator_choose(struct pod_evaluator *evaluator, struct attempt *attempt)
{
    const char *refusal = ineligibility(evaluator, attempt);
    struct search search = {.best = NO_SLOT};

    if (refusal) {
        begin_remark(&attempt->message);
        text_append(&attempt->message, refusal);
        return false;
    }
    search_nodes(evaluator, attempt, &search);
    if (search.best != NO_SLOT) {
        const struct victim_list *victims =
            dry_run_victims(&evaluator->runner, attempt, search.best);

        attempt->nomination = attempt->cache->nodes.items[search.best].name;
        FOR_EACH (victim, *victims)
            preemption_plan_add(&attempt->plan, *victim);
        return true;
    }
    reason_list_add(&attempt->reasons, "Preemption is not helpful for scheduling",
                    attempt->cache->node_count - attempt->resolvable_nodes);
    reason_list_add(&attempt->reasons, "No preemption victims found for incoming pod",
                    search.outcomes[DRY_RUN_NO_VICTIMS]);
    reason_list_add(&attempt->reasons, "Preemption would break a disruption budget",
                    search.outcomes[DRY_RUN_BUDGET_FORBIDS]);
    begin_remark(&attempt->message);
    attempt_report(attempt, &attempt->tally);
    attempt->nomination = SYMBOL_EMPTY;
    return false;
}

bool pod_evaluator_probe(struct pod_evaluator *evaluator, struct attempt *attempt)
{
    if (ineligibility(evaluator, attempt))
        return false;

    const struct slot_list *slots = list_resolvable_nodes(evaluator, attempt);

    FOR_EACH (slot, *slots) {
        const struct dry_run *run = dry_run_node(&evaluator->runner, attempt, *slot);

        if (run->outcome == DRY_RUN_CANDIDATE)
            return true;
        if (run->outcome == DRY_RUN_STILL_FAILS)
            attempt->rejectors |= plugin_bit(verdict_plugin(attempt, run->failure));
    }
    return false;
}

void pod_evaluator_free(struct pod_evaluator *evaluator)
{
    vector_free(&evaluator->resolvable);
    dry_runner_free(&evaluator->runner);
}
