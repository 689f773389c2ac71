#include "core/preemption/pod_evaluator.h"

#include "core/framework/diagnosis.h"

enum { PERCENT = 100, RANK_RUNGS = 6 };

enum dry_run {
    DRY_RUN_NO_VICTIMS,
    DRY_RUN_STILL_FAILS,
    DRY_RUN_BUDGET_FORBIDS,
    DRY_RUN_CANDIDATE,
    DRY_RUN_OUTCOMES
};

/* Lower is better, rung by rung. Doubles hold each but the start exactly. */
struct rank {
    double rungs[RANK_RUNGS - 1];
    int64_t earliness_ns;
};

/* Whether `a` is to be reprieved before `b`. */
static bool matters_more(const struct victim_rules *rules, const struct pod *a, const struct pod *b)
{
    if (a->shape->priority != b->shape->priority)
        return a->shape->priority > b->shape->priority;

    double difference = 0;

    if (rules->config->preemption.victim_order == VICTIMS_LEAST_WORK_LOST)
        difference = victim_work(rules, a) - victim_work(rules, b);
    else if (rules->config->preemption.victim_order == VICTIMS_FEWEST_PODS)
        difference = (double)(b->shape->placed_cpu_milli - a->shape->placed_cpu_milli);
    if (difference != 0)
        return difference > 0;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns;
    return a->meta.uid < b->meta.uid;
}

/* An insertion sort: a node has few pods. */
static void insert_by_importance(const struct victim_rules *rules, struct victim_list *list,
                                 struct victim victim)
{
    size_t index = list->count;

    vector_push(list, victim);
    for (; index && matters_more(rules, victim.pod, list->items[index - 1].pod); index--)
        list->items[index] = list->items[index - 1];
    list->items[index] = victim;
}

static void try_all(struct attempt *attempt, node_slot slot, const struct victim_list *list,
                    int delta)
{
    FOR_EACH (victim, *list)
        attempt_try_pod(attempt, slot, victim->pod, delta);
}

static void reprieve(struct pod_evaluator *evaluator, struct attempt *attempt, node_slot slot,
                     bool breaking_budgets)
{
    FOR_EACH (victim, evaluator->lower) {
        if (victim->breaks_budget != breaking_budgets)
            continue;
        attempt_try_pod(attempt, slot, victim->pod, 1);
        if (attempt_filter_node(attempt, slot)) {
            attempt_try_pod(attempt, slot, victim->pod, -1);
            insert_by_importance(evaluator->rules, &evaluator->victims, *victim);
        }
    }
}

static bool is_listed(const struct victim_list *list, const struct pod *pod)
{
    FOR_EACH (victim, *list) {
        if (victim->pod == pod)
            return true;
    }
    return false;
}

/* A victim whose gang is disrupted as a whole takes its siblings with it, wherever they run. */
static void add_siblings(struct pod_evaluator *evaluator)
{
    size_t on_node = evaluator->victims.count;

    for (size_t i = 0; i < on_node; i++) {
        const struct gang *unit = victim_unit_of(evaluator->rules, evaluator->victims.items[i].pod);

        if (!unit)
            continue;
        LIST_FOR_EACH (link, unit->members) {
            const struct pod *sibling =
                cache_pod(evaluator->rules->cache, gang_member_at(link)->meta.uid);

            if (sibling && !is_listed(&evaluator->victims, sibling))
                vector_push(&evaluator->victims, (struct victim){sibling});
        }
    }
    if (evaluator->victims.count > on_node)
        victims_charge_budgets(evaluator->rules, evaluator->victims.items,
                               evaluator->victims.count);
}

static size_t budgets_broken(const struct victim_list *victims)
{
    size_t count = 0;

    FOR_EACH (victim, *victims)
        count += victim->breaks_budget;
    return count;
}

