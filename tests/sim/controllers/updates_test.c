/* Which pods give way, and when: updates of each kind of workload, and scaling down. */
#include "tests/support/workload_story.h"

#define SURGING_DAEMON \
    WORKLOAD("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", "")

START_TEST(a_surging_daemon_set_keeps_each_pod_until_its_successor_is_ready)
{
    struct story *story =
        story_play(ONE_NODE NODE("n2", "4") SURGING_DAEMON "events:\n" RESTART("1m", "DaemonSet"));

    ck_assert_uint_eq(story->pods.count, 4);
    assert_soon_after(story->pods.items[2]->created_ns, 60);
    assert_soon_after(story->pods.items[3]->created_ns, 65);
    assert_soon_after(
        MIN(story->pods.items[0]->terminating_ns, story->pods.items[1]->terminating_ns), 65);
    assert_soon_after(
        MAX(story->pods.items[0]->terminating_ns, story->pods.items[1]->terminating_ns), 70);
    story_free(story);
}
END_TEST

START_TEST(a_surge_without_room_waits)
{
    struct story *story = story_play("objects:\n" NODE("n1", "1") SURGING_DAEMON
                                     "events:\n" RESTART("1m", "DaemonSet"));

    ck_assert_uint_eq(story->pods.count, 2);
    ck_assert_int_eq(story->pods.items[0]->terminating_ns, NEVER);
    ck_assert_int_eq(story->pods.items[1]->bound_ns, NEVER);
    story_free(story);
}
END_TEST

#define ROLLING_SET(policy, limit)                                      \
    ONE_NODE WORKLOAD("StatefulSet",                                    \
                      "replicas: 4, podManagementPolicy: " policy       \
                      ", updateStrategy: {rollingUpdate: {" limit "}}", \
                      "") "events:\n" RESTART("1m", "StatefulSet")

static const struct {
    const char *yaml;
    size_t at_once;
} stateful_updates[] = {
    {ROLLING_SET("Parallel", ""), 1},
    {ROLLING_SET("Parallel", "maxUnavailable: 2"), 2},
    {ROLLING_SET("OrderedReady", "maxUnavailable: 80%"), 3},
};

START_TEST(a_stateful_set_takes_down_as_many_as_may_be_unavailable)
{
    struct story *story = story_play(stateful_updates[_i].yaml);

    ck_assert_uint_eq(story->pods.count, 8);
    for (size_t ordinal = 0; ordinal < 4; ordinal++)
        ck_assert_int_eq(story->pods.items[ordinal]->terminating_ns < 90 * SECOND_NS,
                         ordinal >= 4 - stateful_updates[_i].at_once);
    story_free(story);
}
END_TEST

#define OF_REVISION(name, hash)                                   \
    POD_WITH(name, "1",                                           \
             "labels: {app: web, controller-revision-hash: " hash \
             "}, " OWNED_BY("StatefulSet", "web"),                \
             "nodeName: n1")

START_TEST(an_update_that_a_dump_shows_under_way_goes_on)
{
    struct story *story = story_play(
        ONE_NODE "- {kind: StatefulSet, metadata: {name: web}, status: {updateRevision: new},\n"
                 "   spec: {replicas: 2, template: {spec: {" CONTAINERS("1") "}}}}\n" OF_REVISION(
                     "web-0", "old") OF_REVISION("web-1", "new"));
    struct labels labels = story->pods.items[story->pods.count - 1]->last->shape->labels;

    ck_assert_uint_eq(story_count_pods(story, "web-0"), 2);
    ck_assert_uint_eq(story_count_pods(story, "web-1"), 1);
    ck_assert_uint_eq(labels_get(labels, symbol_find(&story->catalog, "controller-revision-hash")),
                      symbol_find(&story->catalog, "new"));
    story_free(story);
}
END_TEST

