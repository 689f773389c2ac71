#include "tests/support/story.h"

#define RECORDED(name) SOURCE_DIR "/tests/conformance/requeue/" name ".yaml"

static struct story *audit(const char *path, const char *const *settings)
{
    return story_play_with(
        (struct story_options){.path = path, .overrides = settings, .audit = true});
}

START_TEST(both_pods_stranded_by_the_anti_affinity_hint_are_named)
{
    struct story *story =
        audit(RECORDED("anti-affinity-of-placed-pod"), NAMES("scheduler.requeue=hints"));

    ck_assert_uint_eq(story->missed_wakeups.count, 2);
    ck_assert_str_eq(story->missed_wakeups.items[0].pod->name, "waiter");
    ck_assert_str_eq(story->missed_wakeups.items[0].event, "AssignedPodDelete");
    assert_soon_after(story->missed_wakeups.items[0].placeable_ns, 9);
    ck_assert_str_eq(story->missed_wakeups.items[1].pod->name, "convert");
    assert_soon_after(story->missed_wakeups.items[1].placeable_ns, 6);
    FOR_EACH (missed, story->missed_wakeups) {
        ck_assert_str_eq(missed->plugin, "InterPodAffinity");
        ck_assert_int_eq(missed->woken_ns, NEVER);
    }
    story_free(story);
}
END_TEST

static const char *const cures[] = {"scheduler.hints.InterPodAffinity=corrected",
                                    "scheduler.requeue=ideal"};

START_TEST(corrected_hints_and_the_ideal_policy_free_them)
{
    struct story *story = audit(RECORDED("anti-affinity-of-placed-pod"), NAMES(cures[_i]));

    ck_assert_uint_eq(story->missed_wakeups.count, 0);
    assert_soon_after(story_pod(story, "convert")->bound_ns, 6);
    assert_soon_after(story_pod(story, "waiter")->bound_ns, 9);
    story_free(story);
}
END_TEST

START_TEST(the_pod_that_pre_check_strands_is_named_and_the_flush_rescues_it)
{
    struct story *story =
        audit(RECORDED("rejected-in-turn"), NAMES("scheduler.requeue=events", "until=10m"));

    ck_assert_uint_eq(story->missed_wakeups.count, 1);
    ck_assert_str_eq(story->missed_wakeups.items[0].pod->name, "waiter");
    assert_soon_after(story->missed_wakeups.items[0].placeable_ns, 15);
    assert_soon_after(story->missed_wakeups.items[0].woken_ns, 330);
    story_free(story);
}
END_TEST

START_TEST(without_pre_check_it_is_not_stranded)
{
    struct story *story =
        audit(RECORDED("rejected-in-turn"),
              NAMES("scheduler.requeue=events", "scheduler.queue.preCheck=false"));

    ck_assert_uint_eq(story->missed_wakeups.count, 0);
    assert_soon_after(story_pod(story, "waiter")->bound_ns, 15);
    story_free(story);
}
END_TEST

START_TEST(the_ideal_policy_retries_one_pod_for_one_free_place)
{
    struct story *story = story_play("scheduler: {requeue: ideal}\nobjects:\n" NODE(
        "n1", "1") "generate: {pods: {job: {count: 20, requests: {cpu: 1}, lifetime: 10s}}}\n");

    /* The first is placed at once; each of the others fails once, and then is placed. */
    ck_assert_uint_eq(story->attempts.count, 1 + 19 * 2);
    for (size_t i = 1; i < 20; i++)
        ck_assert_int_gt(story->pods.items[i]->bound_ns, story->pods.items[i - 1]->bound_ns);
    ck_assert_int_lt(story->pods.items[19]->bound_ns, 191 * SECOND_NS);
    story_free(story);
}
END_TEST

#define IDEAL_CLUSTER                                                            \
    "scheduler: {requeue: ideal}\nobjects:\n" NODE("n1", "1") NODE("n2", "500m") \
        POD_WITH("low", "1", "", "nodeName: n1")                                 \
            POD_WITH("noise", "500m", "", "nodeName: n2, priority: 20")
#define URGENT POD_MANIFEST("urgent", "1", "", "priority: 10")

static const char *const preemption_modes[] = {"scheduler.preemption.mode=sync",
                                               "scheduler.preemption.mode=async"};

START_TEST(the_ideal_policy_tries_a_preemptor_twice)
{
    struct story *story = story_play_with((struct story_options){
        IDEAL_CLUSTER "- " URGENT "\n", .overrides = NAMES(preemption_modes[_i])});

    ck_assert_int_eq(story_pod(story, "urgent")->attempts, 2);
    story_free(story);
}
END_TEST

START_TEST(a_gated_preemptor_holds_up_nobody_under_the_ideal_policy)
{
    /* The preemptor's victim takes until 9 s. The room on n2 comes while the scheduler is idle. */
    struct story *story = story_play("model: {costs: {apiCall: 2s}}\n" IDEAL_CLUSTER POD(
        "small", "500m") "events:\n- {at: 5s, create: " URGENT "}\n"
                         "- {at: 8s, delete: {kind: Pod, name: noise}, gracePeriod: 0s}\n");

    assert_soon_after(story_pod(story, "small")->bound_ns, 10);
    story_free(story);
}
END_TEST

START_TEST(room_that_a_gang_gives_up_at_permit_is_named_as_the_event)
{
    struct story *story = story_play_with((struct story_options){
        "until: 30s\nscheduler: {requeue: unconditional, gangs: {mode: permit, timeout: 20s}}\n"
        "objects:\n" NODE(
            "n1",
            "1") "generate: {pods: {train: {count: 2, requests: {cpu: 1}, gang: {size: 2}}}}\n"
                 "events:\n- {at: 5s, create: " POD_MANIFEST("web", "1", "", "") "}\n",
        .audit = true});

    ck_assert_uint_eq(story->missed_wakeups.count, 1);
    FOR_EACH (missed, story->missed_wakeups)
        ck_assert_str_eq(missed->event, "AssignedPodDelete");
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_ideal_policy_tries_a_preemptor_twice, 0,
                        COUNT_OF(preemption_modes));
    tcase_add_test(tests, a_gated_preemptor_holds_up_nobody_under_the_ideal_policy);
    tcase_add_test(tests, room_that_a_gang_gives_up_at_permit_is_named_as_the_event);
    tcase_add_test(tests, both_pods_stranded_by_the_anti_affinity_hint_are_named);
    tcase_add_loop_test(tests, corrected_hints_and_the_ideal_policy_free_them, 0, COUNT_OF(cures));
    tcase_add_test(tests, the_pod_that_pre_check_strands_is_named_and_the_flush_rescues_it);
    tcase_add_test(tests, without_pre_check_it_is_not_stranded);
    tcase_add_test(tests, the_ideal_policy_retries_one_pod_for_one_free_place);
}
