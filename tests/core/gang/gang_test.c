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

void add_tests(TCase *tests)
{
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
