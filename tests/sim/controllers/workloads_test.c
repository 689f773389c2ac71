/* What the recordings cannot show: timing, adoption in partial dumps, and availability. */
#include "tests/support/workload_story.h"

enum {
    DESIRED = 3,
    READY,
    LOWEST_READY,
    LOWEST_DESIRED,
    LOWEST_AT_NS,
    DEGRADED_NS,
    CREATED,
    DISRUPTED
};

static const struct {
    const char *objects;
    const char *model;
    int64_t seconds; /* when the replacement is created, after an eviction at 10 s */
} replacements[] = {
    {WORKLOAD("ReplicaSet", "replicas: 1", "") PLACED("web-0", OWNED_BY("ReplicaSet", "web")), "",
     10},
    {WORKLOAD("StatefulSet", "replicas: 1", "") PLACED("web-0", OWNED_BY("StatefulSet", "web")), "",
     40},
    {WORKLOAD("DaemonSet", "minReadySeconds: 0", "") PLACED("web-0", OWNED_BY("DaemonSet", "web")),
     "", 40},
    {WORKLOAD("Job", "parallelism: 1", "") PLACED("web-0", OWNED_BY("Job", "web")), "", 20},
    {WORKLOAD("Job", "podReplacementPolicy: Failed", "") PLACED("web-0", OWNED_BY("Job", "web")),
     "", 50},
    {WORKLOAD("Deployment", "replicas: 1", "") PLACED("web-0", OWNED_BY("ReplicaSet", "web-abc")),
     "", 10},
    {WORKLOAD("Deployment", "replicas: 1", "") PLACED("web-0", OWNED_BY("Deployment", "web")), "",
     10},
    {WORKLOAD("Deployment", "replicas: 1", "") PLACED("web-0", ""), "", 10},
    {WORKLOAD("StatefulSet", "replicas: 1", "") PLACED("web-0", ""), "", 40},
    {PLACED("web-0", OWNED_BY("Rollout", "web")), "replaceUnknownOwners: true", 10},
    {PLACED("web-0", ""), "resubmitOwnerless: true", 40},
};

START_TEST(an_evicted_pod_comes_back_once_and_in_its_owners_time)
{
    struct text yaml = {0};

    text_printf(&yaml, ONE_NODE "%smodel: {%s}\nevents:\n" EVICT("10s", "web-0"),
                replacements[_i].objects, replacements[_i].model);

    struct story *story = story_play(yaml.items);

    ck_assert_uint_eq(story->pods.count, 2);
    assert_soon_after(story->pods.items[1]->created_ns, replacements[_i].seconds);
    ck_assert_str_eq(story->pods.items[1]->node, "n1");
    story_free(story);
    text_free(&yaml);
}
END_TEST

START_TEST(an_unknown_owner_is_noted_for_the_pods_that_it_does_not_replace)
{
    struct story *story = story_play(ONE_NODE PLACED("a", OWNED_BY("Rollout", "web")) PLACED(
        "b", OWNED_BY("Rollout", "web")) "events:\n" EVICT("1s", "a"));

    ck_assert_uint_eq(story->pods.count, 2);
    ck_assert_int_eq(story_count_notes(story, "owner (Rollout)"), 1);
    ck_assert_int_eq(story_row(story, "workloads", 0)[LOWEST_READY].integer, 1);
    ck_assert_int_eq(story_row(story, "workloads", 0)[LOWEST_DESIRED].integer, 2);
    story_free(story);
}
END_TEST

START_TEST(an_unknown_owners_pods_stand_for_its_scale_in_a_budget)
{
    struct story *story = story_play(ONE_NODE PLACED("a", OWNED_BY("Rollout", "web")) PLACED(
        "b", OWNED_BY("Rollout", "web")) "- {kind: PodDisruptionBudget, metadata: {name: web}, "
                                         "spec: {maxUnavailable: 1, selector: {}}}\n"
                                         "events:\n" EVICT("0s", "a") EVICT("1m", "b"));

    ck_assert_int_eq(story->evictions.items[0].status, HTTP_CREATED);
    ck_assert_int_eq(story->evictions.items[1].status, HTTP_TOO_MANY_REQUESTS);
    story_free(story);
}
END_TEST

START_TEST(a_pod_that_the_input_deletes_is_not_resubmitted)
{
    struct story *story = story_play(ONE_NODE PLACED(
        "a", "") "model: {resubmitOwnerless: true}\n"
                 "events:\n" EVICT("1s", "a") "- {at: 2s, delete: {kind: Pod, name: a}}");

    ck_assert_uint_eq(story->pods.count, 1);
    story_free(story);
}
END_TEST