#define WITH_CLAIMS(policy)                                                                \
    ONE_NODE WORKLOAD("StatefulSet",                                                       \
                      "replicas: 2, podManagementPolicy: Parallel, "                       \
                      "persistentVolumeClaimRetentionPolicy: {whenScaled: " policy "}, "   \
                      "volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: " \
                      "{requests: {storage: 1Gi}}}}]",                                     \
                      "") "events:\n" SCALE("1m", "StatefulSet", "1")

START_TEST(scaling_down_deletes_claims_only_by_the_retention_policy)
{
    struct story *story = story_play(_i ? WITH_CLAIMS("Delete") : WITH_CLAIMS("Retain"));
    const struct api_server *api = simulation_api(story->simulation);

    ck_assert_ptr_nonnull(api_get(api, KIND_CLAIM, SYMBOL_DEFAULT, "data-web-0"));
    ck_assert_int_eq(api_get(api, KIND_CLAIM, SYMBOL_DEFAULT, "data-web-1") == NULL, _i);
    story_free(story);
}
END_TEST

#define COSTING(name, cost) \
    PLACED(name, "annotations: {controller.kubernetes.io/pod-deletion-cost: '" cost "'}")

START_TEST(the_pods_that_cost_least_to_delete_go_first)
{
    struct story *story = story_play(
        ONE_NODE WORKLOAD("ReplicaSet", "replicas: 4", "") COSTING("a", "-5") COSTING("b", "7")
            PLACED("c", "") COSTING("d", "3") "events:\n" SCALE("1m", "ReplicaSet", "3")
                SCALE("2m", "ReplicaSet", "1"));

    assert_soon_after(story_pod(story, "a")->terminating_ns, 60);
    assert_soon_after(story_pod(story, "c")->terminating_ns, 120);
    ck_assert_int_eq(story_pod(story, "b")->terminating_ns, NEVER);
    story_free(story);
}
END_TEST

#define WITH_CONTAINER(container) "{spec: {template: {spec: {containers: [" container "]}}}}"
#define EDITED(members) WITH_CONTAINER("{name: c, resources: {requests: {cpu: 1}}, " members "}")

static const struct {
    const char *patch;
    bool is_a_change;
} edits[] = {
    {EDITED("terminationMessagePolicy: File, imagePullPolicy: IfNotPresent, tty: no"), false},
    {WITH_CONTAINER("{resources: {requests: {cpu: 1000m}, limits: {}}, name: c}"), false},
    {"{spec: {template: {spec: {restartPolicy: Always, terminationGracePeriodSeconds: 30}}}}",
     false},
    {"{spec: {template: {metadata: {creationTimestamp: null}, spec: {securityContext: {}}}}}",
     false},
    {EDITED("imagePullPolicy: Always"), true},
    {EDITED("restartPolicy: Always"), true},
    {WITH_CONTAINER("{name: c, resources: {requests: {cpu: 1001m}}}"), true},
    {"{spec: {template: {metadata: {labels: {tty: ''}}}}}", true},
};

START_TEST(templates_are_compared_after_defaulting)
{
    struct text yaml = {0};

    text_printf(&yaml,
                ONE_NODE WORKLOAD("Deployment", "replicas: 1",
                                  "") "events:\n" PATCH("1m", "Deployment", "%s"),
                edits[_i].patch);

    struct story *story = story_play(yaml.items);

    ck_assert_uint_eq(story->pods.count, 1 + edits[_i].is_a_change);
    story_free(story);
    text_free(&yaml);
}
END_TEST

#define SPREAD(selector)                                                           \
    "topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: " \
    "ScheduleAnyway, " selector "}]"

START_TEST(an_empty_selector_is_not_an_absent_one)
{
    struct story *story =
        story_play(ONE_NODE WORKLOAD("Deployment", "replicas: 1", SPREAD("")) "events:\n" PATCH(
            "1m", "Deployment", "{spec: {template: {spec: {" SPREAD("labelSelector: {}") "}}}}"));

    ck_assert_uint_eq(story->pods.count, 2);
    story_free(story);
}
END_TEST

