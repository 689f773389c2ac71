/* Nodes that fail, recover, get tainted or vanish, and what becomes of their pods. */
#include "sim/cluster/api/api_server.h"
#include "tests/support/story.h"

#define ZONED(name, zone)                                                                   \
    "- {kind: Node, metadata: {name: " name ", labels: {topology.kubernetes.io/zone: " zone \
    "}},\n"                                                                                 \
    "   status: {allocatable: {cpu: 4, pods: 9}}}\n" POD_WITH("on-" name, "1", "",          \
                                                              "nodeName: " name)
#define CLUSTER                                                                      \
    "objects:\n" ZONED("a1", "a") ZONED("b1", "b") ZONED("b2", "b") ZONED("b3", "b") \
        ZONED("b4", "b") "events:\n"
#define FAIL(name) "- {at: 10s, failNode: {name: " name "}}\n"
#define RECOVER(at) "- {at: " at ", recoverNode: {name: b1}}\n"
#define TAINT(at, taints) \
    "- {at: " at ", patch: {kind: Node, name: b1}, with: {spec: {taints: [" taints "]}}}\n"

enum { EVICTED_AT_SECONDS = 10 + 50 + 300 };

START_TEST(a_failed_nodes_pod_is_deleted_and_lingers_until_the_node_recovers)
{
    struct story *story = story_play(CLUSTER FAIL("b1") RECOVER("1h"));
    const struct story_pod *pod = story_pod(story, "on-b1");

    assert_soon_after(pod->terminating_ns, EVICTED_AT_SECONDS);
    ck_assert_int_eq(pod->last->disruption, DISRUPTION_TAINT);
    ck_assert(!pod->last->ready);
    ck_assert_int_eq(pod->gone_ns, HOUR_NS);
    story_free(story);
}
END_TEST

START_TEST(a_node_that_recovers_in_time_keeps_its_pod)
{
    struct story *story =
        story_play(_i ? CLUSTER FAIL("b1") RECOVER("2m") : CLUSTER FAIL("b1") RECOVER("20s"));
    const struct node *node =
        api_get(simulation_api(story->simulation), KIND_NODE, SYMBOL_EMPTY, "b1");

    ck_assert_int_eq(story_pod(story, "on-b1")->terminating_ns, NEVER);
    ck_assert(story_pod(story, "on-b1")->last->ready);
    ck_assert_uint_eq(node->taints.count, 0);
    story_free(story);
}
END_TEST

START_TEST(a_lost_zone_is_emptied_one_node_in_ten_seconds)
{
    struct story *story = story_play(CLUSTER FAIL("b1") FAIL("b2") FAIL("b3") FAIL("b4"));

    assert_soon_after(story_pod(story, "on-b1")->terminating_ns, EVICTED_AT_SECONDS);
    assert_soon_after(story_pod(story, "on-b4")->terminating_ns, EVICTED_AT_SECONDS + 30);
    story_free(story);
}
END_TEST

static const char *const outages[] = {
    CLUSTER FAIL("b1") FAIL("b2") FAIL("b3"),
    CLUSTER FAIL("b1") FAIL("b2") FAIL("b3") FAIL("b4") FAIL("a1"),
};

START_TEST(nothing_is_evicted_when_most_of_a_small_zone_or_everything_is_down)
{
    struct story *story = story_play(outages[_i]);

    FOR_EACH (pod, story->pods)
        ck_assert_int_eq((*pod)->terminating_ns, NEVER);
    ck_assert_int_ge(story_count_notes(story, "failed nodes keep their pods"), 3);
    story_free(story);
}
END_TEST

START_TEST(a_deleted_nodes_pod_is_collected)
{
    struct story *story = story_play(CLUSTER "- {at: 10s, delete: {kind: Node, name: b1}}");

    ck_assert_int_eq(story_pod(story, "on-b1")->gone_ns, MINUTE_NS);
    ck_assert_int_eq(story_pod(story, "on-b1")->last->disruption, DISRUPTION_NODE_GONE);
    story_free(story);
}
END_TEST

#define NOT_READY "{key: node.kubernetes.io/not-ready, effect: NoExecute}"

START_TEST(an_untolerated_taint_cuts_a_countdown_short)
{
    struct story *story = story_play(CLUSTER TAINT("10s", NOT_READY)
                                         TAINT("20s", NOT_READY ", {key: x, effect: NoExecute}"));

    assert_soon_after(story_pod(story, "on-b1")->terminating_ns, 20);
    story_free(story);
}
END_TEST

