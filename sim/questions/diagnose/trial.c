/* Plays each guessed fix in a what-if, and keeps what came of it. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "sim/cluster/planning.h"
#include "sim/controllers/karpenter/karpenter.h"
#include "sim/questions/diagnose/fixes.h"
#include "sim/run/fork.h"

struct trial {
    struct pending_group *group;
    struct fix *fix;
};

struct trials {
    VECTOR_OF(struct trial);
    struct live_cluster *cluster;
    int64_t pending_before;
    int64_t pending_without_fix;
    int64_t launches_before;
};

void add_guess(struct live_cluster *cluster, struct pending_group *group, struct text *change,
               struct item_list *events)
{
    struct fix fix = {live_cluster_keep(cluster, change), value_list(&cluster->arena, events)};

    FOR_EACH (known, group->fixes) {
        if (value_equal(known->events, fix.events))
            return;
    }
    if (fix.events->count)
        vector_push(&group->fixes, fix);
}

static int64_t unplaced(const struct health *health)
{
    return MAX(health->desired - health->active, health->held_pods) + health->pending;
}

static int64_t placed(const struct health *health)
{
    return MIN(health->active - health->pending, health->desired);
}

/* A pod that has merely gone, as when a quota refuses its successor, has not been helped. */
static int64_t count_helped(const struct trials *trials, const struct pending_group *group,
                            const struct health_census *after)
{
    const struct api_server *api = trials->cluster->world->api;
    int64_t helped = 0;

    if (group->workload && group->workload->object) {
        const struct health *now = health_census_find(after, group->workload);

        /* The surge of a rollout that does not finish is pending too. */
        if (now)
            helped = MAX(unplaced(group->workload) - unplaced(now),
                         placed(now) - placed(group->workload));
        return MIN(MAX(helped, 0), group->size);
    }
    FOR_EACH (pod, group->pods) {
        const struct pod *now =
            as_pod(api_get(api, KIND_POD, (*pod)->meta.namespace, (*pod)->meta.name));

        helped += now ? pod_is_assigned(now) : (*pod)->duration_ns != NEVER;
    }
    return helped;
}

static int64_t surge_of(const struct health *health)
{
    return health && health->object && health->object->meta.kind == KIND_DEPLOYMENT
               ? MAX(health->active - health->desired, 0)
               : 0;
}

static void tell_gains(const struct trials *trials, struct trial trial, struct text *text)
{
    bool exist = trial.group->pods.count;
    int64_t others = trial.fix->places - (exist ? trial.fix->helped : 0);
    int64_t launches = karpenter_launches(trials->cluster->world) - trials->launches_before;

    text_printf(text, "%s %" PRId64 " of %" PRId64, exist ? "places" : "starts", trial.fix->helped,
                trial.group->size);
    if (others > 0) {
        text_append(text, ", and ");
        describe_count(text, others, "other pending pod");
    }
    if (launches) {
        text_append(text, ", and Karpenter launches ");
        describe_count(text, launches, "node");
    }
}

static void tell_costs(const struct trials *trials, struct trial trial,
                       const struct health_census *after, struct text *text)
{
    const struct health *before = trial.group->workload;
    const struct health *now = before ? health_census_find(after, before) : NULL;
    int64_t left = trials->pending_before - (trial.group->pods.count ? trial.fix->helped : 0);
    int64_t others = after->pending_pods - left - MAX(surge_of(now) - surge_of(before), 0);

    if (trials->cluster->displaced.count) {
        text_append(text, ", and preempts ");
        describe_displaced(text, trials->cluster);
    }
    if (others > 0) {
        text_append(text, "; ");
        describe_count(text, others, "other pod");
        text_printf(text, " %s then pending", plural(others, "is", "are"));
    }
    if (surge_of(now))
        text_append(text, "; its rollout does not finish");
    if (now && before->ready && !now->fewest_ready && !now->ends_by_itself)
        text_append(text, "; the workload has no Ready pod for a time");
    if (trials->pending_before > trials->pending_without_fix) {
        text_append(text, "; time alone places ");
        describe_count(text, trials->pending_before - trials->pending_without_fix, "pod");
    }
}