// clang-format off
#define OLD_REPLICA_SET                                                                    \
    "- {kind: ReplicaSet, metadata: {name: web-old, " OWNED_BY("Deployment", "web") "},\n" \
    "   spec: {template: {metadata: {labels: {app: web}}, spec: {" CONTAINERS("1") "}}}}\n" \
    PLACED("web-0", OWNED_BY("ReplicaSet", "web-old"))
#define WITH_SIDECAR                                            \
    "- {kind: Pod, metadata: {name: web-0, labels: {app: web}, " \
    OWNED_BY("ReplicaSet", "web-old") "},\n"                    \
    "   spec: {nodeName: n1, containers: [{name: c}, {name: proxy, image: proxy}]}}\n"
// clang-format on

static const struct {
    const char *yaml;
    size_t pods;
} rollouts_of_time_0[] = {
    {ONE_NODE WORKLOAD("Deployment", "replicas: 1", "tolerations: [{operator: Exists}]")
         OLD_REPLICA_SET,
     2},
    {ONE_NODE WORKLOAD("Deployment", "replicas: 1", "") WITH_SIDECAR, 1},
    {ONE_NODE WORKLOAD("Deployment", "replicas: 3, paused: true", "") OLD_REPLICA_SET, 3},
};

START_TEST(a_deployment_of_time_0_makes_only_the_pods_that_it_lacks)
{
    struct story *story = story_play(rollouts_of_time_0[_i].yaml);

    ck_assert_uint_eq(story->pods.count, rollouts_of_time_0[_i].pods);
    story_free(story);
}
END_TEST

START_TEST(below_a_dumps_partition_a_pod_comes_back_as_it_was)
{
    // clang-format off
    struct story *story = story_play(
        ONE_NODE "- {kind: StatefulSet, metadata: {name: web}, status: {updateRevision: new},\n"
                 "   spec: {replicas: 1, updateStrategy: {rollingUpdate: {partition: 1}},\n"
                 "          template: {spec: {" CONTAINERS("2") "}}}}\n"
        OF_REVISION("web-0", "old")
        "events:\n" EVICT("1s", "web-0"));
    // clang-format on

    ck_assert_int_eq(story_nth_pod(story, "web-0", 1)->last->shape->requests.cpu_milli, 1000);
    ck_assert_str_eq(story_nth_pod(story, "web-0", 1)->node, "n1");
    story_free(story);
}
END_TEST

START_TEST(a_claim_template_replaces_the_volume_of_its_name)
{
    struct story *story = story_play(ONE_NODE WORKLOAD(
        "StatefulSet",
        "volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: "
        "1Gi}}}}]",
        "volumes: [{name: data, persistentVolumeClaim: {claimName: placeholder}}]"));
    const struct pod_shape *shape = story_pod(story, "web-0")->last->shape;

    ck_assert_uint_eq(shape->volumes.count, 1);
    ck_assert_str_eq(symbol_text(&story->catalog, shape->volumes.items[0].name), "data-web-0");
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_surging_daemon_set_keeps_each_pod_until_its_successor_is_ready);
    tcase_add_test(tests, a_surge_without_room_waits);
    tcase_add_loop_test(tests, a_stateful_set_takes_down_as_many_as_may_be_unavailable, 0,
                        COUNT_OF(stateful_updates));
    tcase_add_test(tests, an_update_that_a_dump_shows_under_way_goes_on);
    tcase_add_loop_test(tests, scaling_down_deletes_claims_only_by_the_retention_policy, 0, 2);
    tcase_add_test(tests, the_pods_that_cost_least_to_delete_go_first);
    tcase_add_loop_test(tests, templates_are_compared_after_defaulting, 0, COUNT_OF(edits));
    tcase_add_test(tests, an_empty_selector_is_not_an_absent_one);
    tcase_add_loop_test(tests, a_deployment_of_time_0_makes_only_the_pods_that_it_lacks, 0,
                        COUNT_OF(rollouts_of_time_0));
    tcase_add_test(tests, below_a_dumps_partition_a_pod_comes_back_as_it_was);
    tcase_add_test(tests, a_claim_template_replaces_the_volume_of_its_name);
}
