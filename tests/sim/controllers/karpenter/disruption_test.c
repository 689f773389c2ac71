/*
 * Which nodes Karpenter takes away. Each situation restates a spec of its emptiness, consolidation,
 * drift, expiration or budget tests, or a rule of its documentation, on a cluster of our own.
 */
#include "tests/support/karpenter_story.h"

/* clang-format off */
#define FREE_POOL(template) NODE_POOL(template, DISRUPTION(UNBOUNDED))
#define BUDGETS(list) NODE_POOL("", DISRUPTION("budgets: [" list "]"))
#define POLICY(members) NODE_POOL("", DISRUPTION(UNBOUNDED ", " members))
#define FOR(time) "until: " time "\n"
#define FOUR_EMPTY OWN_NODE("n1", "2") OWN_NODE("n2", "2") OWN_NODE("n3", "2") OWN_NODE("n4", "2")
/* Deleting n2 would do. Nothing cheaper holds n1's pod, which does not fit on n2. */
#define ROOMY(metadata, spec) \
    OWN_NODE("n1", "8") SITTER("a", "n1", "5") OWN_NODE("n2", "2") SITTER_WITH("b", "n2", "1", metadata, spec)
#define OVERSIZED(metadata) OWN_NODE("n1", "8") SITTER_WITH("a", "n1", "1", metadata, "")
#define POD_BUDGET(name, metadata, spec) \
    "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " name ", " metadata "}, spec: {" spec "}}\n"
#define OVER(app) ", selector: {matchLabels: {app: " app "}}"
#define PATCH_POOL(at, spec) "- {at: " at ", patch: {kind: NodePool, name: p}, with: {spec: {" spec "}}}\n"
#define RELABEL "events:\n" PATCH_POOL("5s", "template: {metadata: {labels: {v: new}}}")
#define STILL_POOL(template) NODE_POOL(template, DISRUPTION("consolidateAfter: Never, " UNBOUNDED))
#define SPOT "capacityType: spot"
#define SPOT_NODE(name, cpu) POOL_NODE(name, "p", cpu, MARKET ": spot", "")
#define FIVE_SPOT(tens) \
    TYPE(tens "1", "1." tens "1", SPOT) TYPE(tens "2", "1." tens "2", SPOT) TYPE(tens "3", "1." tens "3", SPOT) \
    TYPE(tens "4", "1." tens "4", SPOT) TYPE(tens "5", "1." tens "5", SPOT)
#define MANY_SPOT CLUSTER_OF(FIVE_SPOT("1") FIVE_SPOT("2") FIVE_SPOT("3") TYPE("64", "9", SPOT))
#define SPOT_FOR_SPOT "karpenter: {spotToSpotConsolidation: true}\n"

