#include "core/preemption/dry_run.h"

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
static void sort_by_importance(const struct victim_rules *rules, struct victim_list *list)
{
    for (size_t sorted = 1; sorted < list->count; sorted++) {
        struct victim victim = list->items[sorted];
        size_t index = sorted;

        for (; index && matters_more(rules, victim.pod, list->items[index - 1].pod); index--)
            list->items[index] = list->items[index - 1];
        list->items[index] = victim;
    }
}

static void try_all(struct attempt *attempt, node_slot slot, const struct victim_list *list,
                    int delta)
{
    FOR_EACH (victim, *list)
        attempt_try_pod(attempt, slot, victim->pod, delta);
}

static void reprieve(struct dry_runner *runner, struct attempt *attempt, node_slot slot,
                     bool breaking_budgets)
{
    FOR_EACH (victim, runner->lower) {
        if (victim->breaks_budget != breaking_budgets)
            continue;
        attempt_try_pod(attempt, slot, victim->pod, 1);
        if (attempt_filter_node(attempt, slot)) {
            attempt_try_pod(attempt, slot, victim->pod, -1);
            vector_push(&runner->victims, *victim);
        }
    }
}

static bool is_among(const struct victim_list *list, size_t count, const struct pod *pod)
{
    for (size_t i = 0; i < count; i++) {
        if (list->items[i].pod == pod)
            return true;
    }
    return false;
}

static bool has_sibling_among(const struct victim_list *list, size_t count, const struct pod *pod)
{
    for (size_t i = 0; i < count; i++) {
        if (are_siblings(list->items[i].pod->shape, pod->shape))
            return true;
    }
    return false;
}

/* A victim whose gang is disrupted as a whole takes its siblings with it, wherever they run. */
static void add_siblings(struct dry_runner *runner)
{
    size_t on_node = runner->victims.count;

    for (size_t i = 0; i < on_node; i++) {
        const struct gang *unit = victim_unit_of(runner->rules, runner->victims.items[i].pod);

        if (!unit || has_sibling_among(&runner->victims, i, runner->victims.items[i].pod))
            continue;
        LIST_FOR_EACH (link, unit->members) {
            const struct pod *sibling =
                cache_pod(runner->rules->cache, gang_member_at(link)->meta.uid);

            if (sibling && !is_among(&runner->victims, on_node, sibling))
                vector_push(&runner->victims, (struct victim){sibling});
        }
    }
    if (runner->victims.count > on_node)
        victims_charge_budgets(runner->rules, runner->victims.items, runner->victims.count);
}

static size_t budgets_broken(const struct victim_list *victims)
{
    size_t count = 0;

    FOR_EACH (victim, *victims)
        count += victim->breaks_budget;
    return count;
}

static void list_lower_pods(struct dry_runner *runner, const struct attempt *attempt,
                            node_slot slot)
{
    const struct victim_rules *rules = runner->rules;
    int32_t priority = attempt->pod->shape->priority;

    runner->lower.count = 0;
    FOR_EACH (pod, attempt->cache->nodes.items[slot].pods) {
        if ((*pod)->shape->priority < priority &&
            (!(*pod)->shape->group || (victim_priority(rules, *pod) < priority &&
                                       !are_siblings((*pod)->shape, attempt->pod->shape))))
            vector_push(&runner->lower, (struct victim){*pod});
    }
}

static struct rank rank_of(const struct victim_rules *rules, const struct victim_list *victims)
{
    enum victim_order order = rules->config->preemption.victim_order;
    struct rank rank = {.budgets_broken = (int64_t)budgets_broken(victims),
                        .top_priority = victims->items[0].pod->shape->priority,
                        .victims = (int64_t)victims->count,
                        .earliness_ns = -NEVER};

    FOR_EACH (victim, *victims) {
        rank.priority_sum += (int64_t)victim->pod->shape->priority - INT32_MIN;
        if (victim->pod->shape->priority == rank.top_priority)
            rank.earliness_ns = MAX(rank.earliness_ns, -victim->pod->start_ns);
        if (order != VICTIMS_UPSTREAM)
            rank.preference += order == VICTIMS_FEWEST_PODS ? 1 : victim_work(rules, victim->pod);
    }
    return rank;
}

bool ranks_before(const struct rank *a, const struct rank *b)
{
    if (a->budgets_broken != b->budgets_broken)
        return a->budgets_broken < b->budgets_broken;
    if (a->preference != b->preference)
        return a->preference < b->preference;
    if (a->top_priority != b->top_priority)
        return a->top_priority < b->top_priority;
    if (a->priority_sum != b->priority_sum)
        return a->priority_sum < b->priority_sum;
    if (a->victims != b->victims)
        return a->victims < b->victims;
    return a->earliness_ns < b->earliness_ns;
}

