/* What holds for both tools: taking turns, ending, and telling pods of one name apart. */
#include "sim/cluster/api/api_server.h"
#include "tests/support/drain_story.h"

#define WEB RUNNING_POD("web", "n1", OWNED, "")
#define BLOCKED_WEB STILL_CLUSTER WEB SPENT_BUDGET("guard", "web")
#define DRAIN DRAIN_N1(DRAIN_SETTINGS)

enum { KUBECTL, SINGLE_WORKER, MULTI_WORKER, CURRENT, TOOLS };

static const char *const tools[TOOLS] = {
    "by: kubectl",
    "by: karpenter, preset: singleWorker",
    "by: karpenter, preset: multiWorker",
    "by: karpenter, preset: current",
};

/* Ten minutes of the fastest retries, one in 120 ms. */
enum { MOST_FUTILE_CALLS = 5100 };

START_TEST(a_drain_that_cannot_end_lets_the_run_end_and_names_its_budget)
{
    struct story *story = story_play_drain(BLOCKED_WEB DRAIN, tools[_i]);

    ck_assert_str_eq(story_drain(story, 0).outcome, "blocked");
    ck_assert_int_eq(story_count_notes(story, "the drain of node n1 is blocked: "
                                              "PodDisruptionBudget default/guard refuses"),
                     1);
    ck_assert_int_lt(story->end_ns, 11 * MINUTE_NS);
    ck_assert_double_eq(story_total(story, "undrained_nodes"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_year_of_being_blocked_costs_no_calls_and_ends_when_the_budget_does)
{
    struct story *story = story_play_drain(
        BLOCKED_WEB DRAIN "- {at: 365d, delete: {kind: PodDisruptionBudget, name: guard}}\n",
        tools[_i]);
    struct drain_row drain = story_drain(story, 0);

    ck_assert_int_lt(story->evictions.count, MOST_FUTILE_CALLS);
    ck_assert_str_eq(drain.outcome, "drained");
    ck_assert_int_lt(drain.end_ns, 365 * DAY_NS + MINUTE_NS);
    ck_assert_int_gt(drain.blocked_ns, 365 * DAY_NS - MINUTE_NS);
    story_free(story);
}
END_TEST

START_TEST(two_budgets_on_one_pod_give_500_while_the_other_pods_drain)
{
    struct story *story = story_play_drain(BLOCKED_WEB SPENT_BUDGET("second", "web")
                                               RUNNING_POD("cache", "n1", OWNED, "") DRAIN,
                                           tools[_i]);
    struct drain_row drain = story_drain(story, 0);

    FOR_EACH (eviction, story->evictions)
        ck_assert_int_eq(eviction->status, eviction->pod == story_pod(story, "web") ? 500 : 201);
    ck_assert_int_gt(drain.status_500, 0);
    assert_soon_after(story_pod(story, "cache")->gone_ns, 40);
    ck_assert_int_eq(story_pod(story, "web")->terminating_ns, NEVER);
    ck_assert_str_eq(drain.outcome, _i == KUBECTL ? "failed" : "blocked");
    assert_contains(drain.reason, "default/web has more than one PodDisruptionBudget");
    story_free(story);
}
END_TEST

/* While the drain waits to retry, web is deleted and comes back on n2, and its budget goes. */
#define SAME_NAME_RACE                                                   \
    BLOCKED_WEB DRAIN                                                    \
        "- {at: 63s, delete: {kind: Pod, name: web}, gracePeriod: 0s}\n" \
        "- {at: 63s, create: " POD_MANIFEST(                             \
            "web", "1", "",                                              \
            "nodeName: n2") "}\n"                                        \
                            "- {at: 63s, delete: {kind: PodDisruptionBudget, name: guard}}\n"

static const struct {
    const char *settings;
    bool evicts_the_replacement;
    int64_t conflicts;
} races[] = {
    {"by: karpenter, preset: singleWorker", false, 1},
    {"by: karpenter, preset: multiWorker", false, 0},
    {"by: karpenter, preset: current", false, 0},
    {"by: karpenter, preset: singleWorker, queueKey: name", true, 0},
    {"by: karpenter, preset: multiWorker, queueKey: name", true, 0},
    {"by: karpenter, preset: current, queueKey: name", true, 0},
    {"by: kubectl", true, 0},
};

START_TEST(a_same_name_replacement_is_evicted_only_by_a_call_without_a_uid)
{
    struct story *story = story_play_drain(SAME_NAME_RACE, races[_i].settings);
    const struct story_pod *replacement = story_nth_pod(story, "web", 1);
    struct drain_row drain = story_drain(story, 0);

    ck_assert_int_eq(replacement->terminating_ns != NEVER, races[_i].evicts_the_replacement);
    ck_assert_int_eq(drain.wrong_pod_evictions, races[_i].evicts_the_replacement);
    ck_assert_int_eq(drain.status_409, races[_i].conflicts);
    ck_assert_str_eq(drain.outcome, "drained");
    story_free(story);
}
END_TEST

START_TEST(a_node_that_is_deleted_ends_its_drain)
{
    struct story *story = story_play_drain(
        BLOCKED_WEB DRAIN "- {at: 20s, delete: {kind: Node, name: n1}}\n", tools[_i]);

    ck_assert_str_eq(story_drain(story, 0).outcome, "node-gone");
    ck_assert_int_eq(story_drain(story, 0).end_ns, 20 * SECOND_NS);
    story_free(story);
}
END_TEST

#define THREE_OF_FOUR_NODES                                                                     \
    STILL_CLUSTER NODE("n0", "4") NODE("spare", "4") WEB RUNNING_POD("a", "n0", OWNED, "")      \
        RUNNING_POD(                                                                            \
            "b", "n2", OWNED,                                                                   \
            "") "events:\n- {at: 0s, drain: {kind: Node, selector: {matchExpressions: [{key: "  \
                "kubernetes.io/hostname, operator: NotIn, values: [spare]}]}}, " DRAIN_SETTINGS \
                "}\n"

static const struct {
    const char *settings;
    int64_t start_seconds[3];
} turns[] = {
    {"by: kubectl", {0, 31, 62}},
    {"by: kubectl, maxConcurrent: 2", {0, 0, 31}},
    {"by: kubectl, then: uncordon, thenAfter: 1m", {0, 91, 182}},
    {"by: karpenter", {0, 0, 0}},
    {"by: karpenter, maxConcurrent: 1", {0, 31, 62}},
};

START_TEST(selected_nodes_take_turns_in_order_of_name)
{
    static const char *const names[] = {"n0", "n1", "n2"};
    struct story *story = story_play_drain(THREE_OF_FOUR_NODES, turns[_i].settings);

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_str_eq(story_drain(story, i).node, names[i]);
        assert_soon_after(story_drain(story, i).start_ns, turns[_i].start_seconds[i]);
    }
    ck_assert_double_eq(story_total(story, "drained_nodes"), 3);
    story_free(story);
}
END_TEST

/* The state of n0, which is done, and of n2, whose turn has not come. */
static const struct {
    const char *settings;
    bool first_exists;
    bool first_is_cordoned;
    bool last_is_cordoned;
} cordons[] = {
    {"then: keep", true, true, true},
    {"cordon: each", true, true, false},
    {"then: uncordon", true, false, false},
    {"then: delete", false, false, true},
};

START_TEST(kubectl_cordons_all_nodes_first_unless_they_are_to_come_back)
{
    struct story *story =
        story_play_drain("until: 45s\n" THREE_OF_FOUR_NODES, cordons[_i].settings);
    const struct api_server *api = simulation_api(story->simulation);
    const struct node *first = api_get(api, KIND_NODE, SYMBOL_EMPTY, "n0");
    const struct node *last = api_get(api, KIND_NODE, SYMBOL_EMPTY, "n2");

    ck_assert_int_eq(first != NULL, cordons[_i].first_exists);
    ck_assert_int_eq(first && first->unschedulable, cordons[_i].first_is_cordoned);
    ck_assert_int_eq(last->unschedulable, cordons[_i].last_is_cordoned);
    ck_assert_str_eq(story_drain(story, 2).outcome, "not-started");
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    const char *cause;
} mistakes[] = {
    {STILL_CLUSTER DRAIN_N1("by: karpenter, worker: 3"), "workers"},
    {STILL_CLUSTER DRAIN_N1("workers: 3"), "`workers` needs `by: karpenter`"},
    {STILL_CLUSTER DRAIN_N1("by: karpenter, force: true"), "`force` needs `by: kubectl`"},
    {STILL_CLUSTER DRAIN_N1("by: karpenter, workers: 0"), "workers"},
    {STILL_CLUSTER DRAIN_N1("by: autoscaler"), "karpenter"},
    {"events: [{at: 0s, drain: {kind: Node}}]", "either `name` or `selector`"},
    {"events: [{at: 0s, drain: {kind: Node, selector: {pool: old}}}]", "pool"},
    {"until: 1s\n" DRAIN_N1("maxConcurrent: 0"), "maxConcurrent"},
};

START_TEST(a_mistake_in_the_event_is_bad_input)
{
    assert_bad_input(mistakes[_i].yaml, mistakes[_i].cause);
}
END_TEST

void add_tests(TCase *tests)
{
    const TTest *with_every_tool[] = {
        a_drain_that_cannot_end_lets_the_run_end_and_names_its_budget,
        a_year_of_being_blocked_costs_no_calls_and_ends_when_the_budget_does,
        two_budgets_on_one_pod_give_500_while_the_other_pods_drain,
        a_node_that_is_deleted_ends_its_drain,
    };

    for (size_t i = 0; i < COUNT_OF(with_every_tool); i++)
        tcase_add_loop_test(tests, with_every_tool[i], 0, TOOLS);
    tcase_add_loop_test(tests, a_same_name_replacement_is_evicted_only_by_a_call_without_a_uid, 0,
                        COUNT_OF(races));
    tcase_add_loop_test(tests, selected_nodes_take_turns_in_order_of_name, 0, COUNT_OF(turns));
    tcase_add_loop_test(tests, kubectl_cordons_all_nodes_first_unless_they_are_to_come_back, 0,
                        COUNT_OF(cordons));
    tcase_add_loop_test(tests, a_mistake_in_the_event_is_bad_input, 0, COUNT_OF(mistakes));
}