static const struct situation situations[] = {
    /* Empty nodes, and budgets. A command is carried out at 25 s, and its drains take 5 s. */
    {"an empty node is deleted", CLUSTER NODE_POOL("", "") OWN_NODE("n1", "2"), "-n1:empty"},
    {"but not before it has been checked again", FOR("24s") CLUSTER NODE_POOL("", "") OWN_NODE("n1", "2"), ""},
    {"a node with only a DaemonSet's pod is empty", CLUSTER NODE_POOL("", "") OWN_NODE("n1", "2") AGENT("1", ""), "-n1:empty"},
    {"a node of no pool is left alone", CLUSTER NODE_POOL("", "") NODE("n1", "2"), ""},
    {"so is one with do-not-disrupt", CLUSTER NODE_POOL("", "") POOL_NODE("n1", "p", "2", "", DO_NOT_DISRUPT("true")), ""},
    {"unless that is false", CLUSTER NODE_POOL("", "") POOL_NODE("n1", "p", "2", "", DO_NOT_DISRUPT("false")), "-n1:empty"},
    {"consolidateAfter: Never keeps even empty nodes", CLUSTER POLICY("consolidateAfter: Never") OWN_NODE("n1", "2"), ""},
    {"consolidateAfter is waited for", FOR("5m") CLUSTER POLICY("consolidateAfter: 5m") OWN_NODE("n1", "2"), ""},
    {"and no longer", FOR("5m20s") CLUSTER POLICY("consolidateAfter: 5m") OWN_NODE("n1", "2"), "-n1:empty"},
    {"a pod that comes and goes starts the wait anew",
     FOR("8m") CLUSTER POLICY("consolidateAfter: 5m") OWN_NODE("n1", "2")
     "events:\n- {at: 3m, create: " POD_MANIFEST("a", "1", "annotations: {schedsim/duration: 30s}", "") "}\n", ""},
    {"the default budget is 10%, rounded up", FOR("29s") CLUSTER NODE_POOL("", "") FOUR_EMPTY, "-n1:empty"},
    {"a budget of 3", FOR("29s") CLUSTER BUDGETS("{nodes: \"3\"}") FOUR_EMPTY, "-n1:empty -n2:empty -n3:empty"},
    {"a budget of 0", CLUSTER BUDGETS("{nodes: \"0\"}") FOUR_EMPTY, ""},
    {"the smallest budget counts", FOR("29s") CLUSTER BUDGETS("{nodes: \"3\"}, {nodes: 30%}") FOUR_EMPTY, "-n1:empty -n2:empty"},
    {"each pool has its own", FOR("29s") CLUSTER BUDGETS("{nodes: \"1\"}") NAMED_POOL("q", "", "") FOUR_EMPTY POOL_NODE("m1", "q", "2", "", ""),
     "-n1:empty -m1:empty"},
    {"a budget is for its reasons", CLUSTER BUDGETS("{nodes: \"0\", reasons: [Underutilized]}") OVERSIZED("") OWN_NODE("n2", "2"), "-n2:empty"},
    {"a node that is not Ready uses the budget",
     CLUSTER BUDGETS("{nodes: \"1\"}") OWN_NODE("n1", "2") OWN_NODE("n2", "2") "events:\n"
     "- {at: 1s, patch: {kind: Node, name: n2}, with: {status: {conditions: [{type: Ready, status: \"False\"}]}}}\n", ""},
    {"a schedule holds for its duration", FOR("2h") CLUSTER BUDGETS("{nodes: \"0\", schedule: \"0 0 * * mon\", duration: 2h}") OWN_NODE("n1", "2"), ""},
    {"and then ends", CLUSTER BUDGETS("{nodes: \"0\", schedule: \"0 0 * * mon\", duration: 2h}") OWN_NODE("n1", "2"), "-n1:empty"},
    {"with no budget active there is no limit",
     FOR("29s") CLUSTER BUDGETS("{nodes: \"0\", schedule: \"0 9 * * *\", duration: 8h}") FOUR_EMPTY, "-n1:empty -n2:empty -n3:empty -n4:empty"},
    {"a duration above the recurrence always holds", CLUSTER BUDGETS("{nodes: \"0\", schedule: \"@daily\", duration: 48h}") OWN_NODE("n1", "2"), ""},

    /* Consolidation. */
    {"a node goes if its pods fit elsewhere", CLUSTER FREE_POOL("") ROOMY("", "") OWN_NODE("n3", "8") SITTER("c", "n3", "8"), "-n2:underutilized"},
    {"also on a node of no pool", CLUSTER FREE_POOL("") NODE("n0", "2") OVERSIZED(""), "-n1:underutilized"},
    {"a node gives way to a cheaper one", CLUSTER FREE_POOL("") OVERSIZED(""), "+c2 -n1:underutilized"},
    {"not to one that is dearer", CLUSTER_OF(TYPE("2", "7", "") TYPE("8", "6", "")) FREE_POOL("") OVERSIZED(""), ""},
    {"nor to one of the same price", CLUSTER_OF(TYPE("2", "6", "") TYPE("8", "6", "")) FREE_POOL("") OVERSIZED(""), ""},
    {"nor to two", CLUSTER_OF(TYPE("2", "1", "") TYPE("8", "6", "")) FREE_POOL(REQUIRE("k", "NotIn", "v")) NAMED_POOL("q", REQUIRE(TYPE_LABEL, "In", "c2"), "")
     OWN_NODE("n1", "8") SITTER("a", "n1", "2") SITTER("b", "n1", "2"), ""},
    {"WhenEmpty leaves it", CLUSTER POLICY("consolidationPolicy: WhenEmpty") OVERSIZED(""), ""},
    {"three nodes merge into one",
     CLUSTER FREE_POOL("") OWN_NODE("n1", "4") OWN_NODE("n2", "4") OWN_NODE("n3", "4")
     SITTER("a", "n1", "2500m") SITTER("b", "n2", "2500m") SITTER("c", "n3", "2500m"),
     "+c8 -n1:underutilized -n2:underutilized -n3:underutilized"},
    {"two do not merge into one of their own type",
     CLUSTER_OF(TYPE("8", "6", "")) FREE_POOL("") OWN_NODE("n1", "8") OWN_NODE("n2", "8") SITTER("a", "n1", "3") SITTER("b", "n2", "3"),
     "-n1:underutilized"},
    {"the node that saves most for its pods goes first",
     CLUSTER_OF(TYPE("8", "6", "")) FREE_POOL("") OWN_NODE("n1", "8") OWN_NODE("n2", "8")
     SITTER("a", "n1", "1") SITTER("b", "n1", "1") SITTER("c", "n2", "3"), "-n2:underutilized"},
    {"a pod's deletion cost weighs in",
     CLUSTER_OF(TYPE("8", "6", "")) FREE_POOL("") OWN_NODE("n1", "8") OWN_NODE("n2", "8")
     SITTER_WITH("a", "n1", "3", "annotations: {controller.kubernetes.io/pod-deletion-cost: \"1000000\"}", "") SITTER("b", "n2", "3"),
     "-n2:underutilized"},
    {"a pod's do-not-disrupt keeps its node", CLUSTER FREE_POOL("") OVERSIZED(DO_NOT_DISRUPT("true")), ""},
    {"also with a terminationGracePeriod", CLUSTER FREE_POOL("terminationGracePeriod: 1m") OVERSIZED(DO_NOT_DISRUPT("true")), ""},
    {"a duration keeps it for that long", FOR("10m") CLUSTER FREE_POOL("") OVERSIZED(DO_NOT_DISRUPT("10m")), ""},
    {"and no longer", CLUSTER FREE_POOL("") OVERSIZED(DO_NOT_DISRUPT("10m")), "+c2 -n1:underutilized"},
    {"a PodDisruptionBudget keeps it", CLUSTER FREE_POOL("") OVERSIZED("") POD_BUDGET("b", "", "maxUnavailable: 0" OVER("a")), ""},
    {"not one of another namespace",
     CLUSTER FREE_POOL("") OVERSIZED("") POD_BUDGET("b", "namespace: other", "maxUnavailable: 0" OVER("a")), "+c2 -n1:underutilized"},
    {"two budgets for one pod keep it",
     CLUSTER FREE_POOL("") OVERSIZED("") POD_BUDGET("b", "", "maxUnavailable: 1" OVER("a")) POD_BUDGET("c", "", "maxUnavailable: 1" OVER("a")), ""},
    {"a pod without an owner is evicted too",
     CLUSTER FREE_POOL("") NODE("n0", "2") OWN_NODE("n1", "2") POD_WITH("a", "1", "", "nodeName: n1"), "-n1:underutilized"},
    {"anti-affinity is kept", CLUSTER FREE_POOL("") ROOMY("", APART(HOST, "app: a")), ""},
    {"so is a preference", CLUSTER FREE_POOL("") ROOMY("", RATHER_APART(HOST, "app: a")), ""},
    {"unless preferences are ignored",
     "karpenter: {preferencePolicy: Ignore}\n" CLUSTER FREE_POOL("") ROOMY("", RATHER_APART(HOST, "app: a")), "-n2:underutilized"},
    {"a replacement keeps the spread over zones",
     ZONED_CLUSTER FREE_POOL("") POOL_NODE("n1", "p", "2", ZONE ": a", "") POOL_NODE("n2", "p", "8", ZONE ": b", "") POOL_NODE("n3", "p", "2", ZONE ": c", "")
     SITTER_WITH("a", "n1", "1", "", SPREAD(ZONE, "team: x")) SITTER_WITH("b", "n2", "1", "", SPREAD(ZONE, "team: x"))
     SITTER_WITH("c", "n3", "1", "", SPREAD(ZONE, "team: x")), "+c2/b -n2:underutilized"},
    {"a pod that can never run holds nothing up", CLUSTER FREE_POOL("") ROOMY("", "") POD("big", "99"), "-n2:underutilized 1 pending"},
    {"a command falls if a protected pod comes while it waits",
     CLUSTER FREE_POOL("") OVERSIZED("") "events:\n- {at: 20s, create: " POD_MANIFEST("b", "1", DO_NOT_DISRUPT("true"), "") "}\n", ""},
    {"pods do not move to a node that has not settled",
     FOR("6m") CLUSTER POLICY("consolidateAfter: 5m") ROOMY("", "")
     "events:\n- {at: 4m, create: " POD_MANIFEST("c", "100m", "", "nodeName: n1") "}\n", ""},
    {"they do to one that is never consolidated",
     CLUSTER FREE_POOL("") NAMED_POOL("q", "", NEVER_CONSOLIDATE) POOL_NODE("m1", "q", "2", "", "") OVERSIZED(""), "-n1:underutilized"},
    {"minValues must hold for the cheaper types",
     CLUSTER FREE_POOL("requirements: [{key: " TYPE_LABEL ", operator: Exists, minValues: 3}]") OVERSIZED(""), ""},
    {"on-demand gives way to spot",
     CLUSTER_OF(TYPE("8", "6", "capacityType: on-demand") TYPE("8", "2", SPOT)) FREE_POOL("") OVERSIZED(""), "+c8/spot -n1:underutilized"},
    {"not if spot is dearer in any zone",
     CLUSTER_OF(TYPE("8", "6", "capacityType: on-demand") TYPE("2", "1", SPOT ", zone: a") TYPE("2", "7", SPOT ", zone: b")) FREE_POOL("") OVERSIZED(""), ""},
    {"spot for spot is off", MANY_SPOT FREE_POOL("") SPOT_NODE("n1", "64") SITTER("a", "n1", "1"), ""},
    {"when on, it goes once, since 15 types must be cheaper",
     SPOT_FOR_SPOT MANY_SPOT FREE_POOL("") SPOT_NODE("n1", "64") SITTER("a", "n1", "1"), "+c11/spot -n1:underutilized"},
    {"with 14, it does not", SPOT_FOR_SPOT MANY_SPOT FREE_POOL("") SPOT_NODE("n1", "64") SITTER("a", "n1", "12"), ""},
    {"Balanced takes a large saving", CLUSTER POLICY("consolidationPolicy: Balanced") OVERSIZED(""), "+c2 -n1:underutilized"},
    {"and leaves a small one", CLUSTER POLICY("consolidationPolicy: Balanced") OWN_NODE("n1", "8") SITTER("a", "n1", "3"), ""},
    {"a static pool is not consolidated", CLUSTER NODE_POOL("", "replicas: 1") OVERSIZED(""), ""},

    /* Drift and expiry. */
    {"a changed template replaces the nodes", CLUSTER STILL_POOL("") OVERSIZED("") RELABEL, "+c2 -n1:drifted"},
    {"an empty one is just deleted, and first", CLUSTER STILL_POOL("") OVERSIZED("") OWN_NODE("n2", "2") RELABEL, "+c2 -n2:drifted -n1:drifted"},
    {"weight, limits and budgets are no drift",
     CLUSTER STILL_POOL("") OVERSIZED("") "events:\n" PATCH_POOL("5s", "weight: 5, limits: {cpu: 99}, disruption: {budgets: []}"), ""},
    {"nor are requirements that the node still meets",
     CLUSTER STILL_POOL("") OVERSIZED("") "events:\n" PATCH_POOL("5s", "template: {spec: {" REQUIRE(TYPE_LABEL, "In", "c8") "}}"), ""},
    {"others are, at any price and with several nodes",
     CLUSTER STILL_POOL("") OWN_NODE("n1", "8") SITTER("a", "n1", "4") SITTER("b", "n1", "4")
     "events:\n" PATCH_POOL("5s", "template: {spec: {" REQUIRE(TYPE_LABEL, "In", "c4") "}}"), "+c4 +c4 -n1:drifted"},
    {"a node stays if its pods would have no place",
     CLUSTER STILL_POOL(REQUIRE(TYPE_LABEL, "In", "c4")) OWN_NODE("n1", "8") SITTER("a", "n1", "8") OWN_NODE("n2", "2") SITTER("b", "n2", "2"),
     "+c4 -n2:drifted"},
    {"drift keeps to its budget", CLUSTER BUDGETS("{nodes: \"0\", reasons: [Drifted, Underutilized]}") OVERSIZED("") RELABEL, ""},
    {"do-not-disrupt holds drift up", CLUSTER STILL_POOL("") OVERSIZED(DO_NOT_DISRUPT("true")) RELABEL, ""},
    {"not past a terminationGracePeriod",
     CLUSTER STILL_POOL("terminationGracePeriod: 5m") OVERSIZED(DO_NOT_DISRUPT("true")) RELABEL, "+c2 -n1:drifted"},
    {"a node expires whatever the budgets",
     FOR("90m") CLUSTER NODE_POOL("expireAfter: 1h", DISRUPTION("budgets: [{nodes: \"0\"}]")) OVERSIZED(""), "+c2 -n1:expired"},
    {"not before its time", FOR("59m") CLUSTER STILL_POOL("expireAfter: 1h") OVERSIZED(""), ""},
    {"by default after 30 days", FOR("31d") CLUSTER STILL_POOL("") OVERSIZED(""), "+c2 -n1:expired"},
    {"or never", FOR("31d") CLUSTER STILL_POOL("expireAfter: Never") OVERSIZED(""), ""},
    {"a deleted pool takes its nodes along",
     CLUSTER STILL_POOL("") OVERSIZED("") "events:\n- {at: 5s, delete: {kind: NodePool, name: p}}\n", "-n1:deleted 1 pending"},
};
/* clang-format on */

