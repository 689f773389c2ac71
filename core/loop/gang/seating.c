#include "core/loop/gang/seating.h"

#include "core/loop/scheduler_state.h"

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

static void charge_checks(struct scheduler *scheduler, const struct seat *seat, int64_t checks)
{
    scheduler->attempt.work = (struct work){.nodes_filtered = checks};
    decision_charge(scheduler, seat->member);
}

static void forget_seats(struct seating *seating)
{
    int64_t checks = 0;

    for (size_t i = seating->seats.count; i--;) {
        checks += seating->seats.items[i].last_checked;
        charge_checks(seating->trial->scheduler, &seating->seats.items[i], checks);
    }
    seating->order = ORDER_UNKNOWN;
    FOR_EACH (seat, seating->seats)
        object_release(seat->placed);
    seating->seats.count = 0;
    map_free(&seating->last_seats);
}

void seating_take_down(struct seating *seating)
{
    forget_seats(seating);
    /* They point to each other, so they must not move. */
    vector_reserve(&seating->seats, seating->trial->count);
    for (size_t i = 0; i < seating->trial->count; i++) {
        struct decision *member = &seating->trial->members[i];
        const struct pod *placed =
            cache_pod(&seating->trial->scheduler->cache, member->entry->pod->meta.uid);

        if (!placed)
            continue;
        vector_push(&seating->seats, (struct seat){member, object_retain(placed)});

        struct seat *seat = &seating->seats.items[seating->seats.count - 1];

        seat->earlier = map_put(&seating->last_seats, placed->node, seat);
        seating->gang_reaches |= reaches_other_nodes(placed->shape);
        seating->members_differ |=
            !are_interchangeable(placed->shape, seating->seats.items[0].placed->shape);
    }
}

static int in_member_order(const void *first, const void *second)
{
    return COMPARE(((const struct seat *)first)->member, ((const struct seat *)second)->member);
}

static void list_all_seats(struct seating *seating)
{
    seating->disturbed.count = 0;
    FOR_EACH (seat, seating->seats)
        vector_push(&seating->disturbed, *seat);
}

static void list_seats_beside(struct seating *seating, struct returning_pods pods)
{
    struct map nodes_seen = {0};

    seating->disturbed.count = 0;
    for (size_t i = 0; i < pods.count; i++) {
        const struct seat *seat = map_get(&seating->last_seats, pods.items[i].pod->node);

        if (!seat || map_put(&nodes_seen, pods.items[i].pod->node, seating))
            continue;
        for (; seat; seat = seat->earlier)
            vector_push(&seating->disturbed, *seat);
    }
    vector_sort(&seating->disturbed, in_member_order);
    map_free(&nodes_seen);
}

struct reseating {
    size_t seated;           /* of the disturbed seats, before the first that fails */
    bool is_refused_locally; /* that one, by a node-local filter */
};

/* Seats the members again in their order: a pod need not pass with the siblings that came later. */
static struct reseating reseat(struct seating *seating)
{
    struct scheduler *scheduler = seating->trial->scheduler;
    struct attempt *attempt = &scheduler->attempt;
    size_t mark = scheduler->trials.steps.count;
    struct reseating result = {0};

    FOR_EACH (seat, seating->disturbed)
        undo_log_remove(&scheduler->trials, seat->placed);
    FOR_EACH (seat, seating->disturbed) {
        if (!attempt_begin(attempt, seat->member->entry->profile, seat->member->entry->pod))
            break;

        verdict failure =
            attempt_filter_node(attempt, cache_slot(&scheduler->cache, seat->placed->node));

        if (failure) {
            result.is_refused_locally = verdict_plugin(attempt, failure)->plugin->node_local;
            break;
        }
        undo_log_add(&scheduler->trials, seat->placed);
        result.seated++;
    }
    undo_log_roll_back(&scheduler->trials, mark);
    return result;
}

/* Whether the same filters run for both, and count the same pods. */
static bool share_rules(const struct queue_entry *first, const struct queue_entry *other)
{
    const struct pod_shape *a = first->pod->shape;
    const struct pod_shape *b = other->pod->shape;

    return first->profile == other->profile && !b->volumes.count && !b->resource_claims.count &&
           (a == b || (are_interchangeable(a, b) && SLICES_EQUAL(a->spread, b->spread) &&
                       SLICES_EQUAL(a->affinity.required, b->affinity.required) &&
                       SLICES_EQUAL(a->anti_affinity.required, b->anti_affinity.required) &&
                       (a->spread.count || SLICES_EQUAL(a->labels, b->labels))));
}

