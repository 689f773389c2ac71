/* What lingers: objects with finalizers, the room of a resize, and the attachments of volumes. */
#include "tests/support/workload_story.h"

#define HELD "finalizers: [example.com/backup]"
#define DELETE(at, kind) "- {at: " at ", delete: {kind: " kind ", name: web}}\n"
#define LET_GO(kind) PATCH("5m", kind, "{metadata: {finalizers: null}}")

START_TEST(a_pod_with_a_finalizer_frees_its_room_and_stays)
{
    struct story *story = story_play("objects:\n" NODE("n1", "1") PLACED("web", HELD) POD(
        "next", "1") "events:\n" DELETE("10s", "Pod") LET_GO("Pod"));

    assert_soon_after(story_pod(story, "next")->bound_ns, 40);
    ck_assert_int_eq(story_pod(story, "web")->gone_ns, 5 * MINUTE_NS);
    story_free(story);
}
END_TEST

START_TEST(a_drain_names_the_finalizer_that_it_waits_for)
{
    struct story *story = story_play(
        ONE_NODE PLACED("web", HELD) "events: [{at: 0s, drain: {name: n1}, force: true}]");

    ck_assert_int_eq(story_count_notes(story, "held by its finalizer example.com/backup"), 1);
    story_free(story);
}
END_TEST

START_TEST(kubernetes_own_finalizers_hold_nothing_for_long)
{
    struct story *story = story_play(
        ONE_NODE PLACED("web", "finalizers: [batch.kubernetes.io/job-tracking, "
                               "kueue.x-k8s.io/managed]") "events:\n" DELETE("10s", "Pod"));

    ck_assert_int_eq(story_pod(story, "web")->gone_ns, 40 * SECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(a_workload_with_a_finalizer_keeps_its_pods)
{
    struct story *story =
        story_play(ONE_NODE WORKLOAD("ReplicaSet", "replicas: 1", "") "events:\n" PATCH(
            "1s", "ReplicaSet", "{metadata: {" HELD "}}") DELETE("10s", "ReplicaSet")
                       LET_GO("ReplicaSet"));

    assert_soon_after(story->pods.items[0]->terminating_ns, 300);
    story_free(story);
}
END_TEST

START_TEST(a_resize_that_is_marked_infeasible_stops_holding_its_room)
{
    struct story *story = story_play("objects:\n" NODE(
        "n1", "4") "- {kind: Pod, metadata: {name: web}, spec: {nodeName: "
                   "n1, " CONTAINERS("4") "},\n"
                                          "   status: {containerStatuses: [{name: c, "
                                          "resources: {requests: {cpu: 1}}}]}}\n" POD(
                                              "next",
                                              "2") "events:\n" PATCH("10s", "Pod",
                                                                     "{status: {conditions: "
                                                                     "[{type: "
                                                                     "PodResizePending, "
                                                                     "reason: Infeasible}]}}"));

    ck_assert_int_ge(story_pod(story, "next")->bound_ns, 10 * SECOND_NS);
    ck_assert_str_eq(story_pod(story, "next")->node, "n1");
    story_free(story);
}
END_TEST

#define MOUNTS(node) \
    "nodeName: " node ", volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"
#define SHARED_DISK(mode, more)                                                                \
    ONE_NODE NODE("n2", "4") more                                                              \
        "- {kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: [" mode "],\n" \
        "   capacity: {storage: 1Gi}, csi: {driver: disks, volumeHandle: h}}}\n"               \
        "- {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeName: disk,\n"   \
        "   accessModes: [" mode "], resources: {requests: {storage: 1Gi}}}}\n" POD_WITH(      \
            "web", "1", "",                                                                    \
            MOUNTS("n1")) "events:\n- {at: 10s, create: " POD_MANIFEST("next", "1", "",        \
                                                                       MOUNTS("n2")) "}\n"
#define LOSE_POD                          \
    "- {at: 20s, failNode: {name: n1}}\n" \
    "- {at: 100s, delete: {kind: Pod, name: web}, gracePeriod: 0s}\n"

static const struct {
    const char *yaml;
    int64_t ready_seconds; /* 0 for never */
} attachments[] = {
    {SHARED_DISK("ReadWriteOnce", ""), 0},
    {SHARED_DISK("ReadWriteMany", ""), 15},
    {SHARED_DISK("ReadWriteOnce",
                 "- {kind: CSIDriver, metadata: {name: disks}, spec: {attachRequired: false}}\n"),
     15},
    {SHARED_DISK("ReadWriteOnce", "") DELETE("20s", "Pod"), 55},
    {SHARED_DISK("ReadWriteOnce", "") LOSE_POD, 465},
    {SHARED_DISK("ReadWriteOnce", "") LOSE_POD "- {at: 200s, recoverNode: {name: n1}}", 205},
    {SHARED_DISK("ReadWriteOnce", "") LOSE_POD
     "- {at: 200s, patch: {kind: Node, name: n1},\n"
     "   with: {spec: {taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]}}}",
     205},
};

START_TEST(a_pod_starts_once_its_volume_has_left_the_other_node)
{
    struct story *story = story_play(attachments[_i].yaml);
    int64_t seconds = attachments[_i].ready_seconds;

    ck_assert_int_eq(story_pod(story, "next")->ready_ns, seconds ? seconds * SECOND_NS : NEVER);
    ck_assert_int_eq(story_count_notes(story, "disk is attached to another node"), !seconds);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_pod_with_a_finalizer_frees_its_room_and_stays);
    tcase_add_test(tests, a_drain_names_the_finalizer_that_it_waits_for);
    tcase_add_test(tests, kubernetes_own_finalizers_hold_nothing_for_long);
    tcase_add_test(tests, a_workload_with_a_finalizer_keeps_its_pods);
    tcase_add_test(tests, a_resize_that_is_marked_infeasible_stops_holding_its_room);
    tcase_add_loop_test(tests, a_pod_starts_once_its_volume_has_left_the_other_node, 0,
                        COUNT_OF(attachments));
}
