#include "core/loop/gang/group_evaluator.h"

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

/* A member, with the node that it holds in the trial. */
struct seat {
    struct decision *member;
    const struct pod *placed;   /* retained */
    const struct seat *earlier; /* on the same node, or NULL */
};

struct search {
    struct gang_trial *trial;
    struct victim_rules *rules;
    struct victim_list pods; /* of all lower units */
    VECTOR(struct unit) units;
    struct victim_list victims;

    VECTOR(struct seat) seats;
    struct map last_seats;         /* by node */
    bool gang_reaches;             /* see reaches_other_nodes */
    bool members_differ;           /* so that one may make room for another by moving */
    VECTOR(struct seat) disturbed; /* the seats that the unit under test bears on */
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

/* Whether a pod put back on another node could make this one fail. */
static bool reaches_other_nodes(const struct pod_shape *shape)
{
    return shape->affinity.required.count || shape->anti_affinity.required.count ||
           shape->spread.count || shape->volumes.count;
}

/* Whether the two fit on the same nodes, and take the same from them. */
static bool are_interchangeable(const struct pod_shape *a, const struct pod_shape *b)
{
    return !a->resource_claims.count && !b->resource_claims.count &&
           a->scheduler_name == b->scheduler_name && a->flags == b->flags &&
           a->gpu_share_milli == b->gpu_share_milli &&
           !resources_exceed(&a->requests, &b->requests) &&
           !resources_exceed(&b->requests, &a->requests) &&
           SLICES_EQUAL(a->host_ports, b->host_ports) &&
           SLICES_EQUAL(a->tolerations, b->tolerations) &&
           SLICES_EQUAL(a->node_selector, b->node_selector) &&
           SLICES_EQUAL(a->node_affinity.required, b->node_affinity.required);
}

static void forget_seats(struct search *search)
{
    FOR_EACH (seat, search->seats)
        object_release(seat->placed);
    search->seats.count = 0;
    map_free(&search->last_seats);
}

static void list_seats(struct search *search)
{
    forget_seats(search);
    /* They point to each other, so they must not move. */
    vector_reserve(&search->seats, search->trial->count);
    for (size_t i = 0; i < search->trial->count; i++) {
        struct decision *member = &search->trial->members[i];
        const struct pod *placed = cache_pod(search->rules->cache, member->entry->pod->meta.uid);

        if (!placed)
            continue;
        vector_push(&search->seats, (struct seat){member, object_retain(placed)});

        struct seat *seat = &search->seats.items[search->seats.count - 1];

        seat->earlier = map_put(&search->last_seats, placed->node, seat);
        search->gang_reaches |= reaches_other_nodes(placed->shape);
        search->members_differ |=
            !are_interchangeable(placed->shape, search->seats.items[0].placed->shape);
    }
}

static int in_member_order(const void *first, const void *second)
{
    return COMPARE(((const struct seat *)first)->member, ((const struct seat *)second)->member);
}

static void list_disturbed_seats(struct search *search, const struct unit *unit)
{
    const struct victim *pods = &search->pods.items[unit->first];
    bool reaches = search->gang_reaches;
    struct map nodes_seen = {0};

    search->disturbed.count = 0;
    for (size_t i = 0; i < unit->count; i++)
        reaches |= pods[i].pod->shape->anti_affinity.required.count != 0;
    if (reaches) {
        FOR_EACH (seat, search->seats)
            vector_push(&search->disturbed, *seat);
        return;
    }
    for (size_t i = 0; i < unit->count; i++) {
        const struct seat *seat = map_get(&search->last_seats, pods[i].pod->node);

        if (!seat || map_put(&nodes_seen, pods[i].pod->node, search))
            continue;
        for (; seat; seat = seat->earlier)
            vector_push(&search->disturbed, *seat);
    }
    vector_sort(&search->disturbed, in_member_order);
    map_free(&nodes_seen);
}

static bool passes_filters(struct scheduler *scheduler, const struct seat *seat)
{
    struct attempt *attempt = &scheduler->attempt;
    const struct queue_entry *entry = seat->member->entry;
    bool passes = attempt_begin(attempt, entry->profile, entry->pod) &&
                  !attempt_filter_node(attempt, cache_slot(&scheduler->cache, seat->placed->node));

    attempt->work = (struct work){.nodes_filtered = 1};
    decision_charge(scheduler, seat->member);
    return passes;
}

/* Seats the members again in their order: a pod need not pass with the siblings that came later. */
static bool gang_still_fits(struct search *search, const struct unit *unit)
{
    struct scheduler *scheduler = search->trial->scheduler;
    size_t mark = scheduler->trials.steps.count;
    size_t seated = 0;

    list_disturbed_seats(search, unit);
    FOR_EACH (seat, search->disturbed)
        undo_log_remove(&scheduler->trials, seat->placed);
    while (seated < search->disturbed.count &&
           passes_filters(scheduler, &search->disturbed.items[seated]))
        undo_log_add(&scheduler->trials, search->disturbed.items[seated++].placed);
    undo_log_roll_back(&scheduler->trials, mark);
    return seated == search->disturbed.count;
}

/*
 * After `gang_still_fits` has failed. Upstream places the whole gang anew. Of members that are
 * alike, as many find a node if only the disturbed ones look for one. The caller undoes a failure.
 */
static bool gang_fits_elsewhere(struct search *search)
{
    struct gang_trial *trial = search->trial;

    if (search->members_differ || search->gang_reaches) {
        FOR_EACH (seat, search->seats)
            undo_log_remove(&trial->scheduler->trials, seat->placed);
        if (gang_trial_place(trial, false) < search->seats.count)
            return false;
    } else {
        FOR_EACH (seat, search->disturbed)
            undo_log_remove(&trial->scheduler->trials, seat->placed);
        FOR_EACH (seat, search->disturbed) {
            if (!gang_trial_place_one(trial, seat->member))
                return false;
        }
    }
    list_seats(search);
    return true;
}

static void reprieve(struct search *search, bool breaking_budgets)
{
    struct undo_log *log = &search->trial->scheduler->trials;
    bool may_move = search->rules->config->features.groups_move_to_spare_victims;

    FOR_EACH (unit, search->units) {
        size_t mark = log->steps.count;

        if (unit->breaks_budget != breaking_budgets)
            continue;
        move_unit(search, unit, undo_log_add);
        if (gang_still_fits(search, unit) || (may_move && gang_fits_elsewhere(search)))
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
    list_seats(search);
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
    struct search search = {trial, &trial->scheduler->victim_rules};
    const char *refusal = search_victims(&search);

    vector_free(&search.pods);
    vector_free(&search.units);
    vector_free(&search.victims);
    forget_seats(&search);
    vector_free(&search.seats);
    vector_free(&search.disturbed);
    return refusal;
}
