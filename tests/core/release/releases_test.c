/* What differs between releases and no recording shows: each case is played on both sides of it. */
#include <string.h>

#include "tests/support/story.h"

#define WORKLOADS "scheduler.featureGates.GenericWorkload=true"
#define GANGS WORKLOADS, "scheduler.featureGates.GangScheduling=true"
#define GROUP_PREEMPTION GANGS, "scheduler.featureGates.WorkloadAwarePreemption=true"
#define ON(release, ...) NAMES("scheduler.release=" release, __VA_ARGS__)
#define ON_ONLY(release) NAMES("scheduler.release=" release)

static struct story *play(const char *yaml, const char *const *settings)
{
    return story_play_with(
        (struct story_options){yaml, .overrides = settings, .checks_invariants = true});
}

#define NODE_WITH(name, cpu, status)                                              \
    "- {kind: Node, metadata: {name: " name "}, status: {allocatable: {cpu: " cpu \
    ", memory: 64Gi, pods: 9}, " status "}}\n"
#define HOLDS(image, bytes) "images: [{names: [" image "], sizeBytes: " bytes "}]"
#define IMAGE_VOLUMES(second)                                           \
    "objects:\n" NODE_WITH("roomy", "64", "")                           \
        NODE_WITH("holder", "4", HOLDS("'model:latest'", "1400000000")) \
            POD_WITH("web", "3", "", "volumes: [{name: m, image: {reference: model}}" second "]")
#define ABSENT_IMAGES                                                                         \
    ", {name: a, image: {reference: a}}, {name: b, image: {reference: b}}, {name: c, image: " \
    "{reference: c}}"
#define RESTARTER                                                                               \
    "- {kind: Pod, metadata: {name: web}, spec: {containers: [{name: c, resources: {requests: " \
    "{cpu: 1}}, restartPolicyRules: [{action: RestartAllContainers}]}]}}\n"
#define DECLARED "declaredFeatures: [Other, RestartAllContainersOnContainerExits]"
#define SIDECAR_PORT                                                                           \
    "initContainers: [{name: s, restartPolicy: Always, ports: [{containerPort: 80, hostPort: " \
    "80}]}]"

/* Where `web` goes on the last release before a change, and on the first with it. */
static const struct {
    const char *yaml;
    const char *releases[2];
    const char *nodes[2];
} changes[] = {
    {"objects:\n" NODE("n1", "4") POD_WITH("web", "1", "", "resources: {requests: {cpu: 5}}"),
     {"1.33", "1.34"},
     {"n1", ""}},
    {"objects:\n" NODE("n1", "4") POD_WITH("old", "1", "", "nodeName: n1, " SIDECAR_PORT)
         POD_WITH("web", "1", "", SIDECAR_PORT),
     {"1.33", "1.34"},
     {"n1", ""}},
    {"objects:\n" NODE("n1", "4")
         POD("web", "2") "- {kind: Pod, metadata: {name: shrinking}, spec: {nodeName: "
                         "n1, " CONTAINERS("1") "}, status: {containerStatuses: [{name: c, "
                                                "resources: {requests: {cpu: 3}}}]}}\n",
     {"1.32", "1.33"},
     {"n1", ""}},
    {IMAGE_VOLUMES(""), {"1.35", "1.36"}, {"roomy", "holder"}},
    {IMAGE_VOLUMES(ABSENT_IMAGES), {"1.36", "1.37"}, {"holder", "roomy"}},
    {"objects:\n" NODE_WITH("roomy", "64", "") NODE_WITH("able", "2", DECLARED) RESTARTER,
     {"1.35", "1.36"},
     {"roomy", "able"}},
    {"objects:\n" NODE("n1", "4") POD_WITH("web", "1", "", "hostNetwork: true, hostUsers: false"),
     {"1.35", "1.36"},
     {"n1", ""}},
};

START_TEST(a_pod_goes_elsewhere_after_a_change)
{
    struct text release = {0};

    text_printf(&release, "scheduler.release=%s", changes[_i / 2].releases[_i % 2]);

    struct story *story = play(changes[_i / 2].yaml, NAMES(release.items));

    ck_assert_str_eq(story_pod(story, "web")->node, changes[_i / 2].nodes[_i % 2]);
    story_free(story);
    text_free(&release);
}
END_TEST

