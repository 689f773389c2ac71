#include "sim/questions/check/outcome.h"

#include <inttypes.h>

#include "core/api/describe.h"

struct judgement {
    struct check_outcome *outcome;
    struct live_cluster *cluster;
    const struct health *before; /* NULL for a new workload */
    const struct health *after;  /* NULL for one that has gone */
};

const char *check_type_name(enum check_type check)
{
    static const char *const names[] = {"apply", "lose", "drain"};

    return names[check];
}

const char *problem_type_name(enum problem_type type)
{
    static const char *const names[] = {"down", "short", "blocked"};

    return names[type];
}

void problem_tell_effect(const struct problem *problem, struct text *text)
{
    const char *workload = problem->workload;
    int kind_length = (int)strcspn(workload, "/");

    if (*workload)
        text_printf(text, "%.*s %s ", kind_length, workload, workload + kind_length + 1);
    text_printf(text, "%s%s", *workload ? "" : "Something ", problem->effect);
}

/* Takes both texts. */
static void add_problem(const struct judgement *judgement, enum problem_type type, int64_t missing,
                        struct text *effect, struct text *cause)
{
    struct live_cluster *cluster = judgement->cluster;
    const struct health *workload = judgement->after ? judgement->after : judgement->before;

    vector_push(&judgement->outcome->problems,
                (struct problem){type, name_workload(cluster, workload, '/'), missing,
                                 live_cluster_keep(cluster, effect),
                                 cause_on_one_line(&cluster->arena, text_string(cause))});
    text_free(cause);
}

static int64_t count_preempted(const struct judgement *judgement)
{
    const struct live_cluster *cluster = judgement->cluster;
    const struct health *health = judgement->before;
    int64_t count = 0;

    for (size_t i = 0; health && i < cluster->displaced.count; i++) {
        const struct displacement *displaced = &cluster->displaced.items[i];
        const char *name = displaced->workload.kind
                               ? world_text(cluster->world, displaced->workload.name)
                               : displaced->pod->meta.name;

        count += displaced->namespace == health->namespace && strcmp(name, health->name) == 0;
    }
    return count;
}

static void tell_why_down(const struct judgement *judgement, struct text *cause)
{
    const struct workload *workload = judgement->after->object;
    const char *subject = judgement->outcome->subject;
    int64_t preempted = count_preempted(judgement);

    if (preempted) {
        describe_count(cause, preempted, "pod");
        text_printf(cause, " of it %s preempted.", plural(preempted, "is", "are"));
    } else if (judgement->outcome->check == CHECK_APPLY &&
               judgement->after->revision == judgement->before->revision) {
        text_append(cause, "what the file changes takes all of its Ready pods off their nodes.");
    } else if (judgement->outcome->check == CHECK_APPLY) {
        text_printf(cause, "its old pods all go before a new one is Ready, as %s allows.",
                    workload && workload->update.strategy == UPDATE_RECREATE
                        ? "the strategy Recreate"
                        : "its maxUnavailable");
    } else {
        text_printf(
            cause, "%s with %s%s.",
            plural(judgement->before->ready, "its only Ready pod goes", "all of its Ready pods go"),
            subject,
            judgement->outcome->check == CHECK_DRAIN
                ? ", and no PodDisruptionBudget keeps one running"
                : "");
    }
}

static void judge_down(const struct judgement *judgement)
{
    const struct health *before = judgement->before;
    const struct health *after = judgement->after;
    struct text effect = {0};
    struct text cause = {0};

    if (!before || !before->ready || after->desired < 2 || after->fewest_ready ||
        after->ends_by_itself)
        return;
    text_printf(&effect, "has no Ready pod%s", after->ready ? " for a time" : " left");
    tell_why_down(judgement, &cause);
    add_problem(judgement, PROBLEM_DOWN, after->desired, &effect, &cause);
}

/* The old pods of a rollout that is stuck may all be Ready. */
static int32_t count_unstarted(const struct health *health)
{
    return health ? health->pending + health->held_pods : 0;
}

static void add_shortfall(const struct judgement *judgement)
{
    const struct health *after = judgement->after;
    struct text effect = {0};
    struct text cause = {0};

    if (!health_shortfall(after))
        text_append(&effect, "keeps its old pods and never finishes its rollout");
    else if (after->desired == 1)
        text_append(&effect, "is left without a Ready pod");
    else
        text_printf(&effect, "is left with %" PRId32 " of its %" PRId32 " pods Ready", after->ready,
                    after->desired);
    if (count_preempted(judgement))
        text_append(&cause, "it is preempted, and then: ");
    tell_why_short(judgement->cluster, after, &cause);
    add_problem(judgement, PROBLEM_SHORT,
                health_shortfall(after) ? health_shortfall(after) : count_unstarted(after), &effect,
                &cause);
}

static bool is_stuck(const struct health *health)
{
    return health && health->desired && !health_shortfall(health) && count_unstarted(health);
}

static bool is_shorter(const struct judgement *judgement)
{
    const struct health *before = judgement->before;
    const struct health *after = judgement->after;

    return health_shortfall(after) > MAX(health_shortfall(before), before ? before->excused : 0) ||
           (judgement->outcome->check == CHECK_APPLY && is_stuck(after) &&
            count_unstarted(after) > count_unstarted(before));
}

