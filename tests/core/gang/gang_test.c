#include <string.h>

#include "tests/support/story.h"

#define GROUP(name, count, more)                                                       \
    "- {apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: " name \
    "}, spec: {schedulingPolicy: {gang: {minCount: " count "}}, " more "}}\n"
#define MEMBER_SPEC(group) "schedulingGroup: {podGroupName: " group "}"
#define MEMBER(name) POD_WITH(name, "1", "", "priority: 10, " MEMBER_SPEC("train"))
#define GANG_OF_3 GROUP("train", "3", "priority: 10") MEMBER("t0") MEMBER("t1") MEMBER("t2")
#define LOW(name, node) POD_WITH(name, "1", "", "nodeName: " node)
#define TWO_NODES "objects:\n" NODE("n1", "1") NODE("n2", "1")
#define WORKLOAD_AWARE "scheduler.featureGates.WorkloadAwarePreemption=true"

static struct story *play(const char *yaml, const char *const *settings)
{
    return story_play_with((struct story_options){yaml, .overrides = settings});
}

static void assert_all_bound_soon_after(const struct story *story, int64_t seconds)
{
    ck_assert_uint_eq(story_count_pods(story, "t"), 3);
    for (size_t i = 0; i < 3; i++)
        assert_soon_after(story_nth_pod(story, "t", i)->bound_ns, seconds);
}

#define THIRD_NODE_AT_20S "events:\n- {at: 20s, create: " NODE_MANIFEST("n3", "1") "}\n"
#define LINKED(name, link) POD_WITH(name, "1", link, "")
#define COSCHEDULED(name) LINKED(name, "labels: {scheduling.x-k8s.io/pod-group: train}")
#define VOLCANO(name) LINKED(name, "annotations: {scheduling.k8s.io/group-name: train}")

static const char *const forms[] = {
    TWO_NODES GANG_OF_3 THIRD_NODE_AT_20S,
    TWO_NODES "- {apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: "
              "train}, spec: {minMember: 3}}\n" COSCHEDULED("t0") COSCHEDULED("t1")
                  COSCHEDULED("t2") THIRD_NODE_AT_20S,
    TWO_NODES "- {apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: "
              "train}, spec: {minMember: 3}}\n" VOLCANO("t0") VOLCANO("t1") VOLCANO("t2")
                  THIRD_NODE_AT_20S,
};

static const char *const ways[] = {"scheduler.gangs.mode=permit", "scheduler.gangs.mode=oneCycle",
                                   "scheduler.requeue=ideal"};

START_TEST(no_member_is_bound_until_all_fit)
{
    struct story *story = play(forms[_i / COUNT_OF(ways)], NAMES(ways[_i % COUNT_OF(ways)]));

    assert_all_bound_soon_after(story, 20);
    story_free(story);
}
END_TEST

START_TEST(members_are_gated_until_the_last_one_exists)
{
    struct story *story = story_play(TWO_NODES NODE("n3", "1") GROUP("train", "3", "") MEMBER("t0")
                                         MEMBER("t1") "events:\n- {at: 7s, create: " POD_MANIFEST(
                                             "t2", "1", "", MEMBER_SPEC("train")) "}\n");

    assert_all_bound_soon_after(story, 7);
    ck_assert_uint_eq(story->attempts.count, 3);
    story_free(story);
}
END_TEST