START_TEST(karpenter_disrupts_what_it_says_it_does)
{
    assert_outcome(&situations[_i]);
}
END_TEST

START_TEST(pods_leave_only_once_the_replacement_is_up)
{
    struct story *story =
        story_play("model: {podStartup: 20s}\n" CLUSTER FREE_POOL("") OVERSIZED(""));
    const struct cell *row = story_row(story, "disturbances", 0);

    assert_soon_after(story_drain(story, 0).start_ns, 25);
    assert_soon_after(story_pod(story, "a-0")->terminating_ns, 85);
    ck_assert_str_eq(story_nth_pod(story, "a-", 1)->node, "p-new-1");
    ck_assert_str_eq(cell_named(row, "name").text, "a");
    ck_assert_int_eq(cell_named(row, "evictions").integer, 1);
    assert_soon_after(cell_named(row, "unready_ns").integer, 20);
    story_free(story);
}
END_TEST

START_TEST(a_drain_event_keeps_to_the_budget_and_gets_replacements)
{
    struct story *story = story_play(
        CLUSTER NODE_POOL("", DISRUPTION("consolidateAfter: Never, budgets: [{nodes: \"1\"}]"))
            OWN_NODE("n1", "2") OWN_NODE("n2", "2") SITTER("a", "n1", "2") SITTER(
                "b", "n2",
                "2") "events:\n- {at: 10s, drain: {kind: Node, selector: {}}, by: karpenter}\n");

    ck_assert_str_eq(story_drain(story, 0).replacement, "p-new-1");
    assert_soon_after(story_drain(story, 0).evicting_ns, 70);
    ck_assert_int_ge(story_drain(story, 1).start_ns, story_drain(story, 0).end_ns);
    ck_assert_str_eq(story_drain(story, 1).outcome, "drained");
    story_free(story);
}
END_TEST