static bool play_trial(void *context, size_t index, struct reply *reply, struct error *error)
{
    const struct trials *trials = context;
    struct trial trial = trials->items[index];
    struct health_census after = {0};
    struct text outcome = {0};

    /* The fix replaces these, and the outcome is told against them. */
    FOR_EACH (pod, trial.group->pods)
        object_retain(*pod);
    if (trial.group->workload && trial.group->workload->object)
        object_retain(trial.group->workload->object);
    live_cluster_begin_watch(trials->cluster);
    if (!live_cluster_play(trials->cluster, trial.fix->events, error))
        return false;
    health_census_take(&after, trials->cluster, EVERY_WORKLOAD);
    trial.fix->helped = count_helped(trials, trial.group, &after);
    trial.fix->places = trials->pending_without_fix - after.pending_pods;
    tell_gains(trials, trial, &outcome);
    tell_costs(trials, trial, &after, &outcome);
    reply_write_number(reply, trial.fix->helped);
    reply_write_number(reply, trial.fix->places);
    reply_write_string(reply, text_string(&outcome));
    return true;
}

static void receive_trial(void *context, size_t index, struct reply *reply)
{
    struct trials *trials = context;
    struct fix *fix = trials->items[index].fix;

    fix->helped = reply_read_number(reply);
    fix->places = reply_read_number(reply);
    fix->outcome = cause_on_one_line(&trials->cluster->arena, reply_read_string(reply));
}

/* In a restless cluster, time alone places some pods, which is to no fix's credit. */
static bool play_nothing(void *context, size_t index, struct reply *reply, struct error *error)
{
    struct trials *trials = context;
    struct health_census after = {0};

    (void)index;
    if (!live_cluster_settle(trials->cluster, error))
        return false;
    health_census_take(&after, trials->cluster, EVERY_WORKLOAD);
    reply_write_number(reply, after.pending_pods);
    return true;
}

static void receive_nothing(void *context, size_t index, struct reply *reply)
{
    (void)index;
    ((struct trials *)context)->pending_without_fix = reply_read_number(reply);
}

static void sort_out(struct pending_group *group)
{
    size_t kept = 0;

    FOR_EACH (fix, group->fixes) {
        if (fix->helped > 0 && (fix->places > 0 || !group->pods.count))
            group->fixes.items[kept++] = *fix;
        else
            vector_push(&group->in_vain, *fix);
    }
    group->fixes.count = kept;
}

bool try_fixes(struct live_cluster *cluster, struct diagnosis *diagnosis, struct error *error)
{
    struct trials trials = {.cluster = cluster,
                            .pending_before = diagnosis->census.pending_pods,
                            .pending_without_fix = diagnosis->census.pending_pods,
                            .launches_before = karpenter_launches(cluster->world)};
    size_t groups = MIN(diagnosis->count, MOST_GROUPS_FIXED);
    struct snapshot *snapshot = groups ? world_snapshot(cluster->world) : NULL;

    for (size_t i = 0; i < groups; i++) {
        struct pending_group *group = diagnosis->items[i];
        const struct hold *hold =
            group->pods.count ? api_pod_entry(cluster->world->api, group->pods.items[0])->hold
                              : group->workload->hold;

        if (!hold) {
            guess_edits(cluster, group);
            guess_pool_limits(cluster, group);
            guess_new_nodes(cluster, snapshot, group);
            guess_priorities(cluster, group);
        } else {
            guess_for_hold(cluster, group, hold);
        }
        group->fixes_tried = true;
        FOR_EACH (fix, group->fixes)
            vector_push(&trials, (struct trial){group, fix});
    }
    snapshot_destroy(snapshot);
    if (trials.count && cluster->restless)
        fork_what_ifs(&(struct what_ifs){1, play_nothing, receive_nothing, &trials}, error);
    fork_what_ifs(&(struct what_ifs){trials.count, play_trial, receive_trial, &trials}, error);
    for (size_t i = 0; i < groups; i++)
        sort_out(diagnosis->items[i]);
    vector_free(&trials);
    return !error_is_set(error);
}
