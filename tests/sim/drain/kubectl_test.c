#include "sim/cluster/api/api_server.h"
#include "tests/support/drain_story.h"

#define WEB RUNNING_POD("web", "n1", OWNED, "")
#define CACHE RUNNING_POD("cache", "n1", OWNED, "")
#define BLOCKED_WEB STILL_CLUSTER WEB SPENT_BUDGET("guard", "web")

START_TEST(the_node_is_cordoned_and_drained_at_the_first_poll_after_its_pods_go)
{
    struct story *story = story_play(STILL_CLUSTER WEB CACHE RUNNING_POD("other", "n2", OWNED, "")
                                         DRAIN_N1("gracePeriod: 2500ms"));
    struct drain_row drain = story_drain(story, 0);
    const struct node *node =
        api_get(simulation_api(story->simulation), KIND_NODE, SYMBOL_EMPTY, "n1");

    ck_assert_str_eq(drain.outcome, "drained");
    ck_assert_int_eq(drain.status_201, 2);
    assert_soon_after(drain.end_ns, 13);
    ck_assert(node->unschedulable);
    ck_assert_int_eq(story_pod(story, "other")->terminating_ns, NEVER);
    story_free(story);
}
END_TEST

#define BESIDE_WEB(metadata, spec) STILL_CLUSTER WEB RUNNING_POD("odd", "n1", metadata, spec)
#define DAEMON BESIDE_WEB(OWNED_BY("DaemonSet", "agent"), "")
#define SCRATCH BESIDE_WEB(OWNED, "volumes: [{name: v, emptyDir: {}}]")
#define MIRROR BESIDE_WEB("annotations: {kubernetes.io/config.mirror: x}", "")

static const struct {
    const char *yaml;
    const char *reason; /* NULL if the node is drained */
    int64_t evictions;
} filters[] = {
    {DAEMON DRAIN_N1(""), "default/odd belongs to a DaemonSet", 0},
    {DAEMON DRAIN_N1("ignoreDaemonSets: true"), NULL, 1},
    {SCRATCH DRAIN_N1(""), "default/odd has an emptyDir", 0},
    {SCRATCH DRAIN_N1("deleteEmptyDirData: true"), NULL, 2},
    {BESIDE_WEB("", "") DRAIN_N1(""), "default/odd has no controller", 0},
    {BESIDE_WEB("", "") DRAIN_N1("force: true"), NULL, 2},
    {MIRROR DRAIN_N1(""), NULL, 1},
};

START_TEST(one_refused_pod_keeps_every_pod_on_the_node)
{
    struct story *story = story_play(filters[_i].yaml);
    struct drain_row drain = story_drain(story, 0);

    ck_assert_str_eq(drain.outcome, filters[_i].reason ? "failed" : "drained");
    ck_assert_int_eq(story->evictions.count, filters[_i].evictions);
    if (filters[_i].reason)
        ck_assert_int_eq(story_count_notes(story, filters[_i].reason), 1);
    story_free(story);
}
END_TEST

START_TEST(a_refusal_is_retried_every_five_seconds_until_the_budget_goes)
{
    struct story *story = story_play(
        BLOCKED_WEB DRAIN_N1("") "- {at: 22s, delete: {kind: PodDisruptionBudget, name: guard}}\n");
    struct drain_row drain = story_drain(story, 0);

    ck_assert_int_eq(story->evictions.count, 4);
    for (size_t i = 0; i < story->evictions.count; i++)
        assert_soon_after(story->evictions.items[i].at_ns, 10 + 5 * (int64_t)i);
    ck_assert_int_eq(drain.status_429, 3);
    assert_soon_after(drain.blocked_ns, 15);
    ck_assert_str_eq(drain.outcome, "drained");
    story_free(story);
}
END_TEST

START_TEST(a_timeout_fails_the_node_and_names_the_budget)
{
    struct story *story = story_play(BLOCKED_WEB DRAIN_N1("timeout: 11s"));
    struct drain_row drain = story_drain(story, 0);

    ck_assert_str_eq(drain.outcome, "failed");
    assert_soon_after(drain.end_ns, 10 + 15); /* on waking from its third sleep */
    assert_contains(drain.reason, "timed out; PodDisruptionBudget default/guard");
    story_free(story);
}
END_TEST