START_TEST(spot_nodes_are_interrupted_at_the_rate_and_go_after_two_minutes)
{
    struct story *story = story_play(
        FOR("100h") "karpenter: {spotInterruptionsPerHour: 0.5}\n" CLUSTER_OF(TYPE("2", "1", SPOT))
            STILL_POOL("")
                APP("Deployment", "web", "replicas: 4, ", "2", DO_NOT_DISRUPT("true"), ""));
    struct drain_row first = story_drain(story, 0);

    /* 200 are expected, with a deviation of 14. */
    ck_assert_double_eq_tol(story_total(story, "removed_nodes"), 200, 45);
    ck_assert_str_eq(first.outcome, "node-gone");
    ck_assert_int_eq(first.end_ns - first.start_ns, 2 * MINUTE_NS);
    ck_assert_double_eq(story_total(story, "disturbed_pods"), story_total(story, "removed_nodes"));
    ck_assert_double_gt(story_total(story, "disturbed_most_moves"), 30);
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    const char *cause;
    const char *holder;
} keepers[] = {
    {CLUSTER FREE_POOL("") OVERSIZED(DO_NOT_DISRUPT("true")), "do-not-disrupt", "Pod default/a-0"},
    {CLUSTER FREE_POOL("") OVERSIZED("") POD_BUDGET("b", "", "maxUnavailable: 0" OVER("a")),
     "pod-budget", "PodDisruptionBudget default/b"},
    {CLUSTER BUDGETS("{nodes: \"0\"}") OVERSIZED(""), "node-budget", "NodePool p"},
    {CLUSTER POLICY("consolidationPolicy: WhenEmpty") OVERSIZED(""), "policy", "NodePool p"},
    {FOR("1m") CLUSTER POLICY("consolidateAfter: 5m") OVERSIZED(""), "unsettled", "NodePool p"},
    {CLUSTER FREE_POOL("") OWN_NODE("n1", "8") SITTER("a", "n1", "5"), "needed", "Pod default/a-0"},
};

