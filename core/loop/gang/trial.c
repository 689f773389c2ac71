#include "core/loop/gang/trial.h"

#include "core/loop/scheduler_state.h"

void gang_trial_begin(struct gang_trial *trial, struct scheduler *scheduler,
                      struct decision *members, size_t count)
{
    struct nominator *nominator = &scheduler->queue.nominator;
    const struct gang *gang = gangs_of(&scheduler->gangs, members[0].entry->pod->shape);

    *trial =
        (struct gang_trial){scheduler, members, count, (size_t)gang_quorum(&scheduler->gangs, gang),
                            memory_zeroed(count, sizeof(symbol))};
    scheduler->trials.open = true;
    for (size_t i = 0; i < count; i++) {
        trial->nominations[i] = nominator_node_of(nominator, members[i].entry->pod);
        nominator_set(nominator, members[i].entry->pod, SYMBOL_EMPTY);
    }
}

void gang_trial_end(struct gang_trial *trial)
{
    struct scheduler *scheduler = trial->scheduler;

    undo_log_roll_back(&scheduler->trials, 0);
    for (size_t i = 0; i < trial->count; i++)
        nominator_set(&scheduler->queue.nominator, trial->members[i].entry->pod,
                      trial->nominations[i]);
    scheduler->trials.open = false;
    free(trial->nominations);
}

static void hold_node(struct gang_trial *trial, const struct decision *member, symbol node)
{
    struct pod *placed = object_clone(member->entry->pod);

    placed->node = node;
    undo_log_add(&trial->scheduler->trials, placed);
    object_release(placed);
}

static bool preempt_alone(struct gang_trial *trial, struct decision *member)
{
    decision_post_filter(trial->scheduler, member);
    if (!member->plan.count)
        return false;
    FOR_EACH (victim, member->plan)
        undo_log_remove(&trial->scheduler->trials, victim->pod);
    hold_node(trial, member, member->nomination);
    return true;
}

bool gang_trial_place_one(struct gang_trial *trial, struct decision *member)
{
    if (!decision_place(trial->scheduler, member))
        return false;
    hold_node(trial, member, member->record.node);
    return true;
}

size_t gang_trial_place(struct gang_trial *trial, bool each_preempts)
{
    size_t placed = 0;

    for (size_t i = 0; i < trial->count; i++) {
        struct decision *member = &trial->members[i];

        if (!each_preempts && placed + trial->count - i < trial->needed) {
            decision_refuse(member, RESULT_UNSCHEDULABLE, 0);
        } else if (gang_trial_place_one(trial, member)) {
            placed++;
        } else if (each_preempts) {
            placed += preempt_alone(trial, member);
        }
    }
    return placed;
}

symbol gang_trial_node_of(const struct gang_trial *trial, const struct decision *member)
{
    const struct pod *placed = cache_pod(&trial->scheduler->cache, member->entry->pod->meta.uid);

    return placed ? placed->node : SYMBOL_EMPTY;
}