static void list_lower_pods(struct pod_evaluator *evaluator, const struct attempt *attempt,
                            node_slot slot)
{
    const struct victim_rules *rules = evaluator->rules;
    int32_t priority = attempt->pod->shape->priority;

    evaluator->lower.count = 0;
    if (attempt->cache->loads.items[slot].lowest_priority >= priority)
        return;
    FOR_EACH (pod, attempt->cache->nodes.items[slot].pods) {
        if ((*pod)->shape->priority < priority &&
            (!(*pod)->shape->group || victim_priority(rules, *pod) < priority))
            insert_by_importance(rules, &evaluator->lower, (struct victim){*pod});
    }
}

/* Leaves the victims of a candidate in `evaluator->victims`, or else the verdict in `*failure`. */
static enum dry_run dry_run(struct pod_evaluator *evaluator, struct attempt *attempt,
                            node_slot slot, verdict *failure)
{
    list_lower_pods(evaluator, attempt, slot);
    if (!evaluator->lower.count) {
        attempt->work.empty_dry_runs++;
        return DRY_RUN_NO_VICTIMS;
    }
    attempt->work.dry_runs++;
    try_all(attempt, slot, &evaluator->lower, -1);
    *failure = attempt_filter_node(attempt, slot);
    if (*failure) {
        try_all(attempt, slot, &evaluator->lower, 1);
        return DRY_RUN_STILL_FAILS;
    }
    evaluator->victims.count = 0;
    victims_charge_budgets(evaluator->rules, evaluator->lower.items, evaluator->lower.count);
    reprieve(evaluator, attempt, slot, true);
    reprieve(evaluator, attempt, slot, false);
    try_all(attempt, slot, &evaluator->victims, 1);
    if (!evaluator->victims.count)
        return DRY_RUN_NO_VICTIMS;
    add_siblings(evaluator);
    if (evaluator->rules->config->preemption.budgets_are_hard &&
        budgets_broken(&evaluator->victims))
        return DRY_RUN_BUDGET_FORBIDS;
    return DRY_RUN_CANDIDATE;
}

static struct rank rank_of(const struct victim_rules *rules, const struct victim_list *victims)
{
    enum victim_order order = rules->config->preemption.victim_order;
    const struct pod *top = victims->items[0].pod;
    int64_t earliest_ns = NEVER;
    double priority_sum = 0;
    double preferred = 0;

    FOR_EACH (victim, *victims) {
        priority_sum += (double)victim->pod->shape->priority - INT32_MIN;
        if (victim->pod->shape->priority == top->shape->priority)
            earliest_ns = MIN(earliest_ns, victim_start_ns(rules, victim->pod));
        if (order != VICTIMS_UPSTREAM)
            preferred += order == VICTIMS_FEWEST_PODS ? 1 : victim_work(rules, victim->pod);
    }
    return (struct rank){{(double)budgets_broken(victims), preferred, top->shape->priority,
                          priority_sum, (double)victims->count},
                         -earliest_ns};
}

static bool ranks_before(const struct rank *a, const struct rank *b)
{
    for (size_t i = 0; i < COUNT_OF(a->rungs); i++) {
        if (a->rungs[i] != b->rungs[i])
            return a->rungs[i] < b->rungs[i];
    }
    return a->earliness_ns < b->earliness_ns;
}

static void list_resolvable_nodes(struct pod_evaluator *evaluator, const struct attempt *attempt)
{
    bool filtered = attempt->pre_filter_status == STATUS_SUCCESS;
    const struct slot_list *slots = filtered ? attempt->searched : cache_node_order(attempt->cache);
    struct slot_list *resolvable = &evaluator->resolvable;

    resolvable->count = 0;
    if (!attempt->resolvable_nodes)
        return;
    vector_reserve(resolvable, slots->count);
    FOR_EACH (slot, *slots) {
        resolvable->items[resolvable->count] = *slot;
        resolvable->count += !filtered || !(attempt->verdicts.items[*slot] & VERDICT_UNRESOLVABLE);
    }
}