START_TEST(removing_the_taint_cancels_the_countdown)
{
    struct story *story = story_play(CLUSTER TAINT("10s", NOT_READY) TAINT("5m", ""));

    ck_assert_int_eq(story_pod(story, "on-b1")->terminating_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(uncordoning_a_dumped_node_lifts_its_taint)
{
    struct story *story = story_play(
        "objects:\n"
        "- {kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, pods: 9}}, spec: {\n"
        "   unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: "
        "NoSchedule}]}}\n" POD("a", "1") "events: [{at: 1m, patch: {kind: Node, name: n1}, with: "
                                         "{spec: {unschedulable: false}}}]");

    assert_soon_after(story_pod(story, "a")->bound_ns, 60);
    story_free(story);
}
END_TEST

#define ZONE_B "{selector: {matchLabels: {topology.kubernetes.io/zone: b}}}"

START_TEST(a_selector_fails_and_recovers_a_zone)
{
    struct story *story = story_play(CLUSTER "- {at: 10s, failNode: " ZONE_B "}\n"
                                             "- {at: 1h, recoverNode: " ZONE_B "}\n");

    FOR_EACH (pod, story->pods)
        ck_assert_int_eq((*pod)->gone_ns, (*pod)->node[0] == 'b' ? HOUR_NS : NEVER);
    story_free(story);
}
END_TEST

START_TEST(the_loss_of_the_last_node_calls_off_the_evictions)
{
    struct story *story = story_play(CLUSTER "- {at: 10s, failNode: " ZONE_B "}\n"
                                             "- {at: 100s, failNode: {name: a1}}\n");

    FOR_EACH (pod, story->pods)
        ck_assert_int_eq((*pod)->terminating_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(a_node_that_is_out_of_service_loses_its_terminating_pods)
{
    struct story *story = story_play(CLUSTER FAIL("b1") TAINT(
        "125s", "{key: node.kubernetes.io/out-of-service, effect: NoExecute}"));

    assert_soon_after(story_pod(story, "on-b1")->gone_ns, 140);
    story_free(story);
}
END_TEST

#define DUMPED(spec, condition)                                             \
    "objects:\n- {kind: Node, spec: {" spec "},\n"                          \
    "   metadata: {name: n1, creationTimestamp: '2024-01-01T00:00:00Z'},\n" \
    "   status: {allocatable: {cpu: 4, pods: 9}, conditions: [" condition "]}}\n"
#define SILENT "{type: Ready, status: Unknown}"
#define OLD_POD POD_WITH("old", "1", "creationTimestamp: '2024-01-01T00:00:00Z'", "nodeName: n1")
#define DUMPED_AT_ONE \
    "- {kind: Node, metadata: {name: n2, creationTimestamp: '2024-01-01T01:00:00Z'}}\n"

START_TEST(a_node_that_a_dump_shows_down_has_no_kubelet)
{
    struct story *story =
        story_play(_i ? DUMPED("taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute, "
                               "timeAdded: '2024-01-01T00:59:00Z'}]",
                               SILENT) OLD_POD DUMPED_AT_ONE
                      : DUMPED("", SILENT) OLD_POD DUMPED_AT_ONE);
    const struct story_pod *pod = story_pod(story, "old");

    ck_assert(!pod->last->ready);
    assert_soon_after(pod->terminating_ns, _i ? 240 : 300);
    ck_assert_int_eq(pod->gone_ns, NEVER);
    story_free(story);
}
END_TEST

static const char *const pressures[] = {"MemoryPressure", "DiskPressure", "PIDPressure",
                                        "NetworkUnavailable"};

START_TEST(a_node_under_pressure_takes_no_pods)
{
    struct text yaml = {0};

    text_printf(&yaml,
                DUMPED("", "{type: %s, status: 'True'}")
                    POD("a", "1") "events: [{at: 1m, patch: {kind: Node, name: n1}, with: {status: "
                                  "{conditions: []}}}]",
                pressures[_i]);

    struct story *story = story_play(yaml.items);

    assert_soon_after(story_pod(story, "a")->bound_ns, 60);
    story_free(story);
    text_free(&yaml);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_selector_fails_and_recovers_a_zone);
    tcase_add_test(tests, the_loss_of_the_last_node_calls_off_the_evictions);
    tcase_add_test(tests, a_node_that_is_out_of_service_loses_its_terminating_pods);
    tcase_add_loop_test(tests, a_node_that_a_dump_shows_down_has_no_kubelet, 0, 2);
    tcase_add_loop_test(tests, a_node_under_pressure_takes_no_pods, 0, COUNT_OF(pressures));
    tcase_add_test(tests, a_failed_nodes_pod_is_deleted_and_lingers_until_the_node_recovers);
    tcase_add_loop_test(tests, a_node_that_recovers_in_time_keeps_its_pod, 0, 2);
    tcase_add_test(tests, a_lost_zone_is_emptied_one_node_in_ten_seconds);
    tcase_add_loop_test(tests, nothing_is_evicted_when_most_of_a_small_zone_or_everything_is_down,
                        0, COUNT_OF(outages));
    tcase_add_test(tests, a_deleted_nodes_pod_is_collected);
    tcase_add_test(tests, an_untolerated_taint_cuts_a_countdown_short);
    tcase_add_test(tests, removing_the_taint_cancels_the_countdown);
    tcase_add_test(tests, uncordoning_a_dumped_node_lifts_its_taint);
}