START_TEST(a_pod_without_its_group_is_warned_of)
{
    struct story *story = story_play(TWO_NODES MEMBER("t0"));

    ck_assert_int_eq(story_count_notes(story, "waiting for their PodGroup"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_partial_gang_holds_capacity_at_permit_until_it_times_out)
{
    struct story *story = play(TWO_NODES GANG_OF_3,
                               NAMES("scheduler.gangs={mode: permit, timeout: 40s}", "until=39s"));
    struct story *longer = play(TWO_NODES GANG_OF_3,
                                NAMES("scheduler.gangs={mode: permit, timeout: 40s}", "until=41s"));
    int timed_out = 0;

    ck_assert_double_eq_tol(story_total(story, "gang_idle_cpu_seconds"), 2 * 39, 0.1);
    FOR_EACH (attempt, longer->attempts)
        timed_out += strstr(attempt->message, "timed out") != NULL;
    ck_assert_int_eq(timed_out, 2);
    story_free(story);
    story_free(longer);
}
END_TEST

START_TEST(a_gang_that_never_fits_does_not_keep_the_run_going)
{
    struct story *story = play(TWO_NODES GANG_OF_3, NAMES(ways[_i]));

    ck_assert_int_lt(story->end_ns, 20 * MINUTE_NS);
    ck_assert_int_eq(story_pod(story, "t0")->bound_ns, NEVER);
    story_free(story);
}
END_TEST

static const struct {
    const char *setting;
    size_t victims_of_a_hopeless_gang;
} evaluators[] = {
    {"scheduler.preemption.delayed=false", 2},
    {"scheduler.preemption.delayed=true", 0},
    {WORKLOAD_AWARE, 0},
};

START_TEST(only_per_pod_preemption_evicts_for_a_gang_that_cannot_fit)
{
    struct story *story = play("until: 2m\n" TWO_NODES LOW("a", "n1") LOW("b", "n2") GANG_OF_3,
                               NAMES(evaluators[_i].setting));

    ck_assert_uint_eq(story->preemptions.count, evaluators[_i].victims_of_a_hopeless_gang);
    ck_assert_int_eq(story_pod(story, "t0")->bound_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(a_gang_that_can_fit_preempts_just_enough_and_once)
{
    struct story *story =
        play(TWO_NODES NODE("n3", "1") NODE("n4", "500m") LOW("a", "n1") LOW("b", "n2")
                 POD_WITH("spared", "500m", "", "nodeName: n4") GANG_OF_3,
             NAMES(evaluators[_i].setting));

    ck_assert_uint_eq(story->preemptions.count, 2);
    ck_assert_int_eq(story_pod(story, "spared")->terminating_ns, NEVER);
    assert_all_bound_soon_after(story, 30);
    story_free(story);
}
END_TEST

START_TEST(the_shared_executor_gates_every_member)
{
    struct story *story =
        play("until: 20s\n" TWO_NODES NODE("n3", "1") NODE("n4", "500m") LOW("a", "n1")
                 LOW("b", "n2") POD_WITH("noise", "500m", "", "nodeName: n4") GANG_OF_3
             "events:\n- {at: 1s, delete: {kind: Pod, name: noise}, gracePeriod: 0s}\n",
             NAMES(WORKLOAD_AWARE, "model.costs.apiCall=1s"));

    ck_assert_uint_eq(story->attempts.count, 3);
    ck_assert_uint_eq(story->preemptions.count, 2);
    story_free(story);
}
END_TEST

#define OLD_MEMBER(name, node) POD_WITH(name, "1", "", "nodeName: " node ", " MEMBER_SPEC("old"))
#define OLD_GANG(mode)                                                          \
    "until: 1m\n" TWO_NODES GROUP("old", "2", "disruptionMode: {" mode ": {}}") \
        OLD_MEMBER("o0", "n1") OLD_MEMBER("o1", "n2")
#define LONE_PREEMPTOR POD_WITH("urgent", "1", "", "priority: 10")
#define GROUP_PREEMPTOR GROUP("train", "1", "priority: 10") MEMBER("t0")

static const struct {
    const char *yaml;
    size_t victims;
} units[] = {
    {OLD_GANG("single") LONE_PREEMPTOR, 1},
    {OLD_GANG("all") LONE_PREEMPTOR, 2},
    {OLD_GANG("single") GROUP_PREEMPTOR, 1},
    {OLD_GANG("all") GROUP_PREEMPTOR, 2},
    {"until: 1m\n" TWO_NODES GROUP("old", "2", "priority: 20") OLD_MEMBER("o0", "n1")
         OLD_MEMBER("o1", "n2") GROUP_PREEMPTOR,
     0},
};

START_TEST(a_groups_disruption_mode_and_priority_stand_for_its_pods)
{
    struct story *story = play(units[_i].yaml, NAMES(WORKLOAD_AWARE));

    ck_assert_uint_eq(story->preemptions.count, units[_i].victims);
    story_free(story);
}
END_TEST

START_TEST(members_beyond_the_minimum_wait_alone)
{
    struct story *story = story_play(TWO_NODES GROUP("train", "2", "") MEMBER("t0") MEMBER("t1")
                                         MEMBER("t2") THIRD_NODE_AT_20S);

    assert_soon_after(story_pod(story, "t1")->bound_ns, 0);
    assert_soon_after(story_pod(story, "t2")->bound_ns, 20);
    story_free(story);
}
END_TEST

#define THREE_NODES TWO_NODES NODE("n3", "1")
#define AT(time, what) "events:\n- {at: " time ", " what "}\n"
#define SLOW_ATTEMPTS "model: {costs: {attempt: 1s}}\n"
#define HELD_MEMBER \
    POD_WITH("t2", "1", "", "schedulingGates: [{name: hold}], " MEMBER_SPEC("train"))

static const char *const upsets[] = {
    SLOW_ATTEMPTS THREE_NODES GANG_OF_3 AT("500ms", "delete: {kind: Pod, name: t2}"),
    SLOW_ATTEMPTS THREE_NODES GANG_OF_3 AT("500ms", "delete: {kind: PodGroup, name: train}"),
    SLOW_ATTEMPTS THREE_NODES GANG_OF_3 AT("500ms",
                                           "patch: {kind: PodGroup, name: train}, with: "
                                           "{spec: {schedulingPolicy: {gang: {minCount: 4}}}}"),
    THREE_NODES GROUP("train", "3", "") MEMBER("t0") MEMBER("t1") HELD_MEMBER,
};

START_TEST(a_gang_that_falls_below_its_minimum_binds_nobody_and_rests)
{
    struct story *story =
        play(upsets[_i / COUNT_OF(ways)], NAMES(ways[_i % COUNT_OF(ways)], "until=4m"));

    FOR_EACH (pod, story->pods) {
        ck_assert_int_eq((*pod)->bound_ns, NEVER);
        ck_assert_int_le((*pod)->attempts, 2);
    }
    story_free(story);
}
END_TEST

START_TEST(a_waiter_that_has_just_timed_out_does_not_count)
{
    /* t0 reaches Permit at 1 s and times out at 2 s, the instant at which t1 gets there. */
    struct story *story = play(
        "model: {costs: {attempt: 1s, filter: 0s, score: 0s, hint: 0s}}\nuntil: 2500ms\n" TWO_NODES
            GROUP("train", "2", "") MEMBER("t0") MEMBER("t1"),
        NAMES("scheduler.gangs={mode: permit, timeout: 1s}"));

    ck_assert_int_eq(story_pod(story, "t0")->bound_ns, NEVER);
    ck_assert_int_eq(story_pod(story, "t1")->bound_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(a_gang_with_too_few_pods_to_try_evicts_nobody)
{
    struct story *story =
        play("until: 1m\n" THREE_NODES LOW("a", "n1") LOW("b", "n2") LOW("c", "n3")
                 GROUP("train", "3", "priority: 10") MEMBER("t0") MEMBER("t1") HELD_MEMBER,
             NAMES(evaluators[_i].setting));

    ck_assert_uint_eq(story->preemptions.count, 0);
    story_free(story);
}
END_TEST

START_TEST(a_member_does_not_preempt_its_sibling)
{
    struct story *story = play("until: 1m\nobjects:\n" NODE("n1", "1") GROUP("train", "2", "")
                                   POD_WITH("t0", "1", "", MEMBER_SPEC("train")) MEMBER("t1"),
                               NAMES(ways[_i]));

    ck_assert_uint_eq(story->preemptions.count, 0);
    ck_assert_int_eq(story_pod(story, "t0")->gone_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(members_may_name_different_profiles)
{
    struct story *story =
        play("scheduler: {config: {profiles: [{schedulerName: default-scheduler}, {schedulerName: "
             "other, "
             "plugins: {multiPoint: {disabled: [{name: NodeName}]}}}]}}\n" TWO_NODES GROUP(
                 "train", "3", "") MEMBER("t0") MEMBER("t1")
                 POD_WITH("t2", "1", "", "schedulerName: other, " MEMBER_SPEC("train"))
                     THIRD_NODE_AT_20S,
             NAMES(ways[_i]));

    assert_all_bound_soon_after(story, 20);
    story_free(story);
}
END_TEST

START_TEST(a_pod_that_is_relabelled_can_complete_a_gang)
{
    struct story *story =
        play(THREE_NODES "- {apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: "
                         "{name: train}, spec: {minMember: 3}}\n" COSCHEDULED("t0")
                             COSCHEDULED("t1") LOW("late", "n3")
                                 AT("5s", "patch: {kind: Pod, name: late}, with: {metadata: "
                                          "{labels: {scheduling.x-k8s.io/pod-group: train}}}"),
             NAMES(ways[_i]));

    assert_soon_after(story_pod(story, "t0")->bound_ns, 5);
    assert_soon_after(story_pod(story, "t1")->bound_ns, 5);
    story_free(story);
}
END_TEST

#define WORKER(name, spec) \
    POD_WITH(name, "1", "labels: {app: train}", "priority: 10, " MEMBER_SPEC("train") ", " spec)
#define ON_N1 "nodeSelector: {kubernetes.io/hostname: n1}"

START_TEST(a_member_is_refiltered_without_the_siblings_placed_after_it)
{
    /* t0 spreads, and would fail on n1 once t1 and t2 are there too. */
    struct story *story = play(
        "objects:\n" NODE("n1", "3") NODE("n2", "500m") LOW("a", "n1") POD_WITH(
            "spared", "500m", "", "nodeName: n2") GROUP("train", "3", "priority: 10")
            WORKER("t0",
                   "topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname, maxSkew: 1, "
                   "whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: train}}}]")
                WORKER("t1", ON_N1) WORKER("t2", ON_N1),
        NAMES(WORKLOAD_AWARE));

    ck_assert_uint_eq(story->preemptions.count, 1);
    assert_all_bound_soon_after(story, 30);
    story_free(story);
}
END_TEST

#define GPU_POD(name, gpus)                                                          \
    "- {apiVersion: v1, kind: Pod, metadata: {name: " name "}, spec: {" MEMBER_SPEC( \
        "train") ", containers: [{name: c, resources: {limits: {nvidia.com/gpu: " gpus "}}}]}}\n"
#define GPUS_AT_20S(gpus) \
    AT("20s",             \
       "patch: {kind: Node, name: n1}, with: {status: {allocatable: {nvidia.com/gpu: " gpus "}}}")

static const char *const tight_fits[] = {
    TWO_NODES GROUP("train", "3", "") GPU_POD("t0", "2") GPU_POD("t1", "2") GPU_POD("t2", "2")
        GPUS_AT_20S("6"),
    TWO_NODES GROUP("train", "3", "") GPU_POD("t0", "0") GPU_POD("t1", "1") GPU_POD("t2", "2")
        GPUS_AT_20S("3"),
    TWO_NODES GROUP("train", "3", "") GPU_POD("t0", "4") GPU_POD("t1", "1") GPU_POD("t2", "1")
        GPUS_AT_20S("6"),
};

START_TEST(the_ideal_policy_wakes_a_gang_that_only_just_fits)
{
    struct story *story = play(tight_fits[_i], NAMES("scheduler.requeue=ideal"));

    assert_all_bound_soon_after(story, 20);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_ideal_policy_wakes_a_gang_that_only_just_fits, 0,
                        COUNT_OF(tight_fits));
    tcase_add_loop_test(tests, a_gang_that_falls_below_its_minimum_binds_nobody_and_rests, 0,
                        COUNT_OF(upsets) * COUNT_OF(ways));
    tcase_add_test(tests, a_waiter_that_has_just_timed_out_does_not_count);
    tcase_add_loop_test(tests, a_gang_with_too_few_pods_to_try_evicts_nobody, 0,
                        COUNT_OF(evaluators));
    tcase_add_loop_test(tests, a_member_does_not_preempt_its_sibling, 0, COUNT_OF(ways));
    tcase_add_loop_test(tests, members_may_name_different_profiles, 0, COUNT_OF(ways));
    tcase_add_loop_test(tests, a_pod_that_is_relabelled_can_complete_a_gang, 0, COUNT_OF(ways));
    tcase_add_test(tests, a_member_is_refiltered_without_the_siblings_placed_after_it);
    tcase_add_loop_test(tests, no_member_is_bound_until_all_fit, 0,
                        COUNT_OF(forms) * COUNT_OF(ways));
    tcase_add_test(tests, members_are_gated_until_the_last_one_exists);
    tcase_add_test(tests, a_pod_without_its_group_is_warned_of);
    tcase_add_test(tests, a_partial_gang_holds_capacity_at_permit_until_it_times_out);
    tcase_add_loop_test(tests, a_gang_that_never_fits_does_not_keep_the_run_going, 0,
                        COUNT_OF(ways));
    tcase_add_loop_test(tests, only_per_pod_preemption_evicts_for_a_gang_that_cannot_fit, 0,
                        COUNT_OF(evaluators));
    tcase_add_loop_test(tests, a_gang_that_can_fit_preempts_just_enough_and_once, 0,
                        COUNT_OF(evaluators));
    tcase_add_test(tests, the_shared_executor_gates_every_member);
    tcase_add_loop_test(tests, a_groups_disruption_mode_and_priority_stand_for_its_pods, 0,
                        COUNT_OF(units));
    tcase_add_test(tests, members_beyond_the_minimum_wait_alone);
}