START_TEST(a_pod_is_woken_when_a_node_declares_its_feature)
{
    struct story *story =
        play("objects:\n" NODE("n1", "4") RESTARTER
             "events: [{at: 20s, patch: {kind: Node, name: n1}, with: {status: {" DECLARED "}}}]\n",
             ON_ONLY("1.36"));

    ck_assert_ptr_nonnull(strstr(story->attempts.items[0].message,
                                 "1 node(s) didn't match Pod's required features."));
    assert_soon_after(story_pod(story, "web")->bound_ns, 20);
    story_free(story);
}
END_TEST

START_TEST(nodes_that_a_pod_does_not_name_are_counted_from_1_32_on)
{
    struct story *story =
        play("objects:\n" NODE("n1", "1") NODE("n2", "1")
                 POD_WITH("web", "2", "",
                          "affinity: {nodeAffinity: "
                          "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
                          "[{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}}"),
             _i ? ON_ONLY("1.32") : ON_ONLY("1.31"));

    ck_assert_ptr_nonnull(strstr(story->attempts.items[0].message,
                                 _i ? ": 1 Insufficient cpu, 1 node(s) didn't satisfy"
                                    : ": 1 Insufficient cpu. preemption"));
    story_free(story);
}
END_TEST

START_TEST(the_shipped_scenario_strands_a_pod_from_1_32_to_1_35)
{
    struct text release = {0};

    text_printf(&release, "scheduler.release=1.%d", _i);

    struct story *story =
        story_play_with((struct story_options){.path = SOURCE_DIR "/scenarios/upgrade.yaml",
                                               .overrides = NAMES(release.items),
                                               .audit = true});
    bool strands = _i >= 32 && _i <= 35;

    ck_assert_str_eq(story_pod(story, "web")->node, strands ? "" : "n1");
    ck_assert_uint_eq(story->missed_wakeups.count, strands);
    story_free(story);
    text_free(&release);
}
END_TEST

#define KUBELET(name, version) NODE_WITH(name, "1", "nodeInfo: {kubeletVersion: " version "}")

START_TEST(a_dump_of_another_version_gets_one_line)
{
    const char *mixed = "objects:\n" KUBELET("a", "v1.31.2") KUBELET("b", "v1.32.3-eks-4f4")
        KUBELET("c", "v1.32.1");
    struct story *unnamed = story_play(mixed);
    struct story *named = play(mixed, ON_ONLY("1.33"));
    struct story *same = story_play("objects:\n" KUBELET("a", "v1.33.0") KUBELET("b", "v1.34.1"));
    struct story *old = story_play("objects:\n" KUBELET("a", "v1.28.0"));

    ck_assert_int_eq(story_count_notes(unnamed, "--release"), 1);
    ck_assert_int_eq(story_count_notes(unnamed, "add --release 1.32"), 1);
    ck_assert_int_eq(story_count_notes(named, "--release"), 0);
    ck_assert_int_eq(story_count_notes(same, "--release"), 0);
    ck_assert_int_eq(story_count_notes(old, "nearest to theirs is --release 1.31"), 1);
    story_free(unnamed);
    story_free(named);
    story_free(same);
    story_free(old);
}
END_TEST

static const char *const refusals[][3] = {
    {"scheduler.release=1.30", NULL, "expected a release from 1.31 to 1.37"},
    {"scheduler.release=1.32", "scheduler.featureGates.SchedulerPopFromBackoffQ=true",
     "it was added in 1.33"},
    {"scheduler.release=1.37", "scheduler.featureGates.GangScheduling=true",
     "it was removed in 1.37"},
    {"scheduler.release=1.34", "scheduler.featureGates.SchedulerQueueingHints=false",
     "cannot be turned off"},
    {"scheduler.release=1.36", "scheduler.featureGates.GangScheduling=true",
     "needs the feature gate GenericWorkload"},
    {"scheduler.release=1.36", "scheduler.featureGates.GangSchedulng=true",
     "did you mean \"GangScheduling\""},
};

START_TEST(what_a_release_lacks_is_refused)
{
    struct story *story = story_play_with((struct story_options){
        "objects:\n" NODE("n1", "1"), .overrides = NAMES(refusals[_i][0], refusals[_i][1]),
        .may_fail = true});

    ck_assert_msg(strstr(story->error.message, refusals[_i][2]), "%s", story->error.message);
    story_free(story);
}
END_TEST

