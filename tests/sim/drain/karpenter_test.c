#include "sim/cluster/api/api_server.h"
#include "tests/support/drain_story.h"

#define WEB RUNNING_POD("web", "n1", OWNED, "")
#define BLOCKED_WEB STILL_CLUSTER WEB SPENT_BUDGET("guard", "web")
#define KARPENTER(settings) DRAIN_N1("by: karpenter, " DRAIN_SETTINGS ", " settings)

#define DAEMON OWNED_BY("DaemonSet", "agent")
#define CRITICAL "priorityClassName: system-node-critical"
#define TOLERANT "tolerations: [{operator: Exists}]"

enum { SINGLE_WORKER, MULTI_WORKER, CURRENT, PRESETS };

static struct story *play_preset(int preset, const char *yaml)
{
    static const char *const settings[PRESETS] = {"preset: singleWorker", "preset: multiWorker",
                                                  "preset: current"};

    return story_play_drain(yaml, settings[preset]);
}

START_TEST(each_group_waits_until_the_one_before_is_gone)
{
    static const char *const order[] = {"web", "daemon", "critical", "critical-daemon"};
    struct story *story =
        play_preset(_i, STILL_CLUSTER RUNNING_POD("critical-daemon", "n1", DAEMON, CRITICAL)
                            RUNNING_POD("critical", "n1", OWNED, CRITICAL)
                                RUNNING_POD("tolerant", "n1", DAEMON, TOLERANT)
                                    RUNNING_POD("daemon", "n1", DAEMON, "") WEB KARPENTER(""));

    ck_assert_int_eq(story->evictions.count, COUNT_OF(order));
    for (size_t i = 1; i < COUNT_OF(order); i++) {
        int64_t gap_ns =
            story_pod(story, order[i])->terminating_ns - story_pod(story, order[i - 1])->gone_ns;

        ck_assert_int_gt(gap_ns, 0);
        ck_assert_int_lt(gap_ns, 2 * SECOND_NS);
    }
    ck_assert_str_eq(story_drain(story, 0).outcome, "drained");
    ck_assert_ptr_null(api_get(simulation_api(story->simulation), KIND_NODE, SYMBOL_EMPTY, "n1"));
    story_free(story);
}
END_TEST

START_TEST(only_the_current_release_has_a_minimum_drain_time)
{
    struct story *story = play_preset(_i, STILL_CLUSTER KARPENTER(""));

    ck_assert_int_eq(story_drain(story, 0).end_ns, (_i == CURRENT ? 15 : 10) * SECOND_NS);
    story_free(story);
}
END_TEST

#define PROTECTED(value)                                                \
    STILL_CLUSTER RUNNING_POD("batch", "n1", DO_NOT_DISRUPT(value), "") \
        RUNNING_POD("daemon", "n1", DAEMON, "") WEB

START_TEST(a_do_not_disrupt_pod_stays_and_holds_back_later_groups)
{
    struct story *story = play_preset(_i, PROTECTED("true") KARPENTER(""));
    struct drain_row drain = story_drain(story, 0);

    ck_assert_int_eq(story->evictions.count, 1);
    ck_assert_str_eq(story->evictions.items[0].pod->name, "web");
    ck_assert_str_eq(drain.outcome, "blocked");
    ck_assert_str_eq(drain.reason, "pod default/batch is marked karpenter.sh/do-not-disrupt");
    story_free(story);
}
END_TEST

START_TEST(only_the_current_release_knows_do_not_disrupt_durations)
{
    struct story *story = play_preset(_i, PROTECTED("2h") KARPENTER(""));
    int64_t expected_ns = _i == CURRENT ? 2 * HOUR_NS : 10 * SECOND_NS;
    int64_t evicted_ns = story_pod(story, "batch")->terminating_ns;

    ck_assert_int_ge(evicted_ns, expected_ns);
    ck_assert_int_le(evicted_ns, expected_ns + 11 * SECOND_NS);
    ck_assert_str_eq(story_drain(story, 0).outcome, "drained");
    story_free(story);
}
END_TEST

START_TEST(what_go_does_not_take_for_a_duration_protects_nothing)
{
    struct story *story =
        play_preset(CURRENT, _i ? PROTECTED("2d") KARPENTER("") : PROTECTED("7200") KARPENTER(""));

    assert_soon_after(story_pod(story, "batch")->terminating_ns, 10);
    story_free(story);
}
END_TEST