START_TEST(what_keeps_a_node_is_named_and_charged)
{
    struct story *story = story_play(keepers[_i].yaml);
    const struct cell *row = story_row(story, "kept_nodes", 0);

    ck_assert_str_eq(cell_named(row, "cause").text, keepers[_i].cause);
    ck_assert_str_eq(cell_named(row, "holder").text, keepers[_i].holder);
    ck_assert_str_eq(cell_named(story_row(story, "idle_costs", 0), "cause").text,
                     keepers[_i].cause);
    story_free(story);
}
END_TEST

START_TEST(a_run_without_an_end_stops_nodes_that_expire_for_ever)
{
    struct story *story = story_play(CLUSTER FREE_POOL("expireAfter: 70s") WEB("1", "1", ""));

    ck_assert_int_eq(story_count_notes(story, "would replace nodes for ever"), 1);
    story_free(story);
}
END_TEST

START_TEST(pods_that_never_come_back_get_a_warning)
{
    struct story *story = story_play(CLUSTER FREE_POOL("") OWN_NODE("n1", "8")
                                         POD_WITH("a", "1", "", "nodeName: n1"));

    ck_assert_int_eq(story_count_notes(story, "the cost is too low"), 1);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, karpenter_disrupts_what_it_says_it_does, 0, COUNT_OF(situations));
    tcase_add_test(tests, pods_leave_only_once_the_replacement_is_up);
    tcase_add_test(tests, a_drain_event_keeps_to_the_budget_and_gets_replacements);
    tcase_add_test(tests, spot_nodes_are_interrupted_at_the_rate_and_go_after_two_minutes);
    tcase_add_loop_test(tests, what_keeps_a_node_is_named_and_charged, 0, COUNT_OF(keepers));
    tcase_add_test(tests, a_run_without_an_end_stops_nodes_that_expire_for_ever);
    tcase_add_test(tests, pods_that_never_come_back_get_a_warning);
}
