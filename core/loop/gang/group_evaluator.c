#include "core/loop/gang/group_evaluator.h"

#include "core/loop/gang/seating.h"
#include "core/loop/scheduler_state.h"

struct unit {
    size_t first; /* in the search's `pods` */
    size_t count;
    int32_t priority;
    bool is_group;
    bool breaks_budget;
    double preference; /* of a what-if victim order: higher is reprieved first */
    int64_t start_ns;
    uint64_t uid;
};

struct search {
    struct gang_trial *trial;
    struct victim_rules *rules;
    struct victim_list pods; /* of all lower units */
    VECTOR(struct unit) units;
    struct victim_list victims;
    struct seating seating;
};

static void add_to_unit(struct search *search, struct unit *unit, const struct pod *pod)
{
    enum victim_order order = search->rules->config->preemption.victim_order;

    vector_push(&search->pods, (struct victim){pod});
    unit->count++;
    unit->start_ns = MIN(unit->start_ns, victim_start_ns(search->rules, pod));
    unit->uid = MIN(unit->uid, pod->meta.uid);
    if (order != VICTIMS_UPSTREAM)
        unit->preference += order == VICTIMS_FEWEST_PODS ? 1 : victim_work(search->rules, pod);
}

static void add_unit(struct search *search, const struct pod *pod, struct map *groups_seen)
{
    const struct gang *gang = pod_is_terminating(pod) ? NULL : victim_unit_of(search->rules, pod);
    struct unit unit = {search->pods.count, .priority = victim_priority(search->rules, pod),
                        .is_group = pod->shape->group != SYMBOL_EMPTY, .start_ns = NEVER,
                        .uid = UINT64_MAX};

    if (!gang) {
        add_to_unit(search, &unit, pod);
    } else if (!map_put(groups_seen, gang->key, search)) {
        LIST_FOR_EACH (link, gang->members) {
            const struct pod *member =
                cache_pod(search->rules->cache, gang_member_at(link)->meta.uid);

            if (member)
                add_to_unit(search, &unit, member);
        }
    }
    if (unit.count)
        vector_push(&search->units, unit);
}

static int by_importance(const void *first, const void *second)
{
    const struct unit *a = first;
    const struct unit *b = second;
    const int orders[] = {COMPARE(b->priority, a->priority), COMPARE(b->preference, a->preference),
                          COMPARE(b->is_group, a->is_group), COMPARE(b->count, a->count),
                          COMPARE(a->start_ns, b->start_ns)};

    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    return COMPARE(a->uid, b->uid);
}

/* Sorts the units, and their pods with them, and spends the budgets in that order. */
static void rank_units(struct search *search)
{
    struct victim_list ranked = {0};

    vector_sort(&search->units, by_importance);
    vector_reserve(&ranked, search->pods.count);
    FOR_EACH (unit, search->units) {
        for (size_t i = 0; i < unit->count; i++)
            vector_push(&ranked, search->pods.items[unit->first + i]);
        unit->first = ranked.count - unit->count;
    }
    vector_free(&search->pods);
    search->pods = ranked;
    victims_charge_budgets(search->rules, ranked.items, ranked.count);
    FOR_EACH (unit, search->units) {
        for (size_t i = 0; i < unit->count; i++)
            unit->breaks_budget |= ranked.items[unit->first + i].breaks_budget;
    }
}

static void list_lower_units(struct search *search)
{
    const struct pod *preemptor = search->trial->members[0].entry->pod;
    int32_t priority = victim_priority(search->rules, preemptor);
    struct work *work = &search->trial->scheduler->attempt.work;
    struct map groups_seen = {0};

    FOR_EACH (slot, *cache_node_order(search->rules->cache)) {
        bool any = false;

        FOR_EACH (pod, search->rules->cache->nodes.items[*slot].pods) {
            if (!are_siblings((*pod)->shape, preemptor->shape) &&
                victim_priority(search->rules, *pod) < priority) {
                add_unit(search, *pod, &groups_seen);
                any = true;
            }
        }
        ++*(any ? &work->dry_runs : &work->empty_dry_runs);
    }
    map_free(&groups_seen);
    decision_charge(search->trial->scheduler, &search->trial->members[0]);
    rank_units(search);
}

static void move_unit(const struct search *search, const struct unit *unit,
                      void (*move)(struct undo_log *log, const struct pod *pod))
{
    for (size_t i = 0; i < unit->count; i++)
        move(&search->trial->scheduler->trials, search->pods.items[unit->first + i].pod);
}

static void reprieve(struct search *search, bool breaking_budgets)
{
    struct undo_log *log = &search->trial->scheduler->trials;
    bool may_move = search->rules->config->features.groups_move_to_spare_victims;

    FOR_EACH (unit, search->units) {
        struct returning_pods pods = {&search->pods.items[unit->first], unit->count};
        size_t mark = log->steps.count;

        if (unit->breaks_budget != breaking_budgets)
            continue;
        seating_prepare(&search->seating);
        move_unit(search, unit, undo_log_add);
        if (seating_has_room_for(&search->seating, pods) ||
            (may_move && seating_move(&search->seating)))
            continue;
        undo_log_roll_back(log, mark);
        for (size_t i = 0; i < unit->count; i++)
            vector_push(&search->victims, search->pods.items[unit->first + i]);
    }
}

static const char *search_victims(struct search *search)
{
    struct gang_trial *trial = search->trial;
    struct preemption_plan *plan = &trial->members[0].plan;

    list_lower_units(search);
    if (!search->units.count)
        return NO_VICTIMS_FOR_GROUP;
    FOR_EACH (unit, search->units)
        move_unit(search, unit, undo_log_remove);
    if (gang_trial_place(trial, false) < trial->needed)
        return GROUP_WOULD_NOT_FIT;
    seating_take_down(&search->seating);
    reprieve(search, true);
    reprieve(search, false);
    /* Only now, since placing a member may clear its plan. */
    FOR_EACH (victim, search->victims)
        preemption_plan_add(plan, *victim);
    if (search->rules->config->preemption.budgets_are_hard) {
        victims_charge_budgets(search->rules, plan->items, plan->count);
        FOR_EACH (victim, *plan) {
            if (victim->breaks_budget)
                return "it would break a disruption budget.";
        }
    }
    return plan->count ? NULL : NO_VICTIMS_FOR_GROUP;
}

const char *group_evaluator_choose(struct gang_trial *trial)
{
    struct search search = {trial, &trial->scheduler->victim_rules, .seating.trial = trial};
    const char *refusal = search_victims(&search);

    vector_free(&search.pods);
    vector_free(&search.units);
    vector_free(&search.victims);
    seating_free(&search.seating);
    return refusal;
}