/* The reason why the pod may not preempt, or NULL. */
static const char *ineligibility(const struct attempt *attempt)
{
    const struct pod *pod = attempt->pod;

    if (pod->shape->flags & SHAPE_NEVER_PREEMPTS)
        return NOT_ELIGIBLE_BY_POLICY;
    if (!victims_are_still_ending(attempt->cache, pod, pod->shape->priority))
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
    struct rank best;
    size_t outcomes[DRY_RUN_OUTCOMES];
};

static void consider(struct pod_evaluator *evaluator, struct attempt *attempt,
                     struct search *search, node_slot slot)
{
    size_t *list =
        budgets_broken(&evaluator->victims) ? &search->breaking_budgets : &search->sparing_budgets;
    struct rank rank = rank_of(evaluator->rules, &evaluator->victims);

    if (*list >= search->wanted)
        return;
    ++*list;
    if (attempt->plan.count && !ranks_before(&rank, &search->best))
        return;
    search->best = rank;
    attempt->nomination = attempt->cache->nodes.items[slot].name;
    preemption_plan_clear(&attempt->plan);
    FOR_EACH (victim, evaluator->victims)
        preemption_plan_add(&attempt->plan, *victim);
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
    list_resolvable_nodes(evaluator, attempt);

    search->wanted = MAX(enough_candidates(attempt->profile->handle.args, count), 1);
    for (size_t left = count; left; left--, index = index + 1 == count ? 0 : index + 1) {
        node_slot slot = evaluator->resolvable.items[index];
        verdict failure = 0;
        enum dry_run outcome = dry_run(evaluator, attempt, slot, &failure);

        search->outcomes[outcome]++;
        if (outcome == DRY_RUN_STILL_FAILS)
            ++*tally_count(&attempt->tally, failure);
        if (outcome != DRY_RUN_CANDIDATE)
            continue;
        consider(evaluator, attempt, search, slot);
        if (search->sparing_budgets &&
            search->sparing_budgets + search->breaking_budgets >= search->wanted)
            return;
    }
}

bool pod_evaluator_choose(struct pod_evaluator *evaluator, struct attempt *attempt)
{
    const char *refusal = ineligibility(attempt);
    struct search search = {0};

    if (refusal) {
        text_append(&attempt->message, " preemption: ");
        text_append(&attempt->message, refusal);
        return false;
    }
    search_nodes(evaluator, attempt, &search);
    if (attempt->plan.count)
        return true;
    reason_list_add(&attempt->reasons, "Preemption is not helpful for scheduling",
                    attempt->cache->node_count - attempt->resolvable_nodes);
    reason_list_add(&attempt->reasons, "No preemption victims found for incoming pod",
                    search.outcomes[DRY_RUN_NO_VICTIMS]);
    reason_list_add(&attempt->reasons, "Preemption would break a disruption budget",
                    search.outcomes[DRY_RUN_BUDGET_FORBIDS]);
    text_append(&attempt->message, " preemption: ");
    attempt_report(attempt, &attempt->tally);
    attempt->nomination = SYMBOL_EMPTY;
    return false;
}

bool pod_evaluator_probe(struct pod_evaluator *evaluator, struct attempt *attempt)
{
    verdict failure;

    if (ineligibility(attempt))
        return false;
    list_resolvable_nodes(evaluator, attempt);
    FOR_EACH (slot, evaluator->resolvable) {
        enum dry_run outcome = dry_run(evaluator, attempt, *slot, &failure);

        if (outcome == DRY_RUN_CANDIDATE)
            return true;
        if (outcome == DRY_RUN_STILL_FAILS)
            attempt->rejectors |= plugin_bit(verdict_plugin(attempt, failure));
    }
    return false;
}

void pod_evaluator_free(struct pod_evaluator *evaluator)
{
    vector_free(&evaluator->resolvable);
    vector_free(&evaluator->lower);
    vector_free(&evaluator->victims);
}
