/*
 * Drains of random clusters never take a workload below its budget. The test counts Ready pods
 * itself, from the record of changes, and so does not rest on the budget's status.
 */
#include "core/base/random.h"
#include "tests/support/drain_story.h"

enum { SEEDS = 60, MOST_APPS = 5, PERCENT = 100 };

struct app {
    int64_t must_stay;
    int64_t ready;
};

struct referee {
    struct app apps[MOST_APPS];
    int64_t removals;
    int64_t breaches;
};

static int64_t between(struct random *random, int64_t least, int64_t most)
{
    return least + (int64_t)random_below(random, (uint64_t)(most - least + 1));
}

static int64_t share_rounded_up(int64_t replicas, int64_t percent)
{
    return (replicas * percent + PERCENT - 1) / PERCENT;
}

/* One that allows at least one disruption. Returns how many pods must stay. */
static int64_t write_budget(struct text *yaml, struct random *random, int64_t index,
                            int64_t replicas)
{
    int64_t count = between(random, 1, replicas - 1);
    int64_t percent = between(random, 1, PERCENT / 2);

    text_printf(yaml,
                "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: app%ld}, "
                "spec: {selector: {matchLabels: {app: app%ld}}, ",
                index, index);
    switch (between(random, 0, 3)) {
    case 0:
        text_printf(yaml, "minAvailable: %ld}}\n", count);
        return count;
    case 1:
        text_printf(yaml, "maxUnavailable: %ld}}\n", count);
        return replicas - count;
    case 2:
        text_printf(yaml, "minAvailable: %ld%%}}\n", percent);
        return share_rounded_up(replicas, percent);
    default:
        text_printf(yaml, "maxUnavailable: %ld%%}}\n", percent);
        return replicas - share_rounded_up(replicas, percent);
    }
}

static int64_t write_app(struct text *yaml, struct random *random, int64_t index)
{
    static const char *const kinds[] = {"Deployment", "ReplicaSet", "StatefulSet"};
    const char *kind = kinds[random_below(random, COUNT_OF(kinds))];
    int64_t replicas = between(random, 2, 12);
    int64_t grace_seconds = between(random, 0, 40);

    text_printf(yaml,
                "- {apiVersion: apps/v1, kind: %s, metadata: {name: app%ld}, spec: {replicas: %ld, "
                "selector: {matchLabels: {app: app%ld}}, template: {metadata: {labels: {app: "
                "app%ld}}, spec: {terminationGracePeriodSeconds: %ld, " CONTAINERS("1") "}}}}\n",
                kind, index, replicas, index, index, grace_seconds);
    return write_budget(yaml, random, index, replicas);
}

static void write_scenario(struct text *yaml, struct random *random, struct referee *referee,
                           bool has_deadline)
{
    static const char *const tools[] = {"karpenter, preset: singleWorker",
                                        "karpenter, preset: multiWorker", "karpenter, workers: 3",
                                        "karpenter", "kubectl"};
    int64_t nodes = between(random, 8, 12);
    int64_t apps = between(random, 1, MOST_APPS);

    text_printf(yaml, "model: {podStartup: %lds, ", between(random, 0, 20));
    text_printf(yaml, "controllerLatency: %ldms}\n", between(random, 1, 500));
    text_append(yaml, "nodePools:\n- {name: all, bootTime: 40s, template: {status: {allocatable: "
                      "{cpu: 8, memory: 64Gi, pods: 110}}}}\nobjects:\n");
    for (int64_t i = 0; i < nodes; i++)
        text_printf(yaml, NODE("n%ld", "8"), i, i);
    for (int64_t i = 0; i < apps; i++)
        referee->apps[i].must_stay = write_app(yaml, random, i);
    text_printf(yaml, "events:\n- {at: 10m, drain: {kind: Node, selector: {}}, by: %s, ",
                tools[random_below(random, COUNT_OF(tools) - has_deadline)]);
    text_printf(yaml, "replace: %s, ", between(random, 0, 1) ? "true" : "false");
    text_printf(yaml, "maxConcurrent: %ld%s}\n", between(random, 1, nodes),
                has_deadline ? ", terminationGracePeriod: 45s" : "");
}

static bool serves(const struct pod *pod)
{
    return pod && pod->ready && !pod_is_terminating(pod);
}

static void judge(void *context, const struct record *record)
{
    struct referee *referee = context;

    if (record->type != RECORD_CHANGE || record->change.resource != KIND_POD)
        return;

    const struct pod *old = record->change.old_pod;
    const struct pod *new = record->change.new_pod;
    struct app *app = &referee->apps[(old ? old : new)->meta.name[strlen("app")] - '0'];

    app->ready += serves(new) - serves(old);
    if (serves(old) && !serves(new)) {
        referee->removals++;
        referee->breaches += app->ready < app->must_stay;
    }
}

START_TEST(only_a_counted_deadline_delete_can_break_a_budget)
{
    struct random random = random_stream((uint64_t)_i, "cluster");
    bool has_deadline = _i % 4 == 0;
    struct referee referee = {0};
    struct text yaml = {0};

    write_scenario(&yaml, &random, &referee, has_deadline);

    struct story *story = story_play_with(
        (struct story_options){text_string(&yaml), .listen = judge, .context = &referee});
    int64_t deletes = (int64_t)story_total(story, "drain_deletes");

    ck_assert_int_gt(referee.removals, 0);
    ck_assert_int_le(referee.breaches, deletes);
    ck_assert(has_deadline || deletes == 0);
    ck_assert_double_eq(story_total(story, "undrained_nodes"), 0);
    ck_assert_double_eq(story_total(story, "wrong_pod_evictions"), 0);
    story_free(story);
    text_free(&yaml);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_a_counted_deadline_delete_can_break_a_budget, 0, SEEDS);
}
