#include "core/loop/gang/group_attempt.h"

#include "core/loop/gang/group_evaluator.h"
#include "core/loop/gang/room.h"
#include "core/loop/scheduler_state.h"
#include "core/plugins/default_preemption.h"
#include "core/plugins/plugins.h"

bool group_needs_one_cycle(const struct scheduler *scheduler, const struct pod *pod)
{
    const struct gang *gang = gangs_of(&scheduler->gangs, pod->shape);

    return gang_quorum(&scheduler->gangs, gang) && gang_takes_one_cycle(&scheduler->gangs, gang);
}

void group_list_waiters(const struct scheduler *scheduler, const struct queue_entry *first,
                        struct entry_list *members)
{
    bool has_first = false;

    LIST_FOR_EACH (link, gangs_of(&scheduler->gangs, first->pod->shape)->members) {
        struct queue_entry *entry = queue_find(&scheduler->queue, gang_member_at(link));

        has_first |= entry == first;
        if (entry && (entry == first || (entry->location != IN_CYCLE && !queue_gate_of(entry))))
            vector_push(members, entry);
    }
    if (!has_first)
        vector_push(members, queue_find(&scheduler->queue, first->pod));
}

/* Why a gang did not fit: all its members fail with this, so that what would help one wakes all. */
struct setback {
    const struct profile *profile; /* of the first member that fits nowhere */
    plugin_mask rejectors;         /* of that profile */
    struct text message;
};

static struct setback setback_of(const struct gang_trial *trial, size_t placed)
{
    const struct catalog *catalog = trial->scheduler->host.catalog;
    struct setback setback = {trial->members[0].entry->profile};
    const char *first_reason = NULL;

    for (size_t i = 0; i < trial->count; i++) {
        const struct decision *member = &trial->members[i];

        if (member->record.result == RESULT_SCHEDULED)
            continue;
        if (!setback.rejectors)
            setback.profile = member->entry->profile;
        setback.rejectors |=
            profile_translate(setback.profile, member->entry->profile, member->rejectors);
        if (!first_reason && member->message.count)
            first_reason = text_string(&member->message);
    }
    if (trial->count < trial->needed)
        setback.rejectors = profile_bit_of(setback.profile, &gang_scheduling_plugin);
    text_printf(&setback.message, "pod group %s needs %zu more pods placed, and %zu fit: %s",
                symbol_text(catalog, trial->members[0].entry->pod->shape->group), trial->needed,
                placed, first_reason ? first_reason : "too few of its pods are waiting.");
    return setback;
}

/* With `preempts`, members keep their victims and are nominated to the nodes that they hold. */
static void fail_members(const struct gang_trial *trial, const struct setback *setback,
                         bool preempts, symbol otherwise)
{
    for (size_t i = 0; i < trial->count; i++) {
        struct decision *member = &trial->members[i];

        member->record.result = RESULT_UNSCHEDULABLE;
        member->rejectors =
            profile_translate(member->entry->profile, setback->profile, setback->rejectors);
        member->nomination = preempts ? gang_trial_node_of(trial, member) : otherwise;
        member->preempts_for_gang = true;
        text_clear(&member->message);
        text_append(&member->message, text_string(&setback->message));
        if (!preempts)
            preemption_plan_clear(&member->plan);
    }
}

static bool any_member_never_preempts(const struct gang_trial *trial)
{
    for (size_t i = 0; i < trial->count; i++) {
        if (trial->members[i].entry->pod->shape->flags & SHAPE_NEVER_PREEMPTS)
            return true;
    }
    return false;
}

static const char *ineligibility(const struct gang_trial *trial)
{
    const struct scheduler *scheduler = trial->scheduler;
    const struct victim_rules *rules = &scheduler->victim_rules;
    const struct pod *first = trial->members[0].entry->pod;

    if (scheduler->config->features.workload_aware_preemption
            ? any_member_never_preempts(trial) ||
                  gangs_of(&scheduler->gangs, first->shape)->group->never_preempts
            : first->shape->flags & SHAPE_NEVER_PREEMPTS)
        return NOT_ELIGIBLE_BY_POLICY;
    for (size_t i = 0; i < trial->count; i++) {
        const struct pod *pod = trial->members[i].entry->pod;

        if (victims_are_still_ending(rules, pod, victim_priority(rules, pod)))
            return NOT_ELIGIBLE_WHILE_VICTIMS_END;
    }
    return NULL;
}

static bool has_victims(const struct gang_trial *trial)
{
    for (size_t i = 0; i < trial->count; i++) {
        if (trial->members[i].plan.count)
            return true;
    }
    return false;
}

/* Returns why nobody is to be preempted, or NULL. */
static const char *choose_victims(struct gang_trial *trial)
{
    const struct scheduler_config *config = trial->scheduler->config;

    if (config->features.workload_aware_preemption)
        return group_evaluator_choose(trial);

    size_t placed = gang_trial_place(trial, true);

    if (!has_victims(trial))
        return NO_VICTIMS_FOR_GROUP;
    return config->preemption.delayed && placed < trial->needed ? GROUP_WOULD_NOT_FIT : NULL;
}