START_TEST(a_rollout_keeps_to_its_limits_and_reports_its_lowest_point)
{
    struct story *story = story_play(
        ONE_NODE WORKLOAD("Deployment", "replicas: 8", "") "events:\n" RESTART("1m", "Deployment"));
    const struct cell *row = story_row(story, "workloads", 0);

    ck_assert_ptr_null(story_row(story, "workloads", 1));
    ck_assert_int_eq(row[DESIRED].integer, 8);
    ck_assert_int_eq(row[READY].integer, 8);
    ck_assert_int_eq(row[LOWEST_READY].integer, 6);
    assert_soon_after(row[LOWEST_AT_NS].integer, 60);
    assert_soon_after(row[DEGRADED_NS].integer, 10);
    ck_assert_int_eq(row[CREATED].integer, 16);
    ck_assert_int_eq(row[DISRUPTED].integer, 0);
    story_free(story);
}
END_TEST

START_TEST(a_rollout_waits_for_min_ready_seconds)
{
    struct story *story =
        story_play(ONE_NODE WORKLOAD("Deployment", "replicas: 1, minReadySeconds: 20",
                                     "") "events:\n" RESTART("1m", "Deployment"));

    assert_soon_after(story->pods.items[0]->terminating_ns, 60 + 5 + 20);
    story_free(story);
}
END_TEST

/*
 * The old pod has the node's one place under the anti-affinity, unless the hash tells them apart.
 */