START_TEST(a_timeout_ends_the_wait_for_a_pod_at_once)
{
    struct story *story = story_play(STILL_CLUSTER WEB DRAIN_N1("timeout: 11s"));

    ck_assert_str_eq(story_drain(story, 0).outcome, "failed");
    ck_assert_int_eq(story_drain(story, 0).end_ns, 21 * SECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(the_poll_at_the_end_of_the_grace_still_finds_the_pod)
{
    struct story *story = story_play(STILL_CLUSTER WEB DRAIN_N1("gracePeriod: 5s"));

    assert_soon_after(story_drain(story, 0).end_ns, 16);
    story_free(story);
}
END_TEST

START_TEST(two_budgets_over_one_pod_are_both_named)
{
    struct story *story = story_play(BLOCKED_WEB SPENT_BUDGET("second", "web") DRAIN_N1(""));

    assert_contains(story_drain(story, 0).reason, "default/guard and default/second");
    story_free(story);
}
END_TEST

START_TEST(disabling_eviction_deletes_past_the_budget)
{
    struct story *story = story_play(BLOCKED_WEB DRAIN_N1("disableEviction: true"));

    ck_assert_str_eq(story_drain(story, 0).outcome, "drained");
    ck_assert_int_eq(story_drain(story, 0).deletes, 1);
    ck_assert_int_eq(story->evictions.count, 0);
    story_free(story);
}
END_TEST

START_TEST(calls_past_the_burst_wait_for_the_client)
{
    struct story *story = story_play(STILL_CLUSTER WEB CACHE DRAIN_N1("qps: 0.5, burst: 1"));

    assert_soon_after(story->evictions.items[0].at_ns, 10);
    assert_soon_after(story->evictions.items[1].at_ns, 12);
    ck_assert_int_eq(story_drain(story, 0).client_wait_ns, 2 * SECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(a_stale_budget_is_asked_again_after_its_retry_after)
{
    struct story *story = story_play("until: 35s\n" BLOCKED_WEB "events:\n"
                                     "- {at: 1s, patch: {kind: PodDisruptionBudget, name: guard}, "
                                     "with: {spec: {minAvailable: 0}}}\n"
                                     "- {at: 10s, drain: {kind: Node, name: n1}}\n");

    ck_assert_int_eq(story->evictions.count, 3);
    assert_soon_after(story->evictions.items[2].at_ns, 30);
    ck_assert_str_eq(story_drain(story, 0).outcome, "unfinished");
    story_free(story);
}
END_TEST

START_TEST(a_pod_that_never_stops_is_named)
{
    struct story *story = story_play(
        "model: {controllers: false, kubelet: false}\nobjects:\n" NODE("n1", "4") WEB DRAIN_N1(""));

    ck_assert_str_eq(story_drain(story, 0).outcome, "blocked");
    ck_assert_str_eq(story_drain(story, 0).reason, "pod default/web is still terminating");
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_node_is_cordoned_and_drained_at_the_first_poll_after_its_pods_go);
    tcase_add_loop_test(tests, one_refused_pod_keeps_every_pod_on_the_node, 0, COUNT_OF(filters));
    tcase_add_test(tests, a_refusal_is_retried_every_five_seconds_until_the_budget_goes);
    tcase_add_test(tests, a_timeout_fails_the_node_and_names_the_budget);
    tcase_add_test(tests, a_timeout_ends_the_wait_for_a_pod_at_once);
    tcase_add_test(tests, the_poll_at_the_end_of_the_grace_still_finds_the_pod);
    tcase_add_test(tests, two_budgets_over_one_pod_are_both_named);
    tcase_add_test(tests, disabling_eviction_deletes_past_the_budget);
    tcase_add_test(tests, calls_past_the_burst_wait_for_the_client);
    tcase_add_test(tests, a_stale_budget_is_asked_again_after_its_retry_after);
    tcase_add_test(tests, a_pod_that_never_stops_is_named);
}