/* Returns whether the gang is to be bound, or to preempt. */
static bool decide(struct gang_trial *trial, bool may_preempt)
{
    size_t placed = gang_trial_place(trial, false);

    for (size_t i = 0; i < trial->count; i++)
        trial->members[i].retries_at_once = placed >= trial->needed;
    if (placed >= trial->needed)
        return true;

    /* No victim makes up for a lack of pods, or of nodes. */
    may_preempt &= trial->count >= trial->needed && trial->scheduler->cache.node_count;

    struct setback setback = setback_of(trial, placed);
    const char *refusal = may_preempt ? ineligibility(trial) : NULL;
    symbol otherwise = refusal || !may_preempt ? KEEP_NOMINATION : SYMBOL_EMPTY;

    undo_log_roll_back(&trial->scheduler->trials, 0);
    if (may_preempt && !refusal)
        refusal = choose_victims(trial);
    if (refusal)
        text_printf(&setback.message, " preemption: %s", refusal);
    trial->members[0].record.tried_preemption = may_preempt;
    fail_members(trial, &setback, may_preempt && !refusal, otherwise);
    text_free(&setback.message);
    return may_preempt && !refusal;
}

void group_decide(struct scheduler *scheduler, struct decision *decisions, size_t count)
{
    struct gang_trial trial;

    gang_trial_begin(&trial, scheduler, decisions, count);
    decide(&trial, default_preemption_runs_for(decisions[0].entry->profile));
    gang_trial_end(&trial);
}

/* Plays the real attempt, and puts back whatever that moves on. */
static bool rehearse(struct scheduler *scheduler, struct decision_list *members, bool may_preempt)
{
    struct cycle *cycle = &scheduler->cycle;
    size_t cursor = cycle->cursor;
    struct random ties = cycle->ties;
    struct random offsets = scheduler->evaluator.offsets;
    struct gang_trial trial;

    gang_trial_begin(&trial, scheduler, members->items, members->count);

    bool hopeful = decide(&trial, may_preempt);

    gang_trial_end(&trial);
    cycle->cursor = cursor;
    cycle->ties = ties;
    scheduler->evaluator.offsets = offsets;
    FOR_EACH (member, *members)
        decision_free(member);
    return hopeful;
}

static bool probe_waiters(struct scheduler *scheduler, const struct gang *gang,
                          const struct entry_list *waiters, bool may_preempt)
{
    struct decision_list members = {0};

    vector_reserve(&members, waiters->count);
    FOR_EACH (waiter, *waiters) {
        vector_push(&members, (struct decision){*waiter});
        may_preempt =
            may_preempt && !nominator_is_ahead_of(&scheduler->queue.nominator, (*waiter)->pod);
    }

    struct gang_trial outline = {scheduler, members.items, members.count,
                                 (size_t)gang_quorum(&scheduler->gangs, gang)};
    bool hopeful = ((may_preempt && !ineligibility(&outline)) || !gang_lacks_room(&outline)) &&
                   rehearse(scheduler, &members, may_preempt);

    vector_free(&members);
    return hopeful;
}

static bool are_all_pooled(const struct entry_list *waiters)
{
    FOR_EACH (waiter, *waiters) {
        if ((*waiter)->location != IN_POOL)
            return false;
    }
    return true;
}

bool group_probe(struct scheduler *scheduler, const struct queue_entry *entry, bool may_preempt)
{
    struct gang *gang = gangs_of(&scheduler->gangs, entry->pod->shape);
    uint64_t changes = probe_plan_gang_view(&scheduler->probe_plan);
    struct entry_list waiters = {0};

    if (gang->probed_at == changes && scheduler->cache.catalog->takes_shortcuts)
        return gang->is_placeable;
    gang->probed_at = changes;
    group_list_waiters(scheduler, entry, &waiters);
    /* In one cycle, a member that is awake already will bring the others along. */
    gang->is_placeable =
        (!gang_takes_one_cycle(&scheduler->gangs, gang) || are_all_pooled(&waiters)) &&
        probe_waiters(scheduler, gang, &waiters, may_preempt);
    vector_free(&waiters);
    return gang->is_placeable;
}

void group_open_gates(struct scheduler *scheduler, const struct gang *gang)
{
    if (!gang || !gang->group || gang->members.count != (size_t)gang->group->min_count)
        return;
    LIST_FOR_EACH (link, gang->members)
        queue_activate(&scheduler->queue, gang_member_at(link));
}

void group_note_incomplete_gangs(const struct scheduler *scheduler)
{
    const struct gang *gang;
    int64_t pods = 0;

    MAP_FOR_EACH (gang, &scheduler->gangs.by_key) {
        if (!gang_is_complete(gang))
            pods += MAX((int64_t)gang->members.count - gang->placed, 0);
    }
    if (pods)
        notes_add(scheduler->host.notes, NOTE_WARNING, (struct origin){0}, pods,
                  "pods were left waiting for their PodGroup, or its minimum of pods, to exist");
}