START_TEST(the_deadline_deletes_pods_of_every_group_past_budgets_and_protection)
{
    struct story *story = play_preset(_i, PROTECTED("true") SPENT_BUDGET("guard", "web")
                                              KARPENTER("terminationGracePeriod: 1h"));
    int64_t deadline_ns = 10 * SECOND_NS + HOUR_NS;

    FOR_EACH (pod, story->pods) {
        ck_assert_int_gt((*pod)->terminating_ns, deadline_ns - 30 * SECOND_NS);
        ck_assert_int_le((*pod)->gone_ns, deadline_ns + STORY_SLACK_NS);
    }
    ck_assert_int_eq(story_drain(story, 0).deletes, 3);
    ck_assert_str_eq(story_drain(story, 0).outcome, "drained");
    story_free(story);
}
END_TEST

START_TEST(only_the_current_release_shortens_a_termination_that_would_pass_the_deadline)
{
    // clang-format off
    struct story *story = play_preset(
        _i, STILL_CLUSTER WEB KARPENTER("terminationGracePeriod: 1m")
        "- {at: 1s, delete: {kind: Pod, name: web}, gracePeriod: 10m}\n");
    // clang-format on

    ck_assert_int_eq(story_pod(story, "web")->gone_ns / MINUTE_NS, _i == CURRENT ? 1 : 10);
    story_free(story);
}
END_TEST

START_TEST(a_pod_stuck_terminating_is_ignored_after_a_minute)
{
    struct story *story =
        play_preset(_i, "model: {controllers: false, kubelet: false}\nobjects:\n" NODE("n1", "4")
                            WEB KARPENTER("terminationGracePeriod: 5m, callLatency: 0, qps: 0"));

    ck_assert_int_eq(story_drain(story, 0).end_ns, (10 + 30 + 60 + 1) * SECOND_NS);
    story_free(story);
}
END_TEST

/* Calls in the minute after the drain starts. */
static const int64_t refusals[PRESETS] = {12, 500, 12};

START_TEST(a_failure_counts_against_the_real_node_whatever_the_event_names)
{
    struct story *story = play_preset(_i, "until: 70s\n" BLOCKED_WEB KARPENTER(""));
    const struct cell *blocker = story_row(story, "drain_blockers", 0);

    ck_assert_str_eq(story_drain(story, 0).node, "n1");
    ck_assert_int_eq(story_drain(story, 0).status_429, refusals[_i]);
    ck_assert_str_eq(blocker[3].text, "guard");
    ck_assert_int_eq(blocker[5].integer, refusals[_i]);
    ck_assert_str_eq(story_row(story, "drain_events", 0)[2].text,
                     _i == SINGLE_WORKER ? "web" : "n1");
    ck_assert_ptr_null(story_row(story, "drain_events", 1));
    story_free(story);
}
END_TEST

START_TEST(drains_share_one_queue)
{
    struct story *story = play_preset(
        CURRENT,
        STILL_CLUSTER WEB RUNNING_POD("cache", "n2", OWNED, "") KARPENTER(
            "workers: 1, callLatency: 3s") "- {at: 10s, drain: {kind: Node, name: n2}, by: "
                                           "karpenter, workers: 1, callLatency: 3s}\n");

    ck_assert_int_eq(story_pod(story, "cache")->terminating_ns, 16 * SECOND_NS);
    ck_assert_int_eq(story_drain(story, 1).worker_wait_ns, 3 * SECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(a_second_drain_gives_queued_pods_its_deadline)
{
    struct story *story = play_preset(
        CURRENT, BLOCKED_WEB KARPENTER("") "- {at: 1h, drain: {kind: Node, name: n1}, by: "
                                           "karpenter, terminationGracePeriod: 1m}\n");

    ck_assert_str_eq(story_drain(story, 0).outcome, "superseded");
    ck_assert_str_eq(story_drain(story, 1).outcome, "drained");
    ck_assert_int_eq(story_drain(story, 1).deletes, 1);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_go_does_not_take_for_a_duration_protects_nothing, 0, 2);
    const TTest *under_every_preset[] = {
        each_group_waits_until_the_one_before_is_gone,
        only_the_current_release_has_a_minimum_drain_time,
        a_do_not_disrupt_pod_stays_and_holds_back_later_groups,
        only_the_current_release_knows_do_not_disrupt_durations,
        the_deadline_deletes_pods_of_every_group_past_budgets_and_protection,
        only_the_current_release_shortens_a_termination_that_would_pass_the_deadline,
        a_pod_stuck_terminating_is_ignored_after_a_minute,
        a_failure_counts_against_the_real_node_whatever_the_event_names,
    };

    for (size_t i = 0; i < COUNT_OF(under_every_preset); i++)
        tcase_add_loop_test(tests, under_every_preset[i], 0, PRESETS);
    tcase_add_test(tests, drains_share_one_queue);
    tcase_add_test(tests, a_second_drain_gives_queued_pods_its_deadline);
}