/* Leaves the victims of a candidate in `runner->victims`. */
static struct dry_run run_afresh(struct dry_runner *runner, struct attempt *attempt, node_slot slot)
{
    list_lower_pods(runner, attempt, slot);
    if (!runner->lower.count)
        return (struct dry_run){.outcome = DRY_RUN_NO_VICTIMS};
    try_all(attempt, slot, &runner->lower, -1);

    verdict failure = attempt_filter_node(attempt, slot);

    if (failure) {
        try_all(attempt, slot, &runner->lower, 1);
        return (struct dry_run){.outcome = DRY_RUN_STILL_FAILS, .failure = failure};
    }
    runner->victims.count = 0;
    sort_by_importance(runner->rules, &runner->lower);
    victims_charge_budgets(runner->rules, runner->lower.items, runner->lower.count);
    reprieve(runner, attempt, slot, true);
    reprieve(runner, attempt, slot, false);
    sort_by_importance(runner->rules, &runner->victims);
    try_all(attempt, slot, &runner->victims, 1);
    if (!runner->victims.count)
        return (struct dry_run){.outcome = DRY_RUN_NO_VICTIMS};
    add_siblings(runner);

    struct rank rank = rank_of(runner->rules, &runner->victims);
    bool forbidden = runner->rules->config->preemption.budgets_are_hard && rank.budgets_broken;

    return (struct dry_run){.outcome = forbidden ? DRY_RUN_BUDGET_FORBIDS : DRY_RUN_CANDIDATE,
                            .rank = rank};
}

void dry_run_renew(struct dry_runner *runner, struct attempt *attempt, node_slot slot)
{
    runner->results.items[slot] = run_afresh(runner, attempt, slot);
    runner->results.items[slot].generation = runner->generation;
}

const struct victim_list *dry_run_victims(struct dry_runner *runner, struct attempt *attempt,
                                          node_slot slot)
{
    run_afresh(runner, attempt, slot);
    return &runner->victims;
}

/* Whether a node's result depends on nothing but the shape, the budgets and that node. */
static bool results_can_be_shared(const struct dry_runner *runner, const struct attempt *attempt)
{
    const struct scheduler_config *config = runner->rules->config;

    FOR_EACH (instance, attempt->filters) {
        if (!(*instance)->plugin->node_local)
            return false;
    }
    return attempt->cache->catalog->takes_shortcuts &&
           !config->features.workload_aware_preemption &&
           config->preemption.victim_order != VICTIMS_LEAST_WORK_LOST &&
           !nominator_node_of(attempt->nominator, attempt->pod);
}

/*
 * The built-in filters before it, being node-local, still pass with fewer pods. Gangs are left out,
 * since a member of lower priority need not be a victim.
 */
static const struct plugin_instance *find_unmoved_filter(const struct dry_runner *runner,
                                                         const struct attempt *attempt)
{
    if (!attempt->cache->catalog->takes_shortcuts || attempt->pre_filter_status != STATUS_SUCCESS ||
        runner->rules->gangs->by_key.count)
        return NULL;
    FOR_EACH (instance, attempt->filters) {
        const struct plugin *plugin = (*instance)->plugin;

        if (!plugin->node_local || plugin->shared_instance)
            return plugin->counts_lower_pods &&
                           !plugin->counts_lower_pods((*instance)->self, attempt->pod)
                       ? *instance
                       : NULL;
    }
    return NULL;
}

void dry_runner_prepare(struct dry_runner *runner, const struct attempt *attempt)
{
    const struct pod_shape *shape =
        results_can_be_shared(runner, attempt) ? attempt->pod->shape : NULL;
    uint64_t budgets_revision = attempt->cache->objects.revisions[KIND_BUDGET];

    vector_extend(&runner->results, attempt->cache->nodes.count);
    runner->unmoved_filter = find_unmoved_filter(runner, attempt);
    if (shape && shape == runner->shape && budgets_revision == runner->budgets_revision)
        return;
    shape_retain(shape);
    shape_release(runner->shape);
    runner->shape = shape;
    runner->budgets_revision = budgets_revision;
    runner->generation++;
}

static void forget_node(void *context, node_slot slot)
{
    struct dry_runner *runner = context;

    if (slot < runner->results.count)
        runner->results.items[slot].generation = 0;
}

void dry_runner_init(struct dry_runner *runner, struct victim_rules *rules,
                     struct node_watch *watch)
{
    *runner = (struct dry_runner){rules, .foregone.outcome = DRY_RUN_STILL_FAILS};
    vector_push(&watch->watchers, (struct node_watcher){runner, forget_node});
}

void dry_runner_free(struct dry_runner *runner)
{
    shape_release(runner->shape);
    vector_free(&runner->lower);
    vector_free(&runner->victims);
    vector_free(&runner->results);
}
