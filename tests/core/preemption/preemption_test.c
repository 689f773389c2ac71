/* The executor, and the what-ifs. The recorded decisions cover upstream's choice of victims. */
#include <string.h>

#include "tests/support/story.h"

#define LOW(name, cpu, node) POD_WITH(name, cpu, "labels: {app: low}", "nodeName: " node)
#define HIGH(name, cpu) POD_WITH(name, cpu, "", "priority: 10")
#define ARRIVES(at, name, cpu, spec) \
    "- {at: " at ", create: " POD_MANIFEST(name, cpu, "", spec) "}\n"

static struct story *play(const char *yaml, const char *const *settings)
{
    return story_play_with((struct story_options){yaml, .overrides = settings});
}

static const char two_victims[] = "objects:\n" NODE("n1", "2") LOW("a", "1", "n1")
    LOW("b", "1", "n1") HIGH("urgent", "2") POD("bystander", "0");

static const struct {
    const char *setting;
    int64_t bound_seconds;
} grace_cases[] = {
    {"scheduler.requeue=unconditional", 30},
    {"scheduler.requeue=events", 30},
    {"scheduler.requeue=hints", 30},
    {"scheduler.requeue=ideal", 30},
    {"scheduler.preemption.gracePeriod=5s", 5},
};

START_TEST(the_preemptor_waits_out_its_victims_grace_and_preempts_once)
{
    struct story *story = play(
        two_victims, NAMES(grace_cases[_i].setting, "scheduler.config.podMaxBackoffSeconds=1"));

    ck_assert_uint_eq(story->preemptions.count, 2);
    ck_assert_int_ge(story_pod(story, "urgent")->bound_ns,
                     grace_cases[_i].bound_seconds * SECOND_NS);
    ck_assert_int_lt(story_pod(story, "urgent")->bound_ns,
                     (grace_cases[_i].bound_seconds + 3) * SECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(synchronous_preemption_holds_up_the_next_pod)
{
    struct story *sync =
        play(two_victims, NAMES("model.costs.apiCall=1s", "scheduler.preemption.mode=sync"));
    struct story *async =
        play(two_victims, NAMES("model.costs.apiCall=1s", "scheduler.preemption.mode=async"));

    /* Two calls for the victims, the status patch, and its own binding. */
    assert_soon_after(story_pod(sync, "bystander")->bound_ns, 4);
    assert_soon_after(story_pod(async, "bystander")->bound_ns, 2);
    story_free(sync);
    story_free(async);
}
END_TEST

START_TEST(the_preemptor_is_gated_until_the_last_victims_calls_begin)
{
    struct story *story = play(
        "objects:\n" NODE("n1", "3") LOW("a", "1", "n1") LOW("b", "1", "n1")
            POD_WITH("other", "1", "", "nodeName: n1, priority: 10") HIGH(
                "urgent",
                "2") "events:\n- {at: 1500ms, delete: {kind: Pod, name: other}, gracePeriod: 0s}\n",
        NAMES("model.costs.apiCall=1s", "until=20s"));

    ck_assert_int_eq(story_pod(story, "urgent")->attempts, 1);
    assert_soon_after(story->preemptions.items[0].at_ns, 2);
    assert_soon_after(story->preemptions.items[1].at_ns, 4);
    story_free(story);
}
END_TEST

START_TEST(a_nomination_keeps_the_room_from_lower_pods)
{
    struct story *story = story_play("until: 1m\nobjects:\n" NODE("n1", "2") LOW(
        "a", "1", "n1") HIGH("urgent", "2") "events:\n" ARRIVES("5s", "late", "1", ""));

    ck_assert_int_eq(story_pod(story, "late")->bound_ns, NEVER);
    assert_soon_after(story_pod(story, "urgent")->bound_ns, 30);
    story_free(story);
}
END_TEST

START_TEST(a_higher_pod_takes_over_a_nomination_and_the_victim_counts_once)
{
    struct story *story = story_play("until: 1m\nobjects:\n" NODE("n1", "2") LOW(
        "a", "1", "n1") HIGH("urgent", "2") "events:\n" ARRIVES("5s", "top", "2", "priority: 20"));

    ck_assert_uint_eq(story->preemptions.count, 1);
    ck_assert_int_eq(story_pod(story, "urgent")->last->nominated_node, SYMBOL_EMPTY);
    assert_soon_after(story_pod(story, "top")->bound_ns, 30);
    story_free(story);
}
END_TEST

START_TEST(preemption_can_be_switched_off)
{
    struct story *story = play(two_victims, NAMES("scheduler.preemption.mode=off"));

    ck_assert_uint_eq(story->preemptions.count, 0);
    ck_assert_str_eq(story->attempts.items[0].message,
                     "0/1 nodes are available: 1 Insufficient cpu.");
    story_free(story);
}
END_TEST

START_TEST(a_budget_forbids_preemption_only_as_a_hard_limit)
{
    static const char guarded[] = "until: 1m\nobjects:\n" NODE("n1", "1") LOW("a", "1", "n1") HIGH(
        "urgent", "1") "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: "
                       "low}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: low}}}}\n";
    struct story *soft = play(guarded, NAMES("scheduler.preemption.budgets=soft"));
    struct story *hard = play(guarded, NAMES("scheduler.preemption.budgets=hard"));

    ck_assert_uint_eq(soft->preemptions.count, 1);
    ck_assert_uint_eq(hard->preemptions.count, 0);
    ck_assert_ptr_nonnull(
        strstr(hard->attempts.items[0].message, "1 Preemption would break a disruption budget"));
    story_free(soft);
    story_free(hard);
}
END_TEST

static const struct {
    const char *setting;
    const char *node;
} order_cases[] = {
    {"scheduler.preemption.victimOrder=upstream", "lowest"},
    {"scheduler.preemption.victimOrder=leastWorkLost", "youngest"},
    {"scheduler.preemption.victimOrder=fewestPods", "single"},
};

START_TEST(each_victim_order_picks_its_own_node)
{
    struct story *story =
        play("until: 2m\nobjects:\n" NODE("lowest", "2") NODE("youngest", "2") NODE("single", "2")
                 LOW("a", "1", "lowest") LOW("b", "1", "lowest")
                     POD_WITH("c", "2", "", "nodeName: single, priority: 5") "events:\n" ARRIVES(
                         "50s", "d", "1", "priority: 5") ARRIVES("50s", "e", "1", "priority: 5")
                         ARRIVES("1m", "urgent", "2", "priority: 10"),
             NAMES(order_cases[_i].setting));

    ck_assert_str_eq(story_pod(story, "urgent")->node, order_cases[_i].node);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_preemptor_waits_out_its_victims_grace_and_preempts_once, 0,
                        COUNT_OF(grace_cases));
    tcase_add_test(tests, synchronous_preemption_holds_up_the_next_pod);
    tcase_add_test(tests, the_preemptor_is_gated_until_the_last_victims_calls_begin);
    tcase_add_test(tests, a_nomination_keeps_the_room_from_lower_pods);
    tcase_add_test(tests, a_higher_pod_takes_over_a_nomination_and_the_victim_counts_once);
    tcase_add_test(tests, preemption_can_be_switched_off);
    tcase_add_test(tests, a_budget_forbids_preemption_only_as_a_hard_limit);
    tcase_add_loop_test(tests, each_victim_order_picks_its_own_node, 0, COUNT_OF(order_cases));
}