START_TEST(match_label_keys_see_the_template_hash)
{
    struct story *story = story_play(ONE_NODE WORKLOAD(
        "Deployment", "replicas: 1",
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ["
        "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}},"
        " matchLabelKeys: [pod-template-hash]}]}}") "events:\n" RESTART("1m", "Deployment"));

    assert_soon_after(story->pods.items[1]->bound_ns, 60);
    story_free(story);
}
END_TEST

START_TEST(a_stateful_set_starts_in_order_and_makes_its_claims)
{
    struct story *story = story_play(
        ONE_NODE "- {kind: StorageClass, metadata: {name: disk}, provisioner: csi.example.com,\n"
                 "   volumeBindingMode: WaitForFirstConsumer}\n" WORKLOAD(
                     "StatefulSet",
                     "replicas: 2, volumeClaimTemplates: [{metadata: {name: data}, spec: {"
                     "storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: "
                     "{storage: 1Gi}}}}]",
                     ""));
    const struct story_pod *second = story_pod(story, "web-1");

    ck_assert_int_gt(second->created_ns, story_pod(story, "web-0")->ready_ns);
    ck_assert_str_eq(symbol_text(&story->catalog, second->last->shape->volumes.items[0].name),
                     "data-web-1");
    ck_assert_ptr_nonnull(
        api_get(simulation_api(story->simulation), KIND_CLAIM, SYMBOL_DEFAULT, "data-web-1"));
    ck_assert_str_eq(second->node, "n1");
    story_free(story);
}
END_TEST

START_TEST(a_job_doubles_its_backoff_and_keeps_the_index)
{
    struct story *story = story_play(ONE_NODE WORKLOAD(
        "Job", "completionMode: Indexed, completions: 1, backoffLimit: 2",
        "") "- {kind: Node, metadata: {name: n2}}\n"
            "events:\n"
            "- {at: 100s, drain: {name: n1}}\n"
            "- {at: 150s, patch: {kind: Node, name: n1}, with: {spec: {unschedulable: false}}}\n"
            "- {at: 200s, drain: {name: n1}}\n");

    ck_assert_uint_eq(story_count_pods(story, "web-0-"), 3);
    assert_soon_after(story->pods.items[1]->created_ns, 110);
    assert_soon_after(story->pods.items[2]->created_ns, 220);
    story_free(story);
}
END_TEST

START_TEST(a_job_fails_at_its_deadline)
{
    struct story *story = story_play(ONE_NODE WORKLOAD("Job", "activeDeadlineSeconds: 60", ""));

    ck_assert_uint_eq(story->pods.count, 1);
    assert_soon_after(story->pods.items[0]->terminating_ns, 60);
    ck_assert_int_eq(story_count_notes(story, "failed by its activeDeadlineSeconds"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_finished_job_in_a_dump_does_not_run_again)
{
    struct story *story = story_play(
        ONE_NODE "- {kind: Job, metadata: {name: j}, spec: {template: {spec: {" CONTAINERS(
            "1") "}}},\n"
                 "   status: {conditions: [{type: Failed, status: 'True'}]}}\n");

    ck_assert_uint_eq(story->pods.count, 0);
    story_free(story);
}
END_TEST

START_TEST(a_deleted_namespace_takes_its_workloads_along)
{
    struct story *story = story_play(
        ONE_NODE WORKLOAD("Deployment", "replicas: 2",
                          "") "events: [{at: 1m, delete: {kind: Namespace, name: default}}]");

    ck_assert_uint_eq(story->pods.count, 2);
    FOR_EACH (pod, story->pods)
        assert_soon_after((*pod)->gone_ns, 90);
    story_free(story);
}
END_TEST

#define WAITING(reason)                                                                            \
    "- {kind: Pod, metadata: {name: web-0, labels: {app: web}}, spec: {nodeName: n1, " CONTAINERS( \
        "1") "},\n"                                                                                \
             "   status: {phase: Pending, conditions: [{type: Ready, status: 'False'}],\n"         \
             "            containerStatuses: [{state: {waiting: {reason: " reason "}}}]}}\n"

START_TEST(a_dumped_pod_that_fails_to_start_stays_unready)
{
    struct story *starting = story_play(ONE_NODE WAITING("ContainerCreating"));
    struct story *failing = story_play(ONE_NODE WAITING("ImagePullBackOff"));

    assert_soon_after(story_pod(starting, "web-0")->ready_ns, 5);
    ck_assert_int_eq(story_pod(failing, "web-0")->ready_ns, NEVER);
    story_free(starting);
    story_free(failing);
}
END_TEST

START_TEST(the_healthy_replacement_of_a_failing_pod_is_noted)
{
    struct story *story = story_play(ONE_NODE WORKLOAD("ReplicaSet", "replicas: 1", "") WAITING(
        "ImagePullBackOff") "events:\n" EVICT("1s", "web-0"));

    ck_assert_int_eq(story_count_notes(story, "containers that fail"), 1);
    story_free(story);
}
END_TEST

START_TEST(an_owner_of_another_group_is_not_its_namesake)
{
    struct story *story = story_play(ONE_NODE WORKLOAD("Job", "parallelism: 1", "") PLACED(
        "a", "ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: web, "
             "controller: true}]") "events:\n" EVICT("1m", "a"));

    assert_soon_after(story_nth_pod(story, "web-", 0)->created_ns, 0);
    ck_assert_int_eq(story_count_notes(story, "(Job.batch.volcano.sh)"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_deleted_owner_is_not_an_unknown_one)
{
    struct story *story = story_play(ONE_NODE WORKLOAD("ReplicaSet", "replicas: 1", "") PLACED(
        "a",
        OWNED_BY("ReplicaSet", "web")) "events: [{at: 1s, delete: {kind: ReplicaSet, name: web}}]");

    assert_soon_after(story_pod(story, "a")->terminating_ns, 1);
    ck_assert_int_eq(story_count_notes(story, "(ReplicaSet)"), 0);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_evicted_pod_comes_back_once_and_in_its_owners_time, 0,
                        COUNT_OF(replacements));
    tcase_add_test(tests, an_unknown_owner_is_noted_for_the_pods_that_it_does_not_replace);
    tcase_add_test(tests, an_unknown_owners_pods_stand_for_its_scale_in_a_budget);
    tcase_add_test(tests, a_pod_that_the_input_deletes_is_not_resubmitted);
    tcase_add_test(tests, a_rollout_keeps_to_its_limits_and_reports_its_lowest_point);
    tcase_add_test(tests, a_rollout_waits_for_min_ready_seconds);
    tcase_add_test(tests, match_label_keys_see_the_template_hash);
    tcase_add_test(tests, a_stateful_set_starts_in_order_and_makes_its_claims);
    tcase_add_test(tests, a_job_doubles_its_backoff_and_keeps_the_index);
    tcase_add_test(tests, a_job_fails_at_its_deadline);
    tcase_add_test(tests, a_finished_job_in_a_dump_does_not_run_again);
    tcase_add_test(tests, a_deleted_namespace_takes_its_workloads_along);
    tcase_add_test(tests, a_dumped_pod_that_fails_to_start_stays_unready);
    tcase_add_test(tests, the_healthy_replacement_of_a_failing_pod_is_noted);
    tcase_add_test(tests, an_owner_of_another_group_is_not_its_namesake);
    tcase_add_test(tests, a_deleted_owner_is_not_an_unknown_one);
}