void seating_prepare(struct seating *seating)
{
    if (seating->order != ORDER_UNKNOWN)
        return;
    seating->order = ORDER_MAY_FAIL;
    if (!seating->gang_reaches || !seating->seats.count ||
        !seating->trial->scheduler->cache.catalog->takes_shortcuts ||
        seating->trial->scheduler->config->loaded_plugins.count)
        return;
    FOR_EACH (seat, seating->seats) {
        if (!share_rules(seating->seats.items[0].member->entry, seat->member->entry))
            return;
    }
    list_all_seats(seating);
    if (reseat(seating).seated == seating->seats.count)
        seating->order = ORDER_HOLDS;
}

static bool is_counted_by_members(const struct seating *seating, struct returning_pods pods)
{
    const struct queue_entry *member = seating->seats.items[0].member->entry;
    struct attempt *attempt = &seating->trial->scheduler->attempt;

    if (!attempt_begin(attempt, member->profile, member->pod))
        return true;
    FOR_EACH (instance, attempt->filters) {
        const struct plugin *plugin = (*instance)->plugin;

        for (size_t i = 0; !plugin->node_local && i < pods.count; i++) {
            if (!plugin->reaches_other_nodes ||
                plugin->reaches_other_nodes((*instance)->self, member->pod->shape,
                                            pods.items[i].pod->shape))
                return true;
        }
    }
    return false;
}

/*
 * Pods that no member counts can only take room, so the seats beside them stand for all that
 * upstream checks. Returns false if they do not settle it.
 */
static bool check_by_shortcut(struct seating *seating, struct returning_pods pods, bool *fits)
{
    if (seating->order != ORDER_HOLDS || is_counted_by_members(seating, pods))
        return false;
    list_seats_beside(seating, pods);

    struct reseating result = reseat(seating);
    struct seat *last = &seating->seats.items[seating->seats.count - 1];

    *fits = result.seated == seating->disturbed.count;
    if (!*fits && !result.is_refused_locally)
        return false;
    if (!*fits)
        last = bsearch(&seating->disturbed.items[result.seated], seating->seats.items,
                       seating->seats.count, sizeof *last, in_member_order);
    last->last_checked++;
    return true;
}

bool seating_has_room_for(struct seating *seating, struct returning_pods pods)
{
    bool repels = false;
    bool fits;

    for (size_t i = 0; i < pods.count; i++)
        repels |= pods.items[i].pod->shape->anti_affinity.required.count != 0;
    if (!repels && check_by_shortcut(seating, pods, &fits))
        return fits;
    if (repels || seating->gang_reaches)
        list_all_seats(seating);
    else
        list_seats_beside(seating, pods);

    size_t seated = reseat(seating).seated;

    for (size_t i = 0; i < MIN(seated + 1, seating->disturbed.count); i++)
        charge_checks(seating->trial->scheduler, &seating->disturbed.items[i], 1);
    return seated == seating->disturbed.count;
}

/*
 * Upstream places the whole gang anew. Of members that are alike, as many find a node if only the
 * disturbed ones look for one.
 */
bool seating_move(struct seating *seating)
{
    struct gang_trial *trial = seating->trial;

    if (seating->members_differ || seating->gang_reaches) {
        FOR_EACH (seat, seating->seats)
            undo_log_remove(&trial->scheduler->trials, seat->placed);
        if (gang_trial_place(trial, false) < seating->seats.count)
            return false;
    } else {
        FOR_EACH (seat, seating->disturbed)
            undo_log_remove(&trial->scheduler->trials, seat->placed);
        FOR_EACH (seat, seating->disturbed) {
            if (!gang_trial_place_one(trial, seat->member))
                return false;
        }
    }
    seating_take_down(seating);
    return true;
}

void seating_free(struct seating *seating)
{
    forget_seats(seating);
    vector_free(&seating->seats);
    vector_free(&seating->disturbed);
}