START_TEST(a_profile_that_would_batch_gets_a_note)
{
    const char *yaml = "scheduler: {config: {profiles: [{pluginConfig: [{name: PodTopologySpread, "
                       "args: {defaultingType: List}}]}]}}\n";
    struct story *story =
        play(_i ? yaml : "objects: []\n", _i == 1 ? ON_ONLY("1.34") : ON_ONLY("1.35"));

    ck_assert_int_eq(story_count_notes(story, "OpportunisticBatching"), _i == 2);
    story_free(story);
}
END_TEST

#define GROUP(count)                                                                               \
    "- {apiVersion: scheduling.k8s.io/v1alpha2, kind: Workload, metadata: {name: w}, spec: "       \
    "{podGroupTemplates: [{name: t, schedulingPolicy: {gang: {minCount: " count "}}}]}}\n"         \
    "- {apiVersion: scheduling.k8s.io/v1alpha2, kind: PodGroup, metadata: {name: train}, spec: "   \
    "{priority: 10, podGroupTemplateRef: {workload: {workloadName: w, podGroupTemplateName: t}}, " \
    "schedulingPolicy: {gang: {minCount: " count "}}}}\n"
#define MEMBER(name, cpu) \
    POD_WITH(name, cpu, "", "priority: 10, schedulingGroup: {podGroupName: train}")
#define VICTIM(name, cpu, node, priority) \
    POD_WITH(name, cpu, "", "nodeName: " node ", priority: " priority)

START_TEST(a_gang_holds_only_behind_its_gates)
{
    const char *const *settings[] = {ON_ONLY("1.36"), ON("1.36", WORKLOADS), ON("1.36", GANGS),
                                     ON("1.37", WORKLOADS)};
    struct story *story = play(
        "objects:\n" NODE("n1", "1") GROUP("2") MEMBER("t0", "1") MEMBER("t1", "1"), settings[_i]);

    ck_assert_str_eq(story_pod(story, "t0")->node, _i < 2 ? "n1" : "");
    ck_assert_int_eq(story_count_notes(story, "GenericWorkload is off") > 0, _i == 0);
    ck_assert_int_eq(story_count_notes(story, "needs the feature gate GangScheduling"), _i == 1);
    ck_assert_int_eq(story_count_notes(story, "passed over"), 0);
    story_free(story);
}
END_TEST

/* With every victim gone the gang prefers `big`, where the pod that matters more runs. */
static const char *const crowded[] = {
    "objects:\n" NODE("big", "8") NODE("small", "2") VICTIM("dear", "8", "big", "5")
        VICTIM("cheap", "2", "small", "1") GROUP("2") MEMBER("t0", "1") MEMBER("t1", "1"),
    "objects:\n" NODE("big", "8") NODE("small", "3") VICTIM("dear", "8", "big", "5")
        VICTIM("cheap", "3", "small", "1") GROUP("2") MEMBER("t0", "1") MEMBER("t1", "2"),
};

START_TEST(a_gang_moves_to_spare_the_victim_that_matters_more)
{
    struct story *story =
        play(crowded[_i / 2], _i % 2 ? ON("1.37", WORKLOADS) : ON("1.36", GROUP_PREEMPTION));

    ck_assert_uint_eq(story->preemptions.count, 1);
    ck_assert_str_eq(story->preemptions.items[0].victim->name, "cheap");
    ck_assert_str_eq(story_pod(story, "t0")->node, "small");
    ck_assert_str_eq(story_pod(story, "t1")->node, "small");
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pod_goes_elsewhere_after_a_change, 0, 2 * COUNT_OF(changes));
    tcase_add_test(tests, a_pod_is_woken_when_a_node_declares_its_feature);
    tcase_add_loop_test(tests, nodes_that_a_pod_does_not_name_are_counted_from_1_32_on, 0, 2);
    tcase_add_loop_test(tests, the_shipped_scenario_strands_a_pod_from_1_32_to_1_35, 31, 38);
    tcase_add_test(tests, a_dump_of_another_version_gets_one_line);
    tcase_add_loop_test(tests, what_a_release_lacks_is_refused, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, a_profile_that_would_batch_gets_a_note, 0, 3);
    tcase_add_loop_test(tests, a_gang_holds_only_behind_its_gates, 0, 4);
    tcase_add_loop_test(tests, a_gang_moves_to_spare_the_victim_that_matters_more, 0,
                        2 * COUNT_OF(crowded));
}