void outcome_list_standing(struct check_outcome *outcome, struct live_cluster *cluster,
                           const struct health_census *before)
{
    struct health_census now = {0};

    outcome->check = CHECK_APPLY;
    health_census_take(&now, cluster, TROUBLED_WORKLOADS);
    FOR_EACH (health, now) {
        struct judgement judgement = {outcome, cluster, health_census_find(before, *health),
                                      *health};

        if ((health_shortfall(*health) || is_stuck(*health)) && !is_shorter(&judgement))
            add_shortfall(&judgement);
    }
    health_census_free(&now);
}

/* A lone pod that has gone, and a Job that has given up, no longer want anything. */
static void judge_ended(const struct judgement *judgement)
{
    const struct catalog *catalog = &judgement->cluster->catalog;
    const struct health *before = judgement->before;
    const struct health *after = judgement->after;
    bool is_lone = health_is_of_kind(before, catalog, KIND_POD);
    struct text effect = {0};
    struct text cause = {0};

    if (!before->ready || before->ends_by_itself ||
        (is_lone ? after != NULL
                 : !after || after->desired || !after->object || after->object->job.suspended))
        return;
    text_append(&effect, is_lone ? "is gone for good" : "fails");
    text_append(&cause, count_preempted(judgement) ? "it is preempted, and " : "");
    text_append(&cause, is_lone
                            ? "it has no controller to replace it."
                            : "its backoffLimit or podFailurePolicy allows no such loss of pods.");
    add_problem(judgement, PROBLEM_SHORT, before->ready, &effect, &cause);
}

void outcome_judge(struct check_outcome *outcome, struct live_cluster *cluster,
                   const struct health_census *before)
{
    struct health_census after = {0};
    struct text remark = {0};

    health_census_take(&after, cluster, TROUBLED_WORKLOADS);
    FOR_EACH (health, after) {
        struct judgement judgement = {outcome, cluster, health_census_find(before, *health),
                                      *health};

        judge_down(&judgement);
        if (is_shorter(&judgement))
            add_shortfall(&judgement);
    }
    FOR_EACH (health, *before) {
        bool can_end = health_is_of_kind(*health, &cluster->catalog, KIND_POD) ||
                       health_is_of_kind(*health, &cluster->catalog, KIND_JOB);

        if (can_end)
            judge_ended(&(struct judgement){outcome, cluster, *health,
                                            health_census_find(&after, *health)});
    }
    health_census_free(&after);
    text_append(&remark, outcome->remark ? outcome->remark : "");
    if (cluster->displaced.count) {
        text_append(&remark, remark.count ? "; preempts " : "preempts ");
        describe_displaced(&remark, cluster);
    }
    outcome->remark = live_cluster_keep(cluster, &remark);
    outcome->pods_placed = cluster->pods_bound;

    int64_t start_ns = cluster->ready_history.items[0].at_ns;

    outcome->duration_ns = MAX(cluster->changed_ns - start_ns, 0);
    FOR_EACH (step, cluster->ready_history)
        vector_push(&outcome->ready_history, (struct step){step->at_ns - start_ns, step->value});
}

void outcome_write(const struct check_outcome *outcome, struct reply *reply)
{
    reply_write_number(reply, outcome->pods_placed);
    reply_write_number(reply, outcome->duration_ns);
    reply_write_string(reply, outcome->remark);
    reply_write_number(reply, (int64_t)outcome->problems.count);
    FOR_EACH (problem, outcome->problems) {
        reply_write_number(reply, problem->type);
        reply_write_number(reply, problem->missing);
        reply_write_string(reply, problem->workload);
        reply_write_string(reply, problem->effect);
        reply_write_string(reply, problem->cause);
    }
    reply_write_number(reply, (int64_t)outcome->ready_history.count);
    FOR_EACH (step, outcome->ready_history) {
        reply_write_number(reply, step->at_ns);
        reply_write_number(reply, (int64_t)step->value);
    }
}

static const char *read_copy(struct arena *arena, struct reply *reply)
{
    const char *string = reply_read_string(reply);

    return arena_copy_string(arena, string, strlen(string));
}

void outcome_read(struct check_outcome *outcome, struct arena *arena, struct reply *reply)
{
    outcome->pods_placed = reply_read_number(reply);
    outcome->duration_ns = reply_read_number(reply);
    outcome->remark = read_copy(arena, reply);
    for (int64_t left = reply_read_number(reply); left; left--) {
        struct problem problem = {.type = (enum problem_type)reply_read_number(reply)};

        problem.missing = reply_read_number(reply);
        problem.workload = read_copy(arena, reply);
        problem.effect = read_copy(arena, reply);
        problem.cause = read_copy(arena, reply);
        vector_push(&outcome->problems, problem);
    }
    for (int64_t left = reply_read_number(reply); left; left--) {
        struct step step = {.at_ns = reply_read_number(reply)};

        step.value = (double)reply_read_number(reply);
        vector_push(&outcome->ready_history, step);
    }
}

void outcome_free(struct check_outcome *outcome)
{
    vector_free(&outcome->problems);
    vector_free(&outcome->ready_history);
}

void outcomes_free(struct check_outcomes *outcomes)
{
    FOR_EACH (outcome, *outcomes)
        outcome_free(outcome);
    vector_free(outcomes);
}
